"""What a fight has that a network's training had not."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...files.scenario import load_scenario
from ...rules import BadInput, Side, bhakashal
from ...solver.fight.estimated.limits import unfamiliar
from ...solver.play.tasks import get_task
from ...solver.scenario import AnyScenario
from .network import Network

_LOOKED_AT = 200  # of a task's rosters


def _numbers(scenario: AnyScenario) -> dict[str, Sequence[float]]:
    setup, motives = scenario.setup, [scenario.motives[side] for side in Side]
    numbers: dict[str, Sequence[float]] = {
        "such HP": [fighter.max_hp for fighter in setup.fighters],
        "this number of fighters": [len(setup.fighters)],
        "such stakes": [each.stake for each in motives],
    }
    return (
        numbers | {"such levels": [one.level for one in setup.fighters]}
        if isinstance(setup, bhakashal.Setup)
        else numbers
    )


def _kinds(scenario: AnyScenario) -> dict[str, Any]:
    motives = (scenario.motives[side] for side in Side)
    return {
        "such motives": [(each.spite, each.floor, each.retreats, each.hurt) for each in motives],
        "these house rules": scenario.setup.house_rules,
    }


def unfamiliar_to(network: Network, scenario: AnyScenario) -> Sequence[str]:
    """What this scenario has that a network was not trained on. Nothing is known unless `train` made it."""
    if not isinstance(plan := network.about.get("plan"), Mapping):
        return ()
    if plan.get("vary") and isinstance(scenario.setup, bhakashal.Setup):
        return unfamiliar(scenario.setup, scenario.motives)
    try:
        if isinstance(table := plan.get("scenario"), Mapping):
            seen = [load_scenario(table)]
        else:
            seen = [bout.scenario for bout in get_task(str(plan.get("task"))).training[:_LOOKED_AT]]
    except BadInput:
        return ()
    numbers, kinds = [*map(_numbers, seen)], [*map(_kinds, seen)]
    new = [name for name, own in _kinds(scenario).items() if all(each[name] != own for each in kinds)]
    for name, own in _numbers(scenario).items():
        known = [number for each in numbers for number in each.get(name, own)]
        new += [name] * (min(own) < min(known) or max(own) > max(known))
    return new
