"""Cards for one side of one scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...rules import Policy, Side, bhakashal
from ...rules.errors import fold, pick
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.opponents import FIXED_NAMES, Opponent, fixed_opponent
from ...solver.kernels.card_play import AGAINST_EXPLOITER, AGAINST_READ
from ...solver.play.bout import Bout
from ...solver.progress import Progress, part
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ..advisor.advisor import Advisor
from ..advisor.fight_valuers import fight_solver
from .bids import Bids
from .copying import Likeness, Watched
from .decisions import Decisions
from .habits import Fitter, Lines
from .rivals import Against, Cost, Gain, Judge
from .rolls import Rolls, some_rolls
from .search import Rules, RuleSearch
from .spending import Spending, fit_spending
from .tactics import ONE_CONTEST, Tactics, fitting
from .trials import Cases, Trial, most_worth_paying

BEST_PLAY, READ = "exact", "read"

_ROLLS, _LEAST_ROLLS = 1500, 50
_SHORT_BIDDING = 1400  # the side's highest payment squared, times the other side's
_SEARCHED_JUMP = 12  # HP: the most that the worst case pays while rules are tried, since more takes far longer
_WATCHED_ROLLS = 1000
_OTHER_CONTEST = 0.2  # the GM will use a card in both kinds of contest, so the other kind counts a little too
_CAUTION = 0.15  # the least weight of the worst case, beside the read's 1
_RULE_PRICE = 0.002  # HP a contest
_COPIED_RULE_PRICE = 0.001  # as a share of the turns
_COIN_TOSSES = Read((0, 1, 2, 3, 4), (16, 8, 4, 2, 1))  # stands in for `random`, who stops at each point by chance


class Teacher(Protocol):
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

    @cached_property
    def judge(self) -> Judge:
        return Judge(self._contest(self.held), self.side)

    def opponent(self, name: str) -> tuple[str, Against]:
        """Its proper name, and what the solver takes for it."""
        if fold(name) in (BEST_PLAY, "best", "best_play", "equilibrium"):
            return BEST_PLAY, None
        names = [BEST_PLAY, READ, *READS, *(each.partition(":")[0] for each in FIXED_NAMES)]
        if (word := pick(name.partition(":")[0], names, "opponent")) == READ or word in READS:
            return word, self.read if word == READ else Read.of(name)
        fixed = fixed_opponent(name)
        return fixed.name, fixed.read or fixed

    def _contest(self, held: bool) -> SolvedContest:
        setup = self.scenario.one_contest().setup
        return SolvedContest(bhakashal.Contest(setup, held=held, opens=None if held else 0.5), self.scenario.motives)

    def _rolls(self, contest: SolvedContest, count: float) -> Rolls:
        return some_rolls(contest, self.side, most_worth_paying(contest.game.motives[self.side]), int(count), seed=0)

    def contest_rules(self) -> Rules:
        """For a game of one contest, against the read and the worst case together."""
        motives, weights = self.scenario.motives, np.zeros(3)
        # An opponent who gains by the side's losses has reason to hunt for them.
        weights[[AGAINST_READ, AGAINST_EXPLOITER]] = 1, min(1, max(_CAUTION, motives[self.side.other].spite))
        # A roll takes longer to follow the longer its bidding can go on.
        own, other = (most_worth_paying(motives[side]) for side in (self.side, self.side.other))
        count, trials = _ROLLS * min(1, _SHORT_BIDDING / (own * own * min(other, _SEARCHED_JUMP))), []
        for held, share in ((self.held, 1 - _OTHER_CONTEST), (not self.held, _OTHER_CONTEST)):
            contest = self._contest(held)
            cases = Cases.of(contest, self._rolls(contest, max(_LEAST_ROLLS, count * share)), share / weights.sum())
            trials.append((Trial(contest, self.side, self.read, _SEARCHED_JUMP), cases))

        def score(rules: Rules) -> float:
            return sum(float(weights @ trial.follow(rules, cases, True) @ cases.weights) for trial, cases in trials)

        return RuleSearch(self.judge.game, self.side, score, _RULE_PRICE).best(lambda _: None)

    def copied(self, teacher: Teacher, progress: Progress | None = None) -> tuple[Rules, Likeness]:
        """The rules that most often pay what the agent pays, and how alike the two are on other rolls."""
        policy = teacher.policy(Bout.contest(self.scenario, held=self.held, opens=None if self.held else 0.5))
        seen = Watched(self.judge, policy, self.read, self._rolls(self.judge.contest, _WATCHED_ROLLS))
        rules = RuleSearch(self.judge.game, self.side, seen.agreement, _COPIED_RULE_PRICE).best(part(progress, 0, 1))
        return rules, Watched(self.judge, policy, self.read, self.judge.sample(_WATCHED_ROLLS)).likeness(
            teacher.name, rules
        )

    def card(
        self, against: str | None = None, progress: Progress | None = None, teacher: Teacher | None = None
    ) -> Card:
        name, opponent = (None, self.read) if against is None else self.opponent(against)
        read = _COIN_TOSSES if isinstance(opponent, Opponent) else opponent
        advisor, motives, later = Advisor(self.scenario), self.scenario.motives, part(progress, 0.5, 1)
        decisions = Decisions(fight_solver(advisor), self.side, part(progress, 0, 0.4))
        lines, spending, likeness = Fitter(decisions).lines(advisor), None, None
        if teacher:
            rules, likeness = self.copied(teacher, later)
        else:
            spending = fit_spending(Bids(decisions, read).sample(later), motives[self.side].stake)
            rules = spending.rules
        tactics = Tactics(self.side, motives.target.floor, motives.grapplers.floor, rules, lines.habits)
        read = opponent if isinstance(opponent, Read) else self.read
        figures = partial(self._figures, fitting(rules, ONE_CONTEST), read, name)
        return Card(self.scenario, tactics, name, self.held, read, lines, spending, likeness, figures)

    def _figures(self, rules: Rules, read: Read, named: str | None) -> Figures:
        judge, names = self.judge, dict.fromkeys([BEST_PLAY, "all-in", named or BEST_PLAY])
        costs = {each: judge.cost(rules, self.opponent(each)[1]) for each in names}
        return Figures(judge.gain(rules, read), judge.worst_case(rules), costs)
