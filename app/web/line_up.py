"""The form that sets up a fight: what it offers, and what its answers mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args, get_origin, get_type_hints

from ...files.roster import Reading, Roster, pasted_scenario
from ...files.scenario import change_scenario
from ...files.tables import Table, Typed, from_table, spelt_keys, to_table
from ...reports.roster import echoes
from ...reports.words import motive_text
from ...rules import BadInput, Side
from ...rules.bhakashal import HouseRules
from ...rules.errors import pick
from ...solver.motives import MOTIVES
from ...solver.scenario import BhakashalScenario

_COUNTS = ("encounter.rounds", "encounter.pursuits")


@dataclass(frozen=True)
class _Choices:
    scenario: str = ""
    changes: tuple[tuple[str, str], ...] = ()


def _switches() -> dict[str, list[str]]:
    """What the form may change, by its place in a scenario file, with its values. A number has none."""
    found: dict[str, list[str]] = {place: [] for place in _COUNTS}
    for key, hint in get_type_hints(HouseRules).items():
        if get_origin(hint) is not tuple:
            words = get_args(hint) if get_origin(hint) is Literal else ("true", "false") if hint is bool else ()
            found[f"house_rules.{key}"] = list(words)
    return found


def offers() -> Table:
    return {"motives": {name: motive_text(motive) for name, motive in MOTIVES.items()}, "switches": _switches()}


def read_line_up(form: object, scenarios: Mapping[str, BhakashalScenario]) -> tuple[BhakashalScenario, Roster]:
    """The scenario, and how the pasted text was read. A name is only ever looked up in `scenarios`."""
    given = spelt_keys(form, ("scenario", "target", "grapplers", "changes"))
    target, grapplers = (pasted_text(given.pop(side, "")) for side in ("target", "grapplers"))
    choices = from_table(_Choices, given)
    base = scenarios[pick(choices.scenario, scenarios, "scenario")] if choices.scenario else None
    scenario, roster = pasted_scenario(target, grapplers, base)
    places = [*_switches(), "motives.target", "motives.grapplers"]
    changes: Table = {pick(place, places, "setting"): Typed(value) for place, value in choices.changes}
    if roster.readings:
        setup = scenario.setup
        more = f" and {len(setup.grapplers) - 1} more" if setup.grapplers[1:] else ""
        changes["title"] = f"{setup.target.name} against {setup.grapplers[0].name}{more}"
    return change_scenario(scenario, changes), roster


def pasted_text(text: object) -> str:
    if not isinstance(text, str):
        raise BadInput("stat lines must be text")
    return text


def line_up_json(scenario: BhakashalScenario, roster: Roster) -> Table:
    setup, table = scenario.setup, to_table(scenario.setup)
    pasted = {reading.fighter: reading for reading in roster.readings}
    everyone = Roster(tuple(pasted.get(each, Reading(each, "", (), (), ())) for each in setup.fighters))
    places = (place.split(".") for place in _switches())
    return {
        "fighters": [echo._asdict() for echo in echoes(everyone, setup.house_rules, setup)],
        "skipped": roster.skipped,
        "motives": {side: motive_text(scenario.motives[side]) for side in Side},
        "switches": {f"{part}.{key}": str(table[part].get(key, "none")).lower() for part, key in places},
    }
