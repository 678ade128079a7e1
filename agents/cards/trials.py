"""Cards tried on many positions at once, by the compiled kernel."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...rules import Side
from ...rules.game import SIDES
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.endings import RESULTS, verdicts
from ...solver.kernels import card_play as kernel
from ...solver.kernels.arrays import Floats, Ints
from ...solver.kernels.bidding import NO_LEAD
from ...solver.motives import Motive
from ...solver.outlook import ANY_MARK, Outlook
from ...solver.reads import Read
from .rolls import Rolls
from .tactics import Fact, Rule

_HIGHEST_LIMIT = 24
_COLUMNS = {
    Fact.THEIR_PAID: kernel.MOST_OTHER_PAID,
    Fact.WOUNDS: kernel.MOST_WOUNDS,
    Fact.THEIR_PRICE: kernel.LEAST_OTHER_PRICE,
    Fact.HELD: kernel.HELD,
    Fact.THEIR_CRITICALS: kernel.OTHER_CRITICAL,
}


def most_worth_paying(motive: Motive) -> int:
    """Past what a win is worth, paying only makes sense to make the other side pay too."""
    return max(1, min(_HIGHEST_LIMIT, math.ceil(motive.stake * (1 + max(0, motive.spite))) - 1))


class Cases(NamedTuple):
    """Positions as `card_play.follow` takes them, with their weights."""

    positions: Ints
    contexts: Ints
    weights: Floats

    @classmethod
    def of(cls, contest: SolvedContest, rolls: Rolls, share: float = 1) -> "Cases":
        positions = np.stack(np.broadcast_arrays(rolls.reaches, np.array(contest.budgets)), axis=1)
        contexts = np.stack(np.broadcast_arrays(rolls.openers, int(contest.contest.held)), axis=1)
        return cls(
            np.ascontiguousarray(positions, np.int64), np.ascontiguousarray(contexts, np.int64), rolls.weights * share
        )

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Trial:
    """`side`'s rules, of the kinds that a new card has, against `read` and against one who knows them.

    He pays at `most` so many HP.
    """

    def __init__(self, contest: SolvedContest, side: Side, read: Read, most: int = _HIGHEST_LIMIT) -> None:
        game, budgets = contest.game, np.array(contest.budgets, np.int64)
        start, halves = np.array([(each.hp, each.half) for each in game.setup.fighters]).T[..., None]
        paid = budgets[:, None] - np.arange(budgets.max() + 1)
        wounded = (start - paid < halves) & (start >= halves)
        losses, is_target = [], np.arange(len(budgets))[:, None] == 0
        for each in SIDES:
            motive, own = game.motives[each], is_target == (each is Side.TARGET)
            losses.append((paid + motive.wound * wounded) * np.where(own, -1.0, motive.spite))
        endings = Outlook(*np.eye(len(RESULTS)), *ANY_MARK[len(RESULTS) :])
        self._exploiter_limit = min(most, most_worth_paying(game.motives[side.other]))
        self._setting = kernel.Setting(
            side=SIDES.index(side),
            open=game.rules.bidding == "open",
            verdicts=np.array([verdicts(game.rules, held) for held in (False, True)]),
            budgets=budgets,
            wounded=wounded.astype(np.int64),
            worth=np.array([endings.value(each, game.motives[each], ANY_MARK) for each in SIDES]),
            losses=np.array(losses),
            limits=np.array(read.limits, np.int64),
            shares=np.cumsum([0, *read.weights]) / sum(read.weights),
            exploiter_limit=-1,
        )

    def follow(self, rules: Sequence[Rule], cases: Cases, exploited: bool = False) -> Floats:
        """By `card_play`'s findings, and then by case. The exploiter's is only worked out if it is asked for."""
        rows = np.empty((len(rules), kernel.OTHER_CRITICAL + 1), np.int64)
        for row, rule in zip(rows, rules, strict=True):
            row[:] = rule.price, rule.limit, NO_LEAD, NO_LEAD, 0, kernel.EITHER, kernel.EITHER
            for condition in rule.when:
                row[_COLUMNS[condition.fact]] = condition.number
        setting = self._setting._replace(exploiter_limit=self._exploiter_limit) if exploited else self._setting
        found = np.empty((len(cases.weights), 3))
        scratch = np.empty((kernel.SCRATCH_ROWS, len(setting.budgets)), np.int64)
        kernel.follow(setting, rows, cases.positions, cases.contexts, scratch, found)
        return found.T
