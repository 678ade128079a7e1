"""An xlsx workbook's sheets as rows of text."""

import datetime
import io
import warnings
import zipfile
from typing import Any
from xml.parsers import expat

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from ...rules.errors import BadInput
from .delimited import MOST_COLUMNS
from .grid import Row
from .tidy import tidy

_MOST_UNZIPPED = 10_000_000
_MOST_CELLS = 100_000
_MOST_ROWS = 2000
_TOO_BIG = "the workbook is too big for a roster. Copy the fighters to a new one, or save their sheet as CSV"


def read_sheets(data: bytes) -> dict[str, list[Row]]:
    """Each visible sheet that has something in it, by its name."""
    try:
        _check_size(data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which say nothing of fighters
            results, formulas = (load_workbook(io.BytesIO(data), data_only=saved) for saved in (True, False))
        shown = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
        sheets = {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in shown}
    except BadInput:
        raise
    except Exception:  # openpyxl meets a damaged file with almost any exception
        raise BadInput("this is not an xlsx workbook that can be read. Save it again as xlsx or CSV") from None
    return {title: rows for title, rows in sheets.items() if rows}


def _check_size(data: bytes) -> None:
    """Refuse a small file that would take long to open: openpyxl makes an object of every cell in a merged range."""
    cells = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal cells
        cells += 1
        if tag.endswith(("mergeCell", "hyperlink")) and "ref" in attributes:
            left, top, right, bottom = range_boundaries(attributes["ref"])
            cells += (abs((right or 16_384) - (left or 1)) + 1) * (abs((bottom or 1_048_576) - (top or 1)) + 1)
        if cells > _MOST_CELLS:
            raise BadInput(_TOO_BIG)

    def refuse_entities(*_: object) -> None:
        raise ValueError

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNZIPPED:
            raise BadInput(_TOO_BIG)
        for member in archive.infolist():
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EntityDeclHandler = count, refuse_entities
            with archive.open(member) as part:
                try:
                    parser.ParseFile(part)
                except expat.ExpatError:
                    continue  # a picture


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    # The public iterators would make every empty cell up to the farthest one that has a style.
    texts = {spot: _text(sheet.cell(*spot), cell) for spot, cell in formulas._cells.items() if cell.value is not None}
    texts = {spot: text for spot, text in texts.items() if text}
    height, width = (max((spot[axis] for spot in texts), default=0) for axis in (0, 1))
    if height > _MOST_ROWS or width > MOST_COLUMNS or height * width > _MOST_CELLS:
        raise BadInput(_TOO_BIG)
    banners = set()
    for merged in sheet.merged_cells.ranges:
        text = texts.get((merged.min_row, merged.min_col), "")
        if merged.min_col < merged.max_col:
            banners.add(merged.min_row)
        for row in range(merged.min_row, min(merged.max_row, height) + 1):  # a class merged down is each row's
            texts[row, merged.min_col] = text
    rows = []
    for number in range(1, height + 1):
        cells = [texts.get((number, column), "") for column in range(1, width + 1)]
        filled = [cell for cell in cells if cell]
        place = f"row {number} (hidden)" if sheet.row_dimensions[number].hidden else f"row {number}"
        rows.append(Row(place, filled if number in banners and len(filled) == 1 else cells))
    return rows


def _text(cell: Any, formula: Any) -> str:
    value = cell.value
    if value is None:  # a formula whose result is empty text, or was never worked out
        return "" if cell.data_type in ("s", "str") else str(getattr(formula.value, "text", formula.value))
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:+.10g}" if cell.number_format.lstrip('\\"').startswith("+") else f"{value:.10g}"
    return tidy(str(value))
