"""A side's motive as a scenario file writes it, where a stake may be a share such as "50%"."""

from collections.abc import Mapping
from typing import Annotated

from ..rules.errors import BadInput, fold
from ..rules.fields import Limits
from ..solver.motives import Motive
from ..solver.stories import SizedMotive
from .tables import Table, Typed, from_table, read_value, to_table

_Percent = Annotated[float, Limits(0, 1000, "It is a percentage of the side's maximum HP")]


def read_motive(table: object) -> SizedMotive:
    if isinstance(table, Mapping):
        for key, stake in table.items():
            if fold(str(key)) == "stake" and isinstance(stake, str) and stake.strip().endswith("%"):
                try:
                    percent = read_value(_Percent, Typed(stake.strip()[:-1]))
                except BadInput as error:
                    raise error.at("stake") from None
                return SizedMotive(from_table(Motive, {**table, key: 0}), percent / 100)
    return SizedMotive(from_table(Motive, table))


def motive_table(source: SizedMotive, max_hp: int, format: int) -> Table:
    """A share stays a share, unless a story's least stake is above it."""
    table: Table = to_table(source.sized(max_hp), format)
    if source.share * max_hp > source.motive.stake:
        table["stake"] = f"{source.share * 100:.12g}%"
    return table
