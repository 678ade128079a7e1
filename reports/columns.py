"""Tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..rules.errors import printable

_NEVER_WRAPS = 10_000


def columns(rows: Iterable[Sequence[str]], align: str = "<>", indent: int = 2) -> list[str]:
    """The rows as lines. `align` has `<` or `>` for each column, and its last sign serves all that follow.

    >>> columns([["Byam", "12"], ["Bambel", "5"]], indent=0)
    ['Byam    12', 'Bambel   5']
    """
    rows = list(rows)
    signs = align.ljust(count := max(map(len, rows), default=0), align[-1])[:count]
    table = Table.grid(*(Column(justify="left" if sign == "<" else "right") for sign in signs), padding=(0, 2))
    for row in rows:
        table.add_row(*map(Text, map(printable, row)))  # as Text, so that a user's brackets are not markup
    lines = Console(width=_NEVER_WRAPS).render_lines(table, pad=False)
    return [(" " * indent + "".join(piece.text for piece in line)).rstrip() for line in lines]
