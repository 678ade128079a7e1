"""Marks for the fields of a system's data. `files/` reads any frozen dataclass that is written with them.

A class may also have `PRESETS` (tables by name) and `PRESET_KEY`. A bare word in a file then stands for that table,
and a table that has the key starts from it. With `as_written`, it gives keys to write otherwise than its fields have
them, and None for a key to leave out.
"""

from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class Limits:
    """The least and most that a number may be, or the length of a text or a list."""

    least: float
    most: float
    hint: str = ""  # the likely mistake, for a number outside them


@dataclass(frozen=True)
class Key:
    """The field's name in a file, where Python can't use that name."""

    name: str


@dataclass(frozen=True)
class Counted:
    """Marks a list of fighters, in which `count = 3` makes three alike."""


@dataclass(frozen=True)
class Since:
    """Marks a key that an earlier format lacks. A file in that format leaves it out."""

    format: int


@dataclass(frozen=True)
class NoKey:
    """Marks a field that no file gives."""


FORMAT = 2  # of a scenario. It also says which rules a fight is played by
Format = Annotated[int, Limits(1, FORMAT)]
Name = Annotated[str, Limits(1, 80)]
HitPoints = Annotated[int, Limits(1, 1000)]
Modifier = Annotated[int, Limits(-50, 50)]
