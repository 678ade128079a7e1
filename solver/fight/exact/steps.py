"""Every choice of a round outside the bidding, over the whole grid, with the options in the engine's order."""

from collections.abc import Callable, Iterator

from ....rules import Result, Side
from ...bidding.endings import Floats
from .grid import Grid, Mask
from .points import At, Course, Next, Point
from .race import Initiative
from .rolls import Rolls

Later = Callable[[Next], Floats]


class Steps:
    """Solves the points of a round other than the contest, for every cell of the grid at once."""

    def __init__(self, grid: Grid, course: Course) -> None:
        self.grid, self.course = grid, course
        self._rolls, self._race = Rolls(grid), Initiative(grid)

    def outlooks(self, point: Point, later: Later) -> Floats:
        """The outlook at `point`, from those at the points that follow it."""
        step = {
            At.FREE: self._free,
            At.INITIATIVE: self._initiative,
            At.OUTSIDER: self._outsider,
            At.HOLDER: self._holder,
            At.BOOST: self._boost,
            At.ESCAPE: self._escape,
        }[point.at]
        return self.grid.finished(step(point, later))

    def _blows_at_gang(self, then: Floats) -> Iterator[tuple[Floats, Mask]]:
        return ((self._rolls.blow(0, at, then), self.grid.up[at]) for at in self.grid.grapplers)

    def _free(self, point: Point, later: Later) -> Floats:
        grid, attempt = self.grid, later(self.course.on(point, At.INITIATIVE))
        if grid.setup.target.weapon and not (point.round == 1 and grid.setup.encounter.start == "surprised"):
            attempt = grid.best(Side.TARGET, attempt, self._blows_at_gang(attempt))
        giving_up = [(grid.ended[Result.ESCAPED], grid.everywhere)] if grid.motives.grapplers.retreats else []
        return grid.best(Side.GRAPPLERS, attempt, giving_up)

    def _initiative(self, point: Point, later: Later) -> Floats:
        by_opener = dict(zip(Side, later(self.course.contest(point)), strict=True))
        return by_opener[point.first].copy() if point.first else self._race.outlooks(*by_opener.values())

    def _outsider(self, point: Point, later: Later) -> Floats:
        grid, outside = self.grid, later(self.course.stayed_out(point))
        strike = self._rolls.blow(point.who, 0, outside)
        best = grid.best(Side.GRAPPLERS, later(self.course.rejoined(point)), [(strike, grid.everywhere)])
        down = ~grid.up[point.who]
        best[down] = outside[down]
        return best

    def _holder(self, point: Point, later: Later) -> Floats:
        grid, rolls, unchanged = self.grid, self._rolls, later(self.course.on(point, At.BOOST))

        def tries() -> Iterator[tuple[Floats, Mask]]:
            for who in point.holders:
                weapon = grid.setup.fighters[who].weapon
                ways = [later(self.course.stepped_out(point, who))] if len(point.holders) > 1 else []
                for then in ways + [unchanged] * bool(weapon and weapon.small):
                    yield rolls.save(who, unchanged, rolls.blow(who, 0, then)), grid.everywhere

        return grid.best(Side.GRAPPLERS, unchanged, tries())

    def _boost(self, point: Point, later: Later) -> Floats:
        grid, tries = self.grid, []
        if point.tries:
            tries.append((self._rolls.save(0, *later(self.course.contest(point, tried=True))), grid.everywhere))
        return grid.best(Side.TARGET, later(self.course.contest(point))[0], tries)

    def _escape(self, point: Point, later: Later) -> Floats:
        blows = self._blows_at_gang(later(self.course.next_round(point)))
        if self.grid.motives.target.retreats:
            return self.grid.best(Side.TARGET, later(self.course.fled(point)), blows)
        listed, first = list(blows), self.grid.blank()
        for outlooks, standing in reversed(listed):
            first[standing] = outlooks[standing]
        return self.grid.best(Side.TARGET, first, listed)
