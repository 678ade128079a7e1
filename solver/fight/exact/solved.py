"""A whole fight, solved exactly for simple effects."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import le
from weakref import WeakValueDictionary

from ....rules import PASS, Move, Side, bhakashal
from ....rules.bhakashal.bidding import NO_ROLL, Bidding
from ....rules.bhakashal.fight import Fight, Position, Step, sheet
from ....rules.bhakashal.groups import among
from ...bidding.endings import Endings
from ...bidding.position import SolvedPosition
from ...bidding.sweep import Entrant, Sweep
from ...bidding.table import table_work
from ...budget import EXACT_BUDGET, Work
from ...motives import Motives
from ...outlook import Outlook
from ...progress import Progress
from ...search import Search
from ...solved import SolvedGame
from ..solver import FightSolver
from .points import At, Next, Point
from .solution import Solution

_in_use: WeakValueDictionary[tuple[bhakashal.Setup, Motives], Solution] = WeakValueDictionary()
_last_used: deque[Solution] = deque(maxlen=1)  # kept alive for the next question, which is mostly about the same fight
_sharing = threading.Lock()
_KEPT_ENDINGS_BYTES = 150_000_000
_MOST_REMEMBERED = 20_000


def _shared(setup: bhakashal.Setup, motives: Motives, tops: tuple[int, ...]) -> Solution:
    target, *grapplers = (replace(fighter, hp=top) for fighter, top in zip(setup.fighters, tops, strict=True))
    rules = replace(setup.house_rules, effects="simple")
    question = replace(setup, target=target, grapplers=tuple(grapplers), house_rules=rules), motives
    with _sharing:
        return _in_use.get(question) or _in_use.setdefault(question, Solution(*question))


_POINTS = {
    Step.GIVE_UP: At.FREE,
    Step.INITIATIVE: At.INITIATIVE,
    Step.OUTSIDER: At.OUTSIDER,
    Step.HOLDER: At.HOLDER,
    Step.BOOST: At.BOOST,
    Step.CONTEST: At.CONTEST,
    Step.ESCAPE: At.ESCAPE,
}


class SolvedFight(FightSolver):
    """The equilibrium of `fight` under simple effects, from positions with no condition and HP up to `tops`.

    Check `limits.cannot_solve` and `work` first. It solves what it is asked for, and shares that with every other of
    its kind, in memory and on disk.
    """

    def __init__(self, fight: Fight, motives: Motives, tops: tuple[int, ...] | None = None) -> None:
        super().__init__(fight, motives)
        self.tops = tops or fight.setup.hp
        self.solution = _shared(fight.setup, motives, self.tops)
        self.course = self.solution.course
        self.start = self._round_start(fight.start())
        self._endings = lru_cache(max(1, _KEPT_ENDINGS_BYTES // (4 * self.solution.grid.bytes)))(self._new_endings)
        self._contest = SolvedGame(bhakashal.Contest(fight.setup), motives)
        self._last: tuple[object, Bidding, SolvedPosition] | None = None
        self._search, self._lock = Search(self.game, motives, valuer=self._from_tables), threading.RLock()

    def covers(self, position: Position) -> bool:
        """It may not, if the GM has healed someone, changed a bonus, or set scores far beyond the dice."""
        fits = not position.bidding or table_work(self._contest, position.bidding).fits(EXACT_BUDGET)
        return fits and all(map(le, position.hp, self.tops)) and all(mark.name == "gone" for mark in position.marks)

    def work(self) -> Work:
        """What it takes to solve the whole fight from nothing."""
        return self.solution.work(self.start)

    def prepare(self, progress: Progress | None = None, position: Position | None = None) -> None:
        """Do the long work for the fight from `position` on now, rather than at the first question."""
        _last_used.append(self.solution)
        position = position or self.fight.start()
        goals = (
            self._aftermath(position, _rollers(position.scores)) if position.bidding else [self._round_start(position)]
        )
        self.solution.solve(goals, progress)

    def outlook(self, position: Position) -> Outlook:
        with self._lock:
            if len(self._search.solved) > _MOST_REMEMBERED:
                self._search.solved.clear()
            return self._search.outlook(position)

    def turn(self, position: Position) -> list[Move]:
        with self._lock:
            if bidding := position.bidding:
                return [*self._solved_bidding(position, bidding).turn(bidding).moves, PASS]
            ((move, _),) = self._search.choices(position)
            later = self.game.after(position, move)
            return [move, *(self.turn(later) if self.is_same_turn(position, [move], later) else ())]

    def endings(self, position: Position) -> Endings:
        return self._endings(self._aftermath(position, _rollers(position.scores)))

    def _round_start(self, position: Position) -> Point:
        return self.point(position, At.OUTSIDER if position.held else At.FREE)

    def point(self, position: Position, at: At) -> Point:
        """The point `at` this place in the position's round."""
        state, who = position.state, position.who if at is At.OUTSIDER else position.state.leaver
        tries = self.setup.target.boost_tries - state.boosts
        last = self.course.last_round(state.round, state.held_for) if state.holders else 0
        return self.course.plain(
            Point(state.round, at, tries, state.pursuits, position.holders, position.first, who, last)
        )

    def _from_tables(self, position: Position) -> Outlook | None:
        if bidding := position.bidding:
            return self._solved_bidding(position, bidding).outlook(bidding)
        if position.step not in _POINTS or (position.scores and position.step is Step.INITIATIVE):
            return None
        if position.step is Step.ESCAPE and position.first:  # the GM has said who opens the next round's contest
            return None
        if position.scores:
            return self._outlook_while_rolling(position)
        point, cell = self.point(position, _POINTS[position.step]), self.solution.grid.cell(position.hp)
        if point.at is not At.CONTEST:
            return Outlook(*self.solution.outlooks(point)[cell].tolist())
        way = position.state.boosted if position.held else position.first is not Side.TARGET
        return Outlook(*self.solution.outlooks(self.course.contest(point))[int(way), cell].tolist())

    def _aftermath(self, position: Position, rollers: Sequence[int]) -> tuple[Next, ...]:
        """Where each result of the contest that `position` is in leads."""
        contest = self.point(position, At.CONTEST)
        return tuple(self.course.after_contest(contest, tuple(rollers), position.first or Side.GRAPPLERS))

    def _new_endings(self, aftermath: tuple[Next, ...]) -> Endings:
        grid = self.solution.grid
        return grid.endings([*map(self.solution.outlooks, aftermath)], [*map(range, grid.shape)])

    def _solved_bidding(self, position: Position, bidding: Bidding) -> SolvedPosition:
        """A bidding is solved once for all of its turns."""
        context = self.point(position, At.CONTEST)
        if (last := self._last) and last[0] == context and _follows(last[1], bidding, self.game.rules):
            return last[2]
        solved = SolvedPosition(self._contest, bidding, EXACT_BUDGET, endings=self.endings(position))
        self._last = context, bidding, solved
        return solved

    def _outlook_while_rolling(self, position: Position) -> Outlook:
        facts, state, scores, entrants = self.fight.facts, position.state, position.scores, []
        for who, (hp, floor) in enumerate(zip(position.hp, self.game.floors, strict=True)):
            if who < len(scores):
                entrants.append(Entrant({hp: None if scores[who] == NO_ROLL else scores[who]}, floor, ((0, 1.0),)))
            else:
                rolls = among(who, sheet.rollers(facts, state))
                entrants.append(Entrant({hp: sheet.contest_bonus(facts, state, who) if rolls else None}, floor))
        rolled = [who for who, entrant in enumerate(entrants) if who and None not in entrant.bonuses.values()]
        endings, opener = self._endings(self._aftermath(position, rolled)), position.first or Side.GRAPPLERS
        swept = Sweep(entrants, self.game.rules).solve(endings, position.held, [opener])
        return Outlook(*swept[opener].ravel().tolist())


def _rollers(scores: Sequence[int]) -> list[int]:
    return [who for who, score in enumerate(scores) if who and score != NO_ROLL]


def _follows(root: Bidding, state: Bidding, rules: bhakashal.HouseRules) -> bool:
    """Whether moves could lead from the one bidding to the other."""
    paid = [before - now for before, now in zip(root.hp, state.hp, strict=True)]
    lowered = [before + hp - now for before, hp, now in zip(root.scores, paid, state.scores, strict=True)]
    if min(*paid, *lowered) < 0 or lowered[0] != sum(lowered[1:]):
        return False
    if any(before + hp != now for before, hp, now in zip(root.spent, paid, state.spent, strict=True)):
        return False
    return rules.bidding == "open" or state.stage - root.stage == (state.turn is not root.turn)
