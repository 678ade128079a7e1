"""Changing a scenario's table at a dotted place, such as `grapplers.2.level`."""

import re
from collections.abc import Mapping
from copy import deepcopy
from itertools import groupby
from typing import Any

from ..rules.errors import BadInput, fold, pick, quote
from .tables import Count, Table, read_at


def put(holder: Any, keys: list[str], value: object) -> None:
    """A key of a list, with no number before it, is that key of every entry."""
    first, *rest = keys
    if isinstance(holder, list) and not holder:
        raise BadInput(f"the list is empty, so it has no {quote(first)} to change")
    if isinstance(holder, list) and fold(keys[-1]) == "count" and len(keys) == 1 + first.isdecimal():
        _recount(holder, _index(holder, first) if rest else None, read_at("count", Count, value))
        return
    if isinstance(holder, list) and not first.isdecimal():
        for entry in holder:
            put(entry, keys, value)
        return
    key: str | int
    if isinstance(holder, list):
        key = _index(holder, first)
    elif isinstance(holder, dict):
        key = next((known for known in holder if fold(known) == fold(first)), first)
        holder.setdefault(key, {})
    else:
        raise BadInput(f"{quote(holder)} has no key {quote(first)}")
    if rest:
        put(holder[key], rest, value)
    else:
        holder[key] = dict(value) if isinstance(value, Mapping) else value


def _index(entries: list[Any], number: str) -> int:
    return int(pick(number, [str(index + 1) for index in range(len(entries))], "number")) - 1


def _recount(fighters: list[Table], chosen: int | None, count: int) -> None:
    """Set the size of a group such as Guard 1 to Guard 3: the chosen fighter's, or else every such group's.

    Where there is no such group, each fighter is a group of one. A group grows by copies of its last fighter.
    """
    if not all(isinstance(fighter, Mapping) and "name" in fighter for fighter in fighters):
        raise BadInput("count is for a list of fighters")
    names = [re.sub(r" \d+$", "", str(fighter["name"])) for fighter in fighters]
    groups = [list(places) for _, places in groupby(range(len(names)), names.__getitem__)]
    changed = [group for group in groups if (len(group) > 1 if chosen is None else chosen in group)] or groups
    for group in reversed(changed):
        name = names[group[0]] if group[1:] else fighters[group[0]]["name"]
        fighters[group[0] : group[-1] + 1] = [
            deepcopy(fighters[group[min(index, len(group) - 1)]])
            | {"name": f"{name} {index + 1}" if count > 1 else name}
            for index in range(count)
        ]
