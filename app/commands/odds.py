"""`grapplewise odds`."""

from typing import Annotated

import typer

from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario


@takes_scenario
def command(
    scenario: AnyScenario,
    opens: Annotated[
        str | None, typer.Option(metavar="SIDE", help="Who spends first: target or grapplers. Default: by initiative.")
    ] = None,
    held: Annotated[bool, typer.Option("--held", help="The target is already held.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly or refuse; never estimate.")] = False,
    as_json: Json = False,
) -> None:
    """Give the odds of one contest, with best play and if nobody spends."""
    from ...agents.advisor.questions import odds

    answer = odds(scenario, opens=opens, held=held, exact=exact)
    if as_json:
        print_json(answer.to_json())
    elif text := system_of(scenario.setup).odds_text:
        print(text.load()(answer))
