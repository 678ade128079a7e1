"""Text as rows of cells, by whichever separator gives it a header."""

import csv
import io
import re
from collections.abc import Iterator

from ...rules.errors import BadInput
from .grid import Row, header_size
from .tidy import tidy

MOST_COLUMNS = 600

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_PIPE = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,200}\]\])")  # not an escaped one, nor that of [[page|name]]


def table_rows(text: str) -> list[Row] | None:
    """The rows of the table that `text` holds, or None if it holds none."""
    declared = _SEPARATOR_LINE.match(text)
    if declared:
        text = "\n" + text[declared.end() :]
    separators = [declared[1]] if declared and declared[1] in "\t;,|:~" else [mark for mark in "\t;," if mark in text]
    tables = [(list(_csv_rows(text, separator)), separator) for separator in separators]
    tables += [(list(_pipe_rows(text)), "|")] if "|" in text else []
    tables.append((list(_spaced_rows(text)), " "))
    sizes = [header_size(rows)[0] for rows, _ in tables]
    if not max(sizes):
        return None
    rows, separator = tables[sizes.index(max(sizes))]
    if separator == " ":
        _check_aligned(rows)
    elif separator != "|":
        _check_quotes(text, separator)
    return rows


def _row(place: str, cells: list[str]) -> Row:
    if any(cell.strip() for cell in cells[MOST_COLUMNS:]):
        raise BadInput(f"{place}: there are more than {MOST_COLUMNS} cells")
    return Row(place, [tidy(cell) if cell else "" for cell in cells[:MOST_COLUMNS]])


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    for number, cells in enumerate(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), start=1):
        yield _row(f"row {number}", [] if cells and cells[0].startswith("```") else cells)


def _check_quotes(text: str, separator: str) -> None:
    """Refuse a quote that is never closed, since it would swallow the fighters below it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        later_lines = [part for cell in cells for part in cell.split("\n")[1:]]
        if any(part.count(separator) >= max(len(cells) - 1, 1) for part in later_lines):
            raise BadInput(f"line {line}: a quote opens a cell, and is not closed before the next row")
        line = reader.line_num + 1


def _pipe_rows(text: str) -> Iterator[Row]:
    lines = [line.strip().lstrip("> ") for line in text.split("\n")]
    # Outside Markdown, a row that starts with a bar starts with a blank cell.
    is_markdown = any("-" in line and "|" in line and not line.strip("|-:+ ") for line in lines)
    is_framed = is_markdown or all(line.startswith("|") for line in lines if "|" in line)
    for number, line in enumerate(lines, start=1):
        cells = _PIPE.split(line.removeprefix("|").removesuffix("|") if is_framed else line)
        yield _row(f"line {number}", [] if line.startswith("```") else cells)


def _spaced_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), start=1):
        yield _row(f"line {number}", re.split(r"\s{2,}", line.strip(), maxsplit=MOST_COLUMNS - 1))


def _check_aligned(rows: list[Row]) -> None:
    """With only spaces between cells, a blank cell would shift all that follow it."""
    wide = [row for row in rows if len(row.cells) > 1]
    for row in wide:
        if len(row.cells) != len(wide[0].cells):
            raise BadInput(
                f"{row.place}: there are {len(row.cells)} cells, and {wide[0].place} has {len(wide[0].cells)}. "
                "Put a dash in each blank cell and two spaces between cells, or use tabs"
            )
