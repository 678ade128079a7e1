"""The search for at most three rules for a single contest: it rewrites one at a time while that scores higher."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding
from ...solver.progress import Progress
from ...solver.solved import SolvedGame
from .tactics import Action, Condition, Fact, Rule
from .trials import most_worth_paying

Rules = tuple[Rule, ...]
Score = Callable[[Rules], float]

RULES_ON_A_CARD = 3
_PRICES = (0, 1, 3, 5)  # to take the lead back
_FIRST_LIMITS = (1, 2, 4, 8, 16)
_ROUGH_FROM = 12  # above which a limit one HP higher makes little difference
_PAID = (0, 1, 2, 4, 8)
_NO_WOUND = Condition(Fact.WOUNDS, "at_most", 0)
_STARTS = 3  # of the plain rules that score best, each is then tuned
_MOST_CONDITIONS = 2
_CONDITION_SHARE = 0.3  # of what a rule must earn


class RuleSearch:
    """`score` is the higher the better a card is. Each rule must raise it by `rule_price` to be worth reading."""

    def __init__(self, game: SolvedGame[Bidding], side: Side, score: Score, rule_price: float) -> None:
        self._most, self._score, self._rule_price = most_worth_paying(game.motives[side]), cache(score), rule_price
        self._paid = [Condition(Fact.THEIR_PAID, "at_most", hp) for hp in _PAID]
        self._conditions = [*self._paid, *either(Fact.HELD)]
        self._first: list[list[tuple[Condition, ...]]] = [[()], [(self._paid[0],), (self._paid[3],)]]
        # Only where the side's own turn can't change it.
        if side is Side.GRAPPLERS and game.rules.one_critical_each == "higher":
            self._conditions += either(Fact.THEIR_CRITICALS)
        self._conditions.append(_NO_WOUND)

    def best(self, progress: Progress) -> Rules:
        rules: Rules = ()
        for step in range(2 * RULES_ON_A_CARD):
            progress(step / (2 * RULES_ON_A_CARD))
            others = rules[1:] if step >= RULES_ON_A_CARD else rules
            merit = partial(self._merit_with, others)
            plain = [max(alike, key=merit) for alike in self._plain()]
            starts = [*sorted(plain, key=merit)[-_STARTS:], *rules[: len(rules) - len(others)]]
            added = max((self._tuned(rule, merit) for rule in starts), key=merit)
            rules = max(others, (*others, added), key=self._merit)
        return _in_order(rules)

    def _merit(self, rules: Rules) -> float:
        """Among equals, it favours the lower limits and prices."""
        length = sum(1 + _CONDITION_SHARE * len(rule.when) + 1e-4 * (rule.limit + rule.by) for rule in rules)
        return self._score(_in_order(rules)) - self._rule_price * length

    def _merit_with(self, others: Rules, rule: Rule) -> float:
        return self._merit((*others, rule))

    def _plain(self) -> Iterator[list[Rule]]:
        """For each goal, its rules that ask only about what the other side has paid."""
        limits = sorted({min(limit, self._most) for limit in _FIRST_LIMITS if limit < max(_ROUGH_FROM, self._most)})
        for action, by in (*((Action.TAKE, by) for by in _PRICES), (Action.KEEP, 0)):
            for whens in self._first:
                yield [Rule(action, by, limit, when) for limit in limits for when in whens]

    def _tuned(self, rule: Rule, merit: Callable[[Rule], float]) -> Rule:
        while (best := max([rule, *self._near(rule)], key=merit)) != rule:
            rule = best
        return rule

    def _near(self, rule: Rule) -> Iterator[Rule]:
        step = 1 if rule.limit < _ROUGH_FROM else 2
        yield from (replace(rule, limit=hp) for hp in (rule.limit - step, rule.limit + step) if 0 <= hp <= self._most)
        if rule.action is Action.TAKE:
            yield from (replace(rule, by=by) for by in (rule.by - 1, rule.by + 1) if by >= 0)
        fewer = [rule.when[:place] + rule.when[place + 1 :] for place in range(len(rule.when))]
        yield from (replace(rule, when=when) for when in fewer)
        for kept in fewer if len(rule.when) == _MOST_CONDITIONS else [rule.when, *fewer]:
            for new in self._conditions:
                if all(new.fact is not each.fact for each in kept):
                    when = tuple(sorted((*kept, new), key=lambda each: each.fact in (Fact.THEIR_PAID, Fact.WOUNDS)))
                    yield replace(rule, when=when)


def either(fact: Fact) -> list[Condition]:
    return [Condition(fact, "at_least", 1), Condition(fact, "at_most", 0)]


def _in_order(rules: Rules) -> Rules:
    """The plainest goal first."""
    return tuple(sorted(rules, key=lambda rule: (rule.action is Action.KEEP, rule.by, rule.limit, str(rule.when))))
