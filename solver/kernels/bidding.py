"""The compiled statement of the bidding: the legal bids, who wins, the cheapest lead, and which ending a side prefers.

A position is two arrays by fighter, target first. His `budget` is the HP that he may still pay. His `reach` is how far
past a miss his score could go: at 0 he is out of the bidding. His margin is reach − budget: from 1 he has a critical,
and from 2 excess. Paying lowers his budget, and spending excess lowers the target's reach and one grappler's.

Side 0 is the target. A move is its place in `BIDS`, and a set of moves has a bit for each. The house rules come as the
table `verdicts`, which `bidding.endings` fills in by asking the rules.
"""

from typing import Any

import numpy as np

from .arrays import TOLERANCE, Floats, Ints, Rows
from .compiled import bare_kernel, inlined

PAY, AT_GRAPPLER, AT_TARGET = 1, 5, 9  # add a fighter's number for the move
MOST_FIGHTERS = 5
TWO_CRITICALS = 1 << 30
NO_LEAD = 1 << 30
_LEVEL, _BELOW = 1, 2  # columns of `verdicts`


@inlined
def can_pay(reach: int, budget: int) -> bool:
    """Whether a fighter is in the bidding and has HP left to spend."""
    return (budget > 0) & (reach > 0)


@inlined
def can_lower(reach: int, budget: int, other_reach: int) -> bool:
    """Whether a fighter has excess to spend, and the other is in the bidding."""
    return (reach - budget > 1) & (other_reach > 0)


@inlined
def legal_bids(reach: Rows, budget: Rows, side: int) -> int:
    """The solved game's moves, as a bit for each. Bit 0 is the pass."""
    moves = 1 | (side == 0 and can_pay(reach[0], budget[0])) << PAY
    for who in range(1, len(reach)):
        if side:
            moves |= can_pay(reach[who], budget[who]) << PAY + who
            moves |= can_lower(reach[who], budget[who], reach[0]) << AT_TARGET + who
        else:
            moves |= can_lower(reach[0], budget[0], reach[who]) << AT_GRAPPLER + who
    return int(moves)


@inlined
def fighter_in(move: int) -> int:
    """Who pays, or the grappler who spends or suffers the excess."""
    return move - (PAY if move <= AT_GRAPPLER else AT_GRAPPLER if move <= AT_TARGET else AT_TARGET)


@inlined
def make_bid(reach: Rows, budget: Rows, move: int) -> None:
    """Spend one point, changing the position in place."""
    if move <= AT_GRAPPLER:
        budget[fighter_in(move)] -= 1
    else:
        reach[0] -= 1
        reach[fighter_in(move)] -= 1


@inlined
def rival_margin(reach: Rows, budget: Rows) -> int:
    """The margin of the grapplers' only critical, 0 for none, or `TWO_CRITICALS`."""
    rival = 0
    for who in range(1, len(reach)):
        if reach[who] > budget[who]:
            rival = TWO_CRITICALS if rival else reach[who] - budget[who]
    return rival


@inlined
def verdict(verdicts: Ints, margin: int, rival: int) -> Any:
    """The result's place in `RESULTS`, from the target's margin and `rival_margin`."""
    margin = max(margin, 0)
    column = int(rival >= margin) + (rival > margin) + (rival == TWO_CRITICALS)
    return verdicts[np.uint64(margin > 0), np.uint64(column)]


@inlined
def result(verdicts: Ints, reach: Rows, budget: Rows) -> Any:
    """The place in `RESULTS` of the result if the scores stand."""
    return verdict(verdicts, reach[0] - budget[0], rival_margin(reach, budget))


@inlined
def win(side: int) -> int:
    """The result that a side wants."""
    return 2 * side


@inlined
def _target_lead(verdicts: Ints, reach: Rows, budget: Rows, turn: Ints) -> int:
    """He strips every critical, or all but one, and pays for the margin that then wins."""
    points = 0
    for who in range(1, len(reach)):
        turn[1, who] = max(0, reach[who] - budget[who])
        points += turn[1, who]
    least, spared = NO_LEAD, 0
    for who in range(len(reach)):
        rival = turn[1, who]
        needed = 1 if verdicts[1, _BELOW] == win(0) else max(1, rival + (verdicts[1, _LEVEL] != win(0)))
        hp = max(0, points - rival + needed - (reach[0] - budget[0]))
        if hp < least or (hp == least and rival >= turn[1, spared]):
            least, spared = hp, who
    turn[0, 0], turn[1, spared] = least, 0
    return least if least <= budget[0] else NO_LEAD


@inlined
def _grapplers_lead(verdicts: Ints, reach: Rows, budget: Rows, turn: Ints) -> int:
    """One of them passes the target, or two have criticals."""
    target, rival = max(0, reach[0] - budget[0]), rival_margin(reach, budget)
    lowered = target if verdicts[1, _BELOW] != win(1) else 0  # a higher critical isn't enough: his has to go
    needed = max(1, target + (verdicts[1, _LEVEL] != win(1) or lowered > 0))
    best = (NO_LEAD, 0, 0, 0, 0)  # HP, excess, the first to pay, less what he pays, and the second
    for first in range(1, len(reach)):
        margin = reach[first] - budget[first]
        if needed <= reach[first] and (margin > 0 or not rival):
            hp = max(0, needed - margin)
            offer = (hp, lowered, first, -hp, 0)
            best = offer if offer < best else best
        for second in range(first + 1, len(reach)):
            if reach[first] and reach[second]:
                one, other = max(0, 1 - margin), max(0, 1 - reach[second] + budget[second])
                offer = (one + other, 0, first, -one, second) if one else (other, 0, second, -other, 0)
                best = offer if offer < best else best
    hp, excess, first, less, second = best
    turn[0, second], turn[0, first], turn[1, first] = hp + less, -less, excess
    return hp


@inlined
def cheapest_lead(verdicts: Ints, reach: Rows, budget: Rows, side: int, turn: Ints) -> int:
    """The fewest HP that leave a side winning, or `NO_LEAD`. `turn` gets a `Turn`'s `pay` and `lower`, as two rows.

    Among equals it takes the fewest points, and then file order.
    """
    for who in range(len(reach)):
        turn[0, who] = turn[1, who] = 0
    if result(verdicts, reach, budget) == win(side):
        return 0
    return _grapplers_lead(verdicts, reach, budget, turn) if side else _target_lead(verdicts, reach, budget, turn)


@bare_kernel
def find_lead(verdicts: Ints, side: int, rows: Ints) -> int:
    """`cheapest_lead` for Python. `rows` are the reaches, the budgets, and two for the turn."""
    return cheapest_lead(verdicts, rows[0], rows[1], side, rows[2:])


@inlined
def allowance(limit: int, paid: int) -> int:
    """The HP that a habit may still pay. Below 0 is `never`, who spends no excess either."""
    return limit if limit < 0 else max(0, limit - paid)


@inlined
def first_move(turn: Ints, fighters: int, side: int) -> int:
    """The move that a turn starts with. Paying comes first, since it may buy the excess."""
    for row in range(2):
        for who in range(fighters):
            if turn[row, who]:
                return who + (PAY if row == 0 else AT_TARGET if side else AT_GRAPPLER)
    return 0


@inlined
def lead_move(verdicts: Ints, reach: Rows, budget: Rows, side: int, allowed: int, turn: Ints) -> int:
    """The first move of the cheapest lead if it costs at most `allowed`, and otherwise the pass. `turn` is scratch."""
    if allowed >= 0 and cheapest_lead(verdicts, reach, budget, side, turn) <= min(allowed, NO_LEAD - 1):
        return first_move(turn, len(reach), side)
    return 0


@inlined
def preferred(prefers: Floats, one: Floats, other: Floats) -> bool:
    """Whether a side strictly prefers `one` outlook to the `other`. `prefers` times an outlook is its `preference`."""
    for row in range(len(prefers)):
        gap = 0.0
        for column in range(prefers.shape[1]):
            gap += prefers[row, column] * (one[column] - other[column])
        if abs(gap) > TOLERANCE:
            return gap > 0
    return False
