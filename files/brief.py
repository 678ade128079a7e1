"""The shortest tables that read back to the same values, for files that people will read and edit."""

from dataclasses import fields, is_dataclass, replace
from itertools import groupby
from typing import Any

from ..rules.errors import BadInput
from .tables import Table, attribute_of, from_table, to_table


def brief(value: Any) -> Any:
    """Like `to_table`, without what a default or a preset would give anyway."""
    if isinstance(value, tuple):
        return _counted(value)
    return _brief_table(value) if is_dataclass(value) else to_table(value)


def with_preset(value: Any, table: Table) -> Table:
    """The value's table, naming the preset that it came from. A weapon is named after its kind."""
    preset = value.preset_used if hasattr(value, "preset_used") else getattr(value, "name", None)
    if preset not in getattr(value, "PRESETS", ()):
        return table
    return {value.PRESET_KEY: preset, **table} | {key: "none" for key in value.PRESETS[preset] if key not in table}


def _brief_table(value: Any) -> Table | str:
    table = to_table(value)
    for key, item in table.items():
        if isinstance(item, list) or is_dataclass(getattr(value, attribute_of(value, key))):
            table[key] = brief(getattr(value, attribute_of(value, key)))
    table = named if _gives(named := with_preset(value, table), value) else table
    for key in [key for key in table if key != getattr(value, "PRESET_KEY", None)]:
        less = {other: item for other, item in table.items() if other != key}
        table = less if _gives(less, value) else table
    is_word = list(table) == [getattr(value, "PRESET_KEY", None)] and not hasattr(value, "preset_used")
    return str(table[value.PRESET_KEY]) if is_word else table


def _gives(table: Table, value: Any) -> bool:
    try:
        return bool(to_table(from_table(type(value), table)) == to_table(value))
    except BadInput:
        return False


def _counted(items: tuple[Any, ...]) -> list[Any]:
    """Fighters who are alike, and are named Guard 1 to Guard 3, become one with `count = 3`."""
    if not all(is_dataclass(item) and {"name", "hp"} <= {field.name for field in fields(item)} for item in items):
        return [*map(brief, items)]
    found: list[Any] = []
    for one, run in groupby(items, lambda item: replace(item, name=item.name.rpartition(" ")[0] or item.name)):
        alike = list(run)
        numbered = [item.name for item in alike] == [f"{one.name} {number + 1}" for number in range(len(alike))]
        found += [brief(one) | {"count": len(alike)}] if numbered and alike[1:] else map(brief, alike)
    return found
