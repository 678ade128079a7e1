"""The rolls of a contest: all of them, or a weighted sample that favours those where a few HP can matter."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.game import SIDES
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.endings import Floats, Ints

_FAR_OFF = 0.04  # how much less often a roll is drawn if a few HP won't turn it


class Rolls(NamedTuple):
    """Each roll's reaches by fighter, who opens it (0 for the target), its weight, and its chance of being drawn."""

    reaches: NDArray[Any]
    openers: NDArray[Any]
    weights: Floats
    drawn: Floats

    def part(self, chosen: Ints) -> "Rolls":
        return Rolls(self.reaches[chosen], self.openers[chosen], self.weights[chosen], self.drawn[chosen])

    def shuffled(self) -> "Rolls":
        return self.part(np.random.default_rng(0).permutation(len(self.weights)))

    def first(self, count: int) -> "Rolls":
        """The first few of shuffled rolls, weighted to stand for them all."""
        few, share = self.part(np.arange(count)), count / len(self.weights)
        return few._replace(weights=few.weights / share, drawn=few.drawn * share)

    def by_diagonal(self, contest: SolvedContest) -> Iterator[tuple[int, "Rolls"]]:
        """The groups that one table serves. Where each side has a single turn, a table has one opener."""
        diagonals = 2 * self.reaches[:, 0] - self.reaches.sum(axis=1)
        keys = 2 * diagonals + self.openers * (contest.game.rules.bidding == "single")
        for key in np.unique(keys).tolist():
            yield key >> 1, self.part(np.flatnonzero(keys == key))

    def biddings(self, contest: SolvedContest) -> Iterator[Bidding]:
        start, sides = contest.game.start(), SIDES
        scores = self.reaches - contest.budgets + contest.game.rules.critical - 1
        for own, opener in zip(scores.tolist(), self.openers.tolist(), strict=True):
            yield Bidding(tuple(own), start.hp, (0,) * len(own), sides[opener], Stage.SPENDING, start.held)


def all_rolls(contest: SolvedContest) -> Rolls:
    """Dice that leave a fighter out of the bidding count as one."""
    reaches, chances = contest.rolls()
    openers = np.repeat(np.array([*map(SIDES.index, contest.openers)], np.int32), len(chances))
    weights = np.outer(list(contest.openers.values()), chances).ravel()
    return Rolls(np.tile(reaches, (len(contest.openers), 1)), openers, weights, np.broadcast_to(1.0, weights.size))


def some_rolls(contest: SolvedContest, side: Side, limit: int, count: int, seed: int) -> Rolls:
    """About `count` rolls, for a `side` that pays up to `limit` HP. Weighted sums over them are unbiased."""
    rng, rolls = np.random.default_rng(seed), all_rolls(contest)
    if len(rolls.weights) <= count:
        return rolls
    sizes = rolls.weights * np.where(_close(contest, rolls.reaches, side, limit), 1, _FAR_OFF)
    # Priority sampling (Duffield, Lund and Thorup): likely rolls are all taken, at their own weight.
    priorities = sizes / (1 - rng.random(len(sizes)))
    threshold = np.partition(priorities, -count - 1)[-count - 1]
    chosen = np.flatnonzero(priorities > threshold)
    drawn = np.minimum(1, sizes[chosen] / threshold)
    return rolls.part(chosen)._replace(weights=rolls.weights[chosen] / drawn, drawn=drawn)


def _close(contest: SolvedContest, reaches: Ints, side: Side, limit: int) -> Any:
    margins = reaches - np.array(contest.budgets, np.int32)
    best, points = margins[:, 1:].max(axis=1), np.maximum(margins[:, 1:], 0).sum(axis=1)
    his, theirs = margins[:, 0], points + np.minimum(best, 0)
    stake = min(contest.game.motives[side.other].stake, 2 * limit)
    if side is Side.TARGET:
        return (reaches[:, 0] > 0) & (points - his < limit + 1) & ((his - theirs <= stake) | (points > 1))
    able = reaches[:, 1:].any(axis=1) & (np.maximum(his, 0) - theirs < limit + 1)
    return able & ((points < reaches[:, 0] + 1) | (points == 0))
