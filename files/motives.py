"""A side's motive as a scenario file writes it, where a stake may be a share such as "50%"."""

from collections.abc import Mapping
from typing import Annotated, cast

from ..rules.errors import fold
from ..rules.fields import Limits
from ..solver.motives import Motive
from ..solver.stories import SizedMotive
from .tables import Table, Typed, from_table, read_at, to_table

_Percent = Annotated[float, Limits(0, 1000, "It is a percentage of the side's maximum HP")]


def read_motive(table: object) -> SizedMotive:
    """The motive in a scenario's table. Its stake may be a percentage of the side's HP."""
    share = 0.0
    for key, stake in table.items() if isinstance(table, Mapping) else ():
        if fold(str(key)) == "stake" and isinstance(stake, str) and stake.strip().endswith("%"):
            share, table = read_at("stake", _Percent, Typed(stake.strip()[:-1])) / 100, {**cast(Table, table), key: 0}
    return SizedMotive(from_table(Motive, table), share)


def motive_table(source: SizedMotive, max_hp: int) -> Table:
    """A share stays a share, unless a story's least stake is above it."""
    table: Table = to_table(source.sized(max_hp))
    if source.share * max_hp > source.motive.stake:
        table["stake"] = f"{source.share * 100:.12g}%"
    return table
