"""One play of a bout, as every environment steps it."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from ...rules import BadInput, Move, Policy, Result, Side
from ...rules.dice import D20
from ...rules.errors import pick, quote
from ...rules.game import SIDES, Luck, draw, play_steps
from ..bidding.opponents import RANDOM, FixedPolicy
from ..outlook import blow_discount_in_step
from .bout import Bout
from .observation import Masks, Observations
from .policies import Remembering

_Item = TypeVar("_Item")

SEATS = {side.value: (side,) for side in Side} | {"either": tuple(Side)}


def seats(side: str) -> tuple[Side, ...]:
    """The sides that a learner may be given."""
    return SEATS[pick(str(side), SEATS, "side")]


def one_of(items: Sequence[_Item], rng: Random) -> _Item:
    """Unlike `Random.choice`, this is the same in every version of Python."""
    return items[int(rng.random() * len(items))]


def action_number(action: Any, count: int) -> int:
    """An action as an `int`. Anything but a whole number below `count` is refused."""
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < count:
        raise BadInput(f"an action is a whole number from 0 to {count - 1}, not {quote(action)}")
    return number


class AnyEpisode(ABC):
    """Rolls the dice, makes forced moves and plays `policies`, until a side without one has a choice.

    `mover` is that side, or None at the end. The dice show `rolls` first. A copy has no policies until `seat` gives it
    some.
    """

    mover: Side | None
    state: Any
    ending: dict[str, str]  # the result in the system's own word, and its reason

    def __init__(self, bout: Bout, policies: Mapping[Side, Any], rolls: Sequence[int]) -> None:
        self.bout = bout
        self._rolls = list(reversed(rolls))
        self._paid: dict[Side, float] = {}
        self._moves_made: list[tuple[Any, Move]] = []  # kept only for a policy that remembers
        self.seat(policies)

    def seat(self, policies: Mapping[Side, Any]) -> None:
        """Give these sides their policies. One that remembers is shown the moves so far."""
        self._policies: dict[Side, Policy[Any]] = dict(policies)
        self._remembering = []
        for side, policy in policies.items():
            if not isinstance(policy, FixedPolicy) and isinstance(policy, Remembering):  # the first test is quicker
                self._policies[side] = policy = policy.new_game()
                self._remembering.append(policy)
                for state, move in self._moves_made:
                    policy.see(state, move)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_policies": {}, "_remembering": []}

    def _ask(self, side: Side, state: Any, legal: Sequence[Move], luck: Luck) -> Move:
        if (move := draw(self._policies[side].choices(state), luck)) not in legal:
            described = self.bout.game.describe(state)
            raise BadInput(f"the opponent chose {quote(move)}, which is not legal in:\n{described}")
        return move

    def _show(self, state: Any, move: Move) -> None:
        self._moves_made.append((state, move))
        for policy in self._remembering:
            policy.see(state, move)

    def _given_roll(self, state: Any) -> int:
        roll, possible = self._rolls.pop(), [roll for roll, _ in self.bout.game.chances(state)]
        if roll not in possible:
            raise BadInput(f"`rolls`: the dice can show {min(possible)} to {max(possible)} here, but not {quote(roll)}")
        return roll

    def reward(self, side: Side) -> float:
        """What `side` has gained since this was last asked."""
        so_far = self.gain(side)
        reward = so_far - self._paid.get(side, 0.0)
        self._paid[side] = so_far
        return reward

    @abstractmethod
    def play(self, action: Any) -> bool:
        """Make a move by its number, and say whether it was masked. A masked one becomes the first legal move."""

    @abstractmethod
    def gain(self, side: Side) -> float:
        """What `side` has gained so far: HP as they are lost, and the stake at the end."""

    @abstractmethod
    def observation(self) -> Observations:
        """What a learner sees now."""

    @abstractmethod
    def mask(self) -> Masks:
        """It is never empty: at the end it has just the first action."""


class Episode(AnyEpisode):
    """An episode of any game. `legal` has the moves of its mask."""

    legal: Sequence[Move]

    def __init__(
        self, bout: Bout, rng: Random, policies: Mapping[Side, Any], start: Any = None, rolls: Sequence[int] = ()
    ) -> None:
        AnyEpisode.__init__(self, bout, policies, rolls)
        self.rng = rng
        self._result: Result | None = None
        self._blow_discount = [0.0, 0.0]
        self._run_on(bout.start if start is None else start)

    def _run_on(self, state: Any, first: Move | None = None) -> None:
        bout, self.mover = self.bout, None
        watched = self._remembering or not bout.minds_all
        if first:
            before, state = state, bout.game.after(state, first)
            if watched:
                self._note(before, first, state)
        for before, move, state in play_steps(bout.game, state, self._choose, self._roll):  # noqa: B020
            if watched:
                self._note(before, move, state)
        self.state = state
        if self.mover is None:
            self.legal = bout.actions.moves[:1]
            self._result, reason = bout.game.ending(state)
            self.ending = {"result": bout.scenario.setup.RESULT_NAMES[self._result], "reason": reason}

    def _choose(self, side: Side, state: Any) -> Move | None:
        game = self.bout.game
        legal = game.moves(state)
        if len(legal) == 1:
            return legal[0]
        if (policy := self._policies.get(side)) is None:
            self.mover, self.legal = side, legal
            return None
        if type(policy) is FixedPolicy and policy.opponent is RANDOM and policy.game is game:
            return legal[int(self.rng.random() * len(legal))]  # what `draw` gives, without its search
        return self._ask(side, state, legal, self.rng)

    def _roll(self, state: Any) -> int:
        if self._rolls:
            return self._given_roll(state)
        chances = self.bout.game.chances(state)
        return int(self.rng.random() * 20) + 1 if chances is D20 else draw(chances, self.rng)

    def _note(self, before: Any, move: Move | None, after: Any) -> None:
        if move and self._remembering:
            self._show(before, move)
        if not self.bout.minds_all:
            for place, cost in enumerate(blow_discount_in_step(self.bout.game, self.bout.motives, before, move, after)):
                self._blow_discount[place] += cost

    def play(self, action: Any) -> bool:
        moves = self.bout.actions.moves
        move = moves[action_number(action, len(moves))]
        masked = move not in self.legal
        if self.mover is not None:
            self._run_on(self.state, self.legal[0] if masked else move)
        return masked

    def gain(self, side: Side) -> float:
        return self.bout.gain(self.state, side, self._result, self._blow_discount[SIDES.index(side)])

    def observation(self) -> Observations:
        return self.bout.encoder.encode(self.state)

    def mask(self) -> Masks:
        return self.bout.actions.mask(self.legal)
