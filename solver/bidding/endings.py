"""Every way that a bidding can end, ranked once so that a kernel's choice is an integer maximum."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import Result, Side, bhakashal
from ...rules.bhakashal import bidding
from ...rules.bhakashal.bidding import RESULTS, Bidding, resolve
from ..blas import product
from ..budget import Work
from ..kernels.arrays import COLUMNS, Floats, Ints, Keys
from ..motives import Motives
from ..outlook import TOLERANCE, Outlook, preference
from ..solved import SolvedGame

__all__ = ["RESULTS", "Endings", "Floats", "Ints", "Keys"]

_SHORT_KEYS = 1 << 16


class Endings:
    """Every way that a bidding can end, ranked for each side.

    `outlooks[result, place]` is how the game goes on from an ending, where place = Σ `offsets[fighter][his HP]`.

    Endings that both sides rank as equal are one. A side's key for an ending holds its own rank in the upper half and
    the other side's in the lower, so `swapped` turns it into the other side's. `keys` are the target's, and `ranked`
    lists the outlooks by the target's rank. With `floors`, they don't tell apart HP below those.
    """

    def __init__(
        self, outlooks: Floats, offsets: Sequence[Ints], motives: Motives, floors: tuple[int, ...] = ()
    ) -> None:
        self.offsets, self.floors = offsets, floors
        listed = outlooks.reshape(-1, COLUMNS)
        target, examples = _ranks(listed, Side.TARGET, motives)
        self.ranked: Floats = listed[examples]
        grapplers, _ = _ranks(self.ranked, Side.GRAPPLERS, motives)
        kind, self.half = (np.uint32, 16) if len(examples) <= _SHORT_KEYS else (np.uint64, 32)
        keys = target.astype(np.uint64) << np.uint64(self.half) | grapplers[target].astype(np.uint64)
        self.keys: Keys = keys.astype(kind).reshape(len(RESULTS), -1)

    def place(self, hp: Sequence[int]) -> int:
        """The column of `keys` for an ending with these HP."""
        return int(sum(offsets[left] for offsets, left in zip(self.offsets, hp, strict=True)))

    def rank(self, result: Result, hp: Sequence[int]) -> int:
        """An ending's place in `ranked`."""
        return int(self.keys[RESULTS.index(result), self.place(hp)]) >> self.half


def ended(game: SolvedGame[Bidding], state: Bidding, endings: Endings | None) -> Outlook:
    """The outlook once the bidding is over: by a fight's `endings`, or as the contest leaves it."""
    result = resolve(state.scores, state.held, game.rules).result
    if endings is None:
        return Outlook.at(game, state, result)
    return Outlook(*endings.ranked[endings.rank(result, state.hp)].tolist())


@lru_cache(maxsize=256)
def preferences(motives: Motives, side: Side) -> Floats:
    """The matrix that turns an outlook into the side's `preference`."""
    return np.array(preference(Outlook(*np.eye(COLUMNS)), side, motives[side], motives[side.other]))


def _ranks(outlooks: Floats, side: Side, motives: Motives) -> tuple[Ints, Ints]:
    """Each outlook's rank from the worst up, and one outlook of each rank."""
    columns = product(preferences(motives, side), outlooks.T)
    ranks, examples = _levels(columns[0])
    for column in columns[1:]:
        if len(examples) == len(ranks):
            break
        if np.abs(column - column[examples][ranks]).max() > TOLERANCE:  # it parts some that were equal so far
            ranks, examples = _levels(ranks * len(ranks) + _levels(column)[0])
    return ranks, examples


def _levels(numbers: NDArray[Any]) -> tuple[Ints, Ints]:
    order = numbers.argsort()
    rising, steps = numbers[order], np.ones(len(numbers), bool)
    steps[1:] = rising[1:] - rising[:-1] > TOLERANCE
    levels = np.empty(len(numbers), np.int64)
    levels[order] = steps.cumsum() - 1
    return levels, order[steps]


def contest_endings(setup: bhakashal.Setup, motives: Motives, hp: Sequence[int], budgets: Sequence[int]) -> Endings:
    """The endings of a contest that is weighed alone. It matters how much the grapplers paid, not which of them did."""
    target, grapplers = (setup.health(hp, side) for side in Side)
    fighters = list(zip(setup.fighters, hp, budgets, strict=True))
    can_drop = sum(left - budget < fighter.half <= left for fighter, left, budget in fighters[1:])
    shape = (len(RESULTS), can_drop + 1, sum(budgets[1:]) + 1, budgets[0] + 1)
    result, dropped, grapplers_paid, target_paid = np.indices(shape, sparse=True)
    columns = [
        *(result == index for index in range(len(RESULTS))),
        target.hp - target_paid,
        grapplers.hp - grapplers_paid,
        target.hp - target_paid < setup.target.half,
        grapplers.wounded + dropped,
    ]
    outlooks = np.zeros((*shape, COLUMNS))
    for index, column in enumerate(columns):
        outlooks[..., index] = column
    offsets = [hp[0] - np.arange(hp[0] + 1)]
    for fighter, left, _ in fighters[1:]:
        levels = np.arange(left + 1)
        newly_below = (levels < fighter.half) & (left >= fighter.half)
        offsets.append((newly_below * shape[2] + left - levels) * shape[3])
    return Endings(outlooks, offsets, motives)


def contest_endings_work(budgets: Sequence[int]) -> tuple[Work, int]:
    """An upper bound on the work of `contest_endings`, and on the bytes in a key."""
    count = len(RESULTS) * (1 + sum(map(bool, budgets[1:]))) * (sum(budgets[1:]) + 1) * (budgets[0] + 1)
    return Work(count * 6e-7, count * 250), 4 if count <= _SHORT_KEYS else 8


@cache
def verdicts(rules: bhakashal.HouseRules, held: bool) -> Ints:
    """The rules' table of results, as the kernels take it."""
    return np.array(bidding.verdicts(rules, held))
