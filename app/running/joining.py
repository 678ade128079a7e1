"""Fighters who come into a fight that has begun."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from ...files.log.acts import Join
from ...files.roster import parse_roster
from ...reports.roster import doubts
from ...rules import BadInput
from ...rules.bhakashal.fighter import Fighter
from ...rules.bhakashal.notes import reading_notes
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import fold
from .view import View


def joining(text: str, view: View, ally: bool = False) -> tuple[list[Join], list[str]]:
    """The fighters whom stat lines or a monster's name describe, and what was assumed or ignored in reading them."""
    check_joining(view, text)
    rules = view.scenario.setup.house_rules
    roster = parse_roster(text, rules)
    fighters = numbered_on(roster.fighters, (row.name for row in view.fighters))
    return [Join(fighter, ally) for fighter in fighters], [*doubts(roster), *reading_notes(fighters, rules)]


def check_joining(view: View, text: str) -> None:
    """Raise `BadInput` if nobody can join now, or `text` names nobody."""
    if "join" not in view.overrules:
        raise BadInput("the fight is over" if view.ending else f"nobody can join a {view.scenario.system} fight")
    if not text.strip():
        raise BadInput(
            "the stat line is missing. As in: Tor, Spider 2, hp 7, DEX +1. A stock monster needs only its name"
        )


def numbered_on(fighters: Iterable[Fighter], names: Iterable[str]) -> list[Fighter]:
    """Guard 1 and Guard 2 become Guard 3 and Guard 4 where two are there already, and a second Ogre is Ogre 2."""
    taken, fighters = {*map(fold, names)}, list(fighters)
    kinds = {re.sub(r"_\d+$", "", name) for name in taken}
    for place, fighter in enumerate(fighters):
        kind = re.sub(r" \d+$", "", fighter.name)
        if fold(kind) in kinds and (kind != fighter.name or fold(kind) in map(fold, MONSTERS)):
            free = (
                name for number in count(1 + (fold(kind) in taken)) if fold(name := f"{kind} {number}") not in taken
            )
            fighters[place] = replace(fighter, name=next(free)) if fold(fighter.name) in taken else fighter
        taken.add(fold(fighters[place].name))
    return fighters
