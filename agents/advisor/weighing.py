"""A position of a bidding, solved and seen by the side that is to move."""

from typing import TYPE_CHECKING

from ...rules import bhakashal
from ...rules.bhakashal.bidding import Bidding, Stage
from ...solver.answer import EXACT, Basis, Option, gap, tidy
from ...solver.bidding.batch import Rival
from ...solver.bidding.endings import Endings
from ...solver.bidding.estimate import METHOD
from ...solver.bidding.opponents import Opponent
from ...solver.bidding.position import SolvedPosition
from ...solver.bidding.turn import Turn
from ...solver.budget import Work
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame

if TYPE_CHECKING:
    from ...solver.bidding.response import Response

Against = Opponent | Rival | None  # None is best play


class Weighing:
    """It weighs this contest alone, or with a fight's `endings` the rounds to come.

    Those count the allies' HP, so they need the fight's own mark as `since`.
    """

    def __init__(
        self,
        scenario: BhakashalScenario,
        root: Bidding,
        budget: Work,
        against: Against = None,
        endings: Endings | None = None,
        since: Outlook | None = None,
    ) -> None:
        self.game = SolvedGame(bhakashal.Contest(scenario.setup), scenario.motives)
        self.root, self.against, self.endings = root, against, endings
        self.since = since or Outlook.at(self.game, root)
        self.solved: SolvedPosition | Response
        if isinstance(against, Rival):
            from ...solver.bidding import response

            self.solved = response.Response(self.game, root, budget, against, endings=endings)
        else:
            self.solved = SolvedPosition(self.game, root, budget, against, endings=endings)
        self.basis = EXACT if self.solved.exact else Basis(False, METHOD)
        outlook, turn = self.solved.outlook(root), self.solved.turn(root)
        self.best = Option(turn, outlook, self._worth(outlook), 0.0, reply=self._reply(turn))

    def _reply(self, turn: Turn) -> Turn | None:
        after, solved = turn.after(self.root, self.game.rules), self.solved
        if after.stage is Stage.OVER:
            return None
        if not isinstance(solved, SolvedPosition):
            return solved.reply(after)
        return None if solved.against and solved.against.kind == "random" else solved.turn(after)

    def _worth(self, outlook: Outlook) -> float:
        return tidy(outlook.value(self.root.turn, self.game.motives[self.root.turn], self.since))

    def option(self, turn: Turn) -> Option[Turn]:
        """Any turn that the rules allow, weighed."""
        if turn == self.best.move:
            return self.best
        outlook = self.solved.outlook(turn.after(self.root, self.game.rules))
        value = self._worth(outlook)
        return Option(turn, outlook, value, gap(self.best.value, value), reply=self._reply(turn))
