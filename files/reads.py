"""A scenario's `[reads]`: what is believed of each side's habits."""

from collections.abc import Mapping
from typing import Annotated

from ..rules import Side
from ..rules.errors import at
from ..rules.fields import Limits
from ..solver.reads import TYPICAL, Read, Reads
from .tables import Table, read_value, spelt_keys

_Weights = tuple[tuple[str, Annotated[float, Limits(0, 1e9)]], ...]


def read_reads(table: object) -> Reads:
    """What is believed of each side, from a scenario's `reads` table."""
    with at("reads"):
        return Reads(**{side: _read(side, habits) for side, habits in spelt_keys(table, map(str, Side)).items()})


def _read(side: str, habits: object) -> Read:
    with at(side):
        return Read.of(dict(read_value(_Weights, habits)) if isinstance(habits, Mapping) else read_value(str, habits))


def reads_table(reads: Reads) -> Table:
    """Reads as the table that a scenario stores."""
    return {side.value: "typical" if read == TYPICAL else read.habits for side in Side if (read := reads[side])}
