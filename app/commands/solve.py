"""`grapplewise solve`."""

from typing import Annotated

import typer

from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ..options import Json, print_json, takes_scenario


@takes_scenario
def command(
    scenario: AnyScenario,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Rounds until help arrives.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly, under simple effects, or refuse.")] = False,
    estimate: Annotated[bool, typer.Option("--estimate", help="Estimate, even if it could be solved.")] = False,
    as_json: Json = False,
) -> None:
    """Give the odds of the whole fight under best play, and what an HP is worth in it."""
    from ...agents.advisor.questions import solve

    answer = solve(scenario, rounds, exact, estimate=estimate)
    if as_json:
        print_json(answer.to_json())
    else:
        print(system_of(scenario.setup).solve_text.load()(answer))
