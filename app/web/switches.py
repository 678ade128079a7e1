"""What the form may change in a scenario besides its fighters, each by its place in a scenario file."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ...files.scenario import change_scenario
from ...files.tables import Typed, seldom_keys, to_table
from ...rules import BadInput
from ...rules.errors import pick
from ...rules.systems import TABLE, setup_class
from ...solver.scenario import AnyScenario
from .labels import switch_words

_PARTS = ("encounter", "house_rules")
_STAKES = ("story", "motives.target", "motives.grapplers")


@cache
def switches(system: str) -> dict[str, list[str]]:
    """Each with its values. A number has none."""
    found: dict[str, list[str]] = {}
    for part in _PARTS:
        table = get_type_hints(setup_class(system))[part]
        for key, hint in get_type_hints(table).items():
            if get_origin(hint) is not tuple and key not in seldom_keys(table):
                words = get_args(hint) if get_origin(hint) is Literal else ("true", "false") if hint is bool else ()
                found[f"{part}.{key}"] = list(words)
    return found


def switch_values(scenario: AnyScenario) -> dict[str, str]:
    tables = {part: to_table(getattr(scenario.setup, part)) for part in _PARTS}
    places = (place.split(".") for place in switches(scenario.system))
    return {f"{part}.{key}": str(tables[part].get(key, "none")).lower() for part, key in places}


def changed(base: AnyScenario, changes: Mapping[str, str]) -> tuple[AnyScenario, list[str]]:
    """The scenario with those changes that its system has, and the labels of the others."""
    own = [*_STAKES, *switches(base.system)]
    known = dict.fromkeys([*own, *(place for system in TABLE for place in switches(system))])
    asked: dict[str, Any] = {pick(place, known, "setting"): Typed(value) for place, value in changes.items()}
    try:
        scenario = change_scenario(base, {place: value for place, value in asked.items() if place in own})
    except BadInput as error:
        for place in asked:
            if str(error).startswith(start := place.replace(".", ": ") + ": "):
                raise BadInput(str(error).removeprefix(start)).at(switch_words(place)) from None
        raise
    return scenario, [switch_words(place) for place in asked if place not in own]
