"""One play of a bout, as every environment steps it."""

import operator
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from ..rules import CHANCE, BadInput, Move, Policy, Result, Side
from ..rules.errors import pick, quote
from ..rules.game import draw
from .bout import Bout
from .observation import Masks, Observations

_Item = TypeVar("_Item")

SEATS = {side.value: (side,) for side in Side} | {"either": tuple(Side)}


def seats(side: str) -> tuple[Side, ...]:
    """The sides that a learner may be given."""
    return SEATS[pick(str(side), SEATS, "side")]


def one_of(items: Sequence[_Item], rng: Random) -> _Item:
    """Unlike `Random.choice`, this is the same in every version of Python."""
    return items[int(rng.random() * len(items))]


class Episode:
    """Rolls the dice, makes forced moves and plays `policies`, until a side without one has a choice.

    `mover` is that side, or None at the end. `legal` is never empty: at the end it is just the first action,
    and `ending` has the result in the system's own word, and its reason.
    """

    __slots__ = ("_paid", "_result", "bout", "ending", "legal", "mover", "policies", "rng", "state")

    def __init__(self, bout: Bout, rng: Random, policies: Mapping[Side, Policy[Any]], start: Any = None) -> None:
        self.bout, self.rng, self.policies = bout, rng, policies
        self._paid: dict[Side, float] = {}
        self._result: Result | None = None
        self._run_on(bout.start if start is None else start)

    def _run_on(self, state: Any) -> None:
        game, rng = self.bout.game, self.rng
        mover_at = game.mover
        while (mover := mover_at(state)) is not None:
            if mover is CHANCE:
                state = game.after_roll(state, draw(game.chances(state), rng))
                continue
            legal = game.moves(state)
            if len(legal) == 1:
                move = legal[0]
            elif mover in self.policies:
                move = draw(self.policies[mover].choices(state), rng)
                if move not in legal:
                    raise BadInput(f"the opponent chose {quote(move)}, which is not legal in:\n{game.describe(state)}")
            else:
                break
            state = game.after(state, move)
        else:
            legal = self.bout.actions.moves[:1]
            self._result, reason = game.ending(state)
            self.ending = {"result": self.bout.scenario.setup.RESULT_NAMES[self._result], "reason": reason}
        self.state: Any = state
        self.mover: Side | None = mover
        self.legal: Sequence[Move] = legal

    def play(self, action: Any) -> bool:
        """Make a move by its number, and say whether it was masked. A masked one becomes the first legal move."""
        moves = self.bout.actions.moves
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < len(moves):
            raise BadInput(f"an action is a whole number from 0 to {len(moves) - 1}, not {quote(action)}")
        masked = moves[number] not in self.legal
        if self.mover is not None:
            self._run_on(self.bout.game.after(self.state, self.legal[0] if masked else moves[number]))
        return masked

    def reward(self, side: Side) -> float:
        """What `side` has gained since this was last asked: HP as they are lost, and the stake at the end."""
        so_far = self.bout.gain(self.state, side, self._result)
        reward = so_far - self._paid.get(side, 0.0)
        self._paid[side] = so_far
        return reward

    def observation(self) -> Observations:
        return self.bout.encoder.encode(self.state)

    def mask(self) -> Masks:
        return self.bout.actions.mask(self.legal)

    def text(self) -> str:
        return self.bout.game.describe(self.state)
