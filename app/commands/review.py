"""`grapplewise review`."""

from typing import Annotated

import typer

from ...rules import BadInput
from ..options import Json, print_json

_LOG = "A fight's log, or the built-in byam. By default, the last fight played."


def command(
    log: Annotated[str | None, typer.Argument(metavar="LOG", help=_LOG, show_default=False)] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Estimate, even if it could be exact.")] = False,
    best_play: Annotated[bool, typer.Option("--best-play", help="Also grade against best play.")] = False,
    as_json: Json = False,
) -> None:
    """Say what was luck in a fight, and what each decision cost.

    Example: grapplewise review byam
    """
    from ...agents.advisor.review import review
    from ...files.log import recent_logs
    from ...reports.review import review_json, review_text
    from ...solver.progress import notices

    if log is None and not recent_logs():
        raise BadInput("no fight has been played yet. Name a log, or try: grapplewise review byam")
    found = review(recent_logs()[0] if log is None else log, notices("Reviewing the fight"), estimate)
    if as_json:
        print_json(review_json(found))
    else:
        print(review_text(found, best_play))
