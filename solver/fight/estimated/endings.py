"""How a fight goes on from each way that a bidding can end.

A few amounts are sampled for each side, in every pairing, since what an HP is worth depends on how many the other side
has left for later contests. Other amounts lie between those. A drop below half is sampled by itself.
"""

from typing import Annotated, Final

import numpy as np

from ....rules.bhakashal.fight import sheet
from ....rules.bhakashal.fight.state import Player, State
from ....rules.bhakashal.groups import first, rest
from ....rules.compiled import Flag, Long, Record, compiled, linked, record
from ...bidding.endings import Floats
from ..match import BLOW_DISCOUNT, Forecast, Match, worth

MOST_SAMPLES: Final = 4
MOST_SAMPLED: Final = 120  # HP that a side pays
_SAMPLES = (0, 3, 12, MOST_SAMPLED)  # or thirds of what it can pay, if those are less
_LEAST_COST = 0.1  # of an HP, whatever the evaluator says: it must never look free


@record
class Payments(Record):
    """The amounts that are sampled for a side, rising from 0. `per_drop` is by result."""

    count: Long
    amounts: Annotated[list[Long], MOST_SAMPLES]
    per_drop: Annotated[list[Forecast], 3]


@record
class Aftermath(Record):
    """Outlooks by result, the target's sample and the grapplers', as if nobody dropped below half.

    What counts is how much the grapplers pay and how many of them drop, not who pays.
    """

    key: Long
    has_payments: Flag
    by: Annotated[list[Payments], Player.DICE]
    sampled: Annotated[list[Annotated[list[Annotated[list[Forecast], MOST_SAMPLES]], MOST_SAMPLES]], 3]

    def outlooks(self, target_most: int, gang_most: int, target_above_half: int, drops: int) -> Floats:
        """By result, the grapplers who drop, the HP that they pay, and the HP that the target pays."""
        whole, weights = np.frombuffer(bytes(self), _AFTERMATH)[0], []
        for side, most in ((Player.TARGET, target_most), (Player.GRAPPLERS, gang_most)):
            amounts = self.by[side].amounts[: self.by[side].count]
            rows = np.eye(MOST_SAMPLES, len(amounts))
            weights.append(np.array([np.interp(np.arange(most + 1), amounts, row) for row in rows]))
        by_target = np.einsum("rtgc,tx->rgxc", whole["sampled"]["at"], weights[0])
        per_drop = whole["by"]["per_drop"]["at"][:, :, None, None, None]
        target_drops = (np.arange(target_most + 1) > target_above_half) & (target_above_half >= 0)
        outlooks: Floats = (
            np.einsum("rgxc,gy->ryxc", by_target, weights[1])[:, None]
            + per_drop[Player.TARGET] * target_drops[:, None]
            + per_drop[Player.GRAPPLERS] * np.arange(drops + 1)[:, None, None, None]
        )
        return outlooks


_AFTERMATH = np.dtype(Aftermath)


@compiled
def choose_amounts(most: int, payments: Payments) -> None:
    """The amounts to sample for a side that can pay `most`."""
    payments.count = 1
    for place in range(1, MOST_SAMPLES):
        amount = min(_SAMPLES[place], -(-most * place // (MOST_SAMPLES - 1)))
        if amount > payments.amounts[payments.count - 1]:
            payments.amounts[payments.count] = amount
            payments.count += 1


@compiled
def pay_point(match: Match, state: State, who: int) -> bool:
    """Pay 1 HP in a bidding, and say whether that drops him below half."""
    state.hp[who] -= 1
    state.now.spent[who] += 1
    state.now.scores[who] += 1
    return state.hp[who] == match.facts.fighters[who].half - 1


@linked
def next_to_pay(match: Match, state: State, group: int, floor: int) -> int:
    """Whoever has most to spare, of those whom it won't drop if there are any. It is −1 if none of them can pay.

    A `floor` of 0 stands for each one's own.
    """
    payer, best = -1, 0
    while group:
        who, group = first(group), rest(group)
        spare = sheet.budget(match.facts, state, who, floor or match.floors[who])
        rank = spare + (1 << 20) * (state.hp[who] != match.facts.fighters[who].half)
        payer, best = (who, rank) if spare and rank > best else (payer, best)
    return payer


@compiled
def _cost_at_least(match: Match, side: int, before: Forecast, after: Forecast, least: float) -> None:
    after.at[BLOW_DISCOUNT + side] -= max(0.0, worth(match, side, after) - worth(match, side, before) + least)


@linked
def make_paying_cost(match: Match, aftermath: Aftermath) -> None:
    """Lower a side's value wherever the evaluator's errors would have it gain by paying more, or by dropping."""
    target, gang = aftermath.by[Player.TARGET], aftermath.by[Player.GRAPPLERS]
    for result in range(3):
        grid = aftermath.sampled[result]
        for x in range(target.count):
            for y in range(gang.count):
                if x:
                    least = _LEAST_COST * (target.amounts[x] - target.amounts[x - 1])
                    _cost_at_least(match, Player.TARGET, grid[x - 1][y], grid[x][y], least)
                if y:
                    least = _LEAST_COST * (gang.amounts[y] - gang.amounts[y - 1])
                    _cost_at_least(match, Player.GRAPPLERS, grid[x][y - 1], grid[x][y], least)
        for side in (Player.TARGET, Player.GRAPPLERS):
            drop = aftermath.by[side].per_drop[result]
            drop.at[BLOW_DISCOUNT + side] -= max(0.0, worth(match, side, drop))
