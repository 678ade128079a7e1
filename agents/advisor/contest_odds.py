"""The odds of one contest, before the dice."""

from dataclasses import dataclass
from typing import Any

from ...rules import BadInput, Side, bhakashal
from ...solver.answer import Answer, Basis
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.odds import SAMPLES, no_spend_odds, read_odds, sampled_odds
from ...solver.budget import BUDGET, EXACT_BUDGET, Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.reads import NO_LIMIT, Read
from ...solver.scenario import BhakashalScenario
from .exact_budget import check_exact, need_exact
from .typed_position import read_named, read_side

_WONT_QUIT = Read((NO_LIMIT,), (1,))


@dataclass(frozen=True)
class Odds(Answer):
    """What `odds` found. Its scenario has only those who roll."""

    bonuses: list[int]
    p_no_spend: dict[str, float]
    target_opens: float  # the chance of it
    held: bool
    waiting: tuple[str, ...] = ()  # the names of those who don't roll
    side: Side = Side.GRAPPLERS  # who plays against a `read` of the other, or against one who won't quit
    read: Read | None = None
    wont_quit: Answer | None = None

    @property
    def hp_spent(self) -> dict[str, float]:
        return self.hp_lost

    @property
    def margin(self) -> float | None:
        return self.basis.margin

    @property
    def notes(self) -> list[str]:
        return self.scenario.notes

    def to_json(self) -> dict[str, Any]:
        own = ("hp_spent", "bonuses", "p_no_spend", "target_opens", "held")
        fighters = [fighter.name for fighter in self.scenario.setup.fighters]
        stubborn = self.wont_quit and {key: getattr(self.wont_quit, key) for key in ("p", "value", "exact")}
        against = {"side": self.side.value, "read": self.read and self.read.habits, "wont_quit": stubborn}
        return super().to_json() | {key: getattr(self, key) for key in own} | {"fighters": fighters, **against}


def odds(
    scenario: BhakashalScenario,
    opens: str | None = None,
    held: bool = False,
    exact: bool = False,
    against: str | None = None,
    side: str | None = None,
    what_ifs: bool = False,
    budget: Work = BUDGET,
) -> Odds:
    """The chance of each result of the scenario's one contest, before its dice, and what it costs each side."""
    found, opener = scenario.one_contest(), None if opens is None else read_side(opens, "`opens`")
    held = held or scenario.setup.encounter.start == "held"
    only_target_reads = scenario.reads.grapplers and not scenario.reads.target
    advised = (Side.TARGET if only_target_reads else Side.GRAPPLERS) if side is None else read_side(side, "`side`")
    try:
        read = None if against is None else read_named(against, scenario, advised.other)
    except BadInput as error:
        raise error.at("`against`") from None

    def solved(setup: bhakashal.Setup) -> SolvedContest:
        return SolvedContest(bhakashal.Contest(setup, held=bool(held), opens=opener), found.motives)

    if exact and not read:
        check_exact(found.setup, lambda setup: solved(setup).odds_work())
    solution = solved(found.setup)
    answer, contest = _answer(found, solution, EXACT_BUDGET if exact else budget, advised, read), solution.contest
    if exact:
        need_exact(answer.basis)
    stubborn = what_ifs and read != _WONT_QUIT
    return Odds(
        **vars(answer),
        bonuses=list(contest.bonuses),
        p_no_spend=answer.chances(no_spend_odds(contest)),
        target_opens=contest.target_opens,
        held=contest.held,
        waiting=tuple(each.name for each in scenario.setup.fighters if each not in found.setup.fighters),
        side=advised,
        read=read,
        wont_quit=_answer(found, solution, budget.part(0.3), advised, _WONT_QUIT) if stubborn else None,
    )


def _answer(scenario: BhakashalScenario, solved: SolvedContest, budget: Work, side: Side, read: Read | None) -> Answer:
    contest, stopwatch = solved.contest, Stopwatch()
    if read:
        outlook, margin = read_odds(contest, scenario.motives, side, read, budget)
    elif solved.odds_work().fits(budget):
        outlook, margin = solved.odds(), None
    else:
        outlook, margin = sampled_odds(solved.game, contest, budget)
    sampled = (
        f"too many HP to try every bid on every roll, so {SAMPLES} rolls are sampled. The margin is for that alone"
    )
    basis = Basis(True, "every roll is solved") if margin is None else Basis(False, sampled, margin)
    return Answer(scenario, outlook, Outlook.at(contest, contest.start()), basis, stopwatch.seconds)


def odds_seconds(scenario: BhakashalScenario, opens: Side | None, held: bool, exact: bool) -> float:
    """About how long `odds` would take, from the contest's size."""
    contest = bhakashal.Contest(scenario.one_contest().setup, held=held, opens=opens)
    work = SolvedContest(contest, scenario.motives).odds_work()
    return work.seconds if work.fits(EXACT_BUDGET if exact else BUDGET) else BUDGET.seconds
