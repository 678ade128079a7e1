"""The two ways to weigh a turn: over this one contest, or over the whole fight."""

from functools import cached_property
from typing import Protocol

from ....bouts.replay import Moment
from ....rules import PASS, Side
from ....rules.bhakashal.bidding import Bidding
from ....solver.bidding.turn import Turn
from ....solver.budget import Work
from ....solver.outlook import TOLERANCE, Outlook
from ....solver.scenario import BhakashalScenario
from ..bid import Advice, weigh
from ..fight_advisor import FightAdvisor
from .turns import Moves, after


class Judge(Protocol):
    """One decision, weighed."""

    @property
    def best(self) -> Moves: ...

    @property
    def estimate(self) -> str | None:
        """How it is an estimate, or None if it is exact."""

    def gives_away(self, moves: Moves) -> float: ...


class ContestJudge:
    def __init__(self, scenario: BhakashalScenario, bidding: Bidding, budget: Work) -> None:
        self.advice = weigh(scenario, bidding, budget=budget)
        self.best = (*self.advice.turn.moves, PASS)
        self.estimate = self.advice.method

    def gives_away(self, moves: Moves) -> float:
        return self.advice.weighing.option(Turn.of(self.advice.weighing.root, moves)).gives_away


class FightJudge:
    def __init__(self, scenario: BhakashalScenario, advisor: FightAdvisor, moment: Moment) -> None:
        assert moment.side is not None
        self.scenario, self.advisor, self.moment = scenario, advisor, moment
        self.side: Side = moment.side
        self.best = tuple(advisor.turn(moment.state))
        self.estimate = advisor.method(moment.state).estimated

    def outlook(self, moves: Moves) -> Outlook:
        return self.advisor.outlook(after(self.moment, moves).state)

    def worth(self, moves: Moves) -> float:
        since = Outlook.at(self.moment.fight, self.moment.state)
        return self.outlook(moves).value(self.side, self.scenario.motives[self.side], since)

    def gives_away(self, moves: Moves) -> float:
        gap = self.worth(self.best) - self.worth(moves)
        return gap if gap > TOLERANCE else 0.0

    @cached_property
    def advice(self) -> Advice | None:
        """A bidding in full detail."""
        bidding = self.moment.state.now.bidding
        return bidding and weigh(self.scenario, bidding, endings=self.advisor.endings(self.moment.state))
