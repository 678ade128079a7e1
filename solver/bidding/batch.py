"""Many positions of one bidding at once, for policies that can answer in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import BadInput, Move, Policy, Side
from ...rules.bhakashal.bidding import BIDS, Bidding, Stage
from ...rules.errors import quote
from ..solved import SolvedGame
from .opponents import Opponent

Flags = NDArray[np.bool_]
Rows = NDArray[np.int32]
_NUMBERS = {move: number for number, move in enumerate(BIDS)}
_SLACK = 1e-4  # single precision is enough for probabilities


class BadMove(BadInput):
    """An agent's answer is not a legal move."""


@dataclass(frozen=True)
class Positions:
    """Positions that follow from `start`, with `turn` to move. Rows are positions, and columns fighters or `BIDS`."""

    game: SolvedGame[Bidding]
    start: Bidding
    turn: Side
    answering: Flags
    budgets: Rows
    reaches: Rows
    mask: Flags
    short: Rows  # how far below the critical a fighter's best score is, past the 1 that puts him out of the bidding

    def __len__(self) -> int:
        return len(self.answering)

    @property
    def held(self) -> bool:
        """Whether the target was held as the contest began."""
        return self.start.held

    @cached_property
    def scores(self) -> Rows:
        """Each fighter's score."""
        return self.game.rules.critical - 1 + self.reaches - self.budgets - self.short

    @cached_property
    def hp(self) -> Rows:
        """The HP that each fighter has left."""
        return self.budgets + np.subtract(self.start.hp, self.game.budgets(self.start), dtype=np.int32)

    @cached_property
    def spent(self) -> Rows:
        """The HP that each fighter has paid on this roll."""
        return np.add(self.start.spent, self.start.hp, dtype=np.int32) - self.hp

    def states(self) -> Iterator[Bidding]:
        """Each row as the rules' own state."""
        stages = (Stage.SPENDING, Stage.ANSWERING)
        columns = self.scores.tolist(), self.hp.tolist(), self.spent.tolist(), self.answering.tolist()
        for scores, hp, spent, answering in zip(*columns, strict=True):
            yield Bidding(tuple(scores), tuple(hp), tuple(spent), self.turn, stages[answering], self.held)


class BatchPolicy(ABC):
    """A `Policy` that can also answer many positions of one contest at once."""

    by_reach = False  # whether it never looks at the score of a fighter who is out of the bidding

    @abstractmethod
    def choose(self, positions: Positions, /) -> NDArray[Any]:
        """For each position, a place in `BIDS`, or a row of probabilities."""


Player = Policy[Bidding] | BatchPolicy | Opponent


class Rival(NamedTuple):
    """An agent to advise against."""

    name: str
    policy: Player


def ask(policy: Policy[Bidding] | BatchPolicy, positions: Positions) -> NDArray[Any]:
    """What any policy does in `positions`, as `checked` gives it."""
    if isinstance(policy, BatchPolicy):
        return checked(policy.choose(positions), positions.mask, BIDS)
    chances = np.zeros(positions.mask.shape)
    for row, state in enumerate(positions.states()):
        for move, chance in policy.choices(state):
            if move not in _NUMBERS:
                raise BadMove(f"illegal move: {quote(move)} is no move in the bidding")
            chances[row, _NUMBERS[move]] += chance
    return checked(chances, positions.mask, BIDS)


def checked(answers: object, masks: Flags, actions: Sequence[Move]) -> NDArray[Any]:
    """An agent's answers as legal action numbers, or as rows of probabilities that sum to 1."""
    try:
        given = np.asarray(answers)
    except (ValueError, TypeError):
        raise BadMove("illegal move: its answers are of mixed kinds. Give actions, or probabilities") from None
    if given.shape == (len(masks), 1):
        given = given[:, 0]
    if given.shape == (len(masks),) and given.dtype.kind in "iu":
        known = (given >= 0) & (given < len(actions))
        legal = known & masks[np.arange(len(masks)), np.where(known, given, 0)]
        if not legal.all():
            raise _illegal(int(given[legal.argmin()]), masks[legal.argmin()], actions)
        return given
    if given.shape != masks.shape or given.dtype.kind not in "iufb":
        first = quote(given.tolist()[0] if given.ndim and len(given) == len(masks) else answers)
        raise BadMove(f"illegal move: {first} is neither an action's number nor {len(actions)} probabilities")
    chances = given.astype(np.float64)
    check_chances(chances)
    if (forbidden := (chances > 1e-9) & ~masks).any():
        row, action = np.argwhere(forbidden)[0]
        raise _illegal(int(action), masks[row], actions)
    chances *= masks
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def check_chances(rows: NDArray[np.float64]) -> None:
    """Raise `BadMove` unless each row is a set of probabilities that sum to 1."""
    if not ((rows >= 0).all() and (abs(rows.sum(axis=1) - 1) <= _SLACK).all()):
        raise BadMove("illegal move: probabilities must be 0 or more, and sum to 1")


def _illegal(action: int, mask: Flags, actions: Sequence[Move]) -> BadMove:
    verb = f" ({actions[action].verb})" if 0 <= action < len(actions) else ""
    return BadMove(f"illegal move: action {action}{verb}, where the legal ones are {np.flatnonzero(mask).tolist()}")
