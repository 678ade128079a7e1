"""Every set of HP totals at once: the axes of the arrays that the solver works on."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ....rules import Result, Side, bhakashal
from ...bidding.endings import Endings, Floats, Ints, preferences
from ...kernels import fight_steps
from ...motives import Motives
from ...outlook import ANY_MARK, Outlook, blow_discount
from ...solved import floors

Mask = NDArray[np.bool_]
Gang = tuple[int, ...]  # some of the grapplers, by number
COLUMNS = len(Outlook._fields)


def every_gang(grapplers: Gang) -> list[Gang]:
    """Every group of one or more of these grapplers, smallest first."""
    return [gang for count in range(len(grapplers)) for gang in combinations(grapplers, count + 1)]


class Grid:
    """A cell for each fighter's HP from 0 to what he has in `setup`. An array over it is [cell, outlook's column]."""

    def __init__(self, setup: bhakashal.Setup, motives: Motives) -> None:
        self.setup, self.motives = setup, motives
        self.rules = setup.house_rules
        self.floors = floors(setup, motives)
        self.shape = tuple(top + 1 for top in setup.hp)
        self.size = math.prod(self.shape)
        self.bytes = self.size * COLUMNS * 8
        self.strides = tuple(math.prod(self.shape[who + 1 :]) for who in range(len(self.shape)))
        self.grapplers = tuple(range(1, len(self.shape)))
        self.gangs = every_gang(self.grapplers)
        self.prefers = {side: preferences(motives, side) for side in Side}

    def cell(self, hp: Sequence[int]) -> int:
        """The cell for these HP."""
        return sum([left * stride for left, stride in zip(hp, self.strides, strict=True)])

    def axis(self, who: int) -> tuple[int, int]:
        """A fighter's stride and size, as the kernels take them."""
        return self.strides[who], self.shape[who]

    @cached_property
    def hp(self) -> Ints:
        """[fighter, cell]"""
        return np.indices(self.shape).reshape(len(self.shape), -1)

    @cached_property
    def up(self) -> Mask:
        """[fighter, cell]: whether he is standing."""
        return self.hp > 0

    @cached_property
    def jacks(self) -> Ints:
        """[fighter, cell]"""
        fighters = zip(self.setup.fighters, self.shape, self.hp, strict=True)
        return np.stack([np.array([*map(fighter.jack, range(size))])[hp] for fighter, size, hp in fighters])

    @cached_property
    def everywhere(self) -> Mask:
        """The mask of an option that is always allowed."""
        return np.ones(self.size, np.bool_)

    @cached_property
    def standing(self) -> dict[Gang, Ints]:
        """The cells where the target and just these grapplers are standing."""
        wanted = {gang: np.isin(range(len(self.shape)), (0, *gang)) for gang in self.gangs}
        return {gang: np.flatnonzero((up == self.up.T).all(axis=1)) for gang, up in wanted.items()}

    @cached_property
    def ended(self) -> dict[Result, Floats]:
        """The fight ending here and now with each result, unless a whole side is down."""
        return {result: self.finished(self._ending(result)) for result in Result}

    def _ending(self, result: Result) -> Floats:
        health = self.hp[0], self.hp[1:].sum(axis=0), self.jacks[0], self.jacks[1:].sum(axis=0)
        return np.column_stack(
            [*(np.full(self.size, float(each is result)) for each in Result), *health, *np.zeros((2, self.size))]
        )

    @cached_property
    def _over(self) -> list[tuple[Mask, Floats]]:
        down = {Result.ESCAPED: ~self.up[1:].any(axis=0), Result.HELD: ~self.up[0]}
        return [(cells, self._ending(result)[cells]) for result, cells in down.items()]

    @cached_property
    def blow_discount(self) -> Floats:
        """[cell, column]: each side's blow discount on losing all its HP to blows. A blow adds the difference."""
        left, columns = Outlook(*self._ending(Result.HELD).T), self.blank()
        for column, side in enumerate(Side, start=COLUMNS - len(Side)):
            lost = ANY_MARK.hp_lost(side, left), ANY_MARK.newly_wounded(side, left)
            columns[:, column] = blow_discount(self.motives[side], *lost)
        return columns

    def blank(self) -> Floats:
        """An array of zeros over the grid."""
        return np.zeros((self.size, COLUMNS))

    def finished(self, outlooks: Floats) -> Floats:
        """Fill in the cells where a whole side is down."""
        for cells, ended in self._over:
            outlooks[..., cells, :] = ended
        return outlooks

    def best(self, side: Side, first: Floats, others: Iterable[tuple[Floats, Mask]]) -> Floats:
        """What `side` chooses in each cell: the first among equals, of the options that are allowed there."""
        best = first.copy()
        for offer, allowed in others:
            fight_steps.improve(best, offer, allowed, self.prefers[side])
        return best

    def endings(self, outcomes: Sequence[Floats], ranges: Sequence[range]) -> Endings:
        """Three ways for the fight to go on, ranked for the HP in `ranges` alone, since ranking is the slow part."""
        box = tuple(slice(own.start, own.stop) for own in ranges)
        boxed = np.stack([outlooks.reshape(*self.shape, COLUMNS)[box] for outlooks in outcomes])
        steps = (math.prod(map(len, ranges[who + 1 :])) for who in range(len(ranges)))
        offsets = [(np.arange(own.stop) - own.start) * step for own, step in zip(ranges, steps, strict=True)]
        return Endings(boxed, offsets, self.motives)
