"""Old files, brought up to today's version as they are read. Nothing outside `files/` knows that versions exist."""

from collections.abc import Mapping
from typing import Any, Final

from ..rules.errors import fold
from ..rules.systems import DEFAULT_SYSTEM
from .tables import Table, Typed
from .text import check_format

SCENARIO_FORMAT: Final = 3

_FORMAT_2_RULES = {"numbing_blow": "actions", "size_matters": False, "usual_speed": "none"}
_FORMAT_1_RULES = _FORMAT_2_RULES | {
    "sweep_leaves_prone": False,
    "knock_back_clears": "everyone",
    "charge_needs": "any_charge",
    "blind_stops_spells": False,
    "overbearing_dismounts": False,
    "second_weapon_strikes": False,
    "second_rank_grapples": True,
    "free_action": "blow",
    "hp_lowers_delay": True,
    "recount_group_bonus": False,
    "mobs": False,
}
# By system and format: the rulings that its fights were played by, where today's defaults differ.
_PLAYED_BY: Mapping[tuple[str, int], Table] = {
    ("bhakashal", 1): _FORMAT_1_RULES,
    ("bhakashal", 2): _FORMAT_2_RULES,
    ("mecha", 1): {"kicks": False},
}
# Before format 3 a story set none of these, and a record left out those that were off.
_ENCOUNTER = {"rounds": 4, "pursuits": 0, "secure": "none", "morale": "none", "melee": False}
_OLD_ACTIONS = dict.fromkeys(("win", "critical", "lead", "price", "excess"), "take") | {
    "safe": "keep",
    "beyond": "keep",
}


def current_scenario(table: Mapping[str, Any]) -> Table:
    """A scenario's table as today's format would say it, without the key `format`. It takes today's rulings."""
    format = _format(table)
    found = {key: value for key, value in table.items() if fold(str(key)) != "format"}
    if format == 1 and _get(found, "story") is None:
        found = _filled(found, "motives", {"target": "determined", "grapplers": "hired"})
    if format == 1 and _system(found) == "swarm":  # its STR modifier did not follow the score
        found = _filled(found, "target", {"str": 0})
    return found


def as_played(table: Mapping[str, Any]) -> Table:
    """The scenario in a log or another record, in today's format, with the rules that it was played by."""
    format, found = _format(table), current_scenario(table)
    if rules := _PLAYED_BY.get((_system(found), format)):
        found = _filled(found, "house_rules", rules)
    if format < SCENARIO_FORMAT and _system(found) == "bhakashal":
        found = _filled(found, "encounter", _ENCOUNTER)
    return {"format": SCENARIO_FORMAT, **found}


def current_card(table: Mapping[str, Any]) -> Table:
    """A stored card with only today's actions. Any format may have the first one's, since cards can be edited."""
    rules = table["rules"]
    return {**table, "rules": [*map(_current_rule, rules)] if isinstance(rules, list) else rules}


def _current_rule(rule: Any) -> Any:
    """The nearest of today's rules. Anything that is not an old one is left for the reader to take or refuse."""
    if not isinstance(rule, Mapping) or (old := fold(str(_get(rule, "action")))) not in _OLD_ACTIONS:
        return rule
    found = {"by": 0, "limit": 0, "when": []} | {fold(key): value for key, value in rule.items()}
    if old == "lead" and isinstance(points := found["by"], int):
        found["by"] = points + 1 if points > 1 else 0  # it takes a point more to pass him
    if old != "excess" and isinstance(found["when"], list):  # its limit counted all that was paid on the roll
        found["when"] = [*found["when"], {"fact": "own_paid", "test": "at_most", "number": found["limit"]}]
    return found | {"action": _OLD_ACTIONS[old]}


def _format(table: Mapping[str, Any]) -> int:
    format: Any = _get(table, "format", SCENARIO_FORMAT)
    format = int(format) if isinstance(format, Typed) and format.isdecimal() else format
    check_format(format, SCENARIO_FORMAT)
    return int(format)


def _system(table: Table) -> str:
    return fold(str(_get(table, "system", DEFAULT_SYSTEM)))


def _get(table: Mapping[str, Any], name: str, default: object = None) -> object:
    return next((value for key, value in table.items() if fold(str(key)) == name), default)


def _filled(table: Table, name: str, defaults: Mapping[str, Any]) -> Table:
    """With the `defaults` that its table `name` lacks. Anything but a table is left for the reader to refuse."""
    key = next((key for key in table if fold(str(key)) == name), name)
    if not isinstance(own := table.get(key, {}), Mapping):
        return table
    return table | {key: {**own, **{each: value for each, value in defaults.items() if _get(own, each) is None}}}
