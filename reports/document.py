"""A write-up with figures, laid out as a page, as Markdown or as text. All its words are plain text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ..solver.answer import Basis
from .charts import Chart, inline_svg
from .columns import columns
from .markup import markdown_table, markdown_text, render_html
from .words import basis_text

_TEXT_WIDTH = 100


class Exhibit(NamedTuple):
    """A figure: its numbers as a table, header first, and mostly a chart of them."""

    title: str
    caption: str
    basis: Basis
    table: Sequence[Sequence[str]]
    chart: Chart | None = None


class Section(NamedTuple):
    """A titled part of a document: paragraphs, then tables and charts."""

    title: str
    paragraphs: Sequence[str] = ()
    exhibits: Sequence[Exhibit] = ()
    paired: bool = False  # each two of them are to be read side by side


class Document(NamedTuple):
    """A report that can be written out as text or as a page."""

    title: str
    lead: str
    sections: Sequence[Section]


def document_html(document: Document) -> str:
    """One file, with no script and nothing to fetch."""
    return render_html(
        "document.html", document=document, basis_text=basis_text, svg=lambda chart: Markup(inline_svg(chart))
    )


def document_markdown(document: Document, pictures: Mapping[str, str] | None = None) -> str:
    """A document as Markdown. `pictures` has the file of each chart to show, by its exhibit's title."""
    return "\n\n".join(_markdown_blocks(document, pictures or {})) + "\n"


def _markdown_blocks(document: Document, pictures: Mapping[str, str]) -> Iterator[str]:
    yield from (f"# {markdown_text(document.title)}", markdown_text(document.lead))
    for section in document.sections:
        yield f"## {markdown_text(section.title)}"
        yield from map(markdown_text, section.paragraphs)
        for title, caption, basis, (header, *rows), _ in section.exhibits:
            yield f"**{markdown_text(title)}.** {markdown_text(caption)}".rstrip()
            if title in pictures:
                yield f"![{markdown_text(title)}]({pictures[title]})"
            yield markdown_table(header, rows)
            yield markdown_text(basis_text(basis))


def document_text(document: Document) -> str:
    """A document as plain text, with its tables and without its charts."""
    blocks = [document.title, _wrapped(document.lead)]
    for section in document.sections:
        blocks += [f"{section.title}\n{'-' * len(section.title)}", *map(_wrapped, section.paragraphs)]
        for title, caption, basis, table, _ in section.exhibits:
            lines = [_wrapped(f"{title}. {caption}"), *columns(table), _wrapped(basis_text(basis))]
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _TEXT_WIDTH, break_on_hyphens=False)
