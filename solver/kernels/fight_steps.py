"""Compiled steps over a grid of outlooks. They know no rule: what may happen comes to them as tables.

Grids are flat here, [cell, column], and a fighter's HP in a cell is `cell // stride % size`. A matrix `prefers` times
an outlook is a side's `preference`.
"""

import numpy as np
from numpy.typing import NDArray

from .arrays import COLUMNS, Floats, Ints
from .bidding import preferred
from .compiled import kernel

NO_STOP = -1


@kernel
def improve(best: Floats, offer: Floats, allowed: NDArray[np.bool_], prefers: Floats) -> None:
    """Take the offer wherever it is allowed and strictly better."""
    for cell in range(len(best)):
        if allowed[cell] and preferred(prefers, offer[cell], best[cell]):
            for column in range(COLUMNS):
                best[cell, column] = offer[cell, column]


@kernel
def hurt(
    later: Floats, cells: Ints, by: tuple[int, int], at: tuple[int, int], damage: Ints, chances: Floats, out: Floats
) -> None:
    """The mean of `later` after `damage[the striker's HP, roll]`. `by` and `at` are each a stride and a size."""
    for cell in cells:
        own, left = cell // by[0] % by[1], cell // at[0] % at[1]
        for column in range(COLUMNS):
            out[cell, column] = 0
        for roll in range(len(chances)):
            there = cell - min(left, damage[own, roll]) * at[0]
            for column in range(COLUMNS):
                out[cell, column] += chances[roll] * later[there, column]


@kernel
def top_up(
    outcomes: Floats, cells: Ints, by: tuple[int, int], stops: Ints, chances: Floats, prefers: Floats, out: Floats
) -> None:
    """The mean over a die that its roller may top up, a point at a time.

    `stops[his HP, die, HP paid]` is the grade of stopping there, or `NO_STOP` beyond the last that he can reach, and
    `outcomes` has one grid for each grade, end to end.
    """
    for cell in cells:
        own = cell // by[0] % by[1]
        for column in range(COLUMNS):
            out[cell, column] = 0
        for die in range(len(chances)):
            most = 0
            while stops[own, die, most + 1] != NO_STOP:
                most += 1
            best = stops[own, die, most] * len(out) + cell - most * by[0]
            for paid in range(most - 1, -1, -1):
                stop = stops[own, die, paid] * len(out) + cell - paid * by[0]
                if not preferred(prefers, outcomes[best], outcomes[stop]):
                    best = stop
            for column in range(COLUMNS):
                out[cell, column] += chances[die] * outcomes[best, column]
