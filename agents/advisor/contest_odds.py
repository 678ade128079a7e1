"""The odds of one contest, before the dice."""

from dataclasses import dataclass
from typing import Any

from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.estimate import METHOD
from ...solver.bidding.odds import SAMPLES, no_spend_odds, sampled_odds
from ...solver.budget import Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from .answers import assumptions, by_side, chances, values


@dataclass(frozen=True)
class Odds:
    """What `odds` found."""

    scenario: BhakashalScenario
    p: dict[str, float]
    value: dict[str, float]
    hp_spent: dict[str, float]
    bonuses: list[int]
    exact: bool
    method: str | None  # how an estimate was made
    margin: float | None  # an estimate's chances are within this, at 95%, as far as the sampling goes
    seconds: float
    p_no_spend: dict[str, float]
    target_opens: float  # the chance of it
    held: bool

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "scenario"} | assumptions(self.scenario)


def contest_odds(scenario: BhakashalScenario, solved: SolvedContest, budget: Work) -> Odds:
    contest, stopwatch = solved.contest, Stopwatch()
    exact = solved.odds_work().fits(budget)
    outlook, margin = (solved.odds(), None) if exact else sampled_odds(solved.game, contest, budget)
    seconds, since = stopwatch.seconds, Outlook.at(contest, contest.start())
    return Odds(
        scenario=scenario,
        p=chances(outlook),
        value=values(outlook, scenario.motives, since),
        hp_spent=by_side(lambda side: outlook.hp_lost(side, since)),
        bonuses=list(contest.bonuses),
        exact=exact,
        method=None if exact else f"{SAMPLES} sampled rolls, each given {METHOD}",
        margin=margin,
        seconds=seconds,
        p_no_spend=chances(no_spend_odds(contest)),
        target_opens=contest.target_opens,
        held=contest.held,
    )
