"""What each column of a table holds, and one row of it as an entry."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bonus import known_class
from ...rules.errors import BadInput, at, quote
from .grammar import UNUSED, phrases
from .model import Entry, Stat
from .names import take_kinds
from .stats import read_stats
from .values import is_nothing, two_classes, unwrapped, without_point
from .words import ABILITIES, HP_KEYS, LISTS, NUMBERED, OTHER, WOUNDS, check_slip, kinds, label_key, plain_label

LONGEST_STAT = 500


class Column(NamedTuple):
    """A column of a roster's table: the stat that it holds, its heading, and where it is."""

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
    """What each column of a table holds. `places` are the labels' rows, in a table with a fighter a column."""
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
    if "int" in keys:
        index = keys.index("int")
        columns[index] = columns[index]._replace(key=_int_key([*map(without_point, under[index])], keys, rules))
    if not {*HP_KEYS, "stats"} & {part for key in keys for part in key.split("/")}:
        raise BadInput(f"no HP is given: no heading says HP. They are {quote(', '.join(filter(None, labels)))}")
    return columns


def _key(label: str, cells: Sequence[str]) -> str:
    label = label[:LONGEST_STAT]
    if plain_label(label) == "d" and any(re.search(r"\d-\d|d\d", cell) for cell in cells):
        return ""
    if key := heading_key(label):
        return key
    check_slip(plain_label(label) if cells and (label[3:] or re.search(r"\d", "".join(cells))) else "", "label")
    return ""


def _check_ignored(columns: Sequence[Column], under: Sequence[Sequence[str]]) -> None:
    """Refuse to ignore numbers under a heading that may be about a stat, such as `Wounds` or `AC value`."""
    missing = {"level", "ac", *ABILITIES[:3]} - {key.rstrip("+!") for each in columns for key in each.key.split("/")}
    for column, cells in zip(columns, under, strict=True):
        label = plain_label(column.label)
        numbers = [cell for cell in cells if re.fullmatch(r"[+-]?\d+", cell)]
        for word in label.split() if numbers and not column.key and label not in (*OTHER, *LISTS) else ():
            if word in WOUNDS and any(map(int, numbers)):
                raise BadInput(f"can't tell whether HP already counts {quote(column.label)}. Write HP as in 7/9")
            key = "ac" if label in ("armor", "armour") else NUMBERED.get(word, "")
            if word[1:] and key in missing:
                raise BadInput(f"is {quote(column.label)} the {key.upper()}? If so, head it that; if not, rename it")


def _int_key(cells: Sequence[str], keys: Sequence[str], rules: HouseRules) -> str:
    """A spreadsheet drops the sign of +1, so the whole table says whether an INT of 1 to 3 is a score."""
    if all(map(str.isdecimal, cells)) and any(cell not in ("0", "1", "2", "3") for cell in cells):
        return "int!"
    has_modifiers = {*ABILITIES[:3]} & {key.rstrip("+") for key in keys} and rules.ability_scores != "classic"
    return "int+" if has_modifiers and all(re.fullmatch(r"[+-]\d+|[0-3]", cell) for cell in cells) else "int"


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
    """The stats in one row of a roster's table."""
    entry = Entry(place)
    for column, cell in zip(columns, cells, strict=False):
        if not cell:
            continue
        if not column.key:
            entry.ignored += [] if is_nothing(cell) else [f"{column.label}: {cell}" if column.label else cell]
            continue
        with at(spot := f"{place}, {column.place or column.key}"):
            if len(cell) > LONGEST_STAT:
                raise BadInput(f"{quote(cell)} is longer than {LONGEST_STAT} characters")
            entry.stats += [stat._replace(place=spot) for stat in _cell_stats(entry, column, cell, rules)]
    if missing := [column.label for column in columns[len(cells) :] if column.key]:
        entry.notes.append(f"the row stops short of {', '.join(missing)}")
    if not entry.name:
        if any(column.key == "name" for column in columns) or not entry.has("class"):
            raise BadInput(f"{place}: no name is given. Give each fighter one, under the heading Name")
        entry.name = next(stat.text for stat in entry.stats if stat.key == "class")
    if not any(column.key == "class" for column in columns):
        take_kinds(entry, rules)
    return entry


def _cell_stats(entry: Entry, column: Column, cell: str, rules: HouseRules) -> list[Stat]:
    """A name, a class or a whole stat line may hold several: `Oska (Merc 2)`, `2nd level Kutya Spider`."""
    if column.key == "name":
        entry.name = unwrapped(cell) if cell[0] == "#" else cell
        name, bracket, rest = cell.partition("(")
        cell = bracket + rest
        keys = {each.key for each in phrases(cell, rules)}
        if not (name and keys & {"class", "people", "level", "pronoun"}) or keys & {*UNUSED} - {"mark"}:
            return []
        entry.name = name.strip()
    elif column.key == "class":
        cell = _class_text(unwrapped(cell).removesuffix("."), rules)
    elif column.key != "stats":
        return [Stat(column.key, column.label, cell)]
    read = read_stats(phrases(cell, rules), cell, rules)
    if column.key == "class" and read.ignored and not read.has("class"):
        known_class(read.ignored[0], rules)
    entry.ignored += read.ignored
    return read.stats


def _class_text(cell: str, rules: HouseRules) -> str:
    """`Spider/3`, `Spider (3)`, `3rd Spider` and `0`, as a stat line would have them."""
    if is_nothing(cell) or cell.casefold() in ("nm", "normal man", "no class"):
        return ""
    if re.fullmatch(r"[^\W\d][\w -]*(?:/ ?[^\W\d][\w -]*)+", cell):
        found = [each.key for each in phrases(cell, rules)]
        if "classes" in found or found.count("class") > 1:
            raise two_classes(cell)
    text = " ".join(re.sub(r"[/(),.]|(?<=[^\W\d])-(?=\d)|(?<=\d)-(?!l)|(?<!\S)-(?!\S)", " ", cell).split())
    text = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)$", "", text)
    return re.sub(r"(?i)^(\d+)(?:st|nd|rd|th)?(?: (?!l(?:eve|v)|hd)|$)", r"level \1, ", text)
