"""The kernel that solves every roll and every HP total at once.

States are laid out as [the target's HP][the grapplers' HP][the target's reach][the grapplers' reaches]. No move changes
the grapplers' reaches without lowering the target's, so the cells of a row along that last axis are independent, and
each step is a masked integer maximum along it. That is why it restates `bidding`'s rules, as masks. Indices are
unsigned, or Numba's checks would stop it vectorising.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import COLUMNS, Floats, Ints, Keys
from .bidding import TWO_CRITICALS
from .bits import swapped
from .compiled import inlined, kernel

Cells = NDArray[np.int32]


class Gang(NamedTuple):
    """The grapplers' half of a sweep. A block is one set of their HP, and a cell one set of their reaches."""

    budgets: Ints  # [block, grappler]
    rungs: Ints  # [block, grappler]: his place in `chances`
    places: Ints  # [block]: its part of an ending's place
    slots: Ints  # [block]: its place in the answer, or -1 if no contest starts there
    paid: Ints  # [block, grappler]: the block that his paying leads to
    stand_ins: Ints  # [block, grappler]: the twin who has paid in that block, or himself
    exchanges: Cells  # [twin, grappler, cell]: the cell with those two's reaches exchanged
    cell_steps: Ints  # [grappler]
    reaches: Cells  # [grappler, cell]
    chances: Floats  # [grappler, rung, reach]: the chance that he rolls it


@inlined
def _clear(row: Any, at: Any, cells: Any) -> None:
    for cell in range(cells):
        row[at + cell] = 0


@inlined
def _find_rivals(rivals: Cells, reaches: Cells, budgets: Ints) -> None:
    """The margin of the grapplers' only critical in each cell, 0 for none, or `TWO_CRITICALS` for two."""
    cells = np.uint64(len(rivals))
    _clear(rivals, np.uint64(0), cells)
    for who in range(len(budgets)):
        reach, budget = reaches[who], np.int32(budgets[who])
        for cell in range(cells):
            margin, rival = np.int32(reach[cell] - budget), rivals[cell]
            rivals[cell] = (np.int32(TWO_CRITICALS) if rival else margin) if margin > 0 else rival


@inlined
def _mask(mask: Keys, reach: Cells, above: Any) -> None:
    """All ones where a reach is above something. Compared in place, it would compile to a slow masked store."""
    none = mask.dtype.type(0)
    for cell in range(np.uint64(len(mask))):
        mask[cell] = ~none if reach[cell] > above else none


@inlined
def _take(best: Keys, at: Any, source: Any, legal: Keys) -> None:
    """One move, in the cells where it is legal."""
    for cell in range(np.uint64(len(legal))):
        best[at + cell] = max(best[at + cell], best[source + cell] & legal[cell])


@inlined
def _take_exchanged(best: Keys, at: Any, source: Any, exchanged: Cells, legal: Keys) -> None:
    for cell in range(np.uint64(len(legal))):
        best[at + cell] = max(best[at + cell], best[source + np.uint32(exchanged[cell])] & legal[cell])


@inlined
def _take_two(best: Keys, at: Any, first: Any, first_legal: Keys, second: Any, second_legal: Keys) -> None:
    for cell in range(np.uint64(len(first_legal))):
        offer = max(best[first + cell] & first_legal[cell], best[second + cell] & second_legal[cell])
        best[at + cell] = max(best[at + cell], offer)


@inlined
def _settle(
    target_best: Keys,
    target_at: Any,
    grapplers_best: Keys,
    grapplers_at: Any,
    rivals: Cells,
    margin: Any,
    ends: Any,
    hands_over: Ints,
) -> None:
    """Turn each side's best move into its best choice, stopping included."""
    above, level, below, two = ends
    none = target_best.dtype.type(0)
    target_hands_over, grapplers_hand_over = hands_over[0] != 0, hands_over[1] != 0
    for cell in range(np.uint64(len(rivals))):
        rival, target_move, grapplers_move = (
            rivals[cell],
            target_best[target_at + cell],
            grapplers_best[grapplers_at + cell],
        )
        end = above if rival < margin else level if rival == margin else two if rival == TWO_CRITICALS else below
        target_best[target_at + cell] = max(
            target_move, swapped(max(swapped(end), grapplers_move if target_hands_over else none))
        )
        grapplers_best[grapplers_at + cell] = max(
            grapplers_move, swapped(max(end, target_move if grapplers_hand_over else none))
        )


@inlined
def _weigh_cells(gang: Gang, block: int, rolled: Ints, weights: Floats) -> int:
    """List the cells that the grapplers' dice can start in, with their chances. Gives how many."""
    rolled[0], weights[0], count = 0, 1.0, 1
    for who in range(len(gang.cell_steps)):
        chances = gang.chances[who, gang.rungs[block, who]]
        faces = 0
        for chance in chances:
            faces += chance > 0
        for old in range(count - 1, -1, -1):  # downward, so that the list can grow in place
            cell, weight, new = rolled[old], weights[old], old * faces
            for reach in range(len(chances)):
                if chances[reach] > 0:
                    rolled[new], weights[new] = cell + reach * gang.cell_steps[who], weight * chances[reach]
                    new += 1
        count *= faces
    return count


@inlined
def _expect(best: Keys, at: Any, side: int, rolled: Ints, weights: Floats, ranked: Floats, total: Floats) -> None:
    """The mean outlook over the `rolled` cells of one row. Neighbours mostly end alike, so they are added up first."""
    half = np.uint64(4 * best.itemsize)
    _clear(total, np.uint64(0), np.uint64(len(total)))
    entry, count = np.uint64(0), np.uint64(len(rolled))
    while entry < count:
        key, weight = best[at + np.uint64(rolled[entry])], 0.0
        while entry < count and best[at + np.uint64(rolled[entry])] == key:
            weight += weights[entry]
            entry += np.uint64(1)
        rank = np.uint64(swapped(key) if side else key) >> half
        for column in range(COLUMNS):
            total[column] += weight * ranked[rank, column]


@kernel
def sweep_blocks(
    gang: Gang,
    first: int,
    last: int,
    budget: int,
    place: int,
    chances: Floats,
    ends: Keys,
    ranked: Floats,
    verdicts: Ints,
    hands_over: Ints,
    openers: Ints,
    target_best: Keys,
    grapplers_best: Keys,
    answer: Floats,
) -> None:
    """Solve blocks `first` to `last` for one HP total of the target: his `budget`, and his part of an ending's `place`.

    `target_best` holds his choices for every block with 1 HP less, and is overwritten. `grapplers_best` is a ring of
    recent blocks. Each has one spare row in front, for masked cells to read. `chances[way, reach]` are the target's
    rolls, and `answer[slot, way, opener]` gains the mean outlook over all the dice for each of the `openers`.
    """
    grapplers, cells = gang.reaches.shape
    rows = chances.shape[1]
    ring = (len(grapplers_best) - cells) // (rows * cells)
    rivals, rolled, weights, total = (
        np.empty(cells, np.int32),
        np.empty(cells, np.int64),
        np.empty(cells),
        np.empty(COLUMNS),
    )
    bidding, excess = np.empty((grapplers, cells), target_best.dtype), np.empty((grapplers, cells), target_best.dtype)
    for who in range(grapplers):
        _mask(bidding[who], gang.reaches[who], np.int32(0))
    for block in range(first, last):
        _find_rivals(rivals, gang.reaches, gang.budgets[block])
        for who in range(grapplers):
            _mask(excess[who], gang.reaches[who], np.int32(gang.budgets[block, who] + 1))
        slot, ending = gang.slots[block], place + gang.places[block]
        count = _weigh_cells(gang, block, rolled, weights) if slot >= 0 and len(answer) else 0
        for reach in range(rows):
            target_at, grapplers_at = (block * rows + reach + 1) * cells, (block % ring * rows + reach + 1) * cells
            if not (budget and reach):
                _clear(target_best, np.uint64(target_at), np.uint64(cells))
            _clear(grapplers_best, np.uint64(grapplers_at), np.uint64(cells))
            for who in range(grapplers):
                back, own = cells + gang.cell_steps[who], gang.budgets[block, who]
                if reach - budget > 1:
                    _take(target_best, np.uint64(target_at), np.uint64(target_at - back), bidding[who])
                paid = np.uint64((gang.paid[block, who] % ring * rows + reach + 1) * cells)
                at, lowered = np.uint64(grapplers_at), np.uint64(grapplers_at - back)
                can_lower = reach and gang.reaches[who, -1] > own + 1
                twin = gang.stand_ins[block, who]
                if own and twin != who:
                    _take_exchanged(grapplers_best, at, paid, gang.exchanges[twin, who], bidding[who])
                    own = 0  # his paying is dealt with
                if own and can_lower:
                    _take_two(grapplers_best, at, paid, bidding[who], lowered, excess[who])
                elif own:
                    _take(grapplers_best, at, paid, bidding[who])
                elif can_lower:
                    _take(grapplers_best, at, lowered, excess[who])
            margin = max(0, reach - budget)
            results = verdicts[int(margin > 0)]
            keys = (
                ends[results[0], ending],
                ends[results[1], ending],
                ends[results[2], ending],
                ends[results[3], ending],
            )
            _settle(
                target_best,
                np.uint64(target_at),
                grapplers_best,
                np.uint64(grapplers_at),
                rivals,
                np.int32(margin),
                keys,
                hands_over,
            )

            possible = False
            for way in range(len(chances) if count else 0):
                possible |= chances[way, reach] > 0
            for side in openers[: len(openers) * possible]:
                row = np.uint64(grapplers_at if side else target_at)
                _expect(grapplers_best if side else target_best, row, side, rolled[:count], weights, ranked, total)
                for way in range(len(chances)):
                    for column in range(COLUMNS):
                        answer[slot, way, side, column] += chances[way, reach] * total[column]
