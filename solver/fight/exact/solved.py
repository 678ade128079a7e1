"""A whole fight, solved exactly for simple effects."""

import threading
from collections import deque
from dataclasses import replace
from functools import lru_cache
from operator import le
from weakref import WeakValueDictionary

from ....rules import Side, bhakashal
from ....rules.bhakashal.bidding import NO_ROLL, Bidding
from ....rules.bhakashal.fight import Fight, State, sheet
from ...bidding.endings import Endings
from ...bidding.position import SolvedPosition
from ...bidding.sweep import Entrant, Sweep
from ...bidding.table import table_work
from ...budget import BUDGET, EXACT_BUDGET, Work
from ...motives import Motives
from ...outlook import Outlook
from ...solved import SolvedGame
from ..lookahead import Aftermath, Lookahead, rollers_in
from .points import At, Point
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


class SolvedFight(Lookahead):
    """The equilibrium of `fight` for HP up to `tops`, by default those that it starts with. Check `work` first.

    It solves what it is asked for, and shares that with every other of its kind, in memory and on disk.
    """

    def __init__(self, fight: Fight, motives: Motives, tops: tuple[int, ...] | None = None) -> None:
        super().__init__(fight, motives)
        self.tops = tops or fight.setup.hp
        self.solution = _shared(fight.setup, motives, self.tops)
        self.start = self.point(fight.start(), At.FREE)
        self._endings = lru_cache(max(1, _KEPT_ENDINGS_BYTES // (4 * self.solution.grid.bytes)))(self._new_endings)
        self._contest = SolvedGame(bhakashal.Contest(fight.setup), motives)

    def covers(self, hp: tuple[int, ...]) -> bool:
        return all(map(le, hp, self.tops))

    def work(self) -> Work:
        return self.solution.work(self.start)

    @property
    def ready(self) -> bool:
        return self.solution.has(self.start)

    def prepare(self, progress: Progress | None = None, state: State | None = None) -> None:
        _last_used.append(self.solution)
        state = state or self.fight.start()
        if bidding := state.now.bidding:
            self.solution.solve(self.aftermath(state, rollers_in(bidding)), progress)
        else:
            self.solution.solve([self.point(state, At.OUTSIDER if state.held else At.FREE)], progress)

    def outlook_at(self, point: Point, hp: tuple[int, ...], way: int = 0) -> Outlook:
        within = tuple(map(min, hp, self.tops))
        outlooks, cell = self.solution.outlooks(point), self.solution.grid.cell(within)
        outlook = Outlook(*(outlooks[way, cell] if point.at is At.CONTEST else outlooks[cell]).tolist())
        # Only a potion drunk further ahead can lift him above the grid.
        return outlook if within == hp else outlook._replace(target_hp=outlook.target_hp + hp[0] - within[0])

    def _new_endings(self, aftermath: Aftermath) -> Endings:
        grid = self.solution.grid
        return grid.endings([*map(self.solution.outlooks, aftermath)], [*map(range, grid.shape)])

    def endings(self, state: State, bidding: Bidding) -> Endings:
        return self._endings(self.aftermath(state, rollers_in(bidding)))

    def solve_position(self, state: State, bidding: Bidding) -> SolvedPosition:
        budget = EXACT_BUDGET if self.bids_exactly(bidding) else BUDGET
        return SolvedPosition(self._contest, bidding, budget, endings=self.endings(state, bidding))

    def bids_exactly(self, bidding: Bidding) -> bool:
        """It may not, if the GM has set scores far beyond the dice."""
        return table_work(self._contest, bidding).fits(EXACT_BUDGET)

    def outlook_while_rolling(self, state: State) -> Outlook:
        rollers, scores, entrants = sheet.rollers(self.setup, state), state.now.scores, []
        for who, (hp, floor) in enumerate(zip(state.hp, self.game.floors, strict=True)):
            if who < len(scores):
                entrants.append(Entrant({hp: None if scores[who] == NO_ROLL else scores[who]}, floor, ((0, 1.0),)))
            else:
                bonus = sheet.grapple_bonus(self.setup, state, who) if who in rollers else None
                entrants.append(Entrant({hp: bonus}, floor))
        rolled = [who for who, entrant in enumerate(entrants) if who and None not in entrant.bonuses.values()]
        endings, opener = self._endings(self.aftermath(state, rolled)), state.first or Side.GRAPPLERS
        return Outlook(*Sweep(entrants, self.game.rules).solve(endings, state.held, [opener])[opener].ravel().tolist())
