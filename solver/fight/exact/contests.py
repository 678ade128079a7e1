"""A round's contest before its dice, over the whole grid."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....rules import Side
from ....rules.bhakashal.bonus import grapple_bonus, group_bonus
from ....rules.game import SIDES
from ...bidding.endings import Floats
from ...bidding.sweep import Entrant, Sweep
from ...budget import Work
from .grid import COLUMNS, Gang, Grid
from .points import Course, Next, Point

_RANKING_SECONDS = 2e-6  # for a cell


class _Lineup(NamedTuple):
    """The fighters of one sweep, each with the HP totals that it covers."""

    rollers: Gang
    ranges: tuple[range, ...]
    held: bool


class Contests:
    """Solves a fight's contests, for every cell of the grid at once."""

    def __init__(self, grid: Grid, course: Course) -> None:
        self.grid, self.course = grid, course
        self._sweep = lru_cache(maxsize=64)(self._new_sweep)

    def _new_sweep(self, lineup: _Lineup) -> Sweep:
        grid, (rollers, ranges, held) = self.grid, lineup

        def bonuses(who: int, boosted: bool = False) -> dict[int, int]:
            fighter, group = grid.setup.fighters[who], group_bonus(len(rollers), grid.rules) if who else 0
            return {hp: grapple_bonus(fighter, grid.rules, hp, group, boosted) for hp in ranges[who]}

        entrants = [
            Entrant(bonuses(who) if who in (0, *rollers) else dict.fromkeys(own), floor)
            for who, (own, floor) in enumerate(zip(ranges, grid.floors, strict=True))
        ]
        return Sweep(entrants, grid.rules, [bonuses(0, boosted=True)] if held else [])

    def _lineups(self, point: Point) -> list[_Lineup]:
        """A free contest has one for each set of grapplers who may be standing. Outside a hold, that is all one."""
        grid, held, lineups = self.grid, bool(point.holders), []
        for standing in [self.course.rollers(point, grid.grapplers)] if held else grid.gangs:
            ranges = tuple(
                range(1, size) if who in (0, *standing) else range(size if held else 1)
                for who, size in enumerate(grid.shape)
            )
            lineups.append(_Lineup(self.course.rollers(point, standing), ranges, held))
        return lineups

    def _openers(self, point: Point) -> list[tuple[Side, ...]]:
        """Both openers share a sweep, unless the hold that it may lead to remembers who opened."""
        if point.holders:
            return [(point.first or Side.GRAPPLERS,)]
        holds = {self.course.next_round(point, self.grid.grapplers, side) for side in Side}
        return [SIDES] if len(holds) == 1 else [(side,) for side in Side]

    def work(self, point: Point) -> Work:
        """What `outlooks` would take."""
        seconds = memory = 0.0
        for lineup in self._lineups(point):
            cells = math.prod(map(len, lineup.ranges))
            for openers in self._openers(point):
                sweeping = self._sweep(lineup).work(len(openers), 4 if 3 * cells <= 1 << 16 else 8)
                seconds, memory = seconds + sweeping.seconds + cells * _RANKING_SECONDS, max(memory, sweeping.memory)
        return Work(seconds, memory)

    def outlooks(self, point: Point, later: Callable[[Next], Floats]) -> Floats:
        """By opener; or, for a held target, without his boost and with it."""
        grid = self.grid
        answer = np.zeros((2, *grid.shape, COLUMNS))
        for lineup in self._lineups(point):
            box = (slice(None), *(slice(own.start, own.stop) for own in lineup.ranges))
            if not lineup.rollers:
                answer[box] = later(self.course.next_round(point)).reshape(1, *grid.shape, COLUMNS)[box]
                continue
            for openers in self._openers(point):
                outcomes = [*map(later, self.course.after_contest(point, lineup.rollers, openers[0]))]
                swept = self._sweep(lineup).solve(grid.endings(outcomes, lineup.ranges), lineup.held, openers)
                for opener, outlooks in swept.items():
                    if lineup.held:
                        answer[box] = outlooks
                    else:
                        answer[box][SIDES.index(opener)] = outlooks[0]
        return grid.finished(answer.reshape(2, grid.size, COLUMNS))
