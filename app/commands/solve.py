"""`grapplewise solve`."""

from typing import Annotated

import typer

from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario

_EXACT = "Leave out critical effects and the like, and solve the rest exactly. Refuse if that is too large."


@takes_scenario
def command(
    scenario: AnyScenario,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="The most rounds that the fight can last.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help=_EXACT)] = False,
    estimate: Annotated[bool, typer.Option("--estimate", help="Estimate, even if it could be solved.")] = False,
    as_json: Json = False,
) -> None:
    """Give the odds of the whole fight, and what an HP is worth in it.

    Example: grapplewise solve alley
    """
    from ...agents.advisor.questions import solve

    answer = solve(scenario, rounds, exact, estimate=estimate)
    if as_json:
        print_json(answer.to_json())
    else:
        print(system_of(scenario.setup).solve_text.load()(answer))
