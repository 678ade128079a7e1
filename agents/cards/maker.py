"""Cards for one side of one scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Protocol

import numpy as np

from ...bouts.bout import Bout
from ...rules import Policy, Side, bhakashal
from ...rules.errors import fold, pick
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.opponents import FIXED_NAMES, fixed_opponent
from ...solver.kernels.arrays import Floats
from ...solver.kernels.card_play import AGAINST_EXPLOITER, AGAINST_READ
from ...solver.motives import Motives
from ...solver.progress import Progress, part
from ...solver.reads import READS, TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from .copying import Likeness, Watched
from .habits import Lines, find_lines
from .rivals import Against, Cost, Gain, Judge
from .rolls import Rolls, some_rolls
from .search import Rules, RuleSearch
from .stakes import Kind, Stakes, decided_in_a_hold
from .tactics import Tactics, in_round
from .trials import Cases, Trial, most_worth_paying

BEST_PLAY, READ = "exact", "read"

_ROLLS, _LEAST_ROLLS = 1500, 50
_SHORT_BIDDING = 1400  # the side's highest payment squared, times the other side's
_SEARCHED_JUMP = 12  # HP: the most that the worst case pays while rules are tried, since more takes far longer
_LAST_CONTESTS = 0.6  # that a fight is taken to have. The card's figures are for one, however rare it is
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
    """What `make_card` found. Its figures are for a contest for the whole stake that starts `held`, or free."""

    scenario: BhakashalScenario
    tactics: Tactics
    against: str | None  # the opponent that it was tuned for, if one was named
    held: bool
    read: Read  # the opponent that `gain` is against
    gain: Gain
    short_of_best: Cost  # against the read
    worst_case: Gain
    fight_gain: float  # an estimate of what the rules gain against the read in a whole fight
    lines: Lines
    likeness: Likeness | None
    find_costs: Callable[[], Mapping[str, Cost]] = field(compare=False, repr=False)

    @cached_property
    def costs(self) -> Mapping[str, Cost]:
        """Against best play, `all-in` and any opponent named. They take seconds, so are found when asked for."""
        return self.find_costs()

    @property
    def habits_exact(self) -> bool:
        return self.lines.exact

    @property
    def exact(self) -> bool:
        return self.gain.exact and self.worst_case.exact and all(cost.exact for cost in self.costs.values())


class CardMaker:
    """In a free contest, either side opens with equal chance. The rules are for those who roll in the first one.

    Left out, `held` is as the contest that decides the fight mostly starts.
    """

    def __init__(self, scenario: BhakashalScenario, side: Side, held: bool | None = None) -> None:
        held = decided_in_a_hold(scenario.setup) if held is None else held
        self.scenario, self.side, self.held = scenario, side, held
        self.judge = Judge(self._contest(held, scenario.motives), side)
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

    def _contest(self, held: bool, motives: Motives) -> SolvedContest:
        setup = self.scenario.one_contest().setup
        return SolvedContest(bhakashal.Contest(setup, held=held, opens=None if held else 0.5), motives)

    def _rolls(self, contest: SolvedContest, count: float) -> Rolls:
        return some_rolls(contest, self.side, most_worth_paying(contest.game.motives[self.side]), int(count), seed=0)

    def _scores(self, kinds: Mapping[Kind, Stakes], read: Read, weights: Floats) -> Callable[[Rules], float]:
        """What rules are worth over all `kinds` of contest, with `weights` on `card_play`'s findings."""
        total = sum(times * (1 + motives[self.side].stake) for times, motives in kinds.values())
        short = _SHORT_BIDDING / (1 if all(kind.last for kind in kinds) else 2)  # a fight's search tries more rules

        def of_kind(held: bool, times: float, motives: Motives) -> Callable[[Rules], float]:
            contest = self._contest(held, motives)
            # A roll takes longer to follow the longer its bidding can go on.
            own, other = (most_worth_paying(motives[side]) for side in (self.side, self.side.other))
            length = min(1, short / (own * own * min(other, _SEARCHED_JUMP)))
            share = round(times * (1 + motives[self.side].stake) / total, 6)
            cases = Cases.of(contest, self._rolls(contest, max(_LEAST_ROLLS, _ROLLS * length * share)), times)
            trial, exploited = Trial(contest, self.side, read, _SEARCHED_JUMP), bool(weights[AGAINST_EXPLOITER])
            return cache(lambda rules: float(weights @ trial.follow(rules, cases, exploited) @ cases.weights))

        scores = [(kind.last, of_kind(kind.held, *stakes)) for kind, stakes in kinds.items()]
        return lambda rules: sum(score(in_round(rules, last)) for last, score in scores)

    def rules(
        self, against: str | None = None, progress: Progress | None = None, fight: Mapping[Kind, Stakes] | None = None
    ) -> Rules:
        """By default, for the read and the worst case together. For a named opponent, a bet on him alone.

        They are for a game of one contest, or for the contests of a whole `fight`.
        """
        opponent = self.read if against is None else self.opponent(against)[1]
        read, weights = opponent if isinstance(opponent, Read) else _COIN_TOSSES, np.zeros(3)
        weights[AGAINST_READ] = opponent is not None
        # An opponent who gains by the side's losses has reason to hunt for them.
        caution = min(1, max(_CAUTION, self.scenario.motives[self.side.other].spite))
        weights[AGAINST_EXPLOITER] = caution if against is None else opponent is None
        earlier = {kind: stakes for kind, stakes in (fight or {}).items() if not kind.last}
        times = sum(stakes.times for stakes in earlier.values())
        last = 1 / (1 + times / _LAST_CONTESTS)
        kinds = {kind: each._replace(times=each.times * (1 - last) / times) for kind, each in earlier.items()}
        for held, share in ((self.held, 1 - _OTHER_CONTEST), (not self.held, _OTHER_CONTEST)):
            kinds[Kind(held, last=True)] = Stakes(share * last, self.scenario.motives)
        score = self._scores(kinds, read, weights / weights.sum())
        return RuleSearch(self.judge.game, self.side, score, _RULE_PRICE, bool(earlier)).best(part(progress, 0, 1))

    def gain_in_a_fight(self, rules: Rules, fight: Mapping[Kind, Stakes], read: Read) -> float:
        """An estimate, over never spending."""
        score = self._scores(fight, read, np.eye(3)[AGAINST_READ])
        return score(rules) - score(())

    def copied(self, teacher: Teacher, progress: Progress | None = None) -> tuple[Rules, Likeness]:
        """The rules that most often pay what the agent pays, and how alike the two are on other rolls."""
        policy = teacher.policy(Bout.contest(self.scenario, held=self.held, opens=None if self.held else 0.5))
        seen = Watched(self.judge, policy, self.read, self._rolls(self.judge.contest, _WATCHED_ROLLS))
        rules = RuleSearch(self.judge.game, self.side, seen.agreement, _COPIED_RULE_PRICE, False).best(
            part(progress, 0, 1)
        )
        return rules, Watched(self.judge, policy, self.read, self.judge.sample(_WATCHED_ROLLS)).likeness(
            teacher.name, rules
        )

    def card(
        self,
        against: str | None = None,
        progress: Progress | None = None,
        teacher: Teacher | None = None,
        lines: Lines | None = None,
    ) -> Card:
        """`lines` save finding them again."""
        judge, motives, searching = self.judge, self.scenario.motives, part(progress, 0.3, 0.7)
        name, opponent = (None, None) if against is None else self.opponent(against)
        lines = lines or find_lines(self.scenario, self.side, part(progress, 0, 0.3))
        chosen, likeness = (
            self.copied(teacher, searching) if teacher else (self.rules(against, searching, lines.contests), None)
        )
        rules = in_round(chosen, last=True)
        read = opponent if isinstance(opponent, Read) else self.read
        gain, short_of_best, worst_case = judge.gain(rules, read), judge.cost(rules, read), judge.worst_case(rules)
        tactics = Tactics(self.side, motives.target.floor, motives.grapplers.floor, chosen, lines.habits)

        def costs() -> dict[str, Cost]:
            names = dict.fromkeys([BEST_PLAY, "all-in", name or BEST_PLAY])
            return {each: judge.cost(rules, self.opponent(each)[1]) for each in names}

        figures = gain, short_of_best, worst_case, self.gain_in_a_fight(chosen, lines.contests, read)
        return Card(self.scenario, tactics, name, self.held, read, *figures, lines, likeness, costs)
