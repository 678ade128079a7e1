"""The rolls of a contest: all of them, or a weighted sample that favours those where a few HP can matter."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.dice import D20
from ...rules.game import SIDES
from ...solver.bidding.contest import SolvedContest
from ...solver.kernels.arrays import Floats, Ints
from ...solver.outlook import Z95

_MOST_LISTED, _SAMPLED = 200_000, 50_000
_FAR_OFF = 0.04  # how much less often a roll is drawn if a few HP won't turn it


class Rolls(NamedTuple):
    """Each roll's reaches by fighter, who opens it (0 for the target), its weight, and its chance of being drawn."""

    reaches: Ints
    openers: Ints
    weights: Floats
    drawn: Floats

    def biddings(self, contest: SolvedContest) -> Iterator[Bidding]:
        """Each roll's bidding, before anyone has spent."""
        start = contest.game.start()
        scores = self.reaches - contest.budgets + contest.game.rules.critical - 1
        for own, opener in zip(scores.tolist(), self.openers.tolist(), strict=True):
            yield Bidding(tuple(own), start.hp, (0,) * len(own), SIDES[opener], Stage.SPENDING, start.held)

    def margin(self, figures: Floats) -> float:
        """How far the sampling may have moved the weighted sum of `figures`, at 95%."""
        return float(Z95 * np.sum((self.weights * figures) ** 2 * (1 - self.drawn)) ** 0.5)


def many_rolls(contest: SolvedContest, seed: int = 0) -> Rolls:
    """Every roll, or a large plain sample if there are too many. Dice that leave a fighter out count as one."""
    sides, chances = np.array([*map(SIDES.index, contest.openers)]), np.array([*contest.openers.values()])
    if math.prod(min(top + 1, len(D20)) for top in contest.tops) * len(sides) <= _MOST_LISTED:
        reaches, weights = contest.rolls()
        listed = np.tile(reaches, (len(sides), 1)).astype(np.int64), np.repeat(sides, len(weights))
        return Rolls(*listed, np.outer(chances, weights).ravel(), np.ones(len(listed[1])))
    rng = np.random.default_rng(seed)
    reaches = np.maximum(0, np.array(contest.tops) - rng.integers(len(D20), size=(_SAMPLED, len(contest.tops))))
    weights = np.full(_SAMPLED, 1 / _SAMPLED)
    return Rolls(reaches, rng.choice(sides, _SAMPLED, p=chances), weights, np.zeros(_SAMPLED))


def some_rolls(contest: SolvedContest, side: Side, limit: int, count: int, seed: int) -> Rolls:
    """About `count` rolls, for a `side` that pays up to `limit` HP. Weighted sums over them are unbiased."""
    rng, rolls = np.random.default_rng([seed, 1]), many_rolls(contest, seed)
    if len(rolls.weights) <= count:
        return rolls
    sizes = rolls.weights * np.where(_close(contest, rolls.reaches, side, limit), 1, _FAR_OFF)
    # Priority sampling (Duffield, Lund and Thorup): likely rolls are all taken, at their own weight.
    priorities = sizes / (1 - rng.random(len(sizes)))
    threshold = np.partition(priorities, -count - 1)[-count - 1]
    chosen = np.flatnonzero(priorities > threshold)
    drawn = np.minimum(1, sizes[chosen] / threshold)
    return Rolls(
        rolls.reaches[chosen], rolls.openers[chosen], rolls.weights[chosen] / drawn, drawn * rolls.drawn[chosen]
    )


def _close(contest: SolvedContest, reaches: Ints, side: Side, limit: int) -> Any:
    margins = reaches - np.array(contest.budgets)
    best, points = margins[:, 1:].max(axis=1), np.maximum(margins[:, 1:], 0).sum(axis=1)
    target, grapplers = margins[:, 0], points + np.minimum(best, 0)
    stake = min(contest.game.motives[side.other].stake, 2 * limit)
    if side is Side.TARGET:
        return (reaches[:, 0] > 0) & (points - target < limit + 1) & ((target - grapplers <= stake) | (points > 1))
    able = reaches[:, 1:].any(axis=1) & (np.maximum(target, 0) - grapplers < limit + 1)
    return able & ((points < reaches[:, 0] + 1) | (points == 0))
