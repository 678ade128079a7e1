"""The parts that answers share, as plain data."""

from collections.abc import Callable
from typing import Any

from ...files.tables import to_table
from ...rules import Side
from ...solver.motives import Motives
from ...solver.outlook import Outlook
from ...solver.scenario import AnyScenario

_DIGITS = 13  # past these is only the noise of adding floats


def by_side(figure: Callable[[Side], float]) -> dict[str, float]:
    return {side.value: round(figure(side), _DIGITS) + 0.0 for side in Side}


def chances(outlook: Outlook) -> dict[str, float]:
    return {result.value: round(p, _DIGITS) + 0.0 for result, p in outlook.p.items()}


def values(outlook: Outlook, motives: Motives, since: Outlook) -> dict[str, float]:
    return by_side(lambda side: outlook.value(side, motives[side], since))


def assumptions(scenario: AnyScenario) -> dict[str, Any]:
    return {"motives": to_table(scenario.motives), "house_rules": to_table(scenario.setup.house_rules)}
