"""Kernels that solve one position and all that can follow from it.

The target's reach less the grapplers' total, the diagonal, never changes. States are laid out as [the grapplers'
reaches][their budgets][the target's budget], and every move lowers the index: one pass upward solves them all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, Keys
from .bidding import AT_GRAPPLER, can_lower, can_pay, fighter_in, legal_bids, rival_margin, verdict
from .bits import swapped, trailing_zeros
from .compiled import inlined, kernel

_MOST_MOVES = 8


class Lattice(NamedTuple):
    """The states in a table. Arrays run by fighter, target first; a diagonal gives him no `reach_steps`."""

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
def _steps(lattice: Lattice, side: int, reach: Ints, budget: Ints, steps: Ints) -> int:
    """Fill `steps` with how far each of a side's points lowers the index, and give how many there are."""
    moves, count = legal_bids(reach, budget, side) & ~1, 0
    while moves:
        move = trailing_zeros(moves)
        moves &= moves - 1
        steps[count] = (lattice.budget_steps if move <= AT_GRAPPLER else lattice.reach_steps)[fighter_in(move)]
        count += 1
    return count


@kernel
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
    target_best, grapplers_best = best[0], best[1]
    for base in range(0, lattice.size, lattice.plane):
        if not _enter_plane(lattice, base, reach):
            continue
        aims = _steps(lattice, 0, reach, budget, lowering)  # with a budget of 0, so none of these pays
        for first in range(base, base + lattice.plane, row):
            rival, count, paid = rival_margin(reach, budget), _steps(lattice, 1, reach, budget, steps), none
            for left in range(row):
                here = np.uint64(first + left)
                target_move, grapplers_move = paid if can_pay(reach[0], left) else none, none
                for move in range(aims if can_lower(reach[0], left, 1) else 0):
                    target_move = max(target_move, target_best[here - np.uint64(lowering[move])])
                for move in range(count):
                    grapplers_move = max(grapplers_move, grapplers_best[here - np.uint64(steps[move])])
                place = np.uint64(places[here - np.uint64(base)])
                end = ends[np.uint64(verdict(verdicts, reach[0] - left, rival)), place]
                target_passes = swapped(max(swapped(end), grapplers_move)) if hands_over[0] else end
                grapplers_pass = swapped(max(end, target_move) if hands_over[1] else end)
                paid = target_best[here] = max(target_move, target_passes)
                grapplers_best[here] = max(grapplers_move, grapplers_pass)
                stops[here] = (target_passes >= target_move) + 2 * (grapplers_pass >= grapplers_move)
            _next_row(lattice, budget)


@kernel
def shortest_turn(lattice: Lattice, side: int, entries: Keys, stops: NDArray[np.uint8], start: int) -> int:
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
        for move in range(_steps(lattice, side, reach, budget, steps)):
            there = here - steps[move]
            if entries[there] == entries[start] and not seen[there // 8] >> there % 8 & 1:
                seen[there // 8] |= 1 << there % 8
                queue[tail] = there
                tail += 1
    return int(queue[head])
