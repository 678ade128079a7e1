"""The party: its roster gives each character's numbers and player, and a file beside it their present HP.

A fight and the party each remember the HP on which they last agreed. The fight's change is written only if the party
still has those HP, so an old fight never undoes a rest or a later fight.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...files.log import Stale
from ...files.party import Character, Followed, PartyHp, load_party_hp, save_party_hp
from ...files.roster import Reading
from ...files.tables import Table
from ...rules import BadInput
from ...rules.bhakashal import Fighter, HouseRules
from ...rules.errors import pick
from ...solver.scenario import AnyScenario
from ..running import Join
from .fights import Fights, OpenFight, last_hp
from .library import PARTY, USUAL_RULES, Library, version_of

MOST_FOLLOWED = 30


class Member(NamedTuple):
    """A character as the roster has him, and his present HP."""

    reading: Reading
    hp: int

    def ready(self) -> Reading:
        """As he would enter a fight."""
        if not self.hp:
            raise BadInput(f"{self.reading.fighter.name} is down. Set the HP in the party, or rest, first")
        return replace(self.reading, fighter=replace(self.reading.fighter, hp=self.hp))


class _Record:
    """The file's contents, while they are being changed."""

    def __init__(self, stored: PartyHp, readings: Collection[Reading]) -> None:
        self.characters = {each.name: each for each in stored.characters}
        self.agreed = {each.fight: dict(each.agreed) for each in stored.fights}
        self.readings = {reading.fighter.name: reading for reading in readings}

    @property
    def stored(self) -> PartyHp:
        fights = [Followed(fight, tuple(agreed.items())) for fight, agreed in self.agreed.items()]
        return PartyHp(tuple(self.characters.values()), tuple(fights[-MOST_FOLLOWED:]))

    @property
    def members(self) -> dict[str, Member]:
        return {name: Member(reading, self.hp(name)) for name, reading in self.readings.items()}

    def hp(self, name: str) -> int:
        fighter, kept = self.readings[name].fighter, self.characters.get(name)
        if kept is None or kept.written != fighter.hp < fighter.max_hp:  # the roster has been given other wounds
            return fighter.hp
        return fighter.max_hp if kept.hp == kept.max_hp else min(kept.hp, fighter.max_hp)

    def set_hp(self, name: str, hp: int) -> None:
        fighter = self.readings[name].fighter
        self.characters[name] = Character(name, min(hp, fighter.max_hp), fighter.max_hp, fighter.hp)

    def take_up(self, fight: str, there: Mapping[str, int]) -> None:
        """Write the fight's changes that are not stale."""
        agreed = self.agreed[fight]
        for name in agreed.keys() & there.keys() & self.readings.keys():
            if self.hp(name) == agreed[name] != there[name]:
                self.set_hp(name, there[name])
                agreed[name] = self.hp(name)
            elif self.hp(name) == there[name]:
                agreed[name] = there[name]


class Party:
    """Every browser, and every server on one data folder, sees the same one."""

    def __init__(self, library: Library, fights: Fights) -> None:
        self._library, self._fights = library, fights
        self._path = library.folder() / "party-hp.json"

    def _read(self, rules: HouseRules = USUAL_RULES) -> _Record:
        exists = PARTY in self._library.saved("group")
        return _Record(load_party_hp(self._path), self._library.group(PARTY, rules).readings if exists else ())

    @contextmanager
    def _changing(self) -> Iterator[_Record]:
        with self._library.changing():
            record = self._read()
            before = record.stored
            yield record
            if record.stored != before:
                save_party_hp(record.stored, self._path)

    def catch_up(self) -> None:
        """Take up what was entered in a terminal, or just before a crash."""
        if self._path.exists():
            with self._changing() as record:
                for fight in record.agreed:
                    record.take_up(fight, self._fights.hp(fight))

    def members(self, rules: HouseRules = USUAL_RULES) -> dict[str, Member]:
        """By name, as they are now."""
        self.catch_up()
        return self._read(rules).members

    def set_hp(self, version: str, hp: Mapping[str, int], rest: bool) -> None:
        """A rest gives everyone all their HP. `Stale` if the party is no longer at this `version`."""
        with self._library.changing():
            if version != party_version(members := self.members()):
                raise Stale("the party has changed since this screen showed it, so that was not done")
            most = {name: member.reading.fighter.max_hp for name, member in members.items()}
            with self._changing() as record:
                for given, points in ((most if rest else {}) | dict(hp)).items():
                    if not 0 <= points <= most[name := pick(given, most, "character")]:
                        raise BadInput(f"{name}'s HP must be from 0 to {most[name]}, not {points}")
                    record.set_hp(name, points)

    @contextmanager
    def being_edited(self) -> Iterator[None]:
        """Around a change to the roster. A character who only gets a new name keeps his wounds."""
        with self._library.changing():
            try:
                before = self.members()
            except BadInput:  # the edit may be what mends it
                before = {}
            yield
            if not before:
                return
            with self._changing() as record:
                gone = [each for name, each in before.items() if name not in record.readings]
                for name in (name for name in record.readings if name not in before):
                    fighter = record.readings[name].fighter
                    if old := next(
                        (each for each in gone if replace(each.reading.fighter, name=name) == fighter), None
                    ):
                        record.set_hp(name, old.hp)
                        gone.remove(old)

    def brought_into(self, scenario: AnyScenario, names: Collection[str]) -> AnyScenario:
        """The scenario, with these characters as the party now has them."""
        if not names:
            return scenario
        members = self.members(scenario.setup.house_rules)
        return swapped_in(scenario, [member.ready().fighter for name, member in members.items() if name in names])

    def members_in(self, fight: str) -> set[str]:
        """Those whose HP this fight writes."""
        return {name for each in load_party_hp(self._path).fights if each.fight == fight for name, _ in each.agreed}

    def enter(self, fight: OpenFight, names: Collection[str]) -> None:
        """Have the fight write these characters' HP, from those that they came into it with."""
        if names:
            history = fight.running.history
            joined = (beat.what.fighter for beat in history.beats if isinstance(beat.what, Join))
            came = {each.name: each.hp for each in (*history.start.setup.fighters, *joined) if each.name in names}
            with self._changing() as record:
                record.agreed[fight.name] = record.agreed.pop(fight.name, {}) | came

    def follow(self, fight: OpenFight) -> Table:
        """Write the fight's changes. Give those for whom it and the party now differ, or why that is not known."""
        try:
            if not self.members_in(fight.name):
                return {"differ": []}
            with self._changing() as record:
                history = fight.running.history
                record.take_up(fight.name, there := last_hp(history))
        except BadInput as error:
            return {"differ": [], "error": f"The party's HP are not being kept: {error}"}
        agreed, differ = record.agreed[fight.name], []
        for row in history.now.rows:
            if row.name in agreed.keys() & record.readings.keys() and record.hp(row.name) != there[row.name]:
                fighting = not history.now.over and row.place != "gone"
                if fighting or there[row.name] != agreed[row.name]:
                    hp = {"here": there[row.name], "party": record.hp(row.name)}
                    differ.append({"who": row.who, "name": row.name, "fighting": fighting} | hp)
        return {"differ": differ, "version": party_version(record.members)}


def swapped_in(scenario: AnyScenario, fighters: Collection[Fighter]) -> AnyScenario:
    """The scenario, with each of these in the place of the fighter of the same name."""
    setup, named = scenario.setup, {fighter.name: fighter for fighter in fighters}
    lists = {
        role: tuple(named.get(each.name, each) for each in getattr(setup, role)) for role in ("grapplers", "allies")
    }
    return scenario.with_fighters(replace(setup, target=named.get(setup.target.name, setup.target), **lists))


def party_version(members: Mapping[str, Member]) -> str:
    """A short text that changes whenever anyone's name, HP or maximum does."""
    return version_of(repr([(name, each.hp, each.reading.fighter.max_hp) for name, each in members.items()]).encode())
