"""`grapplewise sweep`."""

from ...solver.scenario import AnyScenario
from .. import sweep_options as flags
from ..job_options import Cluster, Fresh, Workers
from ..options import Json, takes_scenario
from ..output import Force, Writer


@takes_scenario
def command(
    scenario: AnyScenario,
    vary: flags.Vary = None,
    across: flags.Across = None,
    goal: flags.Goal = None,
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
    """Solve every combination of the values given, or find those that come nearest to a goal.

    If it is interrupted, the same command goes on from where it stopped.

    Example: grapplewise sweep alley --vary level=1..5
    """
    from ...reports.designer.grids import plan_sweep

    question = flags.read_question(scenario, fight, held, opens, exact, simulate, estimate)
    plan = plan_sweep(scenario, vary or [], question, hours, across or [], goal)
    output = flags.Output(out or [], Writer("sweep", force), measure, as_json).checked(plan.unsolved)
    output.give(plan.run(workers, cluster, fresh))
