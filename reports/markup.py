"""Users' text in Markdown and HTML, where it must stay text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

# Entities rather than backslashes, since not every Markdown lets a backslash escape these.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", "$": "&#36;"}
_INLINE = re.compile(r"[\\`*_\[\]|#&<>~$]")
_OPENS_A_LIST = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[-+](?:\s|$)|-+$))")
_LINK = re.compile(r":(?=//)|(?<=www)\.|@", re.IGNORECASE)


def markdown_text(text: object) -> str:
    """`text` on one line, so that it shows as typed in a paragraph, a heading, a list or a table's cell."""
    line = _INLINE.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), " ".join(str(text).split()))
    return _OPENS_A_LIST.sub(r"\1\\", _LINK.sub(lambda found: f"&#{ord(found[0])};", line))


def markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """Every cell is escaped. The first `left` columns are set to the left, and the rest to the right."""
    rule = ["---" if column < left else "--:" for column in range(len(header))]
    head, *body = ([markdown_text(cell) for cell in row] for row in (header, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, rule, *body))


def render_html(template: str, /, **values: object) -> str:
    """Fill in a Jinja template, named by its path under reports/. Every value is escaped unless it is `Markup`."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
