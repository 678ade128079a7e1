"""The kernel that solves every roll and every HP total at once.

The states are those of `one_position`, laid out as [the target's HP][the grapplers' HP][his reach][their reaches].
No move leads from one set of their reaches to another without lowering his, so that last axis is a row of independent
lanes, and each step is a masked integer maximum along it. Indices are unsigned, or Numba's checks would stop it
vectorising.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bidding.endings import Floats, Ints, Keys
from ..outlook import Outlook
from .compiled import compiled, inlined, swapped

_COLUMNS = len(Outlook._fields)
Lanes = NDArray[np.int32]
_NEVER = 1 << 30  # as a rival, two criticals; as a reach to be passed, one that none can pass


class Gang(NamedTuple):
    """The grapplers' half of a sweep. A block is one set of their HP, and a lane one set of their reaches."""

    budgets: Ints  # [block, grappler]
    rungs: Ints  # [block, grappler]: his place in `chances`
    places: Ints  # [block]: its part of an ending's place
    slots: Ints  # [block]: its place in the answer, or -1 if no contest starts there
    paid: Ints  # [block, grappler]: the block that his paying leads to
    stand_ins: Ints  # [block, grappler]: the twin who has paid in that block, or himself
    exchanges: Lanes  # [twin, grappler, lane]: the lane with those two's reaches exchanged
    lane_steps: Ints  # [grappler]
    reaches: Lanes  # [grappler, lane]
    chances: Floats  # [grappler, rung, reach]: the chance that he rolls it


@inlined
def _clear(row: Any, at: Any, lanes: Any) -> None:
    for lane in range(lanes):
        row[at + lane] = 0


@inlined
def _find_rivals(rivals: Lanes, reaches: Lanes, budgets: Ints) -> None:
    """The margin of the grapplers' only critical in each lane, 0 for none, or `_NEVER` for two."""
    lanes = np.uint64(len(rivals))
    _clear(rivals, np.uint64(0), lanes)
    for who in range(len(budgets)):
        reach, budget = reaches[who], np.int32(budgets[who])
        for lane in range(lanes):
            margin, rival = np.int32(reach[lane] - budget), rivals[lane]
            rivals[lane] = (np.int32(_NEVER) if rival else margin) if margin > 0 else rival


@inlined
def _mask(mask: Keys, reach: Lanes, above: Any) -> None:
    """All ones where a reach is above something. Compared in place, it would compile to a slow masked store."""
    none = mask.dtype.type(0)
    for lane in range(np.uint64(len(mask))):
        mask[lane] = ~none if reach[lane] > above else none


@inlined
def _take(best: Keys, at: Any, source: Any, legal: Keys) -> None:
    """One move, in the lanes where it is legal."""
    for lane in range(np.uint64(len(legal))):
        best[at + lane] = max(best[at + lane], best[source + lane] & legal[lane])


@inlined
def _take_exchanged(best: Keys, at: Any, source: Any, exchanged: Lanes, legal: Keys) -> None:
    for lane in range(np.uint64(len(legal))):
        best[at + lane] = max(best[at + lane], best[source + np.uint32(exchanged[lane])] & legal[lane])


@inlined
def _take_two(best: Keys, at: Any, first: Any, first_legal: Keys, second: Any, second_legal: Keys) -> None:
    for lane in range(np.uint64(len(first_legal))):
        offer = max(best[first + lane] & first_legal[lane], best[second + lane] & second_legal[lane])
        best[at + lane] = max(best[at + lane], offer)


@inlined
def _settle(
    his: Keys, his_at: Any, theirs: Keys, their_at: Any, rivals: Lanes, margin: Any, ends: Any, hands_over: Ints
) -> None:
    """Turn each side's best move into its best choice, stopping included."""
    above, level, below, two = ends
    none = his.dtype.type(0)
    he_hands_over, they_hand_over = hands_over[0] != 0, hands_over[1] != 0
    for lane in range(np.uint64(len(rivals))):
        rival, his_move, their_move = rivals[lane], his[his_at + lane], theirs[their_at + lane]
        end = above if rival < margin else level if rival == margin else two if rival == _NEVER else below
        his[his_at + lane] = max(his_move, swapped(max(swapped(end), their_move if he_hands_over else none)))
        theirs[their_at + lane] = max(their_move, swapped(max(end, his_move if they_hand_over else none)))


@inlined
def _weigh_lanes(gang: Gang, block: int, rolled: Ints, weights: Floats) -> int:
    """List the lanes that the grapplers' dice can start in, with their chances. Gives how many."""
    rolled[0], weights[0], count = 0, 1.0, 1
    for who in range(len(gang.lane_steps)):
        chances = gang.chances[who, gang.rungs[block, who]]
        faces = 0
        for chance in chances:
            faces += chance > 0
        for old in range(count - 1, -1, -1):  # downward, so that the list can grow in place
            lane, weight, new = rolled[old], weights[old], old * faces
            for reach in range(len(chances)):
                if chances[reach] > 0:
                    rolled[new], weights[new] = lane + reach * gang.lane_steps[who], weight * chances[reach]
                    new += 1
        count *= faces
    return count


@inlined
def _expect(best: Keys, at: Any, side: int, rolled: Ints, weights: Floats, ranked: Floats, total: Floats) -> None:
    """The mean outlook over the `rolled` lanes of one row. Neighbours mostly end alike, so they are added up first."""
    half = np.uint64(4 * best.itemsize)
    _clear(total, np.uint64(0), np.uint64(len(total)))
    entry, count = np.uint64(0), np.uint64(len(rolled))
    while entry < count:
        key, weight = best[at + np.uint64(rolled[entry])], 0.0
        while entry < count and best[at + np.uint64(rolled[entry])] == key:
            weight += weights[entry]
            entry += np.uint64(1)
        rank = np.uint64(swapped(key) if side else key) >> half
        for column in range(_COLUMNS):
            total[column] += weight * ranked[rank, column]


@compiled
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
    his: Keys,
    theirs: Keys,
    answer: Floats,
) -> None:
    """Solve blocks `first` to `last` for one HP total of the target: his `budget`, and his part of an ending's `place`.

    `his` holds the target's choices for every block with 1 HP less, and is overwritten. `theirs` is a ring of recent
    blocks. Each has one spare row in front, for masked lanes to read. `chances[way, reach]` are the target's rolls, and
    `answer[slot, way, opener]` gains the mean outlook over all the dice for each of the `openers`.
    """
    grapplers, lanes = gang.reaches.shape
    rows = chances.shape[1]
    ring = (len(theirs) - lanes) // (rows * lanes)
    rivals, rolled, weights, total = (
        np.empty(lanes, np.int32),
        np.empty(lanes, np.int64),
        np.empty(lanes),
        np.empty(_COLUMNS),
    )
    bidding, excess = np.empty((grapplers, lanes), his.dtype), np.empty((grapplers, lanes), his.dtype)
    for who in range(grapplers):
        _mask(bidding[who], gang.reaches[who], np.int32(0))
    for block in range(first, last):
        _find_rivals(rivals, gang.reaches, gang.budgets[block])
        for who in range(grapplers):
            _mask(excess[who], gang.reaches[who], np.int32(gang.budgets[block, who] + 1))
        slot, ending = gang.slots[block], place + gang.places[block]
        count = _weigh_lanes(gang, block, rolled, weights) if slot >= 0 and len(answer) else 0
        for reach in range(rows):
            his_at, their_at = (block * rows + reach + 1) * lanes, (block % ring * rows + reach + 1) * lanes
            if not (budget and reach):
                _clear(his, np.uint64(his_at), np.uint64(lanes))
            _clear(theirs, np.uint64(their_at), np.uint64(lanes))
            for who in range(grapplers):
                back, own = lanes + gang.lane_steps[who], gang.budgets[block, who]
                if reach - budget > 1:
                    _take(his, np.uint64(his_at), np.uint64(his_at - back), bidding[who])
                paid = np.uint64((gang.paid[block, who] % ring * rows + reach + 1) * lanes)
                at, lowered = np.uint64(their_at), np.uint64(their_at - back)
                can_lower = reach and gang.reaches[who, -1] > own + 1
                twin = gang.stand_ins[block, who]
                if own and twin != who:
                    _take_exchanged(theirs, at, paid, gang.exchanges[twin, who], bidding[who])
                    own = 0  # his paying is dealt with
                if own and can_lower:
                    _take_two(theirs, at, paid, bidding[who], lowered, excess[who])
                elif own:
                    _take(theirs, at, paid, bidding[who])
                elif can_lower:
                    _take(theirs, at, lowered, excess[who])
            margin = max(0, reach - budget)
            results = verdicts[int(margin > 0)]
            keys = (
                ends[results[0], ending],
                ends[results[1], ending],
                ends[results[2], ending],
                ends[results[3], ending],
            )
            _settle(his, np.uint64(his_at), theirs, np.uint64(their_at), rivals, np.int32(margin), keys, hands_over)

            possible = False
            for way in range(len(chances) if count else 0):
                possible |= chances[way, reach] > 0
            for side in openers[: len(openers) * possible]:
                row = np.uint64(their_at if side else his_at)
                _expect(theirs if side else his, row, side, rolled[:count], weights, ranked, total)
                for way in range(len(chances)):
                    for column in range(_COLUMNS):
                        answer[slot, way, side, column] += chances[way, reach] * total[column]
