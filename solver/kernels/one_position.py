"""Kernels that solve one position and all that can follow from it.

A fighter is (budget, reach). Paying lowers his budget; spending excess lowers the target's reach and one grappler's,
so the target's reach less the grapplers' total, the diagonal, never changes. States are laid out as [the grapplers'
reaches][their budgets][the target's budget], and every move lowers the index: one pass upward solves them all.

A fighter's margin is reach − budget: from 1 he has a critical, and from 2 excess. Side 0 is the target.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bidding.endings import Floats, Ints, Keys
from ..outlook import TOLERANCE
from .compiled import compiled, inlined, swapped

RANDOM = -2  # for `respond`'s `limit`
NEVER = -1
_TWO_CRITICALS = 1 << 30
_ONE_HP = 1 << 16  # a lead is priced in HP, and then in points
_NO_LEAD = 1 << 30
_MOST_MOVES = 8


class Lattice(NamedTuple):
    """The states in a table. Arrays run by fighter, target first; only grapplers have `lows` and `reach_steps`."""

    budgets: Ints
    lows: Ints
    tops: Ints
    budget_steps: Ints
    reach_steps: Ints
    diagonal: int
    plane: int  # states for one set of reaches
    size: int


@inlined
def _enter_plane(lattice: Lattice, base: int, reach: Ints) -> bool:
    """Fill in `reach` for the plane at `base`, and say whether the target can have his."""
    reach[0] = lattice.diagonal
    for who in range(1, len(reach)):
        span = lattice.tops[who] - lattice.lows[who] + 1
        reach[who] = lattice.lows[who] + base // lattice.reach_steps[who] % span
        reach[0] += reach[who]
    return bool(0 <= reach[0] <= lattice.tops[0])


@inlined
def _next_row(lattice: Lattice, budget: Ints) -> None:
    for who in range(len(budget) - 1, 0, -1):
        budget[who] += 1
        if budget[who] <= lattice.budgets[who]:
            return
        budget[who] = 0


@inlined
def _rival(reach: Ints, budget: Ints) -> int:
    """The margin of the grapplers' only critical, 0 for none, or `_TWO_CRITICALS`."""
    rival = 0
    for who in range(1, len(reach)):
        if reach[who] > budget[who]:
            rival = _TWO_CRITICALS if rival else reach[who] - budget[who]
    return rival


@inlined
def _verdict(verdicts: Ints, margin: int, rival: int) -> Any:
    margin = max(margin, 0)
    return verdicts[np.uint64(margin > 0), np.uint64((rival >= margin) + (rival > margin) + (rival == _TWO_CRITICALS))]


@inlined
def _steps(lattice: Lattice, side: int, reach: Ints, budget: Ints, steps: Ints) -> tuple[int, int]:
    """Fill `steps` with how far each of a side's moves lowers the index. Gives how many pay, and how many in all."""
    count = 0
    for who in range(side, len(reach) if side else 1):
        if budget[who] and reach[who]:
            steps[count] = lattice.budget_steps[who]
            count += 1
    paying = count
    for who in range(1, len(reach)):
        spender = who if side else 0
        if reach[spender] - budget[spender] > 1 and reach[0] and reach[who] > lattice.lows[who]:
            steps[count] = lattice.reach_steps[who]
            count += 1
    return paying, count


@compiled
def equilibrium(
    lattice: Lattice, ends: Keys, places: Ints, verdicts: Ints, hands_over: Ints, best: Keys, stops: NDArray[np.uint8]
) -> None:
    """Fill `best[side]` with that side's key for where its turn leads, and bit `side` of `stops` where it should stop.

    `ends[result, places[state in its plane]]` is the target's key for an ending. A side that `hands_over` gives the
    other its turn when it stops; otherwise stopping ends the bidding.
    """
    fighters, row, none = len(lattice.budgets), lattice.budgets[0] + 1, ends.dtype.type(0)
    reach, budget, steps = np.zeros(fighters, np.int64), np.zeros(fighters, np.int64), np.zeros(_MOST_MOVES, np.int64)
    lowering = np.zeros(_MOST_MOVES, np.int64)
    his, theirs = best[0], best[1]
    for base in range(0, lattice.size, lattice.plane):
        if not _enter_plane(lattice, base, reach):
            continue
        _, aims = _steps(lattice, 0, reach, budget, lowering)  # with a budget of 0, so none of these pays
        for first in range(base, base + lattice.plane, row):
            rival = _rival(reach, budget)
            _, count = _steps(lattice, 1, reach, budget, steps)
            paid = none
            for left in range(row):
                here, margin = np.uint64(first + left), reach[0] - left
                his_move, their_move = paid, none
                for move in range(aims if margin > 1 else 0):
                    his_move = max(his_move, his[here - np.uint64(lowering[move])])
                for move in range(count):
                    their_move = max(their_move, theirs[here - np.uint64(steps[move])])
                place = np.uint64(places[here - np.uint64(base)])
                end = ends[np.uint64(_verdict(verdicts, margin, rival)), place]
                he_stops = swapped(max(swapped(end), their_move)) if hands_over[0] else end
                they_stop = swapped(max(end, his_move) if hands_over[1] else end)
                his[here], theirs[here] = max(his_move, he_stops), max(their_move, they_stop)
                stops[here] = (he_stops >= his_move) + 2 * (they_stop >= their_move)
                paid = his[here] if reach[0] else none
            _next_row(lattice, budget)


@inlined
def _better(pool: Floats, prefers: Floats, first: int, second: int) -> bool:
    if first != second:
        for row in range(len(prefers)):
            gap = 0.0
            for column in range(pool.shape[1]):
                gap += prefers[row, column] * (pool[first, column] - pool[second, column])
            if abs(gap) > TOLERANCE:
                return gap > 0
    return False


@inlined
def _mix(pool: Floats, into: int, stop: int, entries: Any, here: int, steps: Ints, count: int) -> int:
    if not count:
        return stop
    for column in range(pool.shape[1]):
        total = pool[stop, column]
        for move in range(count):
            total += pool[entries[here - steps[move]], column]
        pool[into, column] = total / (count + 1)
    return into


@inlined
def _toward_lead(leads: Any, here: int, steps: Ints, paying: int, count: int) -> int:
    """Price the cheapest lead from here, and give the step of its first move."""
    leads[here], step = _NO_LEAD, 0
    for move in range(count):
        price = leads[here - steps[move]] + 1 + (_ONE_HP if move < paying else 0)
        if price < leads[here]:
            leads[here], step = price, steps[move]
    return step


@compiled
def respond(
    lattice: Lattice,
    ends: Ints,
    places: Ints,
    verdicts: Ints,
    hands_over: Ints,
    side: int,
    their_win: int,
    limit: int,
    prefers: Floats,
    pool: Floats,
    best: NDArray[np.int32],
    stops: NDArray[np.uint8],
) -> None:
    """As `equilibrium`, but `side` responds best to a fixed opponent, and `ends` and `best` are rows of `pool`.

    The opponent takes the cheapest lead while its HP stay within `limit`, or is `NEVER` or `RANDOM`. For `RANDOM`,
    `pool` ends in two spare rows for each state. `prefers` times an outlook is `side`'s preference.
    """
    fighters, row, other = len(lattice.budgets), lattice.budgets[0] + 1, 1 - side
    reach, budget, steps = np.zeros(fighters, np.int64), np.zeros(fighters, np.int64), np.zeros(_MOST_MOVES, np.int64)
    leads = np.empty(lattice.size if limit >= 0 else 0, np.int32)
    ours, theirs, spare = best[side], best[other], len(pool) - 2 * lattice.size
    for base in range(0, lattice.size, lattice.plane):
        if not _enter_plane(lattice, base, reach):
            continue
        for first in range(base, base + lattice.plane, row):
            rival, grapplers_paid = _rival(reach, budget), 0
            for who in range(1, fighters):
                grapplers_paid += lattice.budgets[who] - budget[who]
            for here in range(first, first + row):
                budget[0] = here - first
                result = _verdict(verdicts, reach[0] - budget[0], rival)
                end = ends[result, places[here - base]]

                _, count = _steps(lattice, side, reach, budget, steps)
                our_move = ours[here - steps[0]] if count else end
                for move in range(1, count):
                    if _better(pool, prefers, ours[here - steps[move]], our_move):
                        our_move = ours[here - steps[move]]
                they_stop = our_move if hands_over[other] and _better(pool, prefers, our_move, end) else end

                paying, their_count = _steps(lattice, other, reach, budget, steps)
                their_answer, theirs[here] = end, they_stop
                if limit == RANDOM:
                    their_answer = _mix(pool, spare + 2 * here, end, theirs, here, steps, their_count)
                    theirs[here] = _mix(pool, spare + 2 * here + 1, they_stop, theirs, here, steps, their_count)
                elif limit != NEVER and result == their_win:
                    leads[here] = 0
                elif limit != NEVER:
                    step = _toward_lead(leads, here, steps, paying, their_count)
                    paid = grapplers_paid if other else row - 1 - budget[0]
                    if step and paid + leads[here] // _ONE_HP <= limit:
                        their_answer = theirs[here] = theirs[here - step]

                we_stop = their_answer if hands_over[side] else end
                go_on = count > 0 and _better(pool, prefers, our_move, we_stop)
                ours[here], stops[here] = (our_move, 0) if go_on else (we_stop, 1 << side)
            _next_row(lattice, budget)


@compiled
def shortest_turn(lattice: Lattice, side: int, entries: Any, stops: NDArray[np.uint8], start: int) -> int:
    """The nearest state where `side` should stop, among those that keep the ending in `entries[start]`."""
    fighters = len(lattice.budgets)
    reach, budget, steps = np.zeros(fighters, np.int64), np.zeros(fighters, np.int64), np.zeros(_MOST_MOVES, np.int64)
    # Lists and sets of Numba's own take seconds to compile.
    seen, queue, head, tail = np.zeros(start // 8 + 1, np.uint8), np.empty(start + 1, np.int32), 0, 1
    queue[0] = start
    while not stops[queue[head]] >> side & 1:
        here = queue[head]
        head += 1
        _enter_plane(lattice, here, reach)
        for who in range(fighters):
            budget[who] = here // lattice.budget_steps[who] % (lattice.budgets[who] + 1)
        for move in range(_steps(lattice, side, reach, budget, steps)[1]):
            there = here - steps[move]
            if entries[there] == entries[start] and not seen[there // 8] >> there % 8 & 1:
                seen[there // 8] |= 1 << there % 8
                queue[tail] = there
                tail += 1
    return int(queue[head])
