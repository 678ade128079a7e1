"""Cards for one side of one scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

from ...rules import Policy, Side, bhakashal
from ...rules.errors import fold, pick
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.opponents import FIXED_NAMES, Opponent, fixed_opponent
from ...solver.play.bout import Bout
from ...solver.progress import Progress, part
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ..advisor.advisor import Advisor
from .bids import Bid, Bids
from .contests import fight_bids
from .copying import Likeness, Watched
from .decisions import Decisions
from .habits import Fitter, Lines
from .rivals import Against, Cost, Gain, Judge
from .spending import Spending, contest_conditions, fight_conditions, fit_spending
from .tactics import ONE_CONTEST, Rules, Tactics, fitting

BEST_PLAY, READ = "exact", "read"

_ROLLS, _WATCHED_ROLLS = 500, 1000
_CAUTION = 0.15  # the least weight of an opponent who plays best, beside the read's 1
_COIN_TOSSES = Read((0, 1, 2, 3, 4), (16, 8, 4, 2, 1))  # stands in for `random`, who stops at each point by chance


class Teacher(Protocol):
    """An agent, as `load_agent` gives it."""

    @property
    def name(self) -> str: ...

    @property
    def policy(self) -> Callable[[Bout], Policy[Any]]: ...


class Figures(NamedTuple):
    """For one contest for the whole stake. `costs` are against best play, `all-in` and any opponent named."""

    gain: Gain  # against the read
    worst_case: Gain
    costs: Mapping[str, Cost]

    @property
    def exact(self) -> bool:
        """Whether none of them is an estimate."""
        return self.gain.exact and self.worst_case.exact and all(cost.exact for cost in self.costs.values())


@dataclass(frozen=True)
class Card:
    """What `make_card` found. It has `spending` unless its rules were copied from an agent, and else a `likeness`."""

    scenario: BhakashalScenario
    tactics: Tactics
    against: str | None  # the opponent that it was tuned for, if one was named
    held: bool  # how the contest of its `figures` starts
    read: Read
    lines: Lines
    spending: Spending | None
    likeness: Likeness | None
    find_figures: Callable[[], Figures] = field(compare=False, repr=False)

    @cached_property
    def figures(self) -> Figures:
        """They take seconds, so are found when asked for."""
        return self.find_figures()


class CardMaker:
    """In a single contest that starts free, either side opens with equal chance."""

    def __init__(self, scenario: BhakashalScenario, side: Side, held: bool = False) -> None:
        self.scenario, self.side, self.held = scenario, side, held
        self.read = scenario.reads[side.other] or TYPICAL
        self._opens = None if held else 0.5

    @cached_property
    def judge(self) -> Judge:
        """It weighs rules in the single contest."""
        contest = bhakashal.Contest(self.scenario.one_contest().setup, held=self.held, opens=self._opens)
        return Judge(SolvedContest(contest, self.scenario.motives), self.side)

    def opponent(self, name: str) -> tuple[str, Against]:
        """Its proper name, and what the solver takes for it."""
        if fold(name) in (BEST_PLAY, "best", "best_play", "equilibrium"):
            return BEST_PLAY, None
        names = [BEST_PLAY, READ, *READS, *(each.partition(":")[0] for each in FIXED_NAMES)]
        if (word := pick(name.partition(":")[0], names, "opponent")) == READ or word in READS:
            return word, self.read if word == READ else Read.of(name)
        fixed = fixed_opponent(name)
        return fixed.name, fixed.read or fixed

    def contest_rules(self) -> Rules:
        """For a game of one contest, against the read and best play together."""
        motives, rolls, found = self.scenario.motives, self.judge.sample(_ROLLS, seed=0), list[Bid]()
        # An opponent who gains by the side's losses has reason to hunt for them.
        for read, share in ((self.read, 1), (None, min(1, max(_CAUTION, motives[self.side.other].spite)))):
            bids = Bids(self.scenario, self.side, read)
            for root, weight in zip(rolls.biddings(self.judge.contest), rolls.weights.tolist(), strict=True):
                found += (bid._replace(weight=weight * share) for bid in bids.after_roll(root))
        return fit_spending(found, motives[self.side].stake, contest_conditions(self.scenario.setup, self.side)).rules

    def copied(self, teacher: Teacher) -> tuple[Rules, Likeness]:
        """The rules that most often pay what the agent pays, and how alike the two are on other rolls."""
        judge, policy = self.judge, teacher.policy(Bout.contest(self.scenario, held=self.held, opens=self._opens))
        fitted, measured = (Watched(judge, policy, self.read, judge.sample(_WATCHED_ROLLS, seed)) for seed in (0, 1))
        rules = fitted.rules()
        return rules, measured.likeness(teacher.name, rules)

    def card(
        self, against: str | None = None, progress: Progress | None = None, teacher: Teacher | None = None
    ) -> Card:
        """The card for the whole fight. `make_card` explains the arguments."""
        name, opponent = (None, self.read) if against is None else self.opponent(against)
        read = _COIN_TOSSES if isinstance(opponent, Opponent) else opponent
        advisor, motives, later = Advisor(self.scenario), self.scenario.motives, part(progress, 0.3, 1)
        decisions = Decisions(advisor.fight_solver(), self.side, part(progress, 0, 0.2))
        lines, spending, likeness = Fitter(decisions).lines(advisor), None, None
        if teacher:
            rules, likeness = self.copied(teacher)
        else:
            bids = fight_bids(decisions, Bids(self.scenario, self.side, read), later)
            spending = fit_spending(bids, motives[self.side].stake, fight_conditions(self.scenario.setup, self.side))
            rules = spending.rules
        tactics = Tactics(self.side, motives.target.floor, motives.grapplers.floor, rules, lines.habits)
        read = opponent if isinstance(opponent, Read) else self.read
        figures = partial(self._figures, fitting(rules, ONE_CONTEST), read, name)
        return Card(self.scenario, tactics, name, self.held, read, lines, spending, likeness, figures)

    def _figures(self, rules: Rules, read: Read, named: str | None) -> Figures:
        judge, names = self.judge, dict.fromkeys([BEST_PLAY, "all-in", named or BEST_PLAY])
        costs = {each: judge.cost(rules, self.opponent(each)[1]) for each in names}
        return Figures(judge.gain(rules, read), judge.worst_case(rules), costs)
