"""What the form may change in a scenario besides its fighters, each by its place in a scenario file."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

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
    """A system's house rules and encounter settings, each with its values. A number has none."""
    found: dict[str, list[str]] = {}
    for part in _PARTS:
        table = get_type_hints(setup_class(system))[part]
        for key, hint in get_type_hints(table).items():
            if get_origin(hint) is not tuple and key not in seldom_keys(table):
                words = get_args(hint) if get_origin(hint) is Literal else ("true", "false") if hint is bool else ()
                found[f"{part}.{key}"] = list(words)
    return found


def switch_values(scenario: AnyScenario) -> dict[str, str]:
    """The scenario's value for each setting that has a control on the page, as text."""
    tables = {part: to_table(getattr(scenario.setup, part)) for part in _PARTS}
    places = (place.split(".") for place in switches(scenario.system))
    return {f"{part}.{key}": str(tables[part].get(key, "none")).lower() for part, key in places}


class Changed(NamedTuple):
    """A scenario after the page's changes to its settings.

    `refused` has the cause for each change that can't be made. `unused` names other systems' switches.
    """

    scenario: AnyScenario
    refused: dict[str, str]
    unused: list[str]


def changed(base: AnyScenario, changes: Mapping[str, str]) -> Changed:
    """The scenario with those changes that it can take."""
    own = [*_STAKES, *switches(base.system)]
    known = dict.fromkeys([*own, *(place for system in TABLE for place in switches(system))])
    asked: dict[str, Any] = {pick(place, known, "setting"): Typed(value) for place, value in changes.items()}
    made, refused = {}, {}
    for place in filter(own.__contains__, asked):
        try:
            change_scenario(base, {place: asked[place]})
            made[place] = asked[place]
        except BadInput as error:
            refused[place] = str(error).removeprefix(place.replace(".", ": ") + ": ")
    return Changed(change_scenario(base, made), refused, [switch_words(place) for place in asked if place not in own])
