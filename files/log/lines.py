"""A log's lines, to and from JSON."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from ...rules.errors import BadInput, pick, quote
from ...rules.fields import Limits
from ...solver.scenario import AnyScenario
from ..migrations import as_played
from ..scenario import load_scenario, scenario_table
from ..tables import Table, from_table, read_at, read_value, spelt_keys, to_table
from ..text import check_format
from . import acts

FORMAT = 3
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
_ONE_OF = "an entry has one of: a list of acts, settings, title, undo, redo, or mend with kept, entries and left_out"
_NAMES = {cls: name for name, cls in _ACTS.items()}


class LogLine(NamedTuple):
    """An entry, everyone's HP after it, and the id of the tap on the page that made it."""

    entry: acts.Entry
    hp: object = None
    tap: str | None = None


def json_line(table: Table) -> str:
    """A table as one line of JSON. It is ASCII, so that no cut and no editor's encoding can spoil a name."""
    return json.dumps(table, allow_nan=False) + "\n"


def first_line(scenario: AnyScenario, settings: acts.Settings) -> str:
    """The line that starts a log: its format, settings and scenario."""
    table = scenario_table(scenario, fixed=True)
    return json_line({"kind": _KIND, "format": FORMAT, "settings": to_table(settings), "scenario": table})


def entry_line(line: LogLine, number: int) -> str:
    """One entry of a log, as a line of JSON."""

    def listed(made: tuple[acts.Act, ...]) -> list[Table]:
        return [{"act": _NAMES[type(act)], **to_table(act)} for act in made]

    body: Table
    match entry := line.entry:
        case acts.Undo() | acts.Redo():
            body = {"undo" if isinstance(entry, acts.Undo) else "redo": True}
        case acts.Settings():
            body = {"settings": to_table(entry)}
        case acts.Rename(title):
            body = {"title": title}
        case acts.Mended(kept, entries, left_out):
            body = {"mend": {"kept": kept, "entries": [*map(listed, entries)], "left_out": left_out}, "hp": line.hp}
        case _:
            body = {"acts": listed(entry), "hp": line.hp}
    return json_line({"entry": number, **body, **({"tap": line.tap} if line.tap else {})})


def parsed(line: str) -> Table | None:
    """The JSON object in a line, or None if the line is not one whole object."""
    try:
        table = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return table if isinstance(table, dict) else None


def read_first(line: str) -> tuple[AnyScenario, acts.Settings]:
    """How the log's fight began."""
    table = parsed(line)
    if table is None and json_line({"kind": _KIND})[:-2].startswith(line[: len(_KIND) + 11]):
        raise BadInput("the log's scenario is cut off or damaged, so there is no fight to open")
    if table is None or table.get("kind") != _KIND:
        raise BadInput("this is not a fight log. `grapplewise play` writes those")
    check_format(table.get("format"), FORMAT)
    table = spelt_keys(table, ("kind", "format", "settings", "scenario"))
    if not isinstance(table.get("scenario"), dict):  # never a name: a log must not send us to another file
        raise BadInput("the scenario is missing")
    scenario = load_scenario(as_played({"format": table["format"], **table["scenario"]}))
    return scenario, from_table(acts.Settings, table.get("settings", {}))


def read_entry(line: str, expected: int) -> LogLine:
    """The entry in a line of a log, which must have the `expected` number."""
    table = parsed(line)
    if table is None:
        raise BadInput("it is damaged, and is not one JSON object")
    table = spelt_keys(table, ("entry", "acts", "hp", "settings", "undo", "redo", "mend", "title", "tap"))
    if (number := table.pop("entry", None)) != expected:
        raise BadInput(f"entry {expected} should come next, and this is {quote(number)}")
    hp, tap = table.pop("hp", None), table.pop("tap", None)
    return LogLine(_entry(table), hp, tap and read_at("tap", Annotated[str, Limits(1, 64)], tap))


def _entry(table: Table) -> acts.Entry:
    match list(table.items()):
        case [("acts", listed)]:
            return _acts(listed)
        case [("settings", settings)]:
            return from_table(acts.Settings, settings)
        case [("title", _)]:
            return from_table(acts.Rename, table)
        case [("undo", True)]:
            return acts.Undo()
        case [("redo", True)]:
            return acts.Redo()
        case [("mend", {"kept": kept, "entries": [*entries], "left_out": [*left_out]})]:
            places = tuple(read_at("left_out", acts.Count, place) for place in left_out)
            return acts.Mended(read_at("kept", acts.Count, kept), tuple(map(_acts, entries)), places)
    raise BadInput(_ONE_OF)


def _acts(listed: object) -> tuple[acts.Act, ...]:
    if not (isinstance(listed, list) and listed):
        raise BadInput(_ONE_OF)
    return tuple(map(_act, listed))


def _act(table: Any) -> acts.Act:
    if not isinstance(table, dict) or "act" not in table:
        raise BadInput("each act is an object with the key 'act'")
    name = pick(read_value(str, table["act"]), _ACTS, "act")
    return from_table(_ACTS[name], {key: value for key, value in table.items() if key != "act"})
