"""Who is in front, and who rolls in a fresh contest. The arguments are `groups` of grapplers."""

from ..compiled import compiled
from .bidding import MOST_ROLLING
from .groups import first, only, rest


@compiled
def covered(second_rank: int, standing: int) -> int:
    """The group who stay in the second rank, which they do for as long as anyone stands in front of them."""
    return second_rank if standing & ~second_rank else 0


@compiled
def first_four(ready: int) -> int:
    """The group of the first four grapplers in `ready`, which is as many as may roll."""
    chosen = 0
    for _ in range(MOST_ROLLING):
        if ready:
            chosen, ready = chosen | only(first(ready)), rest(ready)
    return chosen
