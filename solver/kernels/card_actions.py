"""What each of a card's rules would do in a position, and the facts that a rule may ask about.

Every rule is a place to stop on one path: the cheapest lead, and then the points that make it dearer to take back.
"""

import numpy as np

from .arrays import Ints, Rows
from .bidding import (
    AT_GRAPPLER,
    AT_TARGET,
    MOST_FIGHTERS,
    NO_LEAD,
    PAY,
    cheapest_lead,
    fighter_in,
    first_move,
    legal_bids,
    make_bid,
    result,
    win,
)
from .compiled import inlined, kernel

# A position is a row of each of these, by fighter. A margin of 1 is a critical, and one of 0 the highest miss.
_MARGIN, _SPARE, _ABOVE_HALF, _SPENT, _REACH = range(5)
_NO_PRICE = 30_000  # none of them can reach a critical


@inlined
def _next_step(verdicts: Ints, reach: Ints, budget: Ints, side: int, turn: Ints) -> tuple[int, int]:
    """What the side's lead would cost to take back, or -1 if it has none, and the path's next move, or 0 at its end."""
    leading = result(verdicts, reach, budget) == win(side)
    price = cheapest_lead(verdicts, reach, budget, 1 - side if leading else side, turn)
    if price == NO_LEAD:
        return NO_LEAD if leading else -1, 0
    if not leading:
        return -1, first_move(turn, len(reach), side)
    legal, highest, payer, cheapest, criticals = legal_bids(reach, budget, side), 0, 0, 0, 0
    for who in range(1, len(reach)):
        margin = reach[who] - budget[who]
        highest = who if not highest or margin > reach[highest] - budget[highest] else highest
        if legal >> PAY + who & 1 and (not payer or margin > reach[payer] - budget[payer]):
            payer = who
        if margin + turn[0, who] > 0:
            criticals += 1
            cheapest = who if not cheapest or margin <= reach[cheapest] - budget[cheapest] else cheapest
    # Excess helps where it puts off a second critical, or where any critical would free the target.
    lowering = AT_TARGET + highest if side else AT_GRAPPLER + cheapest
    if legal >> lowering & 1 and (verdicts[1, 2] != win(1) if side else criticals > 1):
        return price, lowering
    return price, PAY + payer if legal >> PAY + payer & 1 else 0


@inlined
def _price_to_outbid(reach: Ints, budget: Ints, side: int) -> int:
    """The HP that a side needs to have more points than the other, from its best score that can reach a critical."""
    short, behind = _NO_PRICE, 1
    for who in range(len(reach)):
        own, margin = (who > 0) == (side > 0), reach[who] - budget[who]
        behind += -max(0, margin) if own else max(0, margin)
        if own and reach[who] > 0:
            short = min(short, max(0, -margin))
    return short if short == _NO_PRICE else max(0, short + behind)


@inlined
def _tally(now: Ints, side: int) -> tuple[int, int, int, int, int]:
    """A side's points, the most that it could have, its criticals, their spare HP, and what it has paid."""
    points = most = criticals = spare = paid = 0
    for who in range(side, now.shape[1] if side else 1):
        margin = now[_MARGIN, who]
        points, most = points + max(0, margin), most + max(0, margin + now[_SPARE, who])
        criticals, spare = criticals + (margin > 0), spare + now[_SPARE, who] * (margin > 0)
        paid += now[_SPENT, who]
    return points, most, criticals, spare, paid


@inlined
def _take(now: Ints, side: int, price: int, limit: int, verdicts: Ints, turn: Ints) -> int:
    """Bid in `now` for a lead that costs `price` to take back, and give the first move."""
    first, paid = 0, 0
    while True:
        reply, move = _next_step(verdicts, now[_REACH], now[_SPARE], side, turn)
        if reply >= price:
            return first
        paid += move <= AT_GRAPPLER
        if not move or paid > limit:
            return 0
        make_bid(now[_REACH], now[_SPARE], move)
        first, who = first or move, fighter_in(move)
        if move <= AT_GRAPPLER:
            now[_ABOVE_HALF, who], now[_SPENT, who] = now[_ABOVE_HALF, who] - 1, now[_SPENT, who] + 1
        for changed in (0, who):
            now[_MARGIN, changed] = now[_REACH, changed] - now[_SPARE, changed]


@inlined
def _note(before: Ints, after: Ints, side: int, verdicts: Ints, facts: Rows) -> None:
    points, most, criticals, spare, paid = _tally(after, side)
    other_points, their_most, their_criticals, their_spare, their_paid = _tally(after, 1 - side)
    wounds = 0
    for who in range(before.shape[1]):
        wounds += after[_ABOVE_HALF, who] < 0 <= before[_ABOVE_HALF, who]
    price = _price_to_outbid(after[_REACH], after[_SPARE], 1 - side)
    bleeds = price > min(after[_SPARE, 0], after[_ABOVE_HALF, 0])
    own = paid, wounds, points, criticals, spare, spare - their_spare, points - other_points, price, int(bleeds)
    others = (
        most - their_most,
        their_criticals,
        other_points,
        their_most,
        their_paid,
        int(result(verdicts, before[_REACH], before[_SPARE]) == win(side)),
    )
    for place, fact in enumerate(own + others):  # in the order of `Fact`
        facts[place] = fact


@kernel
def read_actions(
    positions: Ints, side: int, prices: Ints, limit: int, verdicts: Ints, moves: Rows, paid: Rows, facts: Rows
) -> None:
    """Fill in what each action of a card would do in each position: its moves, its HP and what it leaves."""
    after: Rows = np.empty(positions.shape[1:], np.int64)
    turn = np.empty((2, MOST_FIGHTERS), np.int64)
    for row in range(len(positions)):
        before = positions[row]
        for aim in range(len(prices)):
            for line in range(len(after)):
                for who in range(after.shape[1]):
                    after[line, who] = before[line, who]
            moves[row, aim] = _take(after, side, prices[aim], limit, verdicts, turn)
            paid[row, aim] = _tally(after, side)[4] - _tally(before, side)[4]
            if moves[row, aim]:
                _note(before, after, side, verdicts, facts[row, aim])
