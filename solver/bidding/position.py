"""A position solved exactly, against best play or any opponent."""

from typing import Protocol

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage, paid_by
from ..budget import Work
from ..outlook import Outlook
from ..reads import Read
from ..solved import SolvedGame
from .batch import Rival
from .endings import Endings, ended
from .habit_response import HabitResponse
from .opponents import Opponent, with_habit
from .response import Response
from .table import ContestGame, Table, table_work
from .turn import Turn

Against = Opponent | Read | Rival | None  # None is best play


class Solved(Protocol):
    """A `Table`, a `HabitResponse` or a `Response`: the best play from one position."""

    def holds(self, state: Bidding, /) -> bool:
        """Whether it can answer for `state`."""

    def outlook(self, state: Bidding, /) -> Outlook:
        """How the game ends from `state`."""

    def turn(self, state: Bidding, /) -> Turn:
        """The best turn from `state`."""


class SolvedPosition:
    """The best play from `root` on, even after moves that the solver would never make.

    It raises `TooLarge` if the root is more work than `budget`, or when it is asked about a later position that is.

    `responder`, by default the root's mover, is the side that plays `against` an opponent. A read loses the habits that
    the HP already paid rule out. With `soonest`, play against a habit or a read ends the bidding as soon as it can
    without losing value.
    """

    method: str | None = None  # how an estimate is made

    def __init__(
        self,
        game: ContestGame,
        root: Bidding,
        budget: Work,
        against: Against = None,
        *,
        responder: Side | None = None,
        endings: Endings | None = None,
        soonest: bool = False,
    ) -> None:
        if endings and endings.floors:
            game = SolvedGame(game.engine, game.motives, tuple(map(max, game.floors, endings.floors)))
        self.game, self.root, self.against, self.endings = game, root, against, endings
        self._responder, self._soonest, self._budget = responder or root.turn, soonest, budget
        self._later: SolvedPosition | None = None
        self._solved = self._solve(game, root, budget)

    def _solve(self, game: ContestGame, root: Bidding, budget: Work) -> Solved:
        if read := self._read(root):
            return HabitResponse(game, root, budget, read, self._responder, self.endings, self._soonest)
        if isinstance(against := self.against, Opponent | Rival):
            rival = against if isinstance(against, Rival) else Rival(against.name, against)
            return Response(game, root, budget, rival, responder=self._responder, endings=self.endings)
        table_work(game, root).check(budget)
        return Table(game, root, endings=self.endings)

    def _read(self, state: Bidding) -> Read | None:
        if isinstance(self.against, Read):
            return self.against.given(paid_by(state, self._responder.other))
        return self.against.read if isinstance(self.against, Opponent) else None

    def _solver_for(self, state: Bidding) -> Solved:
        """Of those for later positions only the latest is kept, to bound the memory."""
        if self._solved.holds(state):
            return self._solved
        if not self._later or self._later.root != state:
            self._later = None
            self._later = type(self)(
                self.game,
                state,
                self._budget,
                self.against,
                responder=self._responder,
                endings=self.endings,
                soonest=self._soonest,
            )
        return self._later._solved

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which follows from the root."""
        if state.stage is Stage.OVER:
            return ended(self.game, state, self.endings)
        return self._solver_for(state).outlook(state)

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`. For the opponent it is his `reply`, or else no spending."""
        if self.against and state.turn is not self._responder:
            return self.reply(state) or Turn.of(state)
        return self._solver_for(state).turn(state)

    def reply(self, state: Bidding) -> Turn | None:
        """The turn of the side that is to move, unless it is left to chance or to a habit that isn't known."""
        if not self.against or state.turn is self._responder:
            return self.turn(state)
        if read := self._read(state):
            turns = {with_habit(limit).turn(self.game, state) for limit in (read.limits[0], read.limits[-1])}
            return turns.pop() if len(turns) == 1 else None
        if isinstance(self.against, Rival) and isinstance(solver := self._solver_for(state), Response):
            return solver.reply(state)
        return None
