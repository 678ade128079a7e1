"""A card's spending rules: the few that give away least over a sample of bids."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Side, bhakashal
from ...solver.kernels.arrays import Floats, Ints
from .bids import Bid, Lead
from .tactics import LIMITS, Action, Condition, Fact, Rule, Rules

MATTERS = 0.01  # of the stake: the least difference between paying and not that counts as a disagreement
_MOST_RULES, _MOST_CONDITIONS = 4, 2
_LOW_HP = (2, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40)
_MOST_ROUNDS = 10  # that a rule may name
_AGREEMENT = 0.05  # of the stake: what it is worth, beside the HP, to pay or pass as the advisor does
_RULE_PRICE, _CONDITION_PRICE = 0.005, 0.003  # as shares of all that rules could gain
_OPENING = Condition(Fact.ANSWERING, "at_most", 0)
_FOR_EXCESS = Rule(Action.TAKE)

Mask = NDArray[np.bool_]


class Spending(NamedTuple):
    """The rules, and estimates from the bids that they were fitted to."""

    rules: Rules
    agrees: float | None  # the share of bids in which they pay or pass as the advisor does, where that matters
    given_away: float  # to the advisor, in HP a fight


def contest_conditions(setup: bhakashal.Setup, side: Side) -> list[Condition]:
    """What `side`'s rules may ask about in a game of one contest. Of two that pick the same bids, the first is used."""
    rules, gang = setup.house_rules, side is Side.GRAPPLERS
    return [
        # These two are offered only where the side's own turn can't change them.
        *_either(Fact.ANSWERING) * (rules.bidding == "single"),
        *_either(Fact.THEIR_CRITICALS) * (gang and rules.one_critical_each == "higher"),
        *(Condition(Fact.THEIR_PAID, "at_most", hp) for hp in (0, 1, 2, 4, 8)),
        *(Condition(Fact.THEIR_PRICE, "at_least", hp) for hp in (1, 2, 3, 5)),
        *(Condition(Fact.TARGET_HP, "at_most", hp) for hp in _LOW_HP if gang),
        Condition(Fact.WOUNDS, "at_most", 0),
    ]


def fight_conditions(setup: bhakashal.Setup, side: Side) -> list[Condition]:
    """The same, in a whole fight."""
    rounds = range(1, min(setup.encounter.rounds, _MOST_ROUNDS))
    return [
        *(each for fact in (Fact.LAST, Fact.HELD, Fact.CHASED, Fact.TIMED) for each in _either(fact)),
        *contest_conditions(setup, side),
        *(Condition(Fact.ROUND, "at_most", number) for number in rounds),
        *(Condition(Fact.ROUND, "at_least", number + 1) for number in rounds),
    ]


def _either(fact: Fact) -> list[Condition]:
    return [Condition(fact, "at_least", 1), Condition(fact, "at_most", 0)]


def fit_spending(bids: Sequence[Bid], stake: float, conditions: Sequence[Condition]) -> Spending:
    """Rewrite one rule at a time to the best that there is beside the others, until none changes."""
    if not bids:
        return Spending((_FOR_EXCESS,), None, 0)
    table, rules = _Table(bids, stake, conditions), list[Rule | None]([None] * _MOST_RULES)
    for _ in range(_MOST_RULES):
        before = rules.copy()
        for place in range(_MOST_RULES):
            rules[place] = None
            rules[place] = table.best_beside([*filter(None, rules)])
        if rules == before:
            break
    chosen = sorted(filter(None, rules), key=lambda rule: (rule.price, rule.limit, len(rule.when)))
    always = any(not rule.when and not rule.price for rule in chosen)
    return Spending((*[_FOR_EXCESS] * (not always), *chosen), *table.figures(chosen))


class _Table:
    """Rows are the leads' prices to take back, after a first for spending nothing. Columns are the bids.

    Rules are judged on the bids that they would come to: once they pass, the rest of that bidding doesn't count.
    """

    def __init__(self, bids: Sequence[Bid], stake: float, conditions: Sequence[Condition]) -> None:
        self._prices = sorted({price for bid in bids for price in bid.leads})
        leads = [[bid.leads.get(price) for bid in bids] for price in self._prices]
        self._hp = np.array([[lead.turn.hp if lead else np.inf for lead in row] for row in leads])
        self._values = np.array([[0.0] * len(bids), *([lead.value if lead else 0 for lead in row] for row in leads)])
        self._weights, self._best = np.array([(bid.weight, bid.best) for bid in bids]).T
        self._pays, follows = np.array([(bid.pays, bid.follows) for bid in bids]).T
        self._by_turn = _by_turn(follows)
        paying = np.where(np.isfinite(self._hp), self._values[1:], -np.inf).max(axis=0)
        self._matters = np.where(self._pays, self._best, -paying) > MATTERS * stake

        # What a lead gains over passing, if the side passes in its next turn.
        agreeing = _AGREEMENT * stake * self._matters
        self._merits = self._values.copy()
        self._merits[1:] += agreeing * (2 * self._pays - 1)
        at_stake = float(np.abs(self._merits).max(axis=0) @ self._reached(self._pays)) / 2
        self._merits[1:, :-1] -= ((self._best + agreeing * self._pays) * follows)[1:]
        self._merits *= self._weights / max(at_stake, 1e-6)
        # With one turn each, an answer is the last word, so only an opener has a use for a wider lead.
        self._fits = [
            _picked(row, conditions, {_OPENING} & {*conditions} if price else set())
            for price, row in zip(self._prices, leads, strict=True)
        ]

    def _taken(self, rules: Sequence[Rule]) -> Ints:
        """The row of what the rules do in each bid."""
        taken = np.zeros(len(self._weights), np.int64)
        for rule in rules:
            row = self._prices.index(rule.price)
            taken = np.maximum(taken, (row + 1) * self._fits[row][rule.when] * (self._hp[row] <= rule.limit))
        return taken

    def _reached(self, pays: Mask) -> Floats:
        """How often each bid comes up in a fight, for a side that `pays` in these."""
        weights: Floats = self._weights.copy()
        for later in self._by_turn[1:]:
            weights[later] = weights[later - 1] * pays[later - 1]
        return weights

    def best_beside(self, others: Sequence[Rule]) -> Rule | None:
        """Among equals it takes the lowest limit. There is none if no rule is worth reading."""
        taken, best, most = self._taken(others), None, 0.0
        now = self._merits[taken, np.arange(len(taken))]
        without = now @ (self._reached(taken > 0) > 0)
        for row, (price, fits) in enumerate(zip(self._prices, self._fits, strict=True)):
            whens, picked = [*fits], np.array([*fits.values()]).T
            affordable = (self._hp[row, :, None] <= LIMITS) & (taken <= row)[:, None]
            merits, going_on = np.zeros(len(whens) * len(LIMITS)), np.ones((len(taken), 1), bool)
            for bids in self._by_turn:  # rows are now biddings, and columns are the rules to try
                used = (picked[bids, :, None] & affordable[bids, None]).reshape(len(bids), -1)
                going_on = going_on[: len(bids)]
                merits += now[bids] @ going_on + (self._merits[row + 1] - now)[bids] @ (going_on & used)
                going_on = going_on & (used | (taken[bids, None] > 0))
            lengths = np.array([_RULE_PRICE + _CONDITION_PRICE * len(when) for when in whens])
            merits -= without + np.add.outer(lengths, 1e-6 * np.array(LIMITS)).ravel()
            if merits.max() > most:
                when, limit = divmod(int(merits.argmax()), len(LIMITS))
                best, most = Rule.for_price(price, LIMITS[limit], whens[when]), merits.max()
        return best

    def figures(self, rules: Sequence[Rule]) -> tuple[float | None, float]:
        """The last two of `Spending`."""
        taken = self._taken(rules)
        weights = self._reached(taken > 0)
        counted = weights * self._matters
        agrees = float(counted @ ((taken > 0) == self._pays) / counted.sum()) if counted.any() else None
        return agrees, float(weights @ (self._best - self._values[taken, np.arange(len(taken))]))


def _picked(
    leads: Sequence[Lead | None], conditions: Sequence[Condition], needed: set[Condition]
) -> dict[tuple[Condition, ...], Mask]:
    """What each set of conditions picks, if it has those `needed`. Of sets that pick alike, it keeps the first."""
    seen = {fact: np.array([lead.facts[fact] if lead else 0 for lead in leads]) for fact in Fact}
    met = {each: each.met_by(seen[each.fact]) for each in conditions}
    possible, distinct = (
        np.array([lead is not None for lead in leads]),
        dict[bytes, tuple[tuple[Condition, ...], Mask]](),
    )
    for count in range(_MOST_CONDITIONS + 1):
        for when in combinations(conditions, count):
            if len({each.fact for each in when}) == count and needed <= {*when}:
                picked = np.all([possible, *(met[each] for each in when)], axis=0)
                distinct.setdefault(picked.tobytes(), (when, picked))
    return dict(distinct.values())


def _by_turn(follows: Mask) -> list[Ints]:
    """The places of each bidding's first bid, of its second, and so on. The longest biddings come first."""
    firsts = np.flatnonzero(~follows)
    lengths = np.diff(firsts, append=len(follows))
    firsts = firsts[np.argsort(-lengths, kind="stable")]
    return [firsts[: np.sum(lengths > turn)] + turn for turn in range(lengths.max())]
