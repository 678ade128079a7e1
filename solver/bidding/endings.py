"""Every way that a bidding can end, ranked once so that a kernel's choice is an integer maximum."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import Result, Side, bhakashal
from ...rules.bhakashal.bidding import resolve
from ..budget import Work
from ..motives import Motives
from ..outlook import TOLERANCE, Outlook, preference

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Keys = NDArray[np.unsignedinteger[Any]]

RESULTS = tuple(Result)
_SHORT_KEYS = 1 << 16


class Endings:
    """`outlooks[result, place]` is how the game goes on from an ending, where place = Σ `offsets[fighter][his HP]`.

    Endings that both sides rank as equal are one. A side's key for an ending holds its own rank in the upper half and
    the other side's in the lower, so `swapped` turns it into the other side's. `keys` are the target's, and `ranked`
    lists the outlooks by the target's rank.
    """

    def __init__(self, outlooks: Floats, offsets: Sequence[Ints], motives: Motives) -> None:
        self.offsets = offsets
        listed = outlooks.reshape(-1, len(Outlook._fields))
        target, examples = _ranks(listed, Side.TARGET, motives)
        self.ranked: Floats = listed[examples]
        grapplers, _ = _ranks(self.ranked, Side.GRAPPLERS, motives)
        kind, self.half = (np.uint32, 16) if len(examples) <= _SHORT_KEYS else (np.uint64, 32)
        keys = target.astype(np.uint64) << np.uint64(self.half) | grapplers[target].astype(np.uint64)
        self.keys: Keys = keys.astype(kind).reshape(len(RESULTS), -1)

    def rank(self, result: Result, hp: Sequence[int]) -> int:
        """An ending's place in `ranked`."""
        place = sum(offsets[left] for offsets, left in zip(self.offsets, hp, strict=True))
        return int(self.keys[RESULTS.index(result), place]) >> self.half


def _ranks(outlooks: Floats, side: Side, motives: Motives) -> tuple[Ints, Ints]:
    """Each outlook's rank from the worst up, and one outlook of each rank."""
    columns: Any = preference(Outlook(*outlooks.T), side, motives[side], motives[side.other])
    ranks = _levels(columns[0])
    for column in columns[1:]:
        if ranks.max() + 1 == len(ranks):
            break
        ranks = _levels(ranks * len(ranks) + _levels(column))
    examples = np.empty(ranks.max() + 1, np.int64)
    examples[ranks] = np.arange(len(ranks))
    return ranks, examples


def _levels(numbers: NDArray[Any]) -> Ints:
    order = np.argsort(numbers)
    levels = np.zeros(len(numbers), np.int64)
    levels[order[1:]] = np.cumsum(np.diff(numbers[order]) > TOLERANCE)
    return levels


def contest_endings(setup: bhakashal.Setup, motives: Motives, hp: Sequence[int], budgets: Sequence[int]) -> Endings:
    """The endings of a contest that is weighed alone. It matters how much the grapplers paid, not which of them did."""
    target, grapplers = (setup.health(hp, side) for side in Side)
    fighters = list(zip(setup.fighters, hp, budgets, strict=True))
    can_drop = sum(left - budget < fighter.half <= left for fighter, left, budget in fighters[1:])
    shape = (len(RESULTS), can_drop + 1, sum(budgets[1:]) + 1, budgets[0] + 1)
    result, dropped, they_paid, he_paid = np.indices(shape, sparse=True)
    columns = [
        *(result == index for index in range(len(RESULTS))),
        target.hp - he_paid,
        grapplers.hp - they_paid,
        target.hp - he_paid < setup.target.half,
        grapplers.wounded + dropped,
    ]
    outlooks = np.zeros((*shape, len(Outlook._fields)))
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
    """The rules' result for each kind of standing, so that no kernel has to know the switches.

    Rows: the target has no critical, or has one. Columns: he is above the grapplers' one critical (or they have none),
    level with it, below it, or faces two. With no critical, he is level with grapplers who have none.
    """
    miss, critical = rules.critical - 1, rules.critical
    standings = [
        [(miss, miss), (miss, miss), (miss, critical), (miss, critical, critical)],
        [(critical + 1, critical), (critical, critical), (critical, critical + 1), (critical, critical, critical)],
    ]
    return np.array([[RESULTS.index(resolve(scores, held, rules).result) for scores in row] for row in standings])
