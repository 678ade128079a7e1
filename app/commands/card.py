"""`grapplewise card`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario
from ..output import Force, Writer, checked_ending

_log = logging.getLogger(__name__)
_OUT = "Write it to a .txt, .md or printable .html file, or store it as .json for the arena and play."
_AGAINST = (
    "Tune it for one opponent alone: typical, cautious, stubborn, read (the scenario's), exact (best play), all-in, "
    "never, cheapest-lead:N or random."
)
_FROM = "Fit its spending rules to an agent: a name, a trained network, a card, or module:callable."


@takes_scenario
def command(
    scenario: AnyScenario,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT)] = None,
    force: Force = False,
    side: Annotated[str, typer.Option("--side", metavar="SIDE", help="Whose card: grapplers or target.")] = "grapplers",
    against: Annotated[str | None, typer.Option(metavar="NAME", help=_AGAINST)] = None,
    held: Annotated[bool, typer.Option("--held", help="Tune it for a contest in which the target is held.")] = False,
    agent: Annotated[str | None, typer.Option("--from", metavar="AGENT", help=_FROM)] = None,
    as_json: Json = False,
) -> None:
    """Make half a page of rules of thumb for one side, with what they are worth."""
    from ...agents.card import make_card
    from ...agents.registry import load_agent
    from ...files.text import write_whole
    from ...reports.card import LAYOUTS, card_json, card_text
    from ...solver.progress import notices

    layout = LAYOUTS[checked_ending(out, LAYOUTS)] if out else card_text
    writer = Writer("card", force)
    if out:
        writer.check(out)
    if teacher := None if agent is None else load_agent(agent):
        teacher.warn(scenario)
    card = make_card(scenario, side, against, held, notices("Making the card"), teacher)
    if out:
        with writer.writing(out):
            write_whole(out, layout(card))
        _log.info("Wrote %s", out)
    if as_json:
        print_json(card_json(card))
    elif not out:
        print(layout(card), end="")
