"""From a file or pasted text to a roster."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import BadInput, at, fold, quote
from ..text import decode, read_bytes
from .delimited import table_rows
from .fighters import read_entries
from .grid import Row, header_size, read_grid
from .lines import is_stat_line, read_lines
from .model import Entry, Roster

MOST_LETTERS = 100_000
MOST_LINES = 5000

_DEFAULT_RULES = HouseRules()
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or .doc file, or a workbook with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}


def parse_roster(text: str, rules: HouseRules = _DEFAULT_RULES) -> Roster:
    """The fighters in pasted text: stat lines, or a table. It never opens a file.

    `rules` may add classes, through their `multipliers`.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > MOST_LETTERS or text.count("\n") > MOST_LINES:
        raise BadInput(f"a roster may have at most {MOST_LETTERS:,} characters and {MOST_LINES:,} lines")
    text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text)  # a terminal's colours
    if rows := table_rows(text):
        return _roster(*read_grid(rows, rules), rules)
    lines = [(f"line {number}", _unquoted(line)) for number, line in enumerate(text.split("\n"), start=1)]
    return _roster(*read_lines(lines, rules), rules)


def load_roster(path: str | os.PathLike[str], rules: HouseRules = _DEFAULT_RULES) -> Roster:
    """The fighters in a file. `gang.xlsx#Docks` picks a sheet, and `gang.csv#Oska,Tirrit` picks fighters."""
    file, choices = _split_choices(os.fspath(path))
    with at(file):
        data = read_bytes(Path(file))
        for start, kind in _OTHER_FORMATS.items():
            if data.startswith(start):
                raise BadInput(f"this is {kind}. Save it as xlsx, CSV or plain text")
        if data.startswith(b"PK\x03\x04"):
            roster, choices = _from_workbook(data, choices, rules)
        else:
            roster = parse_roster(decode(data), rules)
        for names in choices:
            roster = roster.only(names)
        return roster


def file_or_line(text: str, rules: HouseRules) -> Roster:
    """The fighters in a command-line value, which names a file or is itself a stat line."""
    if is_file(text, rules):
        return load_roster(text, rules)
    if not any(map(str.isdigit, text)) and not is_stat_line(text, rules):
        raise BadInput(
            f"there is no file {quote(text)}, and no such stock monster. A stat line needs HP, as in 'Orc, hp 6'. "
            f"The stock monsters are: {', '.join(MONSTERS)}"
        )
    return parse_roster(text, rules)


def is_file(text: str, rules: HouseRules) -> bool:
    """Whether this is a file's name, or was meant as one."""
    looks_so = re.search(r"\.[a-z]{2,4}(#|$)|^\S*[/\\]\S*$", text, re.I)
    return os.path.exists(_split_choices(text)[0]) or bool(looks_so and not is_stat_line(text, rules))  # noqa: PTH110


def _split_choices(path: str) -> tuple[str, list[str]]:
    """A file's own path, which may have a `#` in it, and the choices after that."""
    parts = path.split("#")
    for size in range(len(parts), 0, -1):
        if os.path.exists(file := "#".join(parts[:size])):  # noqa: PTH110 (pathlib raises on a name too long)
            return file, parts[size:]
    return path, []


def _unquoted(line: str) -> str:
    """A stat line without the quotes that a spreadsheet puts round a cell with commas in it."""
    cell = line.strip().rstrip(",;")
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return (cell[1:-1].replace('""', '"') if is_quoted else line).replace("\t", "; ").strip("; ")


def _roster(entries: list[Entry], skipped: list[str], rules: HouseRules) -> Roster:
    if not entries:
        found = f"no HP is given ({skipped[0]})" if skipped else "it is empty, or has only headings"
        raise BadInput(
            f"no fighters were found: {found}. Give stat lines such as 'Oska, Mercenary 2, hp 11, STR +1', "
            "or rows under headings such as Name and HP"
        )
    return Roster(read_entries(entries, rules), tuple(skipped))


def _from_workbook(data: bytes, choices: list[str], rules: HouseRules) -> tuple[Roster, list[str]]:
    """The one sheet with fighters on it, or the one chosen; and the choices that are left."""
    from .workbook import read_sheets  # openpyxl is slow to import

    sheets = read_sheets(data)
    if sum(len(row.text) for rows in sheets.values() for row in rows) > 3 * MOST_LETTERS:
        raise BadInput("the workbook has too much text for a roster. Save the fighters' sheet as CSV")
    titles = [title for title in sheets if choices and fold(title) == fold(choices[0])]
    if titles:
        choices = choices[1:]
    titles = titles or [title for title, rows in sheets.items() if _has_fighters(rows, rules)] or list(sheets)[:1]
    if not titles:
        raise BadInput("no fighters were found: the workbook is empty")
    if len(titles) > 1:
        listed = ", ".join(map(quote, titles))
        raise BadInput(f"the sheets {listed} all have fighters. Pick one by ending the file's name with #SHEET")
    rows = sheets.pop(titles[0])
    with at(f"sheet {quote(titles[0])}" if sheets else ""):
        lines = [(row.place, row.text) for row in rows]
        roster = _roster(*(read_grid(rows, rules) if header_size(rows)[0] else read_lines(lines, rules)), rules)
    return replace(roster, skipped=(*roster.skipped, *(f"sheet {quote(title)}" for title in sheets))), choices


def _has_fighters(rows: Sequence[Row], rules: HouseRules) -> bool:
    if header_size(rows)[0] > 1:
        return any(cell[:1].isdecimal() for row in rows for cell in row.cells)
    return any(is_stat_line(row.text, rules) for row in rows)
