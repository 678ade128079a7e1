"""How many states follow from a position, and how the kernels lay them out."""

import math
from collections.abc import Sequence

import numpy as np

from ...rules.bhakashal.bidding import Bidding
from ..kernels.one_position import Lattice
from ..solved import SolvedGame


def budgets_in_play(game: SolvedGame[Bidding], root: Bidding) -> list[int]:
    """One who is out of the bidding will never pay."""
    return [budget if reach else 0 for budget, reach in zip(game.budgets(root), game.reaches(root), strict=True)]


def count_states(game: SolvedGame[Bidding], root: Bidding) -> int:
    reaches = math.prod(map(len, _spans(game.reaches(root), None)))
    return reaches * math.prod(budget + 1 for budget in budgets_in_play(game, root))


def make_lattice(budgets: Sequence[int], reaches: Sequence[int], tops: Sequence[int] | None) -> Lattice:
    """For all that can follow from these reaches; or, with `tops`, for their whole diagonal up to those."""
    spans, fighters = _spans(reaches, tops), len(budgets)
    budget_steps, reach_steps, step = [0] * fighters, [0] * fighters, 1
    for who in (0, *range(fighters - 1, 0, -1)):
        budget_steps[who], step = step, step * (budgets[who] + 1)
    plane = step
    for who in range(fighters - 1, 0, -1):
        reach_steps[who], step = step, step * len(spans[who - 1])
    lows = [0, *(span[0] for span in spans)]
    arrays = [np.array(numbers, np.int64) for numbers in (budgets, lows, tops or reaches, budget_steps, reach_steps)]
    return Lattice(*arrays, 2 * reaches[0] - sum(reaches), plane, step)  # type: ignore[arg-type, call-arg]


def _spans(reaches: Sequence[int], tops: Sequence[int] | None) -> list[range]:
    """The reaches that each grappler can come to. He can't lose more than the target has."""
    if tops is None:
        return [range(max(0, reach - reaches[0]), reach + 1) for reach in reaches[1:]]
    return [range(top + 1) for top in tops[1:]]
