"""A card's spending rules for a whole fight: the few that give away least to the advisor over a sample of bids."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...solver.kernels.arrays import Ints
from .bids import Bid
from .search import Rules, either
from .tactics import MOST_CONDITIONS, Action, Condition, Fact, Rule

MATTERS = 0.01  # of the stake: the least difference between paying and not that counts as a disagreement
_MOST_RULES = 4
_LIMITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24)
_AGREEMENT = 0.05  # of the stake: what it is worth, beside the HP, to pay or pass as the advisor does
_RULE_PRICE, _CONDITION_PRICE = 0.01, 0.006  # as shares of all that rules could gain
_CONDITIONS = (
    *(each for fact in (Fact.HELD, Fact.LAST, Fact.CHASED) for each in either(fact)),
    *(Condition(Fact.THEIR_PRICE, "at_least", hp) for hp in (1, 2, 3, 5)),
    *(Condition(Fact.THEIR_PAID, "at_most", hp) for hp in (0, 1, 2, 4, 8)),
    Condition(Fact.WOUNDS, "at_most", 0),
)
_OPENING = Condition(Fact.ANSWERING, "at_most", 0)
_FOR_EXCESS = Rule(Action.TAKE)


class Spending(NamedTuple):
    """The rules, and estimates from the bids that they were fitted to."""

    rules: Rules
    agrees: float | None  # the share of bids in which they pay or pass as the advisor does, where that matters
    given_away: float  # to the advisor, in HP a fight


def fit_spending(bids: Sequence[Bid], stake: float) -> Spending:
    """It rewrites one rule at a time, each time to the best that there is beside the others."""
    if not bids:
        return Spending((_FOR_EXCESS,), None, 0)
    table, rules = _Table(bids, stake), list[Rule | None]([None] * _MOST_RULES)
    for step in range(4 * _MOST_RULES):
        rules[step % _MOST_RULES] = None
        rules[step % _MOST_RULES] = table.best_beside([*filter(None, rules)])
    chosen = sorted(filter(None, rules), key=lambda rule: (rule.by, rule.limit, len(rule.when)))
    always = any(not rule.when and not rule.by for rule in chosen)
    return Spending((*[_FOR_EXCESS] * (not always), *chosen), *table.figures(chosen))


class _Table:
    """Rows are the leads' widths, after a first for spending nothing. Columns are the bids."""

    def __init__(self, bids: Sequence[Bid], stake: float) -> None:
        self._widths = sorted({by for bid in bids for by in bid.leads})
        leads = [[bid.leads.get(by) for bid in bids] for by in self._widths]
        self._hp = np.array([[lead.hp if lead else np.inf for lead in row] for row in leads])
        self._values = np.array([[0.0] * len(bids), *([lead.value if lead else 0 for lead in row] for row in leads)])
        self._met = [
            {
                each: np.array([bool(lead and each.met_by(lead.facts[each.fact])) for lead in row])
                for each in _CONDITIONS
            }
            | {_OPENING: np.ones(len(bids), bool)}
            for row in leads
        ]
        self._weights, self._best, self._pays = np.array([(bid.weight, bid.best, bid.pays) for bid in bids]).T
        paying = np.where(np.isfinite(self._hp), self._values[1:], -np.inf).max(axis=0)
        self._matters = np.where(self._pays, self._best, -paying) > MATTERS * stake
        self._merits = self._values.copy()
        self._merits[1:] += _AGREEMENT * stake * self._matters * (2 * self._pays - 1)
        self._merits *= self._weights
        self._scale = max(float(np.abs(self._merits).max(axis=0).sum()) / 2, 1e-6)
        sets = (when for count in range(MOST_CONDITIONS + 1) for when in combinations(_CONDITIONS, count))
        whens = [when for when in sets if len({each.fact for each in when}) == len(when)]
        self._whens = [[(_OPENING, *when) for when in whens if len(when) < 2] if by else whens for by in self._widths]
        self._fit = [np.array([self._fits(row, when) for when in each], float) for row, each in enumerate(self._whens)]

    def _fits(self, row: int, when: Sequence[Condition]) -> NDArray[np.bool_]:
        return np.asarray(np.all([np.isfinite(self._hp[row]), *(self._met[row][each] for each in when)], axis=0))

    def _taken(self, rules: Sequence[Rule]) -> Ints:
        """The row of what the rules do in each bid."""
        taken = np.zeros(len(self._weights), np.int64)
        for rule in rules:
            row = self._widths.index(rule.by)
            taken = np.maximum(taken, (row + 1) * self._fits(row, rule.when) * (self._hp[row] <= rule.limit))
        return taken

    def best_beside(self, others: Sequence[Rule]) -> Rule | None:
        """Among equals it takes the lowest limit. There is none if no rule is worth reading."""
        taken, best, most = self._taken(others), None, 0.0
        now = self._merits[taken, np.arange(len(taken))]
        for row, (by, whens) in enumerate(zip(self._widths, self._whens, strict=True)):
            gains = (self._merits[row + 1] - now) * (taken <= row) * (self._hp[row] <= np.array(_LIMITS)[:, None])
            lengths = np.array([_RULE_PRICE + _CONDITION_PRICE * len(when) for when in whens])
            merits = self._fit[row] @ gains.T / self._scale - lengths[:, None] - 1e-6 * np.array(_LIMITS)
            if merits.max() > most:
                when, limit = divmod(int(merits.argmax()), len(_LIMITS))
                best, most = Rule(Action.TAKE, by, _LIMITS[limit], whens[when]), merits.max()
        return best

    def figures(self, rules: Sequence[Rule]) -> tuple[float | None, float]:
        taken, counted = self._taken(rules), self._weights * self._matters
        agrees = float(counted @ ((taken > 0) == self._pays) / counted.sum()) if counted.any() else None
        return agrees, float(self._weights @ (self._best - self._values[taken, np.arange(len(taken))]))
