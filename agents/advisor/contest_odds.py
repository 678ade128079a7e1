"""The odds of one contest, before the dice."""

from dataclasses import dataclass
from typing import Any

from ...rules import BadInput, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding
from ...solver.answer import Answer, Basis
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.odds import SAMPLES, no_spend_odds, read_odds, sampled_odds
from ...solver.budget import BUDGET, EXACT_BUDGET, Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.reads import NO_LIMIT, Read
from ...solver.scenario import BhakashalScenario
from .fallback import check_exact, exact_or_estimate
from .position import AdvisedPosition
from .typed_position import read_named, read_side

_WONT_QUIT = Read((NO_LIMIT,), (1,))
_EVERY_ROLL = Basis(True, "every roll is solved")
_SAMPLED = f"too many HP to try every bid on every roll, so {SAMPLES} rolls are sampled. The margin is for that alone"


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
        """`hp_lost`, under the name that the JSON has for it."""
        return self.hp_lost

    @property
    def margin(self) -> float | None:
        """How far a sampled chance may be off, at 95%. It is None if the odds are exact."""
        return self.basis.margin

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
    answer = _answer(found, solution, EXACT_BUDGET if exact else budget, advised, read, exact)
    contest, stubborn = solution.contest, what_ifs and read != _WONT_QUIT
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


def _answer(
    scenario: BhakashalScenario, solved: SolvedContest, budget: Work, side: Side, read: Read | None, exact: bool = False
) -> Answer:
    contest, stopwatch = solved.contest, Stopwatch()

    def every_roll() -> tuple[Outlook, Basis]:
        return read_odds(solved, side, read, budget) if read else solved.odds(budget), _EVERY_ROLL

    def one_roll(root: Bidding) -> Outlook:
        return AdvisedPosition(solved.game, root, budget.part(1 / SAMPLES), read, responder=side).outlook(root)

    def some_rolls() -> tuple[Outlook, Basis]:
        outlook, margin = sampled_odds(contest, one_roll)
        return outlook, Basis(False, _SAMPLED, margin)

    outlook, basis = exact_or_estimate(every_roll, some_rolls, exact)
    return Answer(scenario, outlook, Outlook.at(contest, contest.start()), basis, stopwatch.seconds)


def odds_seconds(scenario: BhakashalScenario, opens: Side | None, held: bool, exact: bool) -> float:
    """About how long `odds` would take, from the contest's size."""
    contest = bhakashal.Contest(scenario.one_contest().setup, held=held, opens=opens)
    work = SolvedContest(contest, scenario.motives).odds_work()
    return work.seconds if work.fits(EXACT_BUDGET if exact else BUDGET) else BUDGET.seconds
