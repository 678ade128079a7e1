"""`grapplewise report`."""

from pathlib import Path
from typing import Annotated

import typer

from ...files.text import write_whole
from ...rules.errors import printable
from ...solver.scenario import AnyScenario
from ..options import takes_scenario
from ..output import Force, Writer, checked_ending

_OUT = "Write it here: .html for the page with its charts, or .md or .txt for tables only. Default: print it."


@takes_scenario
def command(
    scenario: AnyScenario,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT)] = None,
    force: Force = False,
) -> None:
    """Write up a scenario: the odds, when to spend, and what HP, initiative and boosts are worth.

    Example: grapplewise report spiders --out spiders.html
    """
    from ...reports.document import document_html, document_markdown, document_text
    from ...reports.report import report

    if out is None:
        print(document_text(report(scenario)), end="")
        return
    layouts = {".html": document_html, ".htm": document_html, ".md": document_markdown, ".txt": document_text}
    ending = checked_ending(out, layouts)
    writer = Writer("report", force)
    writer.check(out)
    document = report(scenario)
    with writer.writing(out):
        write_whole(out, layouts[ending](document))
    print(f"{document.lead}\nWrote {printable(out)}")
