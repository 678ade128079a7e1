"""Text as rows of cells, by the separator that stands between its headings."""

import csv
import re
from collections import Counter

from ...rules.errors import BadInput
from .grid import Row, header_size, heading
from .tidy import tidy

MOST_COLUMNS = 600

_DECLARED = re.compile(r'"?sep=([\t;,|:~])"?[,;\t]*(?=\n)', re.I)
_SPACES = "  "


def table_rows(text: str) -> list[Row] | None:
    """The rows of the table that `text` holds, or None if it holds none."""
    declared = _DECLARED.match(text)
    text = re.sub(r"(?m)^```.*", "", text[declared.end() if declared else 0 :])
    separator = declared[1] if declared else _separator(text)
    if not separator:
        return None
    is_csv = separator not in ("|", _SPACES)
    if separator == "|":
        text = _unframed(text)
    elif separator == _SPACES:
        text = "\n".join(re.sub(r"\s{2,}|\|", "|", line.strip()) for line in text.split("\n"))
    lines = [f"{line}\n" for line in text.split("\n")]
    delimiter, quote = (separator, '"') if is_csv else ("|", None)
    table = list(csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True))
    rows = [_row(f"{'row' if is_csv else 'line'} {number}", cells) for number, cells in enumerate(table, start=1)]
    if not header_size(rows)[0]:
        return None
    for row, cells in zip(rows, table, strict=True):  # a quote that is never closed swallows the fighters below it
        if any(part.count(separator) >= max(len(cells) - 1, 1) for cell in cells for part in cell.split("\n")[1:]):
            raise BadInput(f"{row.place}: a quote opens a cell, and is not closed before the next row")
    if separator == _SPACES:
        _check_aligned(rows)
    return rows


def _separator(text: str) -> str | None:
    """The one that is beside the most different headings. `csv.Sniffer` would take the commas of stat lines for it."""
    beside: set[tuple[str, str]] = set()
    for line in text.split("\n"):
        pieces = re.split(r" *([,;\t|]) *|( {2,})", line.strip(" "), maxsplit=MOST_COLUMNS)
        marks = [mark or _SPACES for mark in pieces[1::3]]
        for index, cell in enumerate(pieces[::3]):
            if len(cell) < 80 and (key := heading(tidy(cell.strip('"')))):
                beside |= {(mark, key) for mark in marks[max(index - 1, 0) : index + 1]}
    votes = Counter(mark for mark, _ in beside)
    return max(("\t", ";", ",", "|", _SPACES), key=votes.__getitem__) if votes else None


def _unframed(text: str) -> str:
    """Without Markdown's outer bars, and those that part no cells: an escaped one, and that of [[page|name]]."""
    text = re.sub(r"\[\[[^\[\]|\n]{0,200}\|", "[[", text).replace("\\|", "&#124;")
    lines = [line.strip().lstrip("> ") for line in text.split("\n")]
    # Outside Markdown, a row that starts with a bar starts with a blank cell.
    is_markdown = any("-" in line and "|" in line and not line.strip("|-:+ ") for line in lines)
    is_framed = is_markdown or all(line.startswith("|") for line in lines if "|" in line)
    return "\n".join(line.removeprefix("|").removesuffix("|") if is_framed else line for line in lines)


def _row(place: str, cells: list[str]) -> Row:
    if any(cell.strip() for cell in cells[MOST_COLUMNS:]):
        raise BadInput(f"{place}: there are more than {MOST_COLUMNS} cells")
    return Row(place, [tidy(cell) if cell else "" for cell in cells[:MOST_COLUMNS]])


def _check_aligned(rows: list[Row]) -> None:
    """With only spaces between cells, a blank cell would shift all that follow it."""
    wide = [row for row in rows if len(row.cells) > 1]
    for row in wide:
        if len(row.cells) != len(wide[0].cells):
            raise BadInput(
                f"{row.place}: there are {len(row.cells)} cells, and {wide[0].place} has {len(wide[0].cells)}. "
                "Put a dash in each blank cell and two spaces between cells, or use tabs"
            )
