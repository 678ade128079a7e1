"""Forms for the fighters of a system that has no stat lines, made from the keys of its scenario file."""

import re
from dataclasses import MISSING, fields, is_dataclass
from itertools import groupby
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ...files.tables import Table, keys_of, to_table
from ...rules.fields import NoKey
from ...solver.scenario import AnyScenario
from .bodies import Role
from .labels import field_words
from .line_up import ROLES, fighters_of

_KINDS = {bool: "tick", int: "number", float: "number", str: "text"}


def forms_json(scenario: AnyScenario) -> Table:
    """For each role that the system has: the boxes for one fighter, and those who have the role now."""
    hints = get_type_hints(type(scenario.setup), include_extras=True)
    count = {"key": "count", "words": field_words("count"), "kind": "number", "default": 1}
    found: Table = {}
    for role in filter(hints.__contains__, ROLES):
        first, *others = _box(hints[role])["boxes"]
        found[role] = {"boxes": [first, *[count] * (role != "target"), *others], "tables": _tables(scenario, role)}
    return found


def _boxes(cls: Any) -> list[Table]:
    hints = get_type_hints(cls, include_extras=True)
    keyed = (each for each in fields(cls) if NoKey() not in getattr(hints[each.name], "__metadata__", ()))
    return [
        {"key": key, "words": field_words(key), "default": None if each.default is MISSING else to_table(each.default)}
        | _box(hints[each.name])
        for key, each in zip(keys_of(cls), keyed, strict=True)
    ]


def _box(hint: Any) -> Table:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Annotated, Union, UnionType):
        return _box(next(each for each in arguments if each is not NoneType))
    if origin is Literal:
        return {"kind": "choice", "values": [[value, field_words(str(value))] for value in arguments]}
    if origin is tuple:
        return _box(arguments[0]) | {"kind": "list"}
    return {"kind": "table", "boxes": _boxes(hint)} if is_dataclass(hint) else {"kind": _KINDS[hint]}


def _tables(scenario: AnyScenario, role: Role) -> list[Table]:
    """Orc 1 to Orc 3 are one table, with their count."""
    tables = [to_table(fighter) for fighter in fighters_of(scenario, role)]
    found: list[Table] = []
    for kind, group in groupby(tables, lambda table: table | {"name": re.sub(r" \d+$", "", table["name"])}):
        alike = list(group)
        numbered = [each["name"] for each in alike] == [f"{kind['name']} {n}" for n in range(1, len(alike) + 1)]
        found += [kind | {"count": len(alike)}] if numbered and alike[1:] else alike
    return found
