"""A combination of changes as a designer would say it."""

from collections.abc import Mapping

from ...files.sweep import Value
from ...rules.errors import fold
from ..designer.changes import Changes

# By name and value, or by name alone with room for the value.
_CLAUSES: Mapping[str, str] = {
    "critical": "a critical needs {}",
    "group_bonus=count": "each grappler adds the number who roll",
    "group_bonus=others": "each grappler adds one for each other who rolls",
    "group_bonus=none": "there is no bonus for numbers",
    "tie=standoff": "a tie changes nothing",
    "tie=target": "the target wins ties",
    "tie=grapplers": "the grapplers win ties",
    "bidding=open": "the sides bid until one stops",
    "bidding=single": "each side bids once",
    "hp_cap=none": "there is no limit to the HP on a roll",
    "hp_cap": "a fighter pays at most {} HP on a roll",
    "hp_on_initiative=true": "HP may be spent on initiative",
    "hp_on_initiative=false": "HP may not be spent on initiative",
    "no_critical_while_held=hold": "a hold stays if nobody has a critical",
    "no_critical_while_held=release": "a hold slips if nobody has a critical",
    "one_critical_each=higher": "with one critical each the higher score wins",
    "one_critical_each=held_target": "with one critical each a held target breaks free",
    "held_initiative=grapplers": "the grapplers spend first in a hold",
    "held_initiative=keep": "whoever spent first before a hold does so in it",
    "group": "the grapplers number {}",
    "rounds": "help arrives after round {}",
    "story": "the story is {}",
}


def _clause(name: str, value: Value) -> str:
    if known := _CLAUSES.get(f"{name}={fold(str(value))}") or _CLAUSES.get(name):
        return known.format(value)
    side, _, key = name.partition(".")
    if side in ("target", "grapplers") and "." not in key:
        whose = "the target's" if side == "target" else "the grapplers'"
        return f"{whose} {key.upper() if key in ('hp', 'ac', 'str', 'dex', 'con') else key} is {value}"
    return f"{name} is {value}"


def combination_words(changes: Changes) -> str:
    """For example: a critical needs 22; the grapplers win ties."""
    return "; ".join(_clause(name, value) for name, value in changes.items()) or "the scenario as given"
