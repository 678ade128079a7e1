"""Fighters that a scenario can ask for by name, each as a table of a fighter's keys."""

from collections.abc import Mapping
from typing import Any, Final

Template = Mapping[str, Any]

# The rules give these.
NPCS: Final[Mapping[str, Template]] = {
    "0-level mercenary": {"class": "Mercenary", "level": 0, "str": 1},
    "0-level Chitin": {"people": "Chitin", "level": 0, "str": 1},
    "0-level Yalan": {"people": "Yalan", "level": 0, "str": 1},
    "low-level mercenary": {"class": "Mercenary", "level": 1, "str": 1, "dex": 1, "con": 1},
    "low-level Spider": {"class": "Spider", "level": 1, "dex": 1},
}


def _natural(name: str, damage: str) -> Template:
    """A holder can use it without letting go."""
    return {"name": name, "damage": damage, "natural": True, "small": True}


_COLUMNS = ("size", "level", "hp", "str", "dex", "ac", "speed", "weapon", "hold_damage")
_ROWS: Mapping[str, tuple[Any, ...]] = {
    "ogre": ("large", 4, 26, 5, 0, 5, 9, {"name": "great club", "damage": "1d10"}, None),
    "troll": ("large", 6, 36, 4, 1, 4, 12, _natural("claws", "2d4"), None),
    "hill giant": ("huge", 8, 44, 7, 0, 4, 12, {"name": "tree limb", "damage": "2d8"}, None),
    "bear": ("large", 5, 30, 5, 0, 6, 15, _natural("bite", "1d8"), "1d6"),
    "ape": ("large", 5, 26, 4, 2, 6, 12, _natural("bite", "1d6"), "1d4"),
    "constrictor": ("large", 6, 32, 4, 1, 5, 9, _natural("bite", "1d4"), "2d4"),
    "crocodile": ("large", 5, 28, 5, 0, 5, 6, _natural("jaws", "2d4"), "1d6"),
    "giant octopus": ("huge", 8, 40, 5, 2, 7, 3, _natural("beak", "1d6"), "1d8"),
    "giant crab": ("large", 5, 25, 5, 0, 3, 9, _natural("pincer", "1d6"), "1d6"),
    "giant spider": ("large", 5, 25, 3, 2, 6, 12, _natural("fangs", "1d6"), None),
    "strangling vine": ("large", 6, 28, 4, 0, 7, 0, None, "1d6"),
}
# The rules give no monsters, so every number here is ours. The level is the hit dice, and all grapple by nature.
MONSTERS: Final[Mapping[str, Template]] = {
    name: {"name": name.capitalize(), "proficient": True, **dict(zip(_COLUMNS, row, strict=True))}
    for name, row in _ROWS.items()
}
