"""Many biddings played side by side, as a learner meets them. Each is one row of whole numbers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, Rows
from .bidding import MOST_FIGHTERS, allowance, lead_move, legal_bids, make_bid, result, rival_margin, win
from .compiled import inlined, kernel

# The columns of a row. The first three begin one for each fighter: an empty seat has zeros.
REACH, BUDGET, SHORT = 0, 5, 10  # short: how far a score is below the best one that is out of the bidding
TURN, STAGE, CONTEST = 15, 16, 17  # contest: its place in `Contests`
FIXED_SIDE, LIMIT = 18, 19  # a side that these kernels play, or `NOBODY`, and its habit's limit, or `AT_RANDOM`
WIDTH = 20

SPENDING, ANSWERING, OVER = range(3)
NOBODY, NO_MOVE, AT_RANDOM = -1, -1, -2
_MOVES, _HEAD, _EACH = 14, 21, 8


class Contests(NamedTuple):
    """What stays the same through a bidding, with a row for each contest."""

    budgets: Ints  # at the start, by fighter
    to_wound: Ints  # the HP whose payment drops him below half
    verdicts: Ints
    open: NDArray[np.bool_]
    held: NDArray[np.bool_]
    shown: NDArray[np.float32]  # the house rules and the motives, as an observation has them
    prices: Floats  # by side: stake, standoff, wound and spite


@inlined
def _any_of(moves: int, luck: Any) -> int:
    """One of a set of moves. `luck` is mixed as SplitMix64 mixes its counter."""
    luck = (luck ^ (luck >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    luck = (luck ^ (luck >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    count = 0
    for move in range(_MOVES):
        count += moves >> move & 1
    skipped = np.int64((luck >> np.uint64(32)) * np.uint64(count) >> np.uint64(32))
    for move in range(_MOVES):
        skipped -= moves >> move & 1
        if skipped < 0:
            return move
    return 0


@inlined
def _paid(contests: Contests, row: Rows, side: int) -> int:
    paid = 0
    for who in range(side, MOST_FIGHTERS if side else 1):
        paid += contests.budgets[row[CONTEST], who] - row[BUDGET + who]
    return paid


@kernel
def advance(contests: Contests, rows: Rows, which: Rows, moves: Rows, seeds: Rows) -> NDArray[np.bool_]:
    """Make a move in each row of `which`, then the forced moves and the fixed side's. Says which moves were masked."""
    masked, scratch = np.zeros(len(which), np.bool_), np.empty((2, MOST_FIGHTERS), np.int64)
    for place in range(len(which)):
        row, move, luck = rows[which[place]], moves[place], np.uint64(seeds[place])
        reach, budget, contest = row[REACH:BUDGET], row[BUDGET:SHORT], row[CONTEST]
        masked[place] = move > 0
        while row[STAGE] != OVER:
            side = int(row[TURN])
            legal = legal_bids(reach, budget, side)
            if move != NO_MOVE:
                masked[place] = not legal >> move & 1
                move = 0 if masked[place] else move
            elif legal == 1:
                move = 0
            elif side != row[FIXED_SIDE]:
                break
            elif row[LIMIT] == AT_RANDOM:
                luck += np.uint64(0x9E3779B97F4A7C15)
                move = _any_of(legal, luck)
            else:
                allowed = allowance(row[LIMIT], _paid(contests, row, side))
                move = lead_move(contests.verdicts[contest], reach, budget, side, allowed, scratch)
            if move:
                make_bid(reach, budget, move)
                row[STAGE] = SPENDING if contests.open[contest] else row[STAGE]
            elif row[STAGE] == ANSWERING:
                row[STAGE] = OVER
            else:
                row[TURN], row[STAGE] = 1 - side, ANSWERING
            move = NO_MOVE
    return masked


@kernel
def observe(contests: Contests, rows: Rows, which: Rows) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """The observations, as `BiddingEncoder` lays them out, and the masks."""
    seen = np.zeros((len(which), _HEAD + MOST_FIGHTERS * _EACH), np.float32)
    masks = np.zeros((len(which), _MOVES), np.bool_)
    for place in range(len(which)):
        row, numbers = rows[which[place]], seen[place]
        reach, budget, contest = row[REACH:BUDGET], row[BUDGET:SHORT], row[CONTEST]
        legal = 1 if row[STAGE] == OVER else legal_bids(reach, budget, int(row[TURN]))
        for move in range(_MOVES):
            masks[place, move] = legal >> move & 1
        numbers[0], numbers[1], numbers[2] = row[TURN] == 0, row[STAGE] != SPENDING, contests.held[contest]
        numbers[3 + result(contests.verdicts[contest], reach, budget)] = 1
        numbers[6] = (reach[0] - reach[1] - reach[2] - reach[3] - reach[4]) / 5
        numbers[7] = (reach[0] - max(reach[1], reach[2], reach[3], reach[4])) / 5
        for column in range(8, _HEAD):
            numbers[column] = contests.shown[contest, column - 8]
        for who in range(MOST_FIGHTERS):
            if reach[who]:
                at, margin = _HEAD + _EACH * who, reach[who] - budget[who] - 1
                numbers[at], numbers[at + 1], numbers[at + 2] = 1, budget[who] / 5, reach[who] / 5
                numbers[at + 3], numbers[at + 4], numbers[at + 5] = margin >= 0, margin / 5, max(margin, 0) / 5
                to_wound = contests.to_wound[contest, who] - contests.budgets[contest, who] + budget[who]
                if 0 < to_wound <= budget[who]:
                    numbers[at + 6], numbers[at + 7] = to_wound / 5, to_wound == 1
    return seen, masks


@kernel
def settle(contests: Contests, rows: Rows, which: Rows) -> tuple[Floats, Ints]:
    """Each side's value so far, and a number that is equal for rows with the same criticals."""
    gains, criticals = np.empty((len(which), 2)), np.empty(len(which), np.int64)
    for place in range(len(which)):
        row = rows[which[place]]
        reach, budget, contest = row[REACH:BUDGET], row[BUDGET:SHORT], row[CONTEST]
        standing, count = result(contests.verdicts[contest], reach, budget), 0
        hp, wounds = (_paid(contests, row, 0), _paid(contests, row, 1)), (0, 0)
        for who in range(MOST_FIGHTERS):
            wounded = 0 < contests.to_wound[contest, who] <= contests.budgets[contest, who] - budget[who]
            wounds = wounds[0] + (wounded and who == 0), wounds[1] + (wounded and who > 0)
            count += who > 0 and reach[who] > budget[who]
        for side in range(2):
            prices = contests.prices[contest, side]
            share = 0.0 if row[STAGE] != OVER else prices[1] if standing == 1 else 1.0 * (standing == win(side))
            own, other = hp[side] + prices[2] * wounds[side], hp[1 - side] + prices[2] * wounds[1 - side]
            gains[place, side] = prices[0] * share - own + prices[3] * other
        rival = rival_margin(reach, budget) if count == 1 else 0
        criticals[place] = count << 40 | rival << 20 | max(0, reach[0] - budget[0])
    return gains, criticals
