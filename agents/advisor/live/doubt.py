"""Advice for a side that knows the other's HP only within a range."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from ....bouts.replay import Moment
from ....rules.bhakashal.bidding import side_of
from .judges import Judge
from .turns import Moves

_MOST_CASES = 16
Hp = tuple[int, ...]


class Case(NamedTuple):
    """One guess at everyone's HP, the best turn for it, and what the advised turn gives away there."""

    hp: Hp
    best: Moves
    gives_away: float


class Hedge(NamedTuple):
    """The turn that gives away least on average. `whole` says whether every HP in the range was tried."""

    moves: Moves
    fighters: tuple[int, ...]
    cases: tuple[Case, ...]
    whole: bool
    estimate: str | None

    @property
    def depends(self) -> bool:
        return any(case.gives_away for case in self.cases)


def unknown(moment: Moment) -> dict[int, range]:
    """The ranges that the side to move has to go by."""
    others = (who for who in range(len(moment.state.hp)) if side_of(who) is not moment.side)
    return {who: believed for who in others if (believed := moment.believed(who))}


def _spread(hp: range, most: int) -> list[int]:
    return sorted({hp[round(place * (len(hp) - 1) / (most - 1))] for place in range(most)})


def guesses(moment: Moment, ranges: dict[int, range]) -> list[Hp]:
    """Every mix of HP in the ranges; of too many, some that are evenly spread."""
    most = max(2, int(_MOST_CASES ** (1 / len(ranges)) + 1e-9))
    each = [_spread(ranges[who], most) if who in ranges else [hp] for who, hp in enumerate(moment.state.hp)]
    return list(product(*each))


def hedge(moment: Moment, ranges: dict[int, range], judge: Callable[[Hp], Judge]) -> Hedge:
    tried = guesses(moment, ranges)
    judges = [judge(hp) for hp in reversed(tried)][::-1]  # a solution for the most HP serves for less
    losses = {moves: [each.gives_away(moves) for each in judges] for moves in dict.fromkeys(j.best for j in judges)}
    moves = min(losses, key=lambda moves: (round(sum(losses[moves]), 9), len(moves)))
    cases = tuple(map(Case, tried, (each.best for each in judges), losses[moves]))
    whole = all({hp[who] for hp in tried} == set(moment.believed(who) or ()) for who in ranges)
    return Hedge(moves, tuple(ranges), cases, whole, next(filter(None, (each.estimate for each in judges)), None))
