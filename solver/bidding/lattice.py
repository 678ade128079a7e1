"""How many states follow from a position, and how the kernels lay them out."""

import math
from collections.abc import Sequence

import numpy as np

from ...rules.bhakashal.bidding import Bidding
from ..budget import Work
from ..kernels.one_position import Lattice
from ..solved import SolvedGame


def in_the_bidding(game: SolvedGame[Bidding], root: Bidding) -> list[int]:
    """The target, and the grapplers who could have a critical. The kernels are told of no others."""
    return [who for who, reach in enumerate(game.reaches(root)) if reach or not who]


def budgets_in_play(game: SolvedGame[Bidding], root: Bidding) -> list[int]:
    """The HP that each fighter could pay, with 0 for one who is out of the bidding."""
    return [budget if reach else 0 for budget, reach in zip(game.budgets(root), game.reaches(root), strict=True)]


def count_states(game: SolvedGame[Bidding], root: Bidding) -> int:
    """How many states a table of the bidding from `root` would have."""
    reaches = math.prod(map(len, _spans(game.reaches(root), None)))
    return reaches * math.prod(budget + 1 for budget in budgets_in_play(game, root))


def graph_work(states: float) -> Work:
    """What following a simple policy through a lattice of `states` would take."""
    return Work(states * 2e-7, states * 80)


def make_lattice(budgets: Sequence[int], reaches: Sequence[int], tops: Sequence[int] | None) -> Lattice:
    """The layout of all states that can follow from these reaches; with `tops`, of their diagonal up to those."""
    lows = [0, *(span[0] for span in _spans(reaches, tops))]
    return _laid_out(budgets, lows, tops or reaches, 2 * reaches[0] - sum(reaches))


def lattice_of_all_rolls(budgets: Sequence[int], lows: Sequence[int], tops: Sequence[int]) -> Lattice:
    """Every diagonal at once, for a `PolicyGraph` of a small contest. A reach below 0 is so far out of the bidding."""
    return _laid_out(budgets, lows, tops, None)


def _laid_out(budgets: Sequence[int], lows: Sequence[int], tops: Sequence[int], diagonal: int | None) -> Lattice:
    fighters = len(budgets)
    budget_steps, reach_steps, step = [0] * fighters, [0] * fighters, 1
    for who in (0, *range(fighters - 1, 0, -1)):
        budget_steps[who], step = step, step * (budgets[who] + 1)
    plane = step
    for who in reversed(range(diagonal is not None, fighters)):  # a diagonal fixes the target's reach
        reach_steps[who], step = step, step * (tops[who] - lows[who] + 1)
    arrays = np.array([budgets, lows, tops, budget_steps, reach_steps], np.int64)
    return Lattice(*arrays, diagonal or 0, plane, step)  # type: ignore[call-arg]


def _spans(reaches: Sequence[int], tops: Sequence[int] | None) -> list[range]:
    """The reaches that each grappler can come to. He can't lose more than the target has."""
    if tops is None:
        return [range(max(0, reach - reaches[0]), reach + 1) for reach in reaches[1:]]
    return [range(top + 1) for top in tops[1:]]
