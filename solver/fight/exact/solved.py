"""A whole fight, solved exactly for simple effects."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import le
from weakref import WeakValueDictionary

from ....rules import Side, bhakashal
from ....rules.bhakashal.bidding import NO_ROLL, Bidding
from ....rules.bhakashal.fight import Fight, State, Step, sheet
from ...bidding.endings import Endings
from ...bidding.position import SolvedPosition
from ...bidding.sweep import Entrant, Sweep
from ...bidding.table import table_work
from ...bidding.turn import Turn
from ...budget import EXACT_BUDGET, Work
from ...motives import Motives
from ...outlook import Outlook
from ...solved import SolvedGame
from ..lookahead import Lookahead
from .points import At, Next, Point
from .solution import Progress, Solution

_in_use: WeakValueDictionary[tuple[bhakashal.Setup, Motives], Solution] = WeakValueDictionary()
_last_used: deque[Solution] = deque(maxlen=1)  # kept alive for the next question, which is mostly about the same fight
_sharing = threading.Lock()
_KEPT_ENDINGS_BYTES = 150_000_000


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


class SolvedFight(Lookahead):
    """The equilibrium of `fight` under simple effects, from states with no condition and HP up to `tops`.

    Check `limits.cannot_solve` and `work` first. It solves what it is asked for, and shares that with every other of
    its kind, in memory and on disk.
    """

    def __init__(self, fight: Fight, motives: Motives, tops: tuple[int, ...] | None = None) -> None:
        super().__init__(fight, motives)
        self.tops = tops or fight.setup.hp
        self.solution = _shared(fight.setup, motives, self.tops)
        self.course = self.solution.course
        self.start = self.point(fight.start(), At.OUTSIDER if fight.start().held else At.FREE)
        self._endings = lru_cache(max(1, _KEPT_ENDINGS_BYTES // (4 * self.solution.grid.bytes)))(self._new_endings)
        self._contest = SolvedGame(bhakashal.Contest(fight.setup), motives)
        self._last: tuple[object, Bidding, SolvedPosition] | None = None

    def covers(self, state: State) -> bool:
        """It may not, if the GM has healed someone, changed a bonus, or set scores far beyond the dice."""
        bidding = state.now.bidding
        fits = not bidding or table_work(self._contest, bidding).fits(EXACT_BUDGET)
        return fits and all(map(le, state.hp, self.tops)) and all(mark.name == "gone" for mark in state.marks)

    def work(self) -> Work:
        return self.solution.work(self.start)

    def prepare(self, progress: Progress | None = None, state: State | None = None) -> None:
        """Do the long work for the fight from `state` on now, rather than at the first question."""
        _last_used.append(self.solution)
        state = state or self.fight.start()
        if bidding := state.now.bidding:
            self.solution.solve(self._aftermath(state, _rollers(bidding.scores)), progress)
        else:
            self.solution.solve([self.point(state, At.OUTSIDER if state.held else At.FREE)], progress)

    def point(self, state: State, at: At) -> Point:
        who = state.now.who if at is At.OUTSIDER else state.leaver or 0
        tries = max(0, sheet.boost_tries(self.setup) - state.boosts)
        last = self.course.last_round(state.round, state.held_for) if state.held else 0
        return self.course.plain(Point(state.round, at, tries, state.pursuits, state.holders, state.first, who, last))

    def knows(self, state: State) -> bool:
        return state.step in _POINTS and not (state.now.scores and state.step is Step.INITIATIVE)

    def known_outlooks(self, states: Sequence[State]) -> Sequence[Outlook]:
        return [*map(self._outlook_at, states)]

    def _outlook_at(self, state: State) -> Outlook:
        if state.now.scores:
            return self._outlook_while_rolling(state)
        point, cell = self.point(state, _POINTS[state.step]), self.solution.grid.cell(state.hp)
        if point.at is not At.CONTEST:
            return Outlook(*self.solution.outlooks(point)[cell].tolist())
        way = state.boosted if state.held else state.first is not Side.TARGET
        return Outlook(*self.solution.outlooks(self.course.contest(point))[int(way), cell].tolist())

    def _aftermath(self, state: State, rollers: Sequence[int]) -> tuple[Next, ...]:
        """Where each result of the contest that `state` is in leads."""
        contest = self.point(state, At.CONTEST)
        return tuple(self.course.after_contest(contest, tuple(rollers), state.first or Side.GRAPPLERS))

    def _new_endings(self, aftermath: tuple[Next, ...]) -> Endings:
        grid = self.solution.grid
        return grid.endings([*map(self.solution.outlooks, aftermath)], [*map(range, grid.shape)])

    def endings(self, state: State, bidding: Bidding) -> Endings:
        return self._endings(self._aftermath(state, _rollers(bidding.scores)))

    def _position(self, state: State, bidding: Bidding) -> SolvedPosition:
        """A bidding is solved once for all of its turns."""
        context = state.round, state.holders, state.boosts, state.pursuits, state.first, state.held_for
        if (last := self._last) and last[0] == context and _follows(last[1], bidding, self.game.rules):
            return last[2]
        position = SolvedPosition(self._contest, bidding, EXACT_BUDGET, endings=self.endings(state, bidding))
        self._last = context, bidding, position
        return position

    def bid(self, state: State, bidding: Bidding) -> Turn:
        return self._position(state, bidding).turn(bidding)

    def bidding_outlook(self, state: State, bidding: Bidding) -> Outlook:
        return self._position(state, bidding).outlook(bidding)

    def _outlook_while_rolling(self, state: State) -> Outlook:
        rollers, scores, entrants = sheet.rollers(self.setup, state), state.now.scores, []
        for who, (hp, floor) in enumerate(zip(state.hp, self.game.floors, strict=True)):
            if who < len(scores):
                entrants.append(Entrant({hp: None if scores[who] == NO_ROLL else scores[who]}, floor, ((0, 1.0),)))
            else:
                bonus = sheet.grapple_bonus(self.setup, state, who) if who in rollers else None
                entrants.append(Entrant({hp: bonus}, floor))
        rolled = [who for who, entrant in enumerate(entrants) if who and None not in entrant.bonuses.values()]
        endings, opener = self._endings(self._aftermath(state, rolled)), state.first or Side.GRAPPLERS
        return Outlook(*Sweep(entrants, self.game.rules).solve(endings, state.held, [opener])[opener].ravel().tolist())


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
