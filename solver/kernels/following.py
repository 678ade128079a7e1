"""Kernels that follow given policies through a lattice, touching only the positions that can come up.

States are those of `one_position`. A node is 4 × state + 2 × (its stage is SPENDING) + the side to move, so every move
leads to a lower node. A set of moves is a bit for each place in `BIDS`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import TOLERANCE, Floats, Ints, Keys
from .bidding import MOST_FIGHTERS, allowance, lead_move, legal_bids, preferred, result
from .bits import leading_zeros, swapped, trailing_zeros
from .compiled import inlined, kernel

Nodes = NDArray[np.int32]
Plays = NDArray[np.uint16]
Words = NDArray[np.uint64]

RESPOND, RANDOM, ASK = range(-4, -1)  # how a side finds its moves, unless it has a habit's limit
MOVES = (1 << 14) - 1
# A node's play is a set of moves. Without a flag, they are equally likely.
BEST_OF = 1 << 14
WEIGHTED = 1 << 15
TALLIES = 5


class Grid(NamedTuple):
    """A lattice, as tables. A state is a plane, which fixes the reaches, and a cell in it, which fixes the budgets."""

    reaches: Nodes  # [plane, fighter]
    budgets: Nodes  # [cell, fighter]
    places: Ints  # [cell]: its ending's place
    steps: Ints  # [move]: how far it lowers the state
    verdicts: Ints
    ends: Keys  # [result, place]: the target's key
    open: bool


@inlined
def _split(grid: Grid, state: int) -> tuple[Any, Any]:
    cells = np.uint32(len(grid.places))
    return np.uint32(state) // cells, np.uint32(state) % cells


@inlined
def _legal(grid: Grid, state: int, side: int) -> int:
    plane, cell = _split(grid, state)
    return legal_bids(grid.reaches[plane], grid.budgets[cell], side)


@inlined
def _habit(grid: Grid, state: int, side: int, limit: int, turn: Ints) -> int:
    """The play of a habit whose `limit` is counted from the last cell."""
    plane, cell = _split(grid, state)
    paid = 0
    for who in range(side, grid.budgets.shape[1] if side else 1):
        paid += grid.budgets[-1, who] - grid.budgets[cell, who]
    return 1 << lead_move(grid.verdicts, grid.reaches[plane], grid.budgets[cell], side, allowance(limit, paid), turn)


@inlined
def _end_key(grid: Grid, state: int, side: int) -> Any:
    plane, cell = _split(grid, state)
    ending = result(grid.verdicts, grid.reaches[plane], grid.budgets[cell])
    key = grid.ends[np.uint64(ending), np.uint64(grid.places[cell])]
    return swapped(key) if side else key


@inlined
def _rank(grid: Grid, key: Any, side: int) -> Any:
    return np.uint64(swapped(key) if side else key) >> np.uint64(4 * grid.ends.itemsize)


@inlined
def _after(grid: Grid, node: int, move: int) -> int:
    """The next node, or -1 at the end."""
    if move:
        return int(node - 4 * grid.steps[np.uint64(move)] | 2 * grid.open)
    return node ^ 3 if node & 2 else -1


@inlined
def _meet(node: int, plays: Plays, pending: Words) -> int:
    """Put a node in `pending`, and give 1, if it is new."""
    if node < 0 or plays[np.uint64(node)]:
        return 0
    plays[np.uint64(node)] = 1
    pending[np.uint64(node >> 6)] |= np.uint64(1) << np.uint64(node & 63)
    return 1


@inlined
def _push(grid: Grid, node: int, moves: int, plays: Plays, pending: Words) -> int:
    met = 0
    while moves:
        met += _meet(_after(grid, node, trailing_zeros(moves)), plays, pending)
        moves &= moves - 1
    return met


@kernel
def explore(
    grid: Grid, ways: Ints, starts: Nodes, plays: Plays, pending: Words, found: Nodes, waiting: Nodes
) -> tuple[int, int]:
    """List in `found` the new nodes that follow from `starts`, which are roots, or else were waiting.

    It stops at each choice of a side whose way is `ASK`, and lists it in `waiting` with its legal moves as its play.
    Gives how many are found, and how many wait. `pending` is a bit for each node: taking the highest first keeps to
    memory that is at hand.
    """
    count, asked, left, word = 0, 0, 0, 0
    turn = np.empty((2, MOST_FIGHTERS), np.int64)
    for start in starts:
        play, word = plays[start], max(word, start >> 6)
        left += _push(grid, start, play & MOVES, plays, pending) if play else _meet(start, plays, pending)
    while left:
        while not pending[np.uint64(word)]:
            word -= 1
        bit: Any = 63 - np.int64(leading_zeros(pending[np.uint64(word)]))
        pending[np.uint64(word)] ^= np.uint64(1) << np.uint64(bit)
        node = found[np.uint64(count)] = word << 6 | bit
        count, left, way = count + 1, left - 1, ways[np.uint64(node & 1)]
        moves = _habit(grid, node >> 2, node & 1, way, turn) if way > ASK else _legal(grid, node >> 2, node & 1)
        plays[np.uint64(node)] = moves | BEST_OF if way == RESPOND else moves
        if way == ASK and moves > 1:
            waiting[np.uint64(asked)] = node
            asked += 1
        else:
            left += _push(grid, node, moves, plays, pending)
    return count, asked


@inlined
def _row_after(grid: Grid, node: int, move: int, rows: Nodes) -> Any:
    later = _after(grid, node, move)
    return _rank(grid, _end_key(grid, node >> 2, 0), 0) if later < 0 else np.uint64(rows[np.uint64(later)])


@inlined
def _count(moves: int) -> int:
    count = 0
    while moves:
        moves &= moves - 1
        count += 1
    return count


@kernel
def back_up(
    grid: Grid, nodes: Nodes, plays: Plays, weights: Floats, prefers: Floats, gains: Floats, pool: Floats, rows: Nodes
) -> None:
    """Point `rows` at the row of `pool` that each of the rising `nodes` leads to.

    `pool` holds the ranked endings, then a spare row for each node. `prefers[side]` times a row is a responder's
    preference. `gains`, unless empty, is what each node adds to its row. At first, `rows` gives a weighted node's
    place in `weights`.
    """
    spare, width = np.uint64(len(pool) - len(nodes)), pool.shape[1]
    for place in range(len(nodes)):
        node = nodes[place]
        play = plays[np.uint64(node)]
        moves, gaining = play & MOVES, len(gains) > 0 and gains[place, width - TALLIES] > 0
        if play & BEST_OF or not (moves & moves - 1 or gaining):
            row = _row_after(grid, node, trailing_zeros(moves), rows)
            moves &= moves - 1
            while moves:
                other = _row_after(grid, node, trailing_zeros(moves), rows)
                moves &= moves - 1
                row = other if other != row and preferred(prefers[node & 1], pool[other], pool[row]) else row
        else:
            row, spare = spare, spare + np.uint64(1)
            for column in range(width):
                pool[row, column] = gains[place, column] if gaining else 0.0
            even, at = 1 / _count(moves), rows[np.uint64(node)]
            while moves:
                other, weight = _row_after(grid, node, trailing_zeros(moves), rows), even
                moves &= moves - 1
                if play & WEIGHTED:
                    weight, at = weights[at], at + 1
                for column in range(width):
                    pool[row, column] += weight * pool[other, column]
        rows[np.uint64(node)] = row


@inlined
def _best_point(grid: Grid, state: int, side: int, best: Keys) -> Any:
    key, moves = grid.ends.dtype.type(0), _legal(grid, state, side) & ~1
    while moves:
        key = max(key, best[side, np.uint64(state - grid.steps[trailing_zeros(moves)])])
        moves &= moves - 1
    return key


@inlined
def _best_rank(grid: Grid, node: int, best: Keys) -> Any:
    """Where best play leads. An open bidding's answer is one step from the table."""
    state, side = node >> 2, node & 1
    key = best[side, np.uint64(state)]
    if grid.open and not node & 2:
        key = max(_end_key(grid, state, side), _best_point(grid, state, side, best))
    return _rank(grid, key, side)


@kernel
def judge(
    grid: Grid, side: int, nodes: Nodes, plays: Plays, weights: Floats, rows: Nodes, best: Keys, worth: Floats
) -> Floats:
    """`back_up`'s gains for a side's real decisions, given the equilibrium `best` and each ending's `worth` to it.

    After the value's column: 1, the chance of a best move, and where passing is wrong, those two and the regret.
    """
    gains, values = np.zeros((len(nodes), 1 + TALLIES)), np.empty(len(grid.steps))
    for place in range(len(nodes)):
        node = nodes[place]
        moves = _legal(grid, node >> 2, side) if node & 1 == side else 0
        most, least = -np.inf, np.inf
        while moves:
            move = trailing_zeros(moves)
            moves &= moves - 1
            later = _after(grid, node, move)
            rank = _rank(grid, _end_key(grid, node >> 2, 0), 0) if later < 0 else _best_rank(grid, later, best)
            values[move] = worth[rank]
            most, least = max(most, values[move]), min(least, values[move])
        if most - least <= TOLERANCE:
            continue
        moves, at, regret, right = plays[node] & MOVES, rows[node], 0.0, 0.0
        weight = 1 / _count(moves)
        while moves:
            gap = most - values[trailing_zeros(moves)]
            moves &= moves - 1
            if plays[node] & WEIGHTED:
                weight, at = weights[at], at + 1
            regret, right = regret + weight * gap, right + weight * (gap <= TOLERANCE)
        gains[place, 1], gains[place, 2] = 1.0, right
        if most - values[0] > TOLERANCE:
            gains[place, 3], gains[place, 4], gains[place, 5] = 1.0, right, regret
    return gains


@inlined
def _shortest(grid: Grid, state: int, side: int, best: Keys, lengths: Nodes) -> tuple[int, int, int]:
    """The first point of the shortest turn that keeps the best ending, its length, and a state to do first, or -1."""
    moves, chosen, least = _legal(grid, state, side) & ~1, 0, 1 << 30
    wanted = _best_point(grid, state, side, best)
    while moves:
        move = trailing_zeros(moves)
        moves &= moves - 1
        later = state - grid.steps[move]
        if best[side, np.uint64(later)] == wanted:
            if not lengths[np.uint64(later)]:
                return 0, 0, later
            if lengths[np.uint64(later)] < least:
                chosen, least = move, lengths[np.uint64(later)]
    return chosen, least + 1, -1


@kernel
def first_moves(grid: Grid, side: int, nodes: Nodes, best: Keys, stops: NDArray[np.uint8], lengths: Nodes) -> Plays:
    """The best turn's play at each node. `lengths` starts as 0, and remembers each state's turn, with its pass."""
    plays, stack = np.ones(len(nodes), np.uint16), np.empty(grid.reaches.max() + grid.budgets[-1].sum() + 2, np.int64)
    for place in range(len(nodes)):
        start = nodes[place] >> 2
        if grid.open and not nodes[place] & 2:
            stay = _end_key(grid, start, side) >= _best_point(grid, start, side, best)
        else:
            stay = stops[start] >> side & 1 > 0
        stack[0], depth = start, int(not stay)
        while depth:
            state = stack[depth - 1]
            if depth > 1 and stops[state] >> side & 1:
                lengths[state], depth = 1, depth - 1
                continue
            move, length, undone = _shortest(grid, state, side, best, lengths)
            if undone >= 0:
                stack[depth], depth = undone, depth + 1
                continue
            depth -= 1
            if depth:
                lengths[state] = length
            else:
                plays[place] = 1 << move
    return plays
