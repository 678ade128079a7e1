"""One whole contest, solved: its odds before the dice, and best play after any roll."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...rules import Move, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding
from ...rules.dice import D20
from ..budget import EXACT_BUDGET, Work
from ..motives import Motives
from ..outlook import Outlook
from ..solved import SolvedGame
from .endings import Endings, Floats, contest_endings, contest_endings_work
from .sweep import Entrant, Sweep
from .table import Table

_KEPT_BYTES = 1.5e9


class SolvedContest:
    """The equilibrium of `contest`. It is a `Policy` for either side, and solves each diagonal when it is first met."""

    def __init__(self, contest: bhakashal.Contest, motives: Motives) -> None:
        self.contest = contest
        self.game = SolvedGame(contest, motives)
        hp = contest.setup.hp
        self._fresh = contest.start()._replace(spent=(0,) * len(hp))
        self.budgets = self.game.budgets(self._fresh)
        self.tops = self.game.reaches(self._fresh._replace(scores=tuple(D20[-1][0] + own for own in contest.bonuses)))
        chances = {Side.TARGET: contest.target_opens, Side.GRAPPLERS: 1 - contest.target_opens}
        self.openers = {side: chance for side, chance in chances.items() if chance}
        self._tables: OrderedDict[tuple[int, Side | None], Table] = OrderedDict()

    @cached_property
    def endings(self) -> Endings:
        """Every way that any of its biddings can end."""
        return contest_endings(self.game.setup, self.game.motives, self._fresh.hp, self.budgets)

    def _sweep(self) -> Sweep:
        fighters = zip(self.game.setup.fighters, self.contest.bonuses, self.game.floors, strict=True)
        entrants = [Entrant({each.hp: bonus}, floor, kind=each.half) for each, bonus, floor in fighters]
        return Sweep(entrants, self.game.rules)

    def odds_work(self) -> Work:
        """What `odds` would take."""
        ranking, key_bytes = contest_endings_work(self.budgets)
        sweeping = self._sweep().work(len(self.openers), key_bytes)
        return Work(ranking.seconds + sweeping.seconds, ranking.memory + sweeping.memory)

    def odds(self, budget: Work = EXACT_BUDGET) -> Outlook:
        """The outlook before the dice. It raises `TooLarge` if that is more work than `budget`."""
        self.odds_work().check(budget)
        by_opener = self._sweep().solve(self.endings, self.contest.held, list(self.openers))
        return Outlook.mixed((Outlook(*by_opener[side].ravel().tolist()), p) for side, p in self.openers.items())

    def rolls(self, merged: bool = True) -> tuple[NDArray[np.int32], Floats]:
        """Every roll as each fighter's reach, and its chance. Reaches below 0 count as 0 if they are `merged`."""
        axes, chances = [], np.ones(())
        for bonus, budget in zip(self.contest.bonuses, self.budgets, strict=True):
            reaches = np.array([die for die, _ in D20], np.int32) + bonus + budget - self.game.rules.critical + 1
            reaches, faces = np.unique(np.maximum(reaches, 0) if merged else reaches, return_counts=True)
            axes.append(reaches)
            chances = np.multiply.outer(chances, faces / len(D20))
        return np.stack(np.meshgrid(*axes, indexing="ij", copy=False), axis=-1).reshape(-1, len(axes)), chances.ravel()

    def table(self, state: Bidding) -> Table:
        """The table that holds `state`, which must come from this contest's dice by the solved game's moves."""
        reaches = self.game.reaches(state)
        opener = None if self.game.rules.bidding == "open" else state.turn.other if state.stage else state.turn
        key = (2 * reaches[0] - sum(reaches), opener)
        if key not in self._tables:
            scores = tuple(score - paid for score, paid in zip(state.scores, state.spent, strict=True))
            root = self._fresh._replace(scores=scores, turn=opener or state.turn)
            self._tables[key] = Table(self.game, root, endings=self.endings, tops=self.tops)
            while len(self._tables) > 1 and sum(table.bytes for table in self._tables.values()) > _KEPT_BYTES:
                self._tables.popitem(last=False)
        self._tables.move_to_end(key)
        return self._tables[key]

    def outlook(self, state: Bidding) -> Outlook:
        """How the contest ends from a position in the bidding, or at its end."""
        return self.table(state).outlook(state)

    def options(self, state: Bidding) -> list[tuple[Move, Outlook]]:
        """Each legal move, and how the contest ends after it."""
        table = self.table(state)
        return [(move, table.outlook(self.game.after(state, move))) for move in self.game.moves(state)]

    def choices(self, state: Bidding) -> Sequence[tuple[Move, float]]:
        """The first move of the best turn."""
        return [(self.table(state).turn(state).first_move, 1.0)]
