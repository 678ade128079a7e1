"""Tables: finding the header, whether a fighter is a row or a column, and which rows are fighters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, zip_longest
from typing import NamedTuple

from ...rules.bhakashal import HouseRules
from ...rules.errors import BadInput, at, quote
from .cells import Column, columns_of, heading_key, read_row
from .lines import is_stat_line, read_lines
from .model import MOST_FIGHTERS, Entry
from .totals import Totals

LONGEST_LABEL = 40


class Row(NamedTuple):
    """A row of a table's cells, and where it is in the file."""

    place: str
    cells: Sequence[str]

    @property
    def text(self) -> str:
        return ", ".join(cell for cell in self.cells if cell)

    @property
    def is_rule(self) -> bool:
        return all(self.cells) and "-" in self.text and not self.text.strip("-:=+, ")


def heading(cell: str) -> str | None:
    """The stat that this cell would name as a column's heading, if any."""
    return heading_key(cell) if 0 < len(cell) <= LONGEST_LABEL else None


def _labels(cells: Sequence[str]) -> int:
    """How many different stats these cells name: 0 unless they could be a header."""
    keys = {key for cell in cells if (key := heading(cell))}
    has_anchor = keys & {"name", "hp", "current", "max_hp", "class", "level"}
    return len(keys) if has_anchor and (len(keys) > 1 or ("hp" in keys and len(cells) > 1)) else 0


def _headers(rows: Sequence[Row]) -> list[bool]:
    """Which rows are headers. One with no name in it needs numbers below, since `Olo, hp` is a fighter cut short."""
    found, has_numbers = [], False
    for row in reversed(rows):
        labels = _labels(row.cells)
        number = r"^[+-]?[\d/]+$" if labels > 1 else r"\d"  # one label alone is weak evidence
        is_worded = labels > 0 and not any(re.search(number, cell) for cell in row.cells)
        found.append(is_worded and (has_numbers or "name" in map(heading, row.cells)))
        has_numbers = has_numbers or any(re.fullmatch(r"[\d/., ]+", cell) for cell in row.cells)
    return found[::-1]


def header_size(rows: Sequence[Row]) -> tuple[int, bool]:
    """How many stats the best header names, and whether it runs down a column."""
    across = max((_rank(row.cells) for row in compress(rows, _headers(rows))), default=(False, 0))
    ranks = [_rank(column) for column in _edges(rows).values()]
    down = max((rank for rank in ranks if rank[1] > 1), default=(False, 0))
    return max(across, down)[1], down > across


def _edges(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The columns that could hold labels, by their index: the first three and the last."""
    wide = [row.cells for row in rows if len(row.cells) > 1]
    last = max(map(len, wide), default=1) - 1
    return {index: [cells[index] for cells in wide if index < len(cells)] for index in (0, 1, 2, last)}


def _rank(cells: Sequence[str]) -> tuple[bool, int]:
    """A header that says HP beats any that doesn't, since fighters may be called Max and Dex."""
    return any(re.search(r"(?i)hp|hit p", cell) and heading(cell) for cell in cells), _labels(cells)


def read_grid(rows: Sequence[Row], rules: HouseRules) -> tuple[list[Entry], list[str]]:
    """The entries in a table, and the rows that were skipped."""
    reader = _Reader(rules)
    if header_size(rows)[1]:
        reader.read_columns(rows)
    else:
        reader.read_rows(rows)
    return reader.entries, reader.skipped


@dataclass
class _Reader:
    rules: HouseRules
    entries: list[Entry] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def read_rows(self, rows: Sequence[Row]) -> None:
        """Read every table in `rows`: each header starts one, and a Markdown table of something else ends it."""
        header: list[Row] = []
        body: list[Row] = []
        for row, after, may_head in zip_longest(rows, rows[1:], _headers(rows)):
            is_header = may_head and _labels(row.cells) >= (2 if header else 1)
            is_after_text = body and len(body[-1].cells) < 2 and row.cells[1:] and not re.search(r"\d", row.text)
            is_other_table = after and after.is_rule and is_after_text
            if header and not body and _is_subheader(row, header):
                header.append(row)
            elif is_header or is_other_table:
                self._table(header, body)
                header, body = ([row], []) if is_header else ([], [row])
            else:
                body.append(row)
        self._table(header, body)

    def read_columns(self, rows: Sequence[Row]) -> None:
        edges = _edges(rows)
        side = max(edges, key=lambda index: _rank(edges[index]))
        stats = []
        for row in rows:
            is_labelled = side < len(row.cells) and heading(row.cells[side])
            is_title = sum(map(bool, row.cells)) < 2 and not is_labelled and not any(row.cells[side + 1 :])
            if len(row.cells) < 2 or row.is_rule or is_title:
                self._aside(row)
            else:
                stats.append(row)
        columns = dict(enumerate(zip_longest(*(row.cells for row in stats), fillvalue="")))
        found = columns_of(columns.pop(side, ()), list(columns.values()), self.rules, [row.place for row in stats])
        totals = Totals(found, list(columns.values()))
        for index, cells in columns.items():
            if any(cells):
                self._fighter(Row(f"column {index + 1}", cells), found, totals)

    def _table(self, header: list[Row], body: list[Row]) -> None:
        if not header:
            for row in body:
                self._aside(row)
            return
        labels = _stacked(header[0].cells, header[1].cells) if header[1:] else header[0].cells
        full = [row.cells for row in body if sum(map(bool, row.cells)) > 1 and not row.is_rule]
        with at(header[0].place):
            columns = columns_of(labels, full, self.rules)
        totals = Totals(columns, full)
        widths = {len(cells) for cells in full}
        for before, row in zip([*header[-1:], *body], body, strict=False):
            if _is_aside(row, before, columns):
                self._aside(row)
            elif len(row.cells) > len(labels) and (any(row.cells[len(labels) :]) or len(labels) in widths):
                raise BadInput(
                    f"{row.place}: there are {len(row.cells)} cells under {len(labels)} headings. "
                    "Put quotes round a cell that has the separator in it"
                )
            else:
                self._fighter(row, columns, totals)

    def _fighter(self, row: Row, columns: list[Column], totals: Totals) -> None:
        if len(self.entries) > MOST_FIGHTERS:
            return  # already too many, as `fighters` will say
        if totals.is_total(row.cells):
            self.skipped.append(f"{row.place}: {quote(row.text)}")
        else:
            self.entries.append(read_row(row.place, row.cells, columns, self.rules))

    def _aside(self, row: Row) -> None:
        """A row that is no part of a table: a title, a note or a stat line."""
        if is_stat_line(row.text, self.rules):
            entries, skipped = read_lines([(row.place, row.text)], self.rules)
            self.entries += entries
            self.skipped += skipped
        elif any(map(str.isalnum, row.text)):
            self.skipped.append(f"{row.place}: {quote(row.text)}")


def _is_subheader(row: Row, header: list[Row]) -> bool:
    """Whether this row only adds to the header above it, as `Now` and `Max` do under `HP`."""
    labels = [cell for cell in row.cells if heading(cell) or cell.casefold() in ("mod", "score", "bonus")]
    return len(header) == 1 and len(labels) > 1 and not re.search(r"\d", row.text.replace("THAC0", ""))


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    labels, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        choices = [f"{group} {below}", below, above] if below else [above]
        labels.append(next((label for label in choices if heading(label)), below or above))
    return labels


def _is_aside(row: Row, before: Row, columns: list[Column]) -> bool:
    """Whether a row in a table is blank, a heading, a footnote or a row of units. A name alone is a fighter's."""
    filled = [index for index, cell in enumerate(row.cells) if cell]
    if not filled or row.is_rule or len(row.cells) == 1:
        return True
    keys = {columns[index].key for index in filled if index < len(columns)}
    if "name" not in keys:
        is_units = all(re.fullmatch(r"[(\[]\D*[)\]]|[a-z%/ -]*", cell) for cell in row.cells)
        return is_units or (len(filled) == 1 and "class" not in keys and not re.fullmatch(r"[\d/]+", row.text))
    is_marked = row.text.endswith(":") or row.text.startswith(("#", "//", "-", "="))
    return len(filled) == 1 and (is_marked or not before.text)
