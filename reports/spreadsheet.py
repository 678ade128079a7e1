"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..files.text import write_whole

Cell = str | float | None
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # and their full-width forms


def _cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))):
        return "'" + value
    return value


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Numbers stay numbers, None is an empty cell, and text that would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    # Quoting all text keeps "a;=1+1" in one cell where the list separator is a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in (header, *rows):
        writer.writerow(map(_cell, row))
    return text.getvalue()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Excel misreads accents without a byte order mark, but some scripts trip on it, so it comes only with them."""
    text = csv_text(header, rows)
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))
