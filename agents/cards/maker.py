"""Cards for one side of one scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ...bouts.bout import Bout
from ...rules import Policy, Side, bhakashal
from ...rules.errors import fold, pick
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.opponents import FIXED_NAMES, fixed_opponent
from ...solver.kernels.card_play import AGAINST_EXPLOITER, AGAINST_READ
from ...solver.progress import Progress, part
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from .copying import Likeness, Watched
from .habits import find_habits
from .rivals import Against, Cost, Gain, Judge
from .rolls import some_rolls
from .search import Rules, RuleSearch
from .tactics import Tactics
from .trials import Cases, Trial, most_worth_paying

BEST_PLAY, READ = "exact", "read"

_ROLLS = 1500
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


@dataclass(frozen=True)
class Card:
    """What `make_card` found. Its figures are for one contest that starts `held`, or free."""

    scenario: BhakashalScenario
    tactics: Tactics
    against: str | None  # the opponent that it was tuned for, if one was named
    held: bool
    read: Read  # the opponent that `gain` is against
    gain: Gain
    short_of_best: Cost  # against the read
    worst_case: Gain
    habits_exact: bool  # whether the whole fight was solved exactly
    gives_up: bool  # whether the grapplers leave before any die
    likeness: Likeness | None
    find_costs: Callable[[], Mapping[str, Cost]] = field(compare=False, repr=False)

    @cached_property
    def costs(self) -> Mapping[str, Cost]:
        """Against best play, `all-in` and any opponent named. They take seconds, so are found when asked for."""
        return self.find_costs()

    @property
    def exact(self) -> bool:
        return self.gain.exact and self.worst_case.exact and all(cost.exact for cost in self.costs.values())


class CardMaker:
    """In a free contest, either side opens with equal chance. The rules are for those who roll in the first one."""

    def __init__(self, scenario: BhakashalScenario, side: Side, held: bool = False) -> None:
        self.scenario, self.side, self.held = scenario, side, held
        setup = scenario.one_contest().setup
        self._contests = {
            each: SolvedContest(bhakashal.Contest(setup, held=each, opens=None if each else 0.5), scenario.motives)
            for each in (held, not held)
        }
        self.judge = Judge(self._contests[held], side)
        self.read = scenario.reads[side.other] or TYPICAL

    def opponent(self, name: str) -> tuple[str, Against]:
        """Its proper name, and what the solver takes for it."""
        if fold(name) in (BEST_PLAY, "best", "best_play", "equilibrium"):
            return BEST_PLAY, None
        names = [BEST_PLAY, READ, *READS, *(each.partition(":")[0] for each in FIXED_NAMES)]
        if (word := pick(name.partition(":")[0], names, "opponent")) == READ or word in READS:
            return word, self.read if word == READ else Read.of(name)
        fixed = fixed_opponent(name)
        return fixed.name, fixed.read or fixed

    def _search(self, score: Callable[[Rules], float], rule_price: float, progress: Progress | None) -> Rules:
        return RuleSearch(self.judge.game, self.side, score, rule_price).best(part(progress, 0, 1))

    def _rolls(self, held: bool, count: float) -> Any:
        limit = most_worth_paying(self.scenario.motives[self.side])
        return some_rolls(self._contests[held], self.side, limit, int(count), seed=0)

    def rules(self, against: str | None = None, progress: Progress | None = None) -> Rules:
        """By default, for the read and the worst case together. For a named opponent, a bet on him alone."""
        opponent = self.read if against is None else self.opponent(against)[1]
        read, weights = opponent if isinstance(opponent, Read) else _COIN_TOSSES, np.zeros(3)
        weights[AGAINST_READ] = opponent is not None
        # An opponent who gains by the side's losses has reason to hunt for them.
        caution = min(1, max(_CAUTION, self.scenario.motives[self.side.other].spite))
        weights[AGAINST_EXPLOITER] = caution if against is None else opponent is None
        shares = {self.held: 1 - _OTHER_CONTEST, not self.held: _OTHER_CONTEST}
        cases = Cases.joined(
            [Cases.of(self._contests[held], self._rolls(held, _ROLLS * share), share) for held, share in shares.items()]
        )
        trial, exploited = Trial(self._contests[self.held], self.side, read), bool(weights[AGAINST_EXPLOITER])

        def score(rules: Rules) -> float:
            return float(weights @ trial.follow(rules, cases, exploited) @ cases.weights / weights.sum())

        return self._search(score, _RULE_PRICE, progress)

    def copied(self, teacher: Teacher, progress: Progress | None = None) -> tuple[Rules, Likeness]:
        """The rules that most often pay what the agent pays, and how alike the two are on other rolls."""
        policy = teacher.policy(Bout.contest(self.scenario, held=self.held, opens=None if self.held else 0.5))
        seen = Watched(self.judge, policy, self.read, self._rolls(self.held, _WATCHED_ROLLS))
        rules = self._search(seen.agreement, _COPIED_RULE_PRICE, progress)
        return rules, Watched(self.judge, policy, self.read, self.judge.sample(_WATCHED_ROLLS)).likeness(
            teacher.name, rules
        )

    def card(
        self, against: str | None = None, progress: Progress | None = None, teacher: Teacher | None = None
    ) -> Card:
        judge, motives, searching = self.judge, self.scenario.motives, part(progress, 0, 0.3)
        name, opponent = (None, None) if against is None else self.opponent(against)
        rules, likeness = self.copied(teacher, searching) if teacher else (self.rules(against, searching), None)
        read = opponent if isinstance(opponent, Read) else self.read
        gain, short_of_best, worst_case = judge.gain(rules, read), judge.cost(rules, read), judge.worst_case(rules)
        habits, exact, gives_up = find_habits(self.scenario, part(progress, 0.6, 1))
        tactics = Tactics(self.side, motives.target.floor, motives.grapplers.floor, rules, habits)

        def costs() -> dict[str, Cost]:
            names = dict.fromkeys([BEST_PLAY, "all-in", name or BEST_PLAY])
            return {each: judge.cost(rules, self.opponent(each)[1]) for each in names}

        figures = gain, short_of_best, worst_case
        return Card(self.scenario, tactics, name, self.held, read, *figures, exact, gives_up, likeness, costs)
