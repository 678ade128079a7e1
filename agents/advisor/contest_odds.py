"""The odds of one contest, before the dice."""

from dataclasses import dataclass
from typing import Any

from ...rules import Side, bhakashal
from ...solver.answer import Answer, Basis
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.odds import SAMPLES, no_spend_odds, sampled_odds
from ...solver.budget import BUDGET, EXACT_BUDGET, Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.scenario import BhakashalScenario
from .exact_budget import exact_budget
from .typed_position import read_side


@dataclass(frozen=True)
class Odds(Answer):
    """What `odds` found. Its scenario has only those who roll."""

    bonuses: list[int]
    p_no_spend: dict[str, float]
    target_opens: float  # the chance of it
    held: bool
    waiting: tuple[str, ...] = ()  # the names of those who don't roll

    @property
    def hp_spent(self) -> dict[str, float]:
        return self.hp_lost

    @property
    def margin(self) -> float | None:
        return self.basis.margin

    @property
    def notes(self) -> list[str]:
        return self.scenario.notes(whole_fight=False)

    def to_json(self) -> dict[str, Any]:
        own = ("hp_spent", "bonuses", "p_no_spend", "target_opens", "held")
        fighters = [fighter.name for fighter in self.scenario.setup.fighters]
        return super().to_json() | {key: getattr(self, key) for key in own} | {"fighters": fighters}


def odds(
    scenario: BhakashalScenario,
    opens: str | None = None,
    held: bool = False,
    exact: bool = False,
    budget: Work = BUDGET,
) -> Odds:
    found, opener = scenario.one_contest(), None if opens is None else read_side(opens, "`opens`")

    def solved(setup: bhakashal.Setup) -> SolvedContest:
        return SolvedContest(bhakashal.Contest(setup, held=bool(held), opens=opener), found.motives)

    if exact:
        budget = exact_budget(found.setup, lambda setup: solved(setup).odds_work())
    solution, stopwatch = solved(found.setup), Stopwatch()
    contest = solution.contest
    if solution.odds_work().fits(budget):
        outlook, basis = solution.odds(), Basis(True, "every roll is solved")
    else:
        outlook, margin = sampled_odds(solution.game, contest, budget)
        basis = Basis(False, f"too many HP to try every bid on every roll, so {SAMPLES} rolls are sampled", margin)
    answer = Answer(found, outlook, Outlook.at(contest, contest.start()), basis, stopwatch.seconds)
    return Odds(
        **vars(answer),
        bonuses=list(contest.bonuses),
        p_no_spend=answer.chances(no_spend_odds(contest)),
        target_opens=contest.target_opens,
        held=contest.held,
        waiting=tuple(each.name for each in scenario.setup.fighters if each not in found.setup.fighters),
    )


def odds_seconds(scenario: BhakashalScenario, opens: Side | None, held: bool, exact: bool) -> float:
    """About how long `odds` would take, from the contest's size."""
    contest = bhakashal.Contest(scenario.one_contest().setup, held=held, opens=opens)
    work = SolvedContest(contest, scenario.motives).odds_work()
    return work.seconds if work.fits(EXACT_BUDGET if exact else BUDGET) else BUDGET.seconds
