"""How much work an answer may take."""

import os
from typing import NamedTuple

from .search import TooLarge

SHRINK = "Shrink the HP in play, with `house_rules.hp_cap=N` or a higher floor"


class Work(NamedTuple):
    """The seconds and the memory that an answer takes.

    Worked out from a problem's size, never from the clock, so that every machine gives the same answer.
    """

    seconds: float
    memory: float  # bytes

    def fits(self, budget: "Work") -> bool:
        """Whether both the time and the memory are within `budget`."""
        return self.seconds <= budget.seconds and self.memory <= budget.memory

    def check(self, budget: "Work", advice: str = SHRINK) -> None:
        """Raise `TooLarge` unless it fits. `advice` says what to shrink."""
        if not self.fits(budget):
            raise TooLarge(f"an exact answer would take about {self}, and the limit is {budget}. {advice}")

    def part(self, share: float) -> "Work":
        """A share of the time, with the same memory."""
        return Work(self.seconds * share, self.memory)

    def __str__(self) -> str:
        return f"{_figure(self.seconds)} s and {_figure(self.memory / 1e9)} GB"


def _figure(number: float) -> str:
    return f"{number:.2g}" if number < 10 or number > 1e9 else f"{number:,.0f}"


# How long whoever asks will wait. Every solver is held to one of these, or to a share of one.
ADVICE_BUDGET = Work(0.4, 1.2e8)  # for a turn: Python and Numba take 150 MB, and it may need a second table
BUDGET = Work(3, 1.2e9)  # for a command's answer
LONG_BUDGET = Work(15, 2e9)  # for one who has said that he will wait
EXACT_BUDGET = Work(120, 4e9)  # when only an exact answer will do


def cores() -> int:
    """How many cores this process may use. Job workers are each given their share in `OMP_NUM_THREADS`."""
    there = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(there, int(share))) if share.isdecimal() else there
