"""Marks for the fields of a system's data. `files/` reads any frozen dataclass that is written with them.

A class may also have `PRESETS` (tables by name) and `PRESET_KEY`. A bare word in a file then stands for that table,
and a table that has the key starts from it. A field named `preset_used` is told which. With `as_written`, the
class gives keys to write otherwise than its fields have them, and None for a key to leave out.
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
class Seldom:
    """Marks a house rule that few tables would change, which menus and studies leave out."""


@dataclass(frozen=True)
class NoKey:
    """Marks a field that no file gives."""


Name = Annotated[str, Limits(1, 80)]
HitPoints = Annotated[int, Limits(1, 1000)]
Modifier = Annotated[int, Limits(-50, 50)]
