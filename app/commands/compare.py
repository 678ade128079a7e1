"""`grapplewise compare`."""

from typing import Annotated

import typer

from ...solver.scenario import AnyScenario
from .. import sweep_options as flags
from ..job_options import Cluster, Fresh, Workers
from ..options import Json, takes_scenario
from ..output import Force, Writer

_WITH = "Add a row with one or more changes, as in bidding=single,tie=target. Repeatable."


@takes_scenario
def command(
    scenario: AnyScenario,
    vary: flags.Vary = None,
    together: Annotated[list[str] | None, typer.Option("--with", metavar="CHANGES", help=_WITH)] = None,
    fight: flags.WholeFight = None,
    held: flags.Held = False,
    opens: flags.Opens = None,
    exact: flags.Exact = False,
    estimate: flags.Estimate = False,
    simulate: flags.Simulate = None,
    out: flags.Out = None,
    force: Force = False,
    measure: flags.Measure = None,
    as_json: Json = False,
    hours: flags.Hours = 1,
    workers: Workers = None,
    cluster: Cluster = None,
    fresh: Fresh = False,
) -> None:
    """Show what a house rule or another change does to the odds.

    Example: grapplewise compare alley --vary tie --with hp_cap=2
    """
    from ...reports.designer.grids import plan_comparison

    question = flags.read_question(scenario, fight, held, opens, exact, simulate, estimate)
    plan = plan_comparison(scenario, vary or [], together or [], question, hours)
    output = flags.Output(out or [], Writer("compare", force), measure, as_json).checked(plan.unsolved)
    output.give(plan.run(workers, cluster, fresh))
