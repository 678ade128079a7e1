"""A log's lines, to and from JSON."""

import json
from collections.abc import Mapping
from typing import Any

from ...rules.errors import BadInput, pick, quote
from ...solver.scenario import BhakashalScenario, bhakashal_only
from ..scenario import load_scenario, scenario_table
from ..tables import Table, from_table, read_value, spelt_keys, to_table
from ..text import check_format
from . import acts

FORMAT = 1
_KIND = "grapplewise fight log"
_ACTS: Mapping[str, type[acts.Act]] = {
    "roll": acts.Rolled,
    "move": acts.Moved,
    "hp": acts.SetHp,
    "bonus": acts.SetBonus,
    "score": acts.SetScore,
    "first": acts.SetFirst,
    "remove": acts.Remove,
    "join": acts.Join,
    "range": acts.HpRange,
}
_NAMES = {cls: name for name, cls in _ACTS.items()}


def _line(table: Table) -> str:
    """In ASCII, so that no cut and no editor's encoding can spoil a name."""
    return json.dumps(table, allow_nan=False) + "\n"


def first_line(scenario: BhakashalScenario, settings: acts.Settings) -> str:
    table = scenario_table(scenario, fixed=True)
    return _line({"kind": _KIND, "format": FORMAT, "settings": to_table(settings), "scenario": table})


def entry_line(number: int, entry: acts.Entry, hp: tuple[int, ...]) -> str:
    body: Table
    if isinstance(entry, tuple):
        body = {"acts": [{"act": _NAMES[type(act)], **to_table(act)} for act in entry], "hp": hp}
    elif isinstance(entry, acts.Settings):
        body = {"settings": to_table(entry)}
    else:
        body = {"undo" if isinstance(entry, acts.Undo) else "redo": True}
    return _line({"entry": number, **body})


def parsed(line: str) -> Table | None:
    """None for what is not one whole JSON object."""
    try:
        table = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return table if isinstance(table, dict) else None


def read_first(line: str) -> tuple[BhakashalScenario, acts.Settings]:
    table = parsed(line)
    if table is None and _line({"kind": _KIND})[:-2].startswith(line[: len(_KIND) + 11]):
        raise BadInput("the log's scenario is cut off or damaged, so there is no fight to open")
    if table is None or table.get("kind") != _KIND:
        raise BadInput("this is not a fight log. `grapplewise play` writes those")
    check_format(table.get("format"), FORMAT)
    table = spelt_keys(table, ("kind", "format", "settings", "scenario"))
    if not isinstance(table.get("scenario"), dict):  # never a name: a log must not send us to another file
        raise BadInput("the scenario is missing")
    scenario = bhakashal_only(load_scenario(table["scenario"]), "a fight log")
    return scenario, from_table(acts.Settings, table.get("settings", {}))


def read_entry(line: str, expected: int) -> tuple[acts.Entry, object]:
    """The entry, and the HP that it records."""
    table = parsed(line)
    if table is None:
        raise BadInput("it is damaged, and is not one JSON object")
    table = spelt_keys(table, ("entry", "acts", "hp", "settings", "undo", "redo"))
    if (number := table.pop("entry", None)) != expected:
        raise BadInput(f"entry {expected} should come next, and this is {quote(number)}")
    hp = table.pop("hp", None)
    return _entry(table), hp


def _entry(table: Table) -> acts.Entry:
    match list(table.items()):
        case [("acts", [_, *_] as listed)]:
            return tuple(map(_act, listed))
        case [("settings", settings)]:
            return from_table(acts.Settings, settings)
        case [("undo", True)]:
            return acts.Undo()
        case [("redo", True)]:
            return acts.Redo()
    raise BadInput("an entry has one of: a list of acts, settings, undo or redo")


def _act(table: Any) -> acts.Act:
    if not isinstance(table, dict) or "act" not in table:
        raise BadInput("each act is an object with the key 'act'")
    name = pick(read_value(str, table["act"]), _ACTS, "act")
    return from_table(_ACTS[name], {key: value for key, value in table.items() if key != "act"})
