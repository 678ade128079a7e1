"""Reads: what we believe of an opponent, as weights over the habits that he may follow."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..rules import BadInput, Side
from ..rules.errors import pick, quote

# A habit is a limit: he takes the cheapest lead while his side's HP paid in the contest stay within it.
NEVER = -1  # he doesn't even spend excess
NO_LIMIT = 10_000
MOST_BELIEVED_HP = 1000  # the top of a range that a side may guess for a fighter
HABITS = ("never", "cheapest-lead:N", "all-in")
_NAMED = {"never": NEVER, "all-in": NO_LIMIT}


def habit_limit(name: str) -> int:
    """The most HP that the habit of this name pays for a lead."""
    word, colon, number = name.partition(":")
    word = pick(word, [each.partition(":")[0] for each in HABITS], "habit")
    if word in _NAMED:
        if colon:
            raise BadInput(f"{quote(word)} takes no number")
        return _NAMED[word]
    number = number.strip()
    if not (number.isascii() and number.isdigit() and len(number) <= 4):
        raise BadInput(f"{quote(name)} needs a limit in HP, from 0 to 9999, as in cheapest-lead:2")
    return int(number)


def habit_name(limit: int) -> str:
    """The name of the habit that pays up to `limit` HP for a lead."""
    return next((name for name, named in _NAMED.items() if named == limit), f"cheapest-lead:{limit}")


@dataclass(frozen=True)
class Read:
    """What is believed of an opponent, as weights over the habits that he may follow.

    In each contest he follows one habit, drawn by weight. `limits` rise, and `weights` are above 0.
    """

    limits: tuple[int, ...]
    weights: tuple[float, ...]

    @classmethod
    def of(cls, habits: Mapping[str, float] | str) -> "Read":
        """From weights by habit's name, or from a name in `READS` or one habit's name."""
        if isinstance(habits, str):
            word = pick(habits.partition(":")[0], [*READS, *(each.partition(":")[0] for each in HABITS)], "read")
            return READS[word] if word in READS and ":" not in habits else cls.of({habits: 1})
        for name, weight in habits.items():
            if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 <= weight < math.inf:
                raise BadInput(f"the weight of {quote(name)} must be a number, 0 or more, not {quote(weight)}")
        return cls.by_limit((habit_limit(name), weight) for name, weight in habits.items())

    @classmethod
    def by_limit(cls, habits: Iterable[tuple[int, float]]) -> "Read":
        """From pairs of a limit and a weight, in any order. Weights of one limit are added up."""
        weights: Counter[int] = Counter()
        for limit, weight in habits:
            weights[limit] += weight  # type: ignore[assignment]
        if not (limits := tuple(sorted(+weights))):
            raise BadInput("a read needs a habit whose weight is above 0")
        return cls(limits, tuple(weights[limit] for limit in limits))

    @property
    def habits(self) -> dict[str, float]:
        """As `of` takes them."""
        return dict(zip(map(habit_name, self.limits), self.weights, strict=True))

    @property
    def name(self) -> str:
        """What advice says that it is against."""
        return "read"

    def given(self, paid: int, declined: int | None = None) -> "Read":
        """The habits that fit a side that has `paid` in this contest, and `declined` a lead at that many HP in all."""
        least, beyond = paid or NEVER, math.inf if declined is None else declined
        fitting = [habit for habit in zip(self.limits, self.weights, strict=True) if least <= habit[0] < beyond]
        return self.by_limit(fitting or [(NO_LIMIT if declined is None else paid, 1)])


TYPICAL = Read((0, 1, 2, 4, 8, NO_LIMIT), (3, 3, 4, 4, 3, 3))  # a guess, not data
READS: Mapping[str, Read] = {
    "cautious": Read(TYPICAL.limits, (7, 5, 4, 2, 1, 1)),
    "typical": TYPICAL,
    "stubborn": Read(TYPICAL.limits, (1, 1, 1, 2, 3, 12)),
}


@dataclass(frozen=True)
class Reads:
    """What is believed of each side, by the other."""

    target: Read | None = None
    grapplers: Read | None = None

    def __getitem__(self, side: Side) -> Read | None:
        return self.target if side is Side.TARGET else self.grapplers
