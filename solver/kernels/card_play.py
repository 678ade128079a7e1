"""A card followed through many rolls, against a read and against an opponent who knows the card.

Every rule of a card is a place to stop on one path: the cheapest lead, and then the points that make it dearer to take
back. So a side's turn is that path, as far as the last rule that fits.
"""

from typing import NamedTuple

import numpy as np

from .arrays import TOLERANCE, Floats, Ints
from .bidding import (
    AT_GRAPPLER,
    AT_TARGET,
    NO_LEAD,
    PAY,
    allowance,
    cheapest_lead,
    fighter_in,
    first_move,
    legal_bids,
    make_bid,
    result,
    win,
)
from .compiled import bare_kernel, inlined

# A rule's row. The last two are 0 or 1, or `EITHER`.
PRICE, LIMIT, MOST_OTHER_PAID, MOST_WOUNDS, LEAST_OTHER_PRICE, HELD, OTHER_CRITICAL = range(7)
EITHER = -1
AGAINST_READ, AGAINST_EXPLOITER, FIRST_TURN_HP = range(3)  # what `follow` finds
SCRATCH_ROWS = 10
_NO_PRICE = 30_000  # none of them can reach a critical


class Setting(NamedTuple):
    """All that stays the same while a card is followed. HP are counted from `budgets`."""

    side: int  # the card's
    open: bool
    verdicts: Ints  # [free or held]
    budgets: Ints
    wounded: Ints  # [fighter, budget]: 1 if he has newly dropped below half
    worth: Floats  # [side, result]
    losses: Floats  # [side, fighter, budget]: what his paying so far adds to the side's value
    limits: Ints  # the read's, rising
    shares: Floats  # [habit]: the chance of those before it
    exploiter_limit: int  # the most that he pays, or -1 for no exploiter


@inlined
def next_step(verdicts: Ints, reach: Ints, budget: Ints, side: int, turn: Ints) -> tuple[int, int]:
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
def price_to_outbid(reach: Ints, budget: Ints, side: int) -> int:
    """The HP that a side needs to have more points than the other, from its best score that can reach a critical."""
    short, behind = _NO_PRICE, 1
    for who in range(len(reach)):
        own, margin = (who > 0) == (side > 0), reach[who] - budget[who]
        behind += -max(0, margin) if own else max(0, margin)
        if own and reach[who] > 0:
            short = min(short, max(0, -margin))
    return short if short == _NO_PRICE else max(0, short + behind)


@inlined
def _copy(source: Ints, into: Ints) -> None:
    for who in range(source.shape[1]):
        into[0, who], into[1, who] = source[0, who], source[1, who]


@inlined
def _paid(budgets: Ints, budget: Ints, side: int) -> int:
    paid = 0
    for who in range(side, len(budget) if side else 1):
        paid += budgets[who] - budget[who]
    return paid


@inlined
def _card_turn(setting: Setting, rules: Ints, held: int, now: Ints, ahead: Ints, turn: Ints) -> bool:
    """Make the card's turn in `now`, and say whether it spent anything. `ahead` and `turn` are scratch."""
    side, spent = setting.side, False
    paid, other_paid = 0, _paid(setting.budgets, now[1], 1 - side)
    waiting, most, critical, wounds = 0, -1, int(now[0, 0] > now[1, 0]), 0
    for rule in range(len(rules)):
        wanted = (rules[rule, HELD] != 1 - held) & (rules[rule, OTHER_CRITICAL] != 1 - critical)
        if wanted and other_paid <= rules[rule, MOST_OTHER_PAID]:
            waiting, most = waiting | 1 << rule, max(most, rules[rule, LIMIT])
    _copy(now, ahead)
    moved = False
    while waiting and paid <= most:
        price, move = next_step(setting.verdicts[held], ahead[0], ahead[1], side, turn)
        for rule in range(len(rules)):
            if waiting >> rule & 1 and price >= rules[rule, PRICE]:
                waiting ^= 1 << rule
                dear = price_to_outbid(ahead[0], ahead[1], 1 - side) >= rules[rule, LEAST_OTHER_PRICE]
                if moved and dear and paid <= rules[rule, LIMIT] and wounds <= rules[rule, MOST_WOUNDS]:
                    _copy(ahead, now)
                    spent, paid, wounds = True, 0, 0
        if not move:
            break
        make_bid(ahead[0], ahead[1], move)
        moved, who = True, fighter_in(move)
        if move <= AT_GRAPPLER:
            paid += 1
            wounds += setting.wounded[who, ahead[1, who]] - setting.wounded[who, ahead[1, who] + 1]
    return spent


@inlined
def _values(setting: Setting, held: int, now: Ints) -> tuple[float, float]:
    """What ending here is worth to the opponent, and to the card's side."""
    ending, side = result(setting.verdicts[held], now[0], now[1]), setting.side
    other, own = setting.worth[1 - side, ending], setting.worth[side, ending]
    for who in range(now.shape[1]):
        other, own = other + setting.losses[1 - side, who, now[1, who]], own + setting.losses[side, who, now[1, who]]
    return other, own


@inlined
def _exploit(best: tuple[float, float], offer: tuple[float, float]) -> tuple[float, float]:
    better = offer[0] > best[0] + TOLERANCE or (offer[0] > best[0] - TOLERANCE and offer[1] < best[1])
    return offer if better else best


@bare_kernel
def follow(setting: Setting, rules: Ints, positions: Ints, contexts: Ints, scratch: Ints, found: Floats) -> None:
    """Fill in `found[position]`. A position is its reaches and budgets, and its context who opens and whether held.

    The exploiter takes the cheapest lead for as long as he likes, and may end with a jump that the card won't answer.
    """
    now, jumped, tried, ahead, turn = scratch[0:2], scratch[2:4], scratch[4:6], scratch[6:8], scratch[8:10]
    side, other, shares = setting.side, 1 - setting.side, setting.shares
    for number in range(len(positions)):
        opener, held = contexts[number, 0], contexts[number, 1]
        verdicts, expected, best, first_hp = setting.verdicts[held], 0.0, (-np.inf, 0.0), 0
        for passes in range(1 + (opener == other)):  # an opener's pass doesn't end the bidding
            _copy(positions[number], now)
            first, end, mover, opening = 0, len(setting.limits), opener, True
            while True:
                taker, price, over = end, NO_LEAD, False
                if mover == side:
                    spent = _card_turn(setting, rules, held, now, ahead, turn)
                    over = not opening and not (spent and setting.open)
                    first_hp = _paid(positions[number, 1], now[1], side) if opening else first_hp
                elif opening or result(verdicts, now[0], now[1]) != win(other):
                    _copy(now, jumped)
                    jumps = (setting.open or opening) and not (opening and passes)
                    while jumps and _paid(setting.budgets, jumped[1], other) <= setting.exploiter_limit:
                        reply, move = next_step(verdicts, jumped[0], jumped[1], other, turn)
                        _copy(jumped, tried)
                        if reply >= 0 and not _card_turn(setting, rules, held, tried, ahead, turn):
                            best = _exploit(best, _values(setting, held, jumped))
                            break
                        if not move:
                            break
                        make_bid(jumped[0], jumped[1], move)
                    if result(verdicts, now[0], now[1]) != win(other):
                        price, paid = (
                            cheapest_lead(verdicts, now[0], now[1], other, turn),
                            _paid(setting.budgets, now[1], other),
                        )
                        while taker > first and price <= allowance(setting.limits[taker - 1], paid):
                            taker -= 1
                        price = NO_LEAD if taker == end and paid + price > setting.exploiter_limit else price
                if mover == other and opening and passes:
                    end = taker
                elif mover == other or over:
                    # The ending if he stops, and where his answer is the last word, the ending if he takes the lead.
                    for led in range(1 + (price != NO_LEAD)):
                        for who in range(now.shape[1] * led):
                            now[1, who] -= turn[0, who]
                            now[0, who] -= turn[1, who]
                            now[0, 0] -= turn[1, who]
                        if not opening and not (led and setting.open):
                            values = _values(setting, held, now)
                            expected += values[1] * (
                                shares[end] - shares[taker] if led else shares[taker] - shares[first]
                            )
                            best = _exploit(best, values)
                    if price == NO_LEAD or not (opening or setting.open):
                        break
                    first = taker
                mover, opening = 1 - mover, False
        found[number, AGAINST_READ], found[number, AGAINST_EXPLOITER] = expected, best[1]
        found[number, FIRST_TURN_HP] = first_hp
