"""Which rows of a table add up the others. A fighter may be called Sum or Total Recall."""

import re
from collections.abc import Sequence

from .cells import Column
from .words import HP_KEYS

_SURELY = re.compile(r"(?:grand |sub-?)?totals?(?: (?:hp|hit points|xp|\(.*\)))?|.*:", re.I)
_PERHAPS = re.compile(r"(?:(?:grand |sub-?)?totals?\b.{0,20}|(?P<mean>average|avg|mean)|sum):?", re.I)
_FIGURE = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?")


class Totals:
    """Give `is_total` the rows in order, since a total may be of those since the last one."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
        self._keys = [column.key for column in columns]
        self._hp_key = next((key for key in HP_KEYS if key in self._keys), "hp")
        self._all = _sums([self._hit_points(row) for row in rows if not _PERHAPS.fullmatch(self._name(row))])
        self._since: list[tuple[str, str]] = []

    def is_total(self, row: Sequence[str]) -> bool:
        """A row with a class is a fighter's. So is one with a doubtful name, unless its HP add up the others'."""
        name, (hp, count) = self._name(row), self._hit_points(row)
        found = _PERHAPS.fullmatch(name)
        if not found or (self._cell(row, "name") and re.search(r"[^\W\d]{2}", self._cell(row, "class", "stats"))):
            self._since.append((hp, count))
            return False
        is_total = bool(_SURELY.fullmatch(name)) or not self._cell(row, "name") or not re.match(r"\d", hp)
        if not is_total and _FIGURE.fullmatch(hp):
            figure, sums = float(hp.replace(",", ".")), [*self._all, *_sums(self._since)]
            is_total = any(abs(figure - total / (number if found["mean"] else 1)) <= 0.5 for total, number in sums)
        if is_total:
            self._since = []
        return is_total

    def _cell(self, row: Sequence[str], *keys: str) -> str:
        return next((cell for key, cell in zip(self._keys, row, strict=False) if key in keys), "")

    def _name(self, row: Sequence[str]) -> str:
        return self._cell(row, "name") or next(filter(None, row), "")

    def _hit_points(self, row: Sequence[str]) -> tuple[str, str]:
        return self._cell(row, self._hp_key), self._cell(row, "count")


def _sums(rows: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    """What two or more rows' HP may add up to, and of how many: as a spreadsheet adds them, and as a person does."""
    plain = [int(hp) for hp, _ in rows if re.fullmatch(r"\d{1,9}", hp)]
    each = [(int(now), count) for hp, count in rows for now in re.findall(r"(?<![\d/])\d{1,9}", hp)]
    counted = [now * (int(count) if re.fullmatch(r"\d{1,3}", count) else 1) for now, count in each]
    return [(sum(found), len(found)) for found in (plain, [now for now, _ in each], counted) if found and rows[1:]]
