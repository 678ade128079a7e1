"""What each column of a table holds, and one row of it as an entry."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, fold, quote
from .model import Entry, Stat, at
from .names import take_kinds
from .phrases import read_stats
from .tokens import Kind, tokens
from .values import is_nothing, level, unwrapped
from .words import (
    ABILITIES,
    HP_KEYS,
    NUMBERED,
    OTHER,
    WOUNDS,
    check_label,
    kinds,
    label_key,
    plain_label,
    unknown_class,
)

LONGEST_STAT = 500


class Column(NamedTuple):
    key: str  # empty for one that is ignored
    label: str
    place: str


def heading_key(label: str) -> str | None:
    """A heading may explain itself, as in `AC (descending)`. But `HP (11)` is a stat."""
    bare, _, aside = label.partition("(")
    return label_key(label) or (None if re.search(r"(?i)asc|score|\d", aside) else label_key(bare))


def columns_of(
    labels: Sequence[str], body: Sequence[Sequence[str]], rules: HouseRules, places: Sequence[str] = ()
) -> list[Column]:
    """`places` are the labels' rows, in a table with a fighter a column."""
    under = [[row[index] for row in body if index < len(row) and row[index]] for index in range(len(labels))]
    columns: list[Column] = []
    for label, cells, place in zip_longest(labels, under, places, fillvalue=""):
        if plain_label(label) in ("mod", "modifier", "adj") and columns and columns[-1].key in ABILITIES:
            label = f"{columns[-1].label} {label}"
        with at(place):
            columns.append(Column(_key(label, cells), label, f"{place}, {label}" if place else label))
    keys = [column.key for column in columns]
    name = keys.index("name") if "name" in keys else _name_column(keys, under, rules)
    for index, column in enumerate(columns):
        if column.key == "name" or index == name:
            columns[index] = column._replace(key="name" if index == name else "")
        elif column.key == "number":
            columns[index] = column._replace(key=_number_key(column.label, under[index], index < name))
        elif not column.key and (kind := _kind_key(under[index], rules)) not in keys:
            columns[index], keys[index] = column._replace(key=kind), kind
        elif column.key and column.key in keys[:index] and under[index]:
            first = labels[keys.index(column.key)]
            raise BadInput(f"{quote(first)} and {quote(column.label)} head the same stat. Rename or remove one")
    _check_ignored(columns, under)
    if not {*HP_KEYS, "stats"} & {part for key in keys for part in key.split("/")}:
        raise BadInput(f"no HP is given: no heading says HP. They are {quote(', '.join(filter(None, labels)))}")
    return columns


def _key(label: str, cells: Sequence[str]) -> str:
    label = label[:LONGEST_STAT]
    if plain_label(label) == "d" and any(re.search(r"\d-\d|d\d", cell) for cell in cells):
        return ""
    if key := heading_key(label):
        return key
    if any(re.search(r"\d", cell) for cell in cells) or plain_label(label).startswith("c"):
        check_label(label)
    if any(word in WOUNDS for word in plain_label(label).split()) and any(
        re.fullmatch(r"-?[1-9]\d*", c) for c in cells
    ):
        raise BadInput(f"can't tell whether HP already counts {quote(label)}. Remove it, and write HP as in 7/9")
    if plain_label(label) in ("armor", "armour") and all(re.fullmatch(r"-?\d+", cell) for cell in cells) and cells:
        raise BadInput(f"is {quote(label)} the armour class? If so, head it AC")
    return ""


def _check_ignored(columns: Sequence[Column], under: Sequence[Sequence[str]]) -> None:
    """Refuse to leave a stat at its default while numbers stand under a heading that names it, such as `AC value`."""
    given = {part.rstrip("+!") for column in columns for part in column.key.split("/")}
    for column, cells in zip(columns, under, strict=True):
        label = plain_label(column.label)
        if column.key or label in OTHER or not any(re.fullmatch(r"[+-]?\d+", cell) for cell in cells):
            continue
        for word in label.split():
            if (
                len(word) > 1
                and (key := NUMBERED.get(word)) in ("level", "ac", "str", "dex", "con")
                and key not in given
            ):
                raise BadInput(
                    f"is {quote(column.label)} the {word.upper()}? If so, head it just that; if not, rename it"
                )


def _kind_key(cells: Sequence[str], rules: HouseRules) -> str:
    """Whether a column under another heading, such as Type or Profession, holds classes or peoples."""
    found = {kinds(rules).get(cell.rstrip(" 0123456789").casefold(), ("", ""))[0] for cell in cells}
    return next((key for key in ("class", "people") if key in found), "")


def _name_column(keys: Sequence[str], under: Sequence[Sequence[str]], rules: HouseRules) -> int:
    """With no `Name` heading: the most varied column of words before the stats, or -1."""
    first = next((index for index, key in enumerate(keys) if key not in ("", "number")), 0)
    worded = [index for index in range(first) if under[index] and all(re.search(r"[^\W\d]", c) for c in under[index])]
    return max(worded, key=lambda index: (not _kind_key(under[index], rules), len(set(under[index]))), default=-1)


def _number_key(label: str, cells: Sequence[str], before_name: bool) -> str:
    """Whether `#` or `No.` counts fighters or only numbers the rows."""
    is_running = [cell.rstrip(".") for cell in cells] == [str(number + 1) for number in range(len(cells))]
    if all(cell == "1" for cell in cells) or (before_name and is_running):
        return ""
    if before_name and len(set(cells)) == len(cells):
        raise BadInput(f"does {quote(label)} count fighters or number the rows? Head it Count or ID")
    return "count"


def read_row(place: str, cells: Sequence[str], columns: Sequence[Column], rules: HouseRules) -> Entry:
    entry = Entry(place)
    for column, cell in zip(columns, cells, strict=False):
        if not cell:
            continue
        if not column.key:
            entry.ignored += [] if is_nothing(cell) else [f"{column.label}: {cell}" if column.label else cell]
            continue
        with at(f"{place}, {column.place or column.key}"):
            if len(cell) > LONGEST_STAT:
                raise BadInput(f"{quote(cell)} is longer than {LONGEST_STAT} characters")
            _read_cell(entry, column, cell, rules)
    if missing := [column.label for column in columns[len(cells) :] if column.key]:
        entry.notes.append(f"the row stops short of {', '.join(missing)}")
    if not entry.name:
        if any(column.key == "name" for column in columns) or not entry.has("class"):
            raise BadInput(f"{place}: no name is given. Give each fighter one, under the heading Name")
        entry.name = next(stat.text for stat in entry.stats if stat.key == "class")
    if not any(column.key == "class" for column in columns):
        take_kinds(entry, rules)
    return entry


def _read_cell(entry: Entry, column: Column, cell: str, rules: HouseRules) -> None:
    if column.key == "name":
        _read_name(entry, unwrapped(cell) if cell[0] == "#" else cell, rules)
    elif column.key == "class":
        _read_class(entry, unwrapped(cell).removesuffix("."), rules)
    elif column.key == "stats":
        entry.take(read_stats(tokens(cell, rules), cell, rules))
    else:
        entry.stats.append(Stat(column.key, column.label, cell, column.place))


def _read_name(entry: Entry, cell: str, rules: HouseRules) -> None:
    """A name, which may have stats after it, as in `Oska (Merc 2)`."""
    entry.name = cell
    name, bracket, rest = cell.partition("(")
    found = tokens(rest, rules)
    is_stats = any(token.kind in (Kind.CLASS, Kind.PEOPLE) or token.key == "level" for token in found)
    if bracket and name and is_stats and not any(token.kind is Kind.WORD for token in found):
        entry.name = name.strip()
        entry.take(read_stats(found, rest, rules))


def _read_class(entry: Entry, cell: str, rules: HouseRules) -> None:
    """A class, which may come with a level and a people: `Merc 2`, `Spider/3`, `2nd level Kutya Spider`, `0`."""
    if is_nothing(cell) or cell.casefold() in ("nm", "normal man", "no class"):
        return
    if any(fold(cell) == fold(name) for name, _ in rules.multipliers) and cell.casefold() not in kinds(rules):
        entry.stats.append(Stat("class", "class", cell))
        return
    text = " ".join(re.sub(r"[/(),.]|(?<=[^\W\d])-(?=\d)|(?<=\d)-(?!l)|(?<!\S)-(?!\S)", " ", cell).split())
    text = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)$", "", text)
    if found := re.fullmatch(r"(\d+)(?:st|nd|rd|th)?(?: (?!l(?:eve|v)|hd)(.*))?", text, re.I):
        entry.stats.append(Stat("level", "level", str(level(found[1]).value)))
        text = found[2] or ""
    if text and not any(token.key for token in tokens(text, rules)):
        raise unknown_class(re.sub(r" ?\d+$", "", text) or text, rules)
    read = read_stats(tokens(text, rules), text, rules)
    if read.ignored and not read.has("class"):
        raise unknown_class(read.ignored[0], rules)
    entry.take(read)
