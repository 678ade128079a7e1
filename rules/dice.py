"""Dice as chance outcomes."""

from collections import Counter
from functools import cache


@cache
def dice(count: int, sides: int) -> tuple[tuple[int, float], ...]:
    """Each total of `count` dice, with its probability."""
    ways = Counter({0: 1})
    for _ in range(count):
        rolled: Counter[int] = Counter()
        for total, number in ways.items():
            for face in range(1, sides + 1):
                rolled[total + face] += number
        ways = rolled
    return tuple((total, number / sides**count) for total, number in sorted(ways.items()))


D6 = dice(1, 6)
D20 = dice(1, 20)
