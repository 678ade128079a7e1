"""What each of a card's rules would do in a position, and the facts that a rule may ask about."""

import numpy as np

from .arrays import Ints, Rows
from .bidding import AT_GRAPPLER, MOST_FIGHTERS, fighter_in, make_bid, result, win
from .card_play import next_step, price_to_outbid
from .compiled import inlined, kernel

# A position is a row of each of these, by fighter. A margin of 1 is a critical, and one of 0 the highest miss.
_MARGIN, _SPARE, _ABOVE_HALF, _SPENT, _REACH = range(5)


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
        reply, move = next_step(verdicts, now[_REACH], now[_SPARE], side, turn)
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
    price = price_to_outbid(after[_REACH], after[_SPARE], 1 - side)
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
