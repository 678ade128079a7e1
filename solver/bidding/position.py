"""A position of any size, solved exactly if it fits a budget and estimated if not."""

from ...rules import Move
from ...rules.bhakashal.bidding import Bidding, Stage, resolve
from ...rules.game import Side
from ..budget import Work
from ..outlook import Outlook
from .endings import Endings
from .estimate import shortened
from .opponents import Opponent
from .table import ContestGame, Table, table_work
from .turn import Turn

_ESTIMATE = 0.4  # of the budget: a longer war than that hardly ever changes the advice
_FOLLOW_UP = 0.01  # of the budget, for each later position that an estimate's shorter war does not reach


def ended(game: ContestGame, state: Bidding, endings: Endings | None) -> Outlook:
    """The outlook once the bidding is over: by a fight's `endings`, or as the contest leaves it."""
    result = resolve(state.scores, state.held, game.rules).result
    if endings is None:
        return Outlook.at(game, state, result)
    return Outlook(*endings.ranked[endings.rank(result, state.hp)].tolist())


class SolvedPosition:
    """Answers as a `Table` does, and also after moves that the solver would never make."""

    def __init__(
        self,
        game: ContestGame,
        root: Bidding,
        budget: Work,
        against: Opponent | None = None,
        *,
        responder: Side | None = None,
        endings: Endings | None = None,
    ) -> None:
        self.game, self.root, self.against, self.endings = game, root, against, endings
        self.exact = table_work(game, root, against).fits(budget)
        self._budget = budget if self.exact else budget.part(_FOLLOW_UP)
        smaller, self._cancelled = (
            (game, Turn.of(root)) if self.exact else shortened(game, root, budget.part(_ESTIMATE), against)
        )
        start = root._replace(scores=self._cancelled.scores(root.scores))
        self._table = Table(smaller, start, against, responder=responder, endings=endings)
        self._later: dict[Bidding, SolvedPosition] = {}

    def _in_table(self, state: Bidding) -> Bidding | None:
        if state == self.root:
            return self._table.root
        return state if self._table.index(state) is not None else None

    def _beyond(self, state: Bidding) -> "SolvedPosition":
        if state not in self._later:
            self._later[state] = SolvedPosition(
                self.game, state, self._budget, self.against, responder=self._table.responder, endings=self.endings
            )
        return self._later[state]

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which follows from the root."""
        if state.stage is not Stage.OVER:
            known = self._in_table(state)
            return self._table.outlook(known) if known else self._beyond(state).outlook(state)
        return ended(self.game, state, self.endings)

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`, or the fixed opponent's own."""
        if self.against and state.turn is not self._table.responder:
            return self.against.turn(self.game, state)
        known = self._in_table(state)
        turn = self._table.turn(known) if known else self._beyond(state).turn(state)
        return Turn.of(state, turn.moves + self._cancelled.moves) if state == self.root and turn.points else turn

    def turn_starting(self, state: Bidding, move: Move) -> Turn:
        """The best turn that begins with the point `move`."""
        return Turn.of(state, [move, *self.turn(self.game.after(state, move)).moves])
