"""A position of any size, against best play or any opponent: solved exactly if it fits a budget, estimated if not."""

from typing import Protocol

from ...rules import Move, Side
from ...rules.bhakashal.bidding import Bidding, Stage, members
from ..budget import EXACT_BUDGET, Work
from ..outlook import Outlook
from ..reads import Read
from ..solved import SolvedGame
from . import estimate, habit_response
from .batch import Rival
from .endings import Endings, ended
from .habit_response import HabitResponse
from .opponents import Opponent, with_habit
from .response import Response
from .table import ContestGame, Table, table_work
from .turn import Turn

_ESTIMATE = 0.4  # of the budget: more HP than that hardly ever change the advice
_FOLLOW_UP = 0.1  # of the budget, for each later position that an estimate does not reach

Against = Opponent | Read | Rival | None  # None is best play


class _Solved(Protocol):
    def holds(self, state: Bidding, /) -> bool: ...

    def outlook(self, state: Bidding, /) -> Outlook: ...

    def turn(self, state: Bidding, /) -> Turn: ...


class SolvedPosition:
    """The best play from `root` on, even after moves that the solver would never make.

    `responder`, by default the root's mover, is the side that plays `against` an opponent. A read loses the habits that
    the HP already paid rule out. With `soonest`, play against a habit or a read ends the bidding as soon as it can
    without losing value. A `Rival` has no estimate: past the budget it raises `TooLarge`.
    """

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
        self._unspent = Turn.of(root)  # excess that an estimate takes as spent
        self.method: str | None = None  # how an estimate was made
        self._solved: _Solved
        if read := self._read(root):
            self._solved = found = HabitResponse(game, root, budget, read, self._responder, endings, soonest)
            self.method = None if found.exact else habit_response.METHOD
            return
        if not isinstance(against, Rival) and not table_work(game, root, against).fits(budget):
            game, self._unspent = estimate.shortened(game, root, budget.part(_ESTIMATE), against)
            root = root._replace(scores=self._unspent.scores(root.scores))
            self.method, self._budget = estimate.METHOD, budget.part(_FOLLOW_UP)
        if isinstance(against, Rival):
            self._solved = Response(game, root, budget, against, responder=self._responder, endings=endings)
        elif isinstance(against, Opponent):
            self._solved = Response(
                game, root, EXACT_BUDGET, Rival(against.name, against), responder=self._responder, endings=endings
            )
        else:
            self._solved = Table(game, root, endings=endings)

    @property
    def exact(self) -> bool:
        return self.method is None

    def _read(self, state: Bidding) -> Read | None:
        if isinstance(self.against, Read):
            return self.against.given(sum(state.spent[who] for who in members(self._responder.other, len(state.hp))))
        return self.against.read if isinstance(self.against, Opponent) else None

    def _known(self, state: Bidding) -> Bidding | None:
        """What stands for `state` among the solved positions, if any does."""
        if self._unspent.points:
            spare = [max(0, score - self.game.rules.critical) for score in state.scores]
            lower = tuple(map(min, self._unspent.lower, spare))
            if sum(lower) <= spare[0]:
                state = state._replace(scores=self._unspent._replace(lower=lower).scores(state.scores))
        return state if self._solved.holds(state) else None

    def _beyond(self, state: Bidding) -> "SolvedPosition":
        """Only the latest is kept, to bound the memory."""
        if not self._later or self._later.root != state:
            self._later = None
            self._later = SolvedPosition(
                self.game,
                state,
                self._budget,
                self.against,
                responder=self._responder,
                endings=self.endings,
                soonest=self._soonest,
            )
        return self._later

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which follows from the root."""
        if state.stage is Stage.OVER:
            return ended(self.game, state, self.endings)
        known = self._known(state)
        return self._solved.outlook(known) if known else self._beyond(state).outlook(state)

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`. For the opponent it is his `reply`, or else no spending."""
        if self.against and state.turn is not self._responder:
            return self.reply(state) or Turn.of(state)
        if not (known := self._known(state)):
            return self._beyond(state).turn(state)
        turn = self._solved.turn(known)
        return turn if known is state or not turn.points else self._with_needed_excess(turn, state, known)

    def _with_needed_excess(self, turn: Turn, state: Bidding, known: Bidding) -> Turn:
        """An estimate's turn, with only as much of the excess that it took as spent as changes a critical."""
        meant, critical = turn.scores(known.scores), self.game.rules.critical
        lower = [
            points + state.scores[who] - known.scores[who]
            if who and meant[who if turn.side is Side.TARGET else 0] < critical
            else points
            for who, points in enumerate(turn.lower)
        ]
        return turn._replace(lower=tuple(lower))

    def reply(self, state: Bidding) -> Turn | None:
        """The turn of the side that is to move, unless it is left to chance or to a habit that isn't known."""
        if not self.against or state.turn is self._responder:
            return self.turn(state)
        if read := self._read(state):
            turns = {with_habit(limit).turn(self.game, state) for limit in (read.limits[0], read.limits[-1])}
            return turns.pop() if len(turns) == 1 else None
        if isinstance(self.against, Rival) and isinstance(self._solved, Response):
            return self._solved.reply(state) if self._known(state) else self._beyond(state).reply(state)
        return None

    def turn_starting(self, state: Bidding, move: Move) -> Turn:
        """The best turn that begins with the point `move`."""
        return Turn.of(state, [move, *self.turn(self.game.after(state, move)).moves])
