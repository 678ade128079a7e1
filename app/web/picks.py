"""Fighters who are picked and not typed: from the party, a saved group, an earlier fight or the stock monsters."""

from dataclasses import replace
from typing import NamedTuple

from ...files.replay import FightMoment
from ...files.roster import Reading, Roster, parse_roster
from ...files.roster.sides import roster_rules
from ...rules import BadInput
from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import pick, quote
from ..running import Join, View
from ..running.joining import check_joining, numbered_on
from .bodies import Joiner, Pick
from .fights import Fights
from .library import PARTY, Library, with_scores
from .party import Member, Party


class Stores(NamedTuple):
    """All that the server keeps."""

    library: Library
    party: Party
    fights: Fights


class Picker:
    """Finds fighters who are picked from saved groups. It reads each group once."""

    def __init__(self, stores: Stores, rules: HouseRules) -> None:
        self._stores, self._rules = stores, rules
        self._groups: dict[str, dict[str, Member]] = {}

    def in_party(self, choice: Pick) -> bool:
        """Whether the fight is to read and write this one's HP in the party."""
        return choice.name in self._stores.party.members_in(choice.fight) if choice.fight else choice.group == PARTY

    def member(self, choice: Pick) -> Member:
        """The fighter, with the HP that he has now."""
        if choice.fight and not self.in_party(choice):
            return self._from_fight(choice)
        if not (group := PARTY if choice.fight else choice.group):
            return _member(parse_roster(pick(choice.name, MONSTERS, "monster"), self._rules).readings[0])
        if choice.name not in (members := self.group(group)):
            raise BadInput(f"{quote(choice.name)} is no longer in {quote(group)}")
        return members[choice.name]

    def group(self, name: str) -> dict[str, Member]:
        """Its fighters, by name."""
        library, party, _ = self._stores
        if name not in self._groups and name == PARTY:
            self._groups[name] = party.members(self._rules)
        elif name not in self._groups:
            self._groups[name] = {
                each.fighter.name: _member(each) for each in library.group(name, self._rules).readings
            }
        return self._groups[name]

    def _from_fight(self, choice: Pick) -> Member:
        view = self._stores.fights.fight(choice.fight).running.view()
        row = next((row for row in view.fighters if row.name == choice.name and row.hp), None)
        if row is None or not isinstance(view.moment, FightMoment):
            raise BadInput(f"{quote(choice.name)} is not standing in {quote(view.title)}")
        return _member(Reading(view.moment.leaving(row.who, ally=False).fighter, "", (), (), (), row.player or ""))


def _member(reading: Reading) -> Member:
    return Member(reading, reading.fighter.hp)


class Arrival(NamedTuple):
    """One who comes into a fight that has begun."""

    join: Join
    player: str
    in_party: bool


def joiners(stores: Stores, view: View, asked: Joiner) -> tuple[Roster, HouseRules]:
    """The fighters who are asked to join, and the rules that they were read by."""
    check_joining(view, asked.pick.name if asked.pick else asked.line)
    rules = roster_rules(view.scenario)
    if asked.pick:
        return Roster((Picker(stores, rules).member(asked.pick).ready(),)), rules
    rules = with_scores(rules) if asked.classic else rules
    return parse_roster(asked.line, rules), rules


def arrivals_of(stores: Stores, view: View, asked: Joiner) -> list[Arrival]:
    """Numbered on from those who are there. One of the party keeps his name."""
    roster, rules = joiners(stores, view, asked)
    in_party = bool(asked.pick and Picker(stores, rules).in_party(asked.pick))
    fighters = roster.fighters if in_party else numbered_on(roster.fighters, (row.name for row in view.fighters))
    return [
        Arrival(
            Join(replace(fighter, second_rank=fighter.second_rank and not asked.ally), asked.ally),
            read.player,
            in_party,
        )
        for fighter, read in zip(fighters, roster.readings, strict=True)
    ]
