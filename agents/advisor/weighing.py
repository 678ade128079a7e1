"""A position of a bidding, solved and seen by the side that is to move."""

from ...rules import bhakashal
from ...rules.bhakashal.bidding import Bidding, Stage
from ...solver.answer import Basis, Option, gap, tidy
from ...solver.bidding.endings import Endings
from ...solver.bidding.position import Against, SolvedPosition
from ...solver.bidding.turn import Turn
from ...solver.budget import Work
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame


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
        soonest: bool = False,
    ) -> None:
        self.game = SolvedGame(bhakashal.Contest(scenario.setup), scenario.motives)
        self.root, self.against, self.endings = root, against, endings
        self.since = since or Outlook.at(self.game, root)
        self.solved = SolvedPosition(self.game, root, budget, against, endings=endings, soonest=soonest)
        self.basis = Basis(self.solved.exact, self.solved.method or "")
        outlook, turn = self.solved.outlook(root), self.solved.turn(root)
        self.best = Option(turn, outlook, self._worth(outlook), 0.0, reply=self._reply(turn))

    def _reply(self, turn: Turn) -> Turn | None:
        after = turn.after(self.root, self.game.rules)
        return None if after.stage is Stage.OVER else self.solved.reply(after)

    def _worth(self, outlook: Outlook) -> float:
        return tidy(outlook.value(self.root.turn, self.game.motives[self.root.turn], self.since))

    def option(self, turn: Turn) -> Option[Turn]:
        """Any turn that the rules allow, weighed."""
        if turn == self.best.move:
            return self.best
        outlook = self.solved.outlook(turn.after(self.root, self.game.rules))
        value = self._worth(outlook)
        return Option(turn, outlook, value, gap(self.best.value, value), reply=self._reply(turn))
