"""`grapplewise odds`."""

from typing import Annotated

import typer

from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario

_AGAINST = (
    "Suppose that one side bids by habit, and not perfectly: typical, one habit such as all-in, or read for what the "
    "scenario says."
)
_SIDE = "With --against: the side that plays its best. Default: the one with a read of the other, or the grapplers."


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
    """Give the odds of one contest, before the dice are rolled.

    It takes that contest to decide the fight. For the whole fight, use solve.

    Example: grapplewise odds alley
    """
    from ...agents.advisor.questions import odds

    answer = odds(scenario, opens=opens, held=held, exact=exact, against=against, side=side, what_ifs=True)
    if as_json:
        print_json(answer.to_json())
    elif text := system_of(scenario.setup).odds_text:
        print(text.load()(answer))
