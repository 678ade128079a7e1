"""`grapplewise card`."""

import inspect
import logging
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ...rules import BadInput
from ...solver.scenario import AnyScenario, bhakashal_only
from ..options import Json, print_json, takes_scenario
from ..output import Force, Writer, checked_ending

_log = logging.getLogger(__name__)
_OUT = "Write it to a .txt, .md or printable .html file, or store it as .json for the arena and play."
_AGAINST = (
    "Tune it for one opponent alone: typical, cautious, stubborn, read (the scenario's), exact (best play), all-in, "
    "never, cheapest-lead:N or random."
)
_FROM = "Fit its spending rules to an agent: a name, a trained network, a card, or module:callable."
_SCREEN = "Make the GM's screen: what each kind of NPC pays under each story. It takes only a scenario's house rules."
_FOR_THE_SCREEN = ("scenario", "rule", "out", "force", "screen", "as_json")


@takes_scenario
def _card(
    scenario: AnyScenario,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help=_OUT)] = None,
    force: Force = False,
    side: Annotated[str, typer.Option("--side", metavar="SIDE", help="Whose card: grapplers or target.")] = "grapplers",
    against: Annotated[str | None, typer.Option(metavar="NAME", help=_AGAINST)] = None,
    held: Annotated[
        bool, typer.Option("--held", help="For --from and a stored card's figures: the contest starts held.")
    ] = False,
    agent: Annotated[str | None, typer.Option("--from", metavar="AGENT", help=_FROM)] = None,
    screen: Annotated[bool, typer.Option("--screen", help=_SCREEN)] = False,
    as_json: Json = False,
) -> None:
    """Make a page that runs one side of a fight, or with --screen a page for every NPC."""
    from ...agents.card import make_card
    from ...agents.cards.screen import make_screen
    from ...agents.registry import load_agent
    from ...files.text import write_whole
    from ...reports.card import LAYOUTS, card_json
    from ...reports.card.screen import SCREEN_LAYOUTS, screen_json
    from ...solver.progress import notices

    layouts: Mapping[str, Callable[[Any], str]] = SCREEN_LAYOUTS if screen else LAYOUTS
    layout, writer = layouts[checked_ending(out, layouts) if out else ".txt"], Writer("card", force)
    if out:
        writer.check(out)
    if teacher := None if agent is None else load_agent(agent):
        teacher.warn(scenario)
    made: Any
    if screen:
        made = make_screen(bhakashal_only(scenario, "card").setup.house_rules)
    else:
        made = make_card(scenario, side, against, held, notices("Making the card"), teacher)
    if out:
        with writer.writing(out):
            write_whole(out, layout(made))
        _log.info("Wrote %s", out)
    if as_json:
        print_json(screen_json(made) if screen else card_json(made))
    elif not out:
        print(layout(made), end="")


@wraps(_card)
def command(**given: Any) -> None:
    if given["screen"]:
        for name, parameter in inspect.signature(_card).parameters.items():
            if name not in _FOR_THE_SCREEN and (given[name] or None) != (parameter.default or None):
                raise BadInput("--screen covers every NPC and story. It takes only SCENARIO, --rule, --out and --json")
        given["scenario"] = given["scenario"] or "alley"  # for its house rules, which are the usual ones
    _card(**given)
