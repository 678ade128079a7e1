"""The search for a goal over whole fights: a rough look at every combination, and more fights for those still near.

A fight's dice follow from its number, so all cells have the same ones, and rough figures rank better than their margins
suggest.
"""

from collections.abc import Callable

from ...files.sweep import Combination, Results
from ...solver.outlook import TOLERANCE
from ..words import counted

BEST = 3  # the combinations that are shown, and so are worked out in full
FIGHTS = (100, 250, None)  # for each cell, at each look. The last is as many as `solve` plays
_KEPT = 0.2  # the share of the combinations that may get a second look

# Solves the cells at some places, each from so many fights, under a title for its progress. It gives all found so far.
Solve = Callable[[dict[int, int | None], str], Results]


def _room(combinations: int) -> tuple[int, ...]:
    """How many of the best may get each look."""
    return combinations, max(4 * BEST, round(_KEPT * combinations)), 2 * BEST


def shares(combinations: int) -> list[float]:
    """About what share of the cells gets each look."""
    return [min(1.0, room / combinations) for room in _room(combinations)]


def search(unsolved: Results, solve: Solve) -> Results:
    """It ends only when the `BEST` have had the last look, so none is ranked there by the luck of a few fights."""
    everything = unsolved.ranked()
    room, last = _room(len(everything)), len(FIGHTS) - 1
    first = last if len(everything) <= BEST else 0
    looks = {each.places[0]: first for each in everything}
    results = solve(dict.fromkeys(range(len(unsolved.cells)), FIGHTS[first]), "Sweep")
    while True:
        ranked = [each for each in results.ranked() if each.miss is not None]
        wanted: dict[int, int | None] = {}
        contenders = 0
        for rank, each in enumerate(ranked):
            look = looks[each.places[0]] + 1
            rough = [place for place in each.places if (found := results.cells[place].figures) and not found.exact]
            if rough and look <= last and rank < room[look] and _could_beat(results, each, ranked[:BEST][-1]):
                looks[each.places[0]] = look
                wanted |= dict.fromkeys(rough, FIGHTS[look])
                contenders += 1
        if not wanted:
            return results
        results = solve(wanted, f"More fights for {counted(contenders, 'contender')}")


def _could_beat(results: Results, combination: Combination, rival: Combination) -> bool:
    """Whether each of its cells, within its margin, could be as near to the goal as the rival's furthest."""
    goal, solved = results.goal, (results.cells[place].figures for place in combination.places)
    assert goal and rival.miss is not None
    nearest = (abs(each.p[goal.result] - goal.chance) - (each.margin or 0) for each in solved if each)
    return max(nearest) <= rival.miss + TOLERANCE
