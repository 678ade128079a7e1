"""What each of a card's actions would do in a position, and the facts that a rule may ask about."""

import numpy as np

from .arrays import Ints, Rows
from .bidding import AT_GRAPPLER, AT_TARGET, MOST_FIGHTERS, NO_LEAD, PAY, fighter_in, legal_bids, make_bid, result, win
from .card_play import next_step
from .compiled import inlined, kernel

_WIN, _CRITICAL, _LEAD, _PRICE, _SAFE, _BEYOND, _EXCESS, _TAKE, _KEEP = range(9)  # in the order of `Action`
_NO_PRICE = 30_000  # none of them can reach a critical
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
def _winning(now: Ints, side: int, verdicts: Ints) -> bool:
    return bool(result(verdicts, now[_REACH], now[_SPARE]) == win(side))


@inlined
def _price(now: Ints, side: int, points: int) -> int:
    """The HP that a side needs to have more than `points`, counted from its best score that can reach a critical."""
    short = _NO_PRICE
    for who in range(side, now.shape[1] if side else 1):
        if now[_MARGIN, who] + now[_SPARE, who] > 0:
            short = min(short, max(0, -now[_MARGIN, who]))
    return short if short == _NO_PRICE else max(0, short + points + 1 - _tally(now, side)[0])


@inlined
def _payer(now: Ints, side: int, new_critical: bool) -> int:
    """Whoever gains a point soonest, then has most to spare, then comes first. It is -1 if nobody can."""
    payer, best, legal = -1, (0, 0), legal_bids(now[_REACH], now[_SPARE], side)
    for who in range(side, now.shape[1] if side else 1):
        margin, spare = now[_MARGIN, who], now[_SPARE, who]
        able = legal >> PAY + who & 1 and not (new_critical and margin > 0)
        if able and (payer < 0 or (min(margin, 0), spare) > best):
            payer, best = who, (min(margin, 0), spare)
    return payer


@inlined
def _reached(now: Ints, side: int, action: int, by: int, criticals_before: int, verdicts: Ints) -> bool:
    points, _, criticals, _, _ = _tally(now, side)
    other_points, their_most, _, _, _ = _tally(now, 1 - side)
    if action == _CRITICAL:
        return criticals > criticals_before
    if action == _LEAD:
        return points - other_points >= by
    if action == _PRICE:
        return (_winning(now, side, verdicts) if side else points > 0) and _price(now, 1 - side, points) >= by
    if action == _BEYOND:
        return points > their_most
    return _winning(now, side, verdicts) and (action == _WIN or points >= their_most)


@inlined
def _pay_toward(now: Ints, side: int, action: int, by: int, limit: int, verdicts: Ints) -> int:
    """Pay in `now` until the goal is reached, and give the first move."""
    _, _, criticals, _, paid = _tally(now, side)
    first = 0
    while not _reached(now, side, action, by, criticals, verdicts):
        who = _payer(now, side, action == _CRITICAL)
        if who < 0 or paid >= limit:
            return 0
        first, paid = first or PAY + who, paid + 1
        for row in range(_REACH):
            now[row, who] += 1 if row in (_MARGIN, _SPENT) else -1
    return first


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
def _excess(now: Ints, side: int) -> int:
    """The grapplers spend from their highest score, and the target aims at the lowest critical."""
    chosen, legal, aimed = 0, legal_bids(now[_REACH], now[_SPARE], side), AT_TARGET if side else AT_GRAPPLER
    for who in range(1, now.shape[1]):
        margin, rival = now[_MARGIN, who], now[_MARGIN, chosen]
        if legal >> aimed + who & 1 and margin > 0 and (not chosen or (margin > rival if side else margin < rival)):
            chosen = who
    return aimed + chosen if chosen else 0


@inlined
def _note(before: Ints, after: Ints, side: int, verdicts: Ints, facts: Rows) -> None:
    points, most, criticals, spare, _ = _tally(after, side)
    other_points, their_most, their_criticals, their_spare, their_paid = _tally(after, 1 - side)
    wounds = 0
    for who in range(before.shape[1]):
        wounds += after[_ABOVE_HALF, who] < 0 <= before[_ABOVE_HALF, who]
    price = _price(after, 1 - side, points)
    bleeds = price > min(after[_SPARE, 0], after[_ABOVE_HALF, 0])
    own = wounds, points, criticals, spare, spare - their_spare, points - other_points, price, int(bleeds)
    others = (
        most - their_most,
        their_criticals,
        other_points,
        their_most,
        their_paid,
        int(_winning(before, side, verdicts)),
    )
    for place, fact in enumerate(own + others):  # in the order of `Fact`
        facts[place] = fact


@kernel
def read_actions(
    positions: Ints, side: int, aims: Ints, limit: int, verdicts: Ints, moves: Rows, paid: Rows, facts: Rows
) -> None:
    after: Rows = np.empty(positions.shape[1:], np.int64)
    turn = np.empty((2, MOST_FIGHTERS), np.int64)
    for row in range(len(positions)):
        before = positions[row]
        for aim in range(len(aims)):
            for line in range(len(after)):
                for who in range(after.shape[1]):
                    after[line, who] = before[line, who]
            if aims[aim, 0] == _EXCESS:
                moves[row, aim] = _excess(before, side)
            elif aims[aim, 0] >= _TAKE:
                price = aims[aim, 1] if aims[aim, 0] == _TAKE else NO_LEAD
                moves[row, aim] = _take(after, side, price, limit, verdicts, turn)
            else:
                moves[row, aim] = _pay_toward(after, side, aims[aim, 0], aims[aim, 1], limit, verdicts)
            paid[row, aim] = _tally(after, side)[4] - (_tally(before, side)[4] if aims[aim, 0] >= _EXCESS else 0)
            if moves[row, aim]:
                _note(before, after, side, verdicts, facts[row, aim])
