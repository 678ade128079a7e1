"""TOML and JSON tables to the rules' dataclasses and back, guided by their annotations (see `rules.fields`).

Written here rather than with pydantic, whose import alone would use up most of `advise`'s allowance for start-up.
"""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from ..rules.errors import BadInput, fold, pick, quote
from ..rules.fields import Counted, Key, Limits, NoKey, Seldom

T = TypeVar("T")
Table = dict[str, Any]
Count = Annotated[int, Limits(1, 100)]

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_NO_LIMITS = Limits(-1e9, 1e9)


class Typed(str):
    """A value from the command line, which may be a word, a number or a truth value as its field needs."""


class _Field(NamedTuple):
    attribute: str
    hint: Any
    required: bool
    default: Any


@cache
def _fields(cls: Any) -> dict[str, _Field]:
    hints = get_type_hints(cls, include_extras=True)
    found = {}
    for field in fields(cls):
        if _mark(hints[field.name], NoKey):
            continue
        key = _mark(hints[field.name], Key) or Key(field.name)
        required = field.default is MISSING and field.default_factory is MISSING
        found[key.name] = _Field(field.name, hints[field.name], required, field.default)
    return found


def _mark(hint: Any, kind: type[T]) -> T | None:
    return next((mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, kind)), None)


def _bare(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def keys_of(cls: type) -> list[str]:
    """The keys that a table for this class may have."""
    return list(_fields(cls))


def attribute_of(value: Any, key: str) -> str:
    """The field that a key of the dataclass's table is read into."""
    return _fields(cast(Any, type(value)))[key].attribute


def seldom_keys(cls: type) -> list[str]:
    """The house rules that menus and studies leave out."""
    return [key for key, field in _fields(cls).items() if _mark(field.hint, Seldom)]


def spelt_keys(table: object, known: Iterable[str]) -> Table:
    """`table` with each key in its known spelling."""
    if not isinstance(table, Mapping):
        raise BadInput(f"needs a table of keys and values, not {_shown(table)}")
    known = list(known)
    spelt = {}
    for typed, value in table.items():
        key = pick(str(typed), known, "key")
        if key in spelt:
            raise BadInput(f"{key} is given twice")
        spelt[key] = value
    return spelt


def from_table(cls: type[T], table: object) -> T:
    """An instance of the dataclass `cls`, or a `BadInput` that names the place and the cause."""
    known = _fields(cast(Any, cls))
    preset_key = getattr(cls, "PRESET_KEY", None)
    if preset_key and isinstance(table, str):
        table = {preset_key: table}
    given = spelt_keys(table, [*known, preset_key] if preset_key else known)
    told = {}
    if preset_key in given:
        presets = cast(Any, cls).PRESETS
        name = pick(read_at(preset_key, str, given.pop(preset_key)), presets, preset_key)
        given = {**presets[name], **given}
        told = {"preset_used": name} if hasattr(cls, "preset_used") else {}
    for key, field in known.items():
        if field.required and key not in given:
            raise BadInput(f"{key} is missing")
    return cls(**{known[key].attribute: read_at(key, known[key].hint, value) for key, value in given.items()}, **told)


def to_table(value: Any) -> Any:
    """Plain data that `from_table` reads back to an equal value. Defaults are written out, unless they are None."""
    if is_dataclass(value):
        table, otherwise = {}, getattr(value, "as_written", {})
        for key, field in _fields(cast(Any, type(value))).items():
            item = otherwise.get(key, getattr(value, field.attribute))
            if item is not None:
                table[key] = dict(item) if _is_pairs(field.hint) else to_table(item)
            elif field.default is not None and key not in otherwise:
                table[key] = "none"
        return table
    if isinstance(value, tuple):
        return [to_table(item) for item in value]
    return value.value if isinstance(value, Enum) else value


def _is_pairs(hint: Any) -> bool:
    """Whether this is a table with keys of the user's choice, which a frozen class keeps as pairs."""
    hint = _bare(hint)
    return get_origin(hint) is tuple and get_origin(item := get_args(hint)[0]) is tuple and get_args(item)[0] is str


def read_at(place: str, hint: Any, value: object) -> Any:
    """A value read as the type `hint`. An error names `place`."""
    try:
        return read_value(hint, value)
    except BadInput as error:
        raise error.at(place) from None


def read_value(hint: Any, value: object) -> Any:
    """`value`, checked against one annotation."""
    bare, limits = _bare(hint), _mark(hint, Limits) or _NO_LIMITS
    origin = get_origin(bare)
    if origin in (Union, UnionType):
        return _read_either(get_args(bare), value)
    if origin is Literal or (isinstance(bare, type) and issubclass(bare, Enum)):
        words = {str(word): word for word in get_args(bare)} or {str(member.value): member for member in bare}
        return words[pick(str(value).lower() if isinstance(value, bool) else str(value), words, "value")]
    if origin is tuple:
        return _read_pairs(bare, value) if _is_pairs(bare) else _read_list(hint, value, limits)
    if isinstance(bare, type) and is_dataclass(bare):
        return from_table(bare, value)
    return _read_scalar(bare, value, limits)


def _read_either(hints: tuple[Any, ...], value: object) -> Any:
    if NoneType in hints and (value is None or (isinstance(value, str) and fold(value) == "none")):
        return None
    hints = tuple(hint for hint in hints if hint is not NoneType)
    # The error to show is that of the likelier meaning: a word for a word, else a number.
    wordy = isinstance(value, str) and not value.strip().lstrip("+-")[:1].isdigit()
    errors = []
    for hint in sorted(hints, key=lambda hint: (_bare(hint) in (int, float)) == wordy):
        try:
            return read_value(hint, value)
        except BadInput as error:
            errors.append(error)
    raise errors[0]


def _read_pairs(hint: Any, value: object) -> tuple[tuple[str, Any], ...]:
    names = {fold(str(key)): str(key) for key in value} if isinstance(value, Mapping) else {}
    entry = get_args(get_args(hint)[0])[1]
    table = spelt_keys(value, (read_value(str, name) for name in names.values()))
    return tuple((name, read_at(name, entry, item)) for name, item in table.items())


def _read_list(hint: Any, value: object, limits: Limits) -> tuple[Any, ...]:
    item_hint = get_args(_bare(hint))[0]
    counted = _mark(hint, Counted)
    entries = value if isinstance(value, list | tuple) else [value]
    items: list[Any] = []
    for number, entry in enumerate(entries, start=1):
        place = _entry_place(number, entry)
        for alike in _counted(item_hint, entry, place) if counted else [entry]:
            items.append(read_at(place, item_hint, alike))
        if len(items) > limits.most + 100:
            break
    if not limits.least <= len(items) <= limits.most:
        size = max(len(items), len(entries))
        raise BadInput(f"there are {size}, and there must be from {limits.least:g} to {limits.most:g}")
    return tuple(items)


def _entry_place(number: int, entry: object) -> str:
    names = [value for key, value in entry.items() if fold(str(key)) == "name"] if isinstance(entry, Mapping) else []
    return f"number {number} ({quote(names[0])})" if names else f"number {number}"


def _counted(cls: Any, entry: object, place: str) -> list[object]:
    """`count` copies of a fighter's table, numbered."""
    if not isinstance(entry, Mapping):
        return [entry]
    keys = {fold(str(key)): key for key in entry}
    if "count" not in keys:
        return [entry]
    count = read_at(f"{place}: count", Count, entry[keys["count"]])
    rest = {key: value for key, value in entry.items() if key != keys["count"]}
    name = rest.get(keys["name"]) if "name" in keys else read_at(place, cls, rest).name  # a preset may have one
    if count == 1 or not isinstance(name, str):
        return [rest] * count
    return [{**rest, keys.get("name", "name"): f"{name} {number}"} for number in range(1, count + 1)]


def _read_scalar(kind: type, value: object, limits: Limits) -> Any:
    if isinstance(value, Typed):
        value = _parsed(kind, value)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    allowed = (int, float) if kind is float else kind
    if not isinstance(value, allowed) or (isinstance(value, bool) and kind is not bool):
        raise BadInput(f"needs {_KINDS[kind]}, not {_shown(value)}")
    if isinstance(value, str):
        return _read_text(value, limits)
    if isinstance(value, float) and math.isnan(value):
        raise BadInput("needs a number, not nan")
    if not limits.least <= cast(float, value) <= limits.most:
        hint = f". {limits.hint}" if limits.hint else ""
        raise BadInput(f"{quote(value)} is outside the range {limits.least:g} to {limits.most:g}{hint}")
    return value


def _parsed(kind: type, text: str) -> object:
    if kind is bool:
        return {"true": True, "false": False}.get(fold(text), text)
    try:
        return str(text) if kind is str else float(text.replace("−", "-"))
    except ValueError:
        return text


def _read_text(text: str, limits: Limits) -> str:
    text = unicodedata.normalize("NFC", text.strip())
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") or letter in _REORDERING for letter in text):
        raise BadInput(f"{quote(text)} has a control character in it")
    text = " ".join(text.split())
    if len(text) > limits.most:
        raise BadInput(f"{quote(text)} is longer than {limits.most:g} characters")
    if len(text) < limits.least:
        raise BadInput("is empty")
    return text


def _shown(value: object) -> str:
    return "a table" if isinstance(value, Mapping) else "a list" if isinstance(value, list) else quote(value)
