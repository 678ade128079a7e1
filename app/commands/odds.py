"""`grapplewise odds`."""

from typing import Annotated

import typer

from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario

_AGAINST = "Best play against a read: read (the scenario's, or else typical), typical, or one habit such as all-in."
_SIDE = "Who plays against it. Default: the side that has a read of the other, or else the grapplers."


@takes_scenario
def command(
    scenario: AnyScenario,
    opens: Annotated[
        str | None, typer.Option(metavar="SIDE", help="Who spends first: target or grapplers. Default: by initiative.")
    ] = None,
    held: Annotated[bool, typer.Option("--held", help="The target is already held.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly or refuse; never estimate.")] = False,
    against: Annotated[str | None, typer.Option(metavar="NAME", help=_AGAINST)] = None,
    side: Annotated[str | None, typer.Option("--side", metavar="SIDE", help=_SIDE)] = None,
    as_json: Json = False,
) -> None:
    """Give the odds of one contest, with best play, if nobody spends, and if one side won't quit."""
    from ...agents.advisor.questions import odds

    answer = odds(scenario, opens=opens, held=held, exact=exact, against=against, side=side, what_ifs=True)
    if as_json:
        print_json(answer.to_json())
    elif text := system_of(scenario.setup).odds_text:
        print(text.load()(answer))
