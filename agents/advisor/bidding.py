"""A decision in a bidding, solved with its endings ranked by a valuer or by this contest alone."""

from ...rules import PASS, Move, Result, bhakashal
from ...solver.answer import Basis
from ...solver.bidding.position import Against
from ...solver.bidding.turn import Turn
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame
from .advice import Moves
from .decision import BestPlay, Decision, Question
from .position import AdvisedPosition


class SolvedBidding(Decision):
    """The decision in a bidding, from a table of the ways that it can go on.

    `scenario` has the motives that are assumed. With `soonest` it ends the bidding as soon as costs nothing.
    """

    def __init__(
        self, question: Question, scenario: BhakashalScenario, against: Against, soonest: bool = False
    ) -> None:
        assert question.bidding
        self.question, self._root, self.side = question, question.bidding, question.bidding.turn
        self._game = game = SolvedGame(bhakashal.Contest(scenario.setup), scenario.motives)
        self._fight = endings = None
        if question.advisors:
            self._fight = BestPlay(question, advisor := question.advisors(scenario))
            endings = advisor.fight_solver(question.state).endings(question.state)
        self._solved = AdvisedPosition(
            game, self._root, question.budget, against, endings=endings, soonest=soonest, exact_only=question.exact
        )
        self.since = self._fight.since if self._fight else Outlook.at(game, self._root)
        self._turn, self._outlook = self._solved.turn(self._root), self._solved.outlook(self._root)

    @property
    def basis(self) -> Basis:
        own = Basis(self._solved.exact, self._solved.method or "")
        return Basis.weakest([self._fight.basis, own]) if self._fight else own

    @property
    def best(self) -> Moves:
        return (*self._turn.moves, PASS)

    def outlook(self, moves: Moves) -> Outlook:
        turn = Turn.of(self._root, moves)
        return self._outlook if turn == self._turn else self._solved.outlook(turn.after(self._root, self._game.rules))

    def ending(self, result: Result) -> Outlook:
        return self._fight.ending(result) if self._fight else Outlook.at(self._game, self._root, result)

    def reply(self, turn: Turn) -> Turn | None:
        later = self.question.after(turn)
        return self._solved.reply(later.bidding) if later and later.bidding else None

    def turn_starting(self, move: Move) -> Turn | None:
        # An estimate would judge each such turn with different HP left out, and their order would be noise.
        later = self._game.after(self._root, move)
        return Turn.of(self._root, [move, *self._solved.turn(later).moves]) if self.basis.exact else None
