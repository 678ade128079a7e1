"""The best play against an opponent who follows one of several habits, by a search with bounds.

A node is a position in which the advised side is to move, with the span of habits that still fit what the opponent has
done. His turn is the same for all who take the lead, so it only splits the span in two. A move is searched only if the
most that it could come to would beat an option already in hand, so the work follows the stakes and not the HP.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import COLUMNS, TOLERANCE, Floats, Ints, Rows
from .bidding import (
    AT_GRAPPLER,
    NO_LEAD,
    PAY,
    allowance,
    cheapest_lead,
    fighter_in,
    lead_move,
    legal_bids,
    make_bid,
    preferred,
    result,
    win,
)
from .bits import trailing_zeros
from .compiled import bare_kernel, inlined

EVERY_BID, LIKELY_BIDS, LEADS_ONLY, NO_BIDS = range(4)  # what the advised side considers
# A node's stage. Only a root has one of the last three. The two parts of the opponent's opening add up to its outlook.
SPENDING, ANSWERING, OTHER_ANSWERS, OTHER_OPENS_LEADING, OTHER_OPENS_PASSING = range(5)

# A node's whole numbers: the reaches and the budgets, then these, counted from the end. All but the last three name it.
STAGE, FIRST_HABIT, END_HABIT, _PARENT, _UNTRIED, _BEST_MOVE = range(-6, 0)
# Its other numbers: an outlook, the expected turns to come, this turn's points, then the search's own.
TURNS, POINTS, _CEILING, _NEEDED, _CUT_OFF = range(COLUMNS, COLUMNS + 5)
MORE_INTS, FLOATS = 6, COLUMNS + 5
USED, STEPS, _SLOTS = range(3)  # a `Memory`'s counts
_FIRST_SLOTS = 256
_UNSOLVED = -1  # as a best move
_SLACK = 1e-6  # an option this close to the best is searched in full, since the tie-breaks may favour it


class Problem(NamedTuple):
    """All that stays the same in one search against a read.

    Tables by fighter and budget run from a budget of 0 up to `budgets`, which is where HP are counted from.
    """

    side: int  # the advised one
    open: bool
    bids: int
    verdicts: Ints
    limits: Ints  # the habits', rising
    weights: Floats
    budgets: Ints
    places: Ints  # [fighter, budget]: his part of an ending's place
    ranks: Ints  # [result, place]: a row of `ranked`
    ranked: Floats
    losses: Floats  # [fighter, budget, column]: added to an ending's outlook
    prefers: Floats  # over the columns up to `POINTS`; the first row gives the value
    ceilings: Floats  # [the opponent wins, or any result; HP that the side has paid]: the most that is still to be had
    hopes: Floats  # [fighter, budget]: the most that his `losses` can add to that, apart from `spite`
    spite: float  # the most that each further HP of the opponent's adds to `losses`


class Memory(NamedTuple):
    """The nodes found so far, and a hash table of their numbers, of which only as much is touched as they need."""

    ints: NDArray[np.int32]
    floats: Floats
    slots: NDArray[np.int32]
    counts: Ints
    key: NDArray[np.int32]  # these three are scratch
    offer: Floats
    turn: Ints


@inlined
def _slot(memory: Memory, key: Rows) -> int:
    """Where `key` is in the hash table, or where it would go."""
    named, mask, mixed = len(key) + _PARENT, memory.counts[_SLOTS] - 1, np.uint64(0)
    for place in range(named):
        mixed = (mixed + np.uint64(key[place])) * np.uint64(0x9E3779B97F4A7C15)
    slot = np.int64(mixed >> np.uint64(32)) & mask
    while memory.slots[slot] >= 0:
        differs = 0
        for place in range(named):
            differs |= memory.ints[memory.slots[slot], place] ^ key[place]
        if not differs:
            break
        slot = (slot + 1) & mask
    return int(slot)


@inlined
def _node(memory: Memory, key: Rows, ceiling: float) -> int:
    """The node named by `key`, added if it is new."""
    used = memory.counts[USED]
    if 2 * used >= memory.counts[_SLOTS]:
        memory.counts[_SLOTS] = max(_FIRST_SLOTS, 2 * memory.counts[_SLOTS])
        for slot in range(memory.counts[_SLOTS]):
            memory.slots[slot] = -1
        for node in range(used):
            memory.slots[_slot(memory, memory.ints[node])] = node
    slot = _slot(memory, key)
    if memory.slots[slot] < 0:
        _copy(key, memory.ints[used])
        memory.ints[used, _BEST_MOVE], memory.floats[used, _CEILING] = _UNSOLVED, ceiling
        memory.slots[slot], memory.counts[USED] = used, used + 1
    return int(memory.slots[slot])


@inlined
def _copy(source: Rows, into: Rows) -> None:
    for place in range(len(source)):
        into[place] = source[place]


@inlined
def _position(problem: Problem, key: Rows) -> tuple[Rows, Rows]:
    fighters = len(problem.budgets)
    return key[:fighters], key[fighters : 2 * fighters]


@inlined
def _spending(problem: Problem, budget: Rows, side: int) -> tuple[int, int]:
    """What a side has paid, and what it may still pay."""
    paid = left = 0
    for who in range(side, len(budget) if side else 1):
        paid, left = paid + problem.budgets[who] - budget[who], left + budget[who]
    return paid, left


@inlined
def _value(problem: Problem, outlook: Floats) -> float:
    value = 0.0
    for column in range(COLUMNS):
        value += problem.prefers[0, column] * outlook[column]
    return value


@inlined
def _ceiling(problem: Problem, key: Rows) -> float:
    """The most that a node could be worth, even to one who knew the opponent's habit."""
    (reach, budget), side = _position(problem, key), problem.side
    (paid, left), (other_paid, other_left) = _spending(problem, budget, side), _spending(problem, budget, 1 - side)
    hoped, target, reaches, margins, points = 0.0, reach[0] - budget[0], 0, 0, 0
    for who in range(len(budget)):
        hoped += problem.hopes[who, budget[who]]
        if who and reach[who]:
            margin = reach[who] - budget[who]
            reaches, margins, points = reaches + reach[who], margins + margin, points + max(0, margin)
    # No cheapest lead goes more than a point past the other side, so he pays at most `gap` more than it does.
    gap = 1 + (points - target if side else max(0, target) - margins)
    has_a_turn = key[STAGE] == SPENDING or (problem.open and _other_leads(problem, key))
    most, total = 0.0, 0.0
    for habit in range(key[FIRST_HABIT], key[END_HABIT]):
        purse, price = min(other_left, allowance(problem.limits[habit], other_paid)), 0
        if purse >= 0 and has_a_turn:
            # He wins unless the side pays at least `price`, to match all that he can have. Excess can't change that.
            matched = target + purse if side else reaches if purse == other_left else points
            price = max(0, matched - (points if side else target)) if matched > 0 else 0
        worth = problem.ceilings[0, paid] + _spited(problem.spite, purse, gap, left)
        if price <= left:
            worth = max(worth, problem.ceilings[1, paid + price] + _spited(problem.spite, purse, gap + price, left))
        most, total = most + problem.weights[habit] * worth, total + problem.weights[habit]
    return float(hoped + most / total)


@inlined
def _spited(spite: float, purse: int, gap: int, left: int) -> float:
    """The most that the opponent's paying can be worth, less any HP paid to draw it out of him."""
    bait = max(0, min(left, purse - gap))
    return max(spite * max(0, min(purse, gap)), spite * min(purse, gap + bait) - bait)


@inlined
def _other_leads(problem: Problem, key: Rows) -> bool:
    reach, budget = _position(problem, key)
    return bool(result(problem.verdicts, reach, budget) == win(1 - problem.side))


@inlined
def _bids(problem: Problem, key: Rows, turn: Ints) -> int:
    """The moves to search at a node."""
    (reach, budget), side = _position(problem, key), problem.side
    if key[STAGE] > ANSWERING:
        return 1
    moves, first, second, payer = legal_bids(reach, budget, side), 0, 0, 0
    for who in range(1, len(reach)):
        margin = reach[who] - budget[who]
        if reach[who] and (not first or margin > reach[first] - budget[first]):
            first, second = who, first
        elif reach[who] and (not second or margin > reach[second] - budget[second]):
            second = who
        if moves >> PAY + who & 1 and (
            not payer or (min(0, margin), budget[who]) > (min(0, reach[payer] - budget[payer]), budget[payer])
        ):
            payer = who
    # One on one, where the higher critical wins, excess changes no price. It can only keep the bidding open.
    reopens = problem.open and key[STAGE] == ANSWERING and not _other_leads(problem, key)
    if not second and problem.verdicts[1, 2] == win(1) and not reopens:
        moves &= (2 << AT_GRAPPLER) - 1
    if problem.bids == EVERY_BID:
        return moves
    kept = 1
    if problem.bids <= LEADS_ONLY:
        kept |= 1 << lead_move(problem.verdicts, reach, budget, side, NO_LEAD, turn)
    if problem.bids == LIKELY_BIDS:  # a higher score, or for the target a dearer second critical
        kept |= 1 << PAY + payer | (1 << AT_GRAPPLER + second if second else 0)
    return moves & kept


@inlined
def _add_ending(problem: Problem, key: Rows, chance: float, outlook: Floats) -> None:
    (reach, budget), place = _position(problem, key), 0
    for who in range(len(budget)):
        place += problem.places[who, budget[who]]
        for column in range(COLUMNS):
            outlook[column] += chance * problem.losses[who, budget[who], column]
    row = problem.ranks[result(problem.verdicts, reach, budget), place]
    for column in range(COLUMNS):
        outlook[column] += chance * problem.ranked[row, column]


@inlined
def _taker(problem: Problem, key: Rows, turn: Ints) -> int:
    """The first habit that takes the opponent's cheapest lead, which goes in `turn`."""
    reach, budget = _position(problem, key)
    other, taker = 1 - problem.side, np.int64(key[END_HABIT])
    if not _other_leads(problem, key):
        price, paid = cheapest_lead(problem.verdicts, reach, budget, other, turn), _spending(problem, budget, other)[0]
        while taker > key[FIRST_HABIT] and price <= allowance(problem.limits[taker - 1], paid):
            taker -= 1
    return int(taker)


@inlined
def _pass(problem: Problem, key: Rows, turn: Ints, outlook: Floats) -> float:
    """Add to `outlook` the endings that come before the advised side's next turn, and give the chance of that turn.

    `key` becomes that turn's.
    """
    stage, (reach, budget) = key[STAGE], _position(problem, key)
    taker, taking, total = np.int64(key[END_HABIT]) if stage == ANSWERING else _taker(problem, key, turn), 0.0, 0.0
    for habit in range(key[FIRST_HABIT], key[END_HABIT]):
        taking, total = taking + problem.weights[habit] * (habit >= taker), total + problem.weights[habit]
    key[STAGE], taking = ANSWERING, taking / total
    if stage == OTHER_OPENS_PASSING:
        key[END_HABIT] = taker
        return float(1 - taking)
    key[FIRST_HABIT], goes_on = taker, problem.open or stage == OTHER_OPENS_LEADING
    ending = 0.0 if stage == OTHER_OPENS_LEADING else 1 - taking
    for declined in (True, False):
        if ending:
            _add_ending(problem, key, ending, outlook)
        for who in range(len(reach) if declined and taking else 0):
            budget[who] -= turn[0, who]
            reach[who] -= turn[1, who]
            reach[0] -= turn[1, who]
        ending = 0.0 if goes_on else taking
    return float(taking) if goes_on else 0.0


@inlined
def _bid(problem: Problem, key: Rows, move: int) -> None:
    reach, budget = _position(problem, key)
    make_bid(reach, budget, move)
    key[STAGE] = SPENDING if problem.open else key[STAGE]


@bare_kernel
def respond(problem: Problem, memory: Memory, roots: Rows, most_steps: int, outlooks: Floats, best: Ints) -> bool:
    """Fill in the `outlooks` of the nodes that `roots` name, unless the steps or the memory run out.

    `best` gets the advised side's turn at the last root, as a `Turn`'s `pay` and `lower`. Below a root, each node is
    asked for a value of at least `_NEEDED`. If it can't have that, it is left unsolved with a lower `_CEILING`.
    """
    ints, floats, counts, key, offer, turn = (
        memory.ints,
        memory.floats,
        memory.counts,
        memory.key,
        memory.offer,
        memory.turn,
    )
    node, number, back, needed, ceiling, onward, ended, move = -1, 0, False, 0.0, 0.0, 0.0, 0.0, 0
    while number < len(roots):
        counts[STEPS] += 1
        if counts[STEPS] > most_steps or counts[USED] == len(ints):
            counts[USED] = counts[_SLOTS] = 0  # some nodes are half done
            return False
        if node < 0:
            if 2 * counts[USED] > len(ints) and not back:
                counts[USED] = counts[_SLOTS] = 0
            _copy(roots[number], key)
            needed, ceiling, onward = -np.inf, np.inf, 1.0
        else:
            _copy(ints[node], key)
            for column in range(POINTS + 1):
                offer[column] = 0
            move, onward = trailing_zeros(np.int64(ints[node, _UNTRIED])), 1.0
            if move:
                _bid(problem, key, move)
            else:
                onward = _pass(problem, key, turn, offer)
            if onward:
                wanted = floats[node, _NEEDED]
                if ints[node, _BEST_MOVE] != _UNSOLVED:
                    wanted = max(wanted, _value(problem, floats[node]) - _SLACK)
                ended, ceiling = _value(problem, offer), _ceiling(problem, key)
                needed = (wanted - ended) / onward

        later, solved = 0, onward == 0
        if onward and ceiling >= needed:
            later = _node(memory, key, ceiling)
            ceiling, solved = floats[later, _CEILING], ints[later, _BEST_MOVE] != _UNSOLVED
            if ceiling >= needed and not (solved or back):
                ints[later, _PARENT], ints[later, _UNTRIED] = node, _bids(problem, key, turn)
                floats[later, _NEEDED], floats[later, _CUT_OFF], node = needed, -np.inf, later
                continue
        if node < 0:
            _copy(floats[later, :COLUMNS], outlooks[number])
            number, back = number + 1, False
            continue

        if not solved:
            floats[node, _CUT_OFF] = max(floats[node, _CUT_OFF], ended + onward * ceiling)
        elif onward:
            for column in range(POINTS):
                offer[column] += onward * floats[later, column]
            offer[TURNS] += 0 if move else onward
            offer[POINTS] = floats[later, POINTS] + 1 if move else 0
        if solved and (ints[node, _BEST_MOVE] == _UNSOLVED or preferred(problem.prefers, offer, floats[node])):
            _copy(offer, floats[node])
            ints[node, _BEST_MOVE] = move
        ints[node, _UNTRIED] &= ints[node, _UNTRIED] - 1
        back = ints[node, _UNTRIED] == 0
        if back:
            value = _value(problem, floats[node]) if ints[node, _BEST_MOVE] != _UNSOLVED else -np.inf
            floats[node, _CEILING] = max(value, floats[node, _CUT_OFF])
            if value <= floats[node, _CUT_OFF] + TOLERANCE and ints[node, _PARENT] >= 0:
                ints[node, _BEST_MOVE] = _UNSOLVED
            node = ints[node, _PARENT]

    while True:
        move = ints[memory.slots[_slot(memory, key)], _BEST_MOVE]
        if not move:
            return True
        best[int(move > AT_GRAPPLER), fighter_in(move)] += 1
        _bid(problem, key, move)
