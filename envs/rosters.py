"""Random rosters for one contest. They are frozen: a change here needs a new version of the task."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple, TypeVar, overload

from .bout import Bout

HELD_OUT = 50
TRAINING = 5000
_CLASSES = ("Spider", "Spider", "Mercenary")  # ×1 and ×1.5
_MOST_HP = {1: 20, 2: 14, 3: 9, 4: 5}  # of a grappler, by their number: small enough to solve in a second or two

_Item = TypeVar("_Item")


class _Fighter(NamedTuple):
    class_name: str
    level: int
    strength: int
    dexterity: int
    hp: int
    max_hp: int


class _Roster(NamedTuple):
    fighters: tuple[_Fighter, ...]
    held: bool
    stake: int
    wound: int


def _roster(seed: int) -> _Roster:
    rng = Random(seed)

    def one_of(items: Sequence[_Item]) -> _Item:
        return items[int(rng.random() * len(items))]  # only `random` is promised to be the same in every Python

    def fighter(levels: range, most_hp: int) -> _Fighter:
        hp = one_of(range(3, most_hp + 1))
        abilities = one_of(range(3)), one_of(range(3))
        return _Fighter(one_of(_CLASSES), one_of(levels), *abilities, hp, hp + one_of((0, 0, 1, 2, 4)))

    number = one_of(range(1, 5))
    fighters = (fighter(range(2, 9), 16), *(fighter(range(1, 8 - number), _MOST_HP[number]) for _ in range(number)))
    return _Roster(fighters, one_of((False, False, True)), one_of(range(3, 13)), one_of(range(4)))


@cache
def _rosters() -> list[_Roster]:
    """No two have the same fighters, so no held-out roster is trained on."""

    def distinct() -> Iterator[_Roster]:
        seen = set()
        for roster in map(_roster, count()):
            if (fighters := (roster.fighters[0], *sorted(roster.fighters[1:]))) not in seen:
                seen.add(fighters)
                yield roster

    return list(islice(distinct(), HELD_OUT + TRAINING))


@cache
def _bout(number: int) -> Bout:
    fighters, held, stake, wound = _rosters()[number]
    names = ("Target", "First", "Second", "Third", "Fourth")
    keys = ("name", "class", "level", "str", "dex", "hp", "max_hp")
    target, *grapplers = (dict(zip(keys, (names[who], *each), strict=True)) for who, each in enumerate(fighters))
    motive = {"stake": stake, "wound": wound, "spite": 1}
    scenario: dict[str, Any] = {"title": f"Roster {number}", "target": target, "grapplers": grapplers}
    scenario["motives"] = {"target": motive, "grapplers": motive}
    return Bout.contest(scenario, held=held, opens=None if held else 0.5)


class Rosters(Sequence[Bout]):
    """Bouts that are built when they are first asked for."""

    def __init__(self, numbers: range) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Bout: ...
    @overload
    def __getitem__(self, index: slice) -> "Rosters": ...
    def __getitem__(self, index: int | slice) -> "Bout | Rosters":
        return Rosters(self._numbers[index]) if isinstance(index, slice) else _bout(self._numbers[index])


HELD_OUT_ROSTERS = Rosters(range(HELD_OUT))
TRAINING_ROSTERS = Rosters(range(HELD_OUT, HELD_OUT + TRAINING))
