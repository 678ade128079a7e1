"""The exact solution: the outlook from every point of a fight, for every set of HP totals."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from ....rules import Result, bhakashal
from ...bidding.endings import Floats
from ...budget import Work
from ...motives import Motives
from ...progress import Progress
from .contests import Contests
from .grid import Grid
from .points import At, Course, Next, Point
from .steps import Steps
from .store import Store

_RECENT_BYTES = 400_000_000  # of arrays that can be worked out again from the next round's start
_RECENT_LEAST = 48
_STORED_BYTES = 250_000_000  # written by one solve: the nearest rounds, which are needed first
_WORTH_STORING = 0.3  # seconds of work
_WORTH_COLLECTING = 50_000_000
_STEP_SECONDS = 6e-7  # for a cell
_SCRATCH_GRIDS = 40
_MOST_CELLS = 10_000_000


class Solution:
    """The exact outlook from every point of a fight.

    For HP up to those in `setup`, under simple effects. It solves what it is asked for, and threads may share it.
    """

    def __init__(self, setup: bhakashal.Setup, motives: Motives) -> None:
        self.grid, self.course = Grid(setup, motives), Course(setup)
        self._contests = Contests(self.grid, self.course)
        self._contest_work = lru_cache(maxsize=None)(self._contests.work)
        self._store = Store(f"{setup!r} {motives!r}")
        self._starts: dict[Point, Floats] = {}
        self._recent: OrderedDict[Point, Floats] = OrderedDict()
        self._recent_bytes = 0
        self._room = max(_RECENT_BYTES, _RECENT_LEAST * self.grid.bytes)
        self._lock = threading.RLock()

    @cached_property
    def _steps(self) -> Steps:
        return Steps(self.grid, self.course)

    def _costly(self, point: Point) -> bool:
        return point.at in (At.CONTEST, At.INITIATIVE) or self.course.starts_round(point)

    def _bytes(self, point: Point) -> int:
        return self.grid.bytes * (2 if point.at is At.CONTEST else 1)

    def _in_memory(self, point: Point) -> Floats | None:
        return self._starts.get(point, self._recent.get(point))

    def _plan(self, goals: Iterable[Next], solved: Callable[[Point], bool]) -> list[Point]:
        """The points that the goals still need, each after those that it is worked out from."""
        seen = {goal for goal in goals if isinstance(goal, Point)}
        needed, stack = [], list(seen)
        while stack:
            if not solved(point := stack.pop()):
                needed.append(point)
                later = self.course.following(point, self.grid.gangs)
                fresh = {each for each in later if isinstance(each, Point)} - seen
                seen |= fresh
                stack += fresh
        return sorted(needed, key=lambda point: (-point.round, point.pursuits, point.tries, -point.at, repr(point)))

    def _work(self, point: Point) -> Work:
        if point.at is not At.CONTEST:
            return Work(self.grid.size * _STEP_SECONDS, 0)
        like = point._replace(round=max(point.round, self.course.rounds - 1), tries=0, pursuits=0, last=0)
        return self._contest_work(like)

    def work(self, goal: Point) -> Work:
        """What it takes to solve `goal` from nothing. For a vast grid, only as much as shows that it can't be done."""
        plan = self._plan([goal], lambda _: False)
        starts = [point for point in plan if self.course.starts_round(point)]
        kept = (len(starts) + _SCRATCH_GRIDS) * self.grid.bytes + min(self._room, sum(map(self._bytes, plan)))
        if self.grid.size > _MOST_CELLS:
            return Work(len(plan) * self.grid.size * _STEP_SECONDS, kept)
        parts = [*map(self._work, plan)]
        return Work(sum(part.seconds for part in parts), kept + max(part.memory for part in parts))

    def outlooks(self, goal: Next) -> Floats:
        """The outlook in every cell. Don't change it."""
        if isinstance(goal, Result):
            return self.grid.ended[goal]
        if (found := self._in_memory(goal)) is not None:
            return found
        self.solve([goal])
        return self._solved(goal)

    def solve(self, goals: Iterable[Next], progress: Progress | None = None) -> None:
        """Work out all that the goals need, and store what took long."""
        # Loading as it plans, so that a damaged file is planned for like a missing one.
        plan = self._plan(goals, self._loaded)
        seconds = [self._work(point).seconds for point in plan]
        done, whole = 0.0, sum(seconds)
        to_store = self._to_store(plan) if whole > _WORTH_STORING else set()
        if sum(map(self._bytes, plan)) > _WORTH_COLLECTING:
            gc.collect()  # earlier fights may be held by cycles alone, and the collector can't see how large they are
        for point, part in zip(plan, seconds, strict=True):
            if progress:
                progress(done / whole)
            outlooks = self._solved(point)
            if point in to_store:
                self._store.write(repr(point), outlooks)
            done += part
        if to_store:
            self._store.prune()

    def _to_store(self, plan: list[Point]) -> set[Point]:
        chosen, room = set(), _STORED_BYTES
        # A round's start comes before earlier rounds' contests, which can soon be worked out from it.
        by_need = sorted(
            filter(self._costly, plan), key=lambda point: point.round - 2 * self.course.starts_round(point)
        )
        for point in by_need:
            room -= self._bytes(point)
            if room >= 0:
                chosen.add(point)
        return chosen

    def _loaded(self, point: Point) -> bool:
        if self._in_memory(point) is not None:
            return True
        found = self._store.read(repr(point)) if self._costly(point) else None
        if found is None or found.nbytes != self._bytes(point):
            return False
        with self._lock:
            self._keep(point, found)
        return True

    def _solved(self, point: Next) -> Floats:
        if isinstance(point, Result):
            return self.grid.ended[point]
        with self._lock:
            if not self._loaded(point):
                solver = self._contests if point.at is At.CONTEST else self._steps
                self._keep(point, solver.outlooks(point, self._solved))
            if point in self._starts:
                return self._starts[point]
            self._recent.move_to_end(point)
            return self._recent[point]

    def _keep(self, point: Point, outlooks: Floats) -> None:
        if self.course.starts_round(point):
            self._starts[point] = outlooks
        elif point not in self._recent:
            self._recent[point] = outlooks
            self._recent_bytes += outlooks.nbytes
            while self._recent_bytes > self._room:
                self._recent_bytes -= self._recent.popitem(last=False)[1].nbytes
