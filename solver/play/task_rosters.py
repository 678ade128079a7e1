"""Random rosters for one contest. They are frozen: a change here needs a new version of the task."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple, overload

from ...rules.bhakashal import Fighter, HouseRules, Setup
from ...rules.bhakashal.bonus import grapple_bonus, group_bonus
from .. import Motive, Motives, Scenario
from .bout import Bout
from .episode import one_of

HELD_OUT = 50
TRAINING = 5000
_NAMES = ("Target", "First", "Second", "Third", "Fourth")
_CLASSES = ("Spider", "Spider", "Mercenary")  # ×1 and ×1.5
_MOST_HP = {1: 20, 2: 14, 3: 9, 4: 5}  # of a grappler, by their number
_MOST_POSITIONS = 50_000_000  # so that each is solved, and an agent scored on it, in about a second
_RULES = HouseRules()


class _Roster(NamedTuple):
    fighters: tuple[Fighter, ...]
    held: bool
    motive: Motive


def _roster(seed: int) -> _Roster:
    rng = Random(seed)

    def fighter(name: str, levels: range, most_hp: int) -> Fighter:
        hp, kind, level = one_of(range(3, most_hp + 1), rng), one_of(_CLASSES, rng), one_of(levels, rng)
        lost, strength, dexterity = one_of((0, 0, 1, 2, 4), rng), one_of(range(3), rng), one_of(range(3), rng)
        return Fighter(name, hp, hp + lost, kind, level=level, str_mod=strength, dex_mod=dexterity)

    number = one_of(range(1, 5), rng)
    while True:
        grapplers = (fighter(name, range(1, 8 - number), _MOST_HP[number]) for name in _NAMES[1 : number + 1])
        fighters = (fighter(_NAMES[0], range(2, 9), 16), *grapplers)
        if _positions(fighters) <= _MOST_POSITIONS:
            motive = Motive(stake=one_of(range(3, 13), rng), wound=one_of(range(4), rng), spite=1)
            return _Roster(fighters, one_of((False, False, True), rng), motive)


def _positions(fighters: Sequence[Fighter]) -> int:
    """About how many there are: each fighter's budgets, times his reaches."""
    groups = (0, *[group_bonus(len(fighters) - 1, _RULES)] * (len(fighters) - 1))
    return math.prod(
        each.hp * max(1, 20 + grapple_bonus(each, _RULES, each.hp, group) + each.hp + 1 - _RULES.critical)
        for each, group in zip(fighters, groups, strict=True)
    )


@cache
def _held_out() -> set[tuple[Fighter, ...]]:
    return {_roster(number).fighters for number in range(HELD_OUT)}


@cache
def roster_bout(number: int) -> Bout:
    """The contest with this number. One for training never has the fighters of one that is held out."""
    draws = map(_roster, count(number, HELD_OUT + TRAINING))
    fresh = (roster for roster in draws if number < HELD_OUT or roster.fighters not in _held_out())
    (target, *grapplers), held, motive = next(fresh)
    scenario = Scenario(Setup(target, tuple(grapplers)), Motives(motive, motive), f"Roster {number}")
    return Bout.contest(scenario, held=held, opens=None if held else 0.5)


class Rosters(Sequence[Bout]):
    """Bouts with one layout, each made from its number when it is first asked for."""

    def __init__(self, make: Callable[[int], Bout], numbers: range) -> None:
        self._make, self._numbers = make, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Bout: ...
    @overload
    def __getitem__(self, index: slice) -> "Rosters": ...
    def __getitem__(self, index: int | slice) -> "Bout | Rosters":
        return (
            Rosters(self._make, self._numbers[index]) if isinstance(index, slice) else self._make(self._numbers[index])
        )
