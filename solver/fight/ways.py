"""The policies that compiled code can play by itself. Importing this loads no Numba."""

from enum import auto
from typing import NamedTuple

from ...rules.compiled import Numbered


class Way(Numbered):
    """How a side's moves are chosen."""

    ASKED = 0  # by whoever called the loop
    RANDOM = auto()
    HABIT = auto()
    TYPICAL = auto()  # a habit that is drawn for each contest
    SCRIPTED = auto()
    ESTIMATE = auto()


class CompiledPolicy(NamedTuple):
    """A way, with the `limit` of a habit."""

    way: Way
    limit: int = 0
