"""One play of a bout, as every environment steps it."""

import operator
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from ..rules import CHANCE, BadInput, Move, Policy, Result, Side
from ..rules.dice import D20
from ..rules.errors import pick, quote
from ..rules.game import SIDES, draw
from ..solver.bidding.opponents import RANDOM, FixedPolicy
from ..solver.outlook import unminded_in_step
from .bout import Bout
from .observation import Masks, Observations
from .policies import Remembering

_Item = TypeVar("_Item")
Policies = Mapping[Side, Policy[Any]]

SEATS = {side.value: (side,) for side in Side} | {"either": tuple(Side)}


def seats(side: str) -> tuple[Side, ...]:
    """The sides that a learner may be given."""
    return SEATS[pick(str(side), SEATS, "side")]


def one_of(items: Sequence[_Item], rng: Random) -> _Item:
    """Unlike `Random.choice`, this is the same in every version of Python."""
    return items[int(rng.random() * len(items))]


def action_number(action: Any, count: int) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < count:
        raise BadInput(f"an action is a whole number from 0 to {count - 1}, not {quote(action)}")
    return number


class Episode:
    """Rolls the dice, makes forced moves and plays `policies`, until a side without one has a choice.

    `mover` is that side, or None at the end. `legal` is never empty: at the end it is just the first action,
    and `ending` has the result in the system's own word, and its reason. The dice show `rolls` first.
    A copy has no policies until `seat` gives it some.
    """

    def __init__(self, bout: Bout, rng: Random, policies: Policies, start: Any = None, rolls: Sequence[int] = ()):
        self.bout, self.rng = bout, rng
        self._rolls = list(reversed(rolls))
        self._paid: dict[Side, float] = {}
        self._result: Result | None = None
        self._unminded = [0.0, 0.0]
        self._moves_made: list[tuple[Any, Move]] = []  # kept only for a policy that remembers
        self.seat(policies)
        self._run_on(bout.start if start is None else start)

    def seat(self, policies: Policies) -> None:
        self._policies = dict(policies)
        self._remembering = []
        self._at_random = None  # the side whose policy needn't be asked
        for side, policy in policies.items():
            if isinstance(policy, FixedPolicy):
                if policy.opponent is RANDOM and policy.game is self.bout.game:
                    self._at_random = side
            elif isinstance(policy, Remembering):
                self._policies[side] = policy = policy.new_game()
                self._remembering.append(policy)
                for state, move in self._moves_made:
                    policy.see(state, move)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_policies": {}, "_remembering": []}

    def _run_on(self, state: Any, move: Move | None = None) -> None:
        """Go on from `state`, beginning with `move` if there is one."""
        game, rng, policies, minds_all = self.bout.game, self.rng, self._policies, self.bout.minds_all
        mover_at = game.mover
        while move or (mover := mover_at(state)) is not None:
            if not move and mover is not CHANCE:
                legal = game.moves(state)
                if len(legal) == 1:
                    move = legal[0]
                elif mover is self._at_random:
                    move = one_of(legal, rng)
                elif mover not in policies:
                    break
                elif (move := draw(policies[mover].choices(state), rng)) not in legal:
                    raise BadInput(f"the opponent chose {quote(move)}, which is not legal in:\n{game.describe(state)}")
            if move:
                if self._remembering:
                    self._show(state, move)
                later = game.after(state, move)
            elif self._rolls:
                later = game.after_roll(state, self._given_roll(state))
            elif (chances := game.chances(state)) is not D20:
                later = game.after_roll(state, draw(chances, rng))
            else:
                later = game.after_roll(state, self._d20())
            if not minds_all:
                for place, cost in enumerate(unminded_in_step(game, self.bout.motives, state, move, later)):
                    self._unminded[place] += cost
            state, move = later, None
        else:
            legal = self.bout.actions.moves[:1]
            self._result, reason = game.ending(state)
            self.ending = {"result": self.bout.scenario.setup.RESULT_NAMES[self._result], "reason": reason}
        self.state: Any = state
        self.mover: Side | None = mover
        self.legal: Sequence[Move] = legal

    def _d20(self) -> int:
        return int(self.rng.random() * 20) + 1  # what `draw` gives, without its search

    def _show(self, state: Any, move: Move) -> None:
        self._moves_made.append((state, move))
        for policy in self._remembering:
            policy.see(state, move)

    def _given_roll(self, state: Any) -> int:
        roll, possible = self._rolls.pop(), [roll for roll, _ in self.bout.game.chances(state)]
        if roll not in possible:
            raise BadInput(f"`rolls`: the dice can show {min(possible)} to {max(possible)} here, but not {quote(roll)}")
        return roll

    def play(self, action: Any) -> bool:
        """Make a move by its number, and say whether it was masked. A masked one becomes the first legal move."""
        moves = self.bout.actions.moves
        move = moves[action_number(action, len(moves))]
        masked = move not in self.legal
        if self.mover is not None:
            self._run_on(self.state, self.legal[0] if masked else move)
        return masked

    def gain(self, side: Side) -> float:
        """What `side` has gained so far: HP as they are lost, and the stake at the end."""
        return self.bout.gain(self.state, side, self._result, self._unminded[SIDES.index(side)])

    def reward(self, side: Side) -> float:
        """What `side` has gained since this was last asked."""
        so_far = self.gain(side)
        reward = so_far - self._paid.get(side, 0.0)
        self._paid[side] = so_far
        return reward

    def observation(self) -> Observations:
        return self.bout.encoder.encode(self.state)

    def mask(self) -> Masks:
        return self.bout.actions.mask(self.legal)
