"""From the form that sets up a fight to its scenario, and to what the GM should check."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, get_args

from ...files.roster import Reading, Roster, parse_roster, roster_scenario
from ...files.roster.names import numbered
from ...files.scenario import STAND_INS, change_scenario, load_scenario, scenario_table
from ...files.tables import to_table
from ...reports.words import listed
from ...rules import BadInput
from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from .bodies import LineUp, Role
from .guard import Refused
from .labels import plain, switch_words
from .library import PARTY, Cast
from .party import Member, swapped_in
from .picks import Picker, Stores
from .switches import changed

ROLES: tuple[Role, ...] = get_args(Role)


def fighters_of(scenario: AnyScenario, role: Role) -> tuple[Any, ...]:
    """The scenario's fighters in one role, which may be none."""
    found = getattr(scenario.setup, role, ())
    return found if isinstance(found, tuple) else (found,)


class ReadLineUp:
    """As much of a form as can be read. Where a side is `missing` or has a problem, `scenario` has stand-ins."""

    def __init__(self, form: LineUp, stores: Stores) -> None:
        self.form = form
        self.base: AnyScenario | None
        self.base, self._cast = stores.library.scenario(form.scenario) if form.scenario else (None, Cast())
        self.scenario, self.refused, self.unused = changed(self.base or load_scenario(STAND_INS), form.changes)
        self.takes_rosters = system_of(self.scenario.setup).bidding
        self.readings: dict[Role, list[Reading]] = {role: [] for role in ROLES}
        self.problems: dict[Role, str] = {}
        self.picked: dict[str, int] = {}  # by name: his place among the form's picks
        self.lost_picks: list[int] = []
        self.candidates: list[str] = []  # if several were given as the one who is grabbed
        self.skipped: list[str] = []
        self.left_out: list[str] = []  # sentences
        self.in_party: dict[str, Member] = {}
        self.namesakes: set[str] = set()  # those who are not of the party, and have the name of one who is
        self.as_read: dict[str, tuple[int, str]] = {}  # by name: his HP and player, before the GM set any
        if self.takes_rosters:
            self._picker = Picker(stores, self.scenario.setup.house_rules)
            self._read_sides()
            self._place_fighters()
            self._bring_party()
            self._set_hp()
        elif form.tables:
            self._place_tables()
        self.missing = [role for role in ROLES[:2] if not (self.base or self.readings[role])]

    @property
    def error(self) -> str | None:
        """Why the fight can't start."""
        for place, cause in self.refused.items():
            return f"{switch_words(place)}: {cause}"
        for role, cause in self.problems.items():
            return f"{role}: {plain(cause)}"
        if self.missing:
            return "choose who is grabbed" if self.missing[0] == "target" else "choose who grabs"
        return None

    def whole(self) -> AnyScenario:
        """The scenario, ready to fight."""
        if self.error:
            raise BadInput(self.error)
        for member in self.in_party.values():
            member.ready()
        return self.scenario

    def to_save(self) -> tuple[AnyScenario, Cast]:
        """For another evening, so without the party's wounds. The party also has its own record of who plays."""
        if self.error:
            raise BadInput(self.error)
        players = tuple(
            pair for pair in self.players.items() if pair[0] not in self.in_party or pair[1] != self._player(pair[0])
        )
        rested = {name: member.reading.fighter.max_hp for name, member in self.in_party.items()}
        return self._with_hp(rested), Cast(players, tuple(self.in_party))

    @property
    def players(self) -> dict[str, str]:
        """By the name of the fighter that each plays."""
        found = {}
        for name, (_, read) in self.as_read.items():
            was, given = self.form.players.get(name, (read, read))
            found[name] = given if was == read else read
        return {name: player for name, player in found.items() if player}

    def _player(self, name: str) -> str:
        return self.in_party[name].reading.player

    @contextmanager
    def _noting(self, role: Role) -> Iterator[None]:
        try:
            yield
        except (BadInput, Refused) as error:
            self.problems.setdefault(role, str(error))

    def _read_sides(self) -> None:
        given: list[tuple[Role, Reading, int | None]] = []
        members: dict[int | None, Member] = {}
        for index, each in enumerate(self.form.picks):
            self.lost_picks.append(index)
            with self._noting(each.role):
                member = self._picker.member(each)
                given.append((each.role, member.reading, index))
                members |= {index: member} if self._picker.in_party(each) else {}
                self.lost_picks.pop()
        for role in ROLES:
            with self._noting(role):
                if (text := getattr(self.form, role)).strip():
                    roster = parse_roster(text, self.scenario.setup.house_rules)
                    given += [(role, reading, None) for reading in roster.readings]
                    self.skipped += roster.skipped
        names = [reading.fighter.name for _, reading, _ in given]
        for (role, reading, place), name in zip(given, numbered(names) if self.form.picks else names, strict=True):
            if place in members and name != reading.fighter.name:
                self.problems.setdefault(role, f"another fighter is named {reading.fighter.name} too")
            elif place in members:
                self.in_party[name] = members[place]
            self.readings[role].append(replace(reading, fighter=replace(reading.fighter, name=name)))
            if place is not None:
                self.picked[name] = place
        self._choose_target()

    def _choose_target(self) -> None:
        """Of a whole sheet, one is grabbed. The rest grab him if nobody else does."""
        sides, alone = self.readings, not (self.base or self.problems)
        if alone and self.form.grabbed is None and not sides["target"] and sides["grapplers"][1:]:
            sides["target"], sides["grapplers"] = sides["grapplers"], []
        if not sides["target"][1:]:
            return
        self.candidates = [each.fighter.name for each in sides["target"]]
        chosen = self.candidates.index(self.form.grabbed) if self.form.grabbed in self.candidates else 0
        one = sides["target"].pop(chosen)
        rest, sides["target"] = sides["target"], [one]
        if alone and not sides["grapplers"]:
            sides["grapplers"] = rest
        else:
            names = listed([each.fighter.name for each in rest])
            self.left_out.append(f"Only {one.fighter.name} is grabbed, so this fight leaves out {names}.")

    def _place_fighters(self) -> None:
        before = self.scenario.setup
        empty = load_scenario(STAND_INS | {"house_rules": to_table(before.house_rules)})
        rosters = {role: Roster(tuple(read)) for role, read in self.readings.items() if read}
        for role in list(rosters):  # alone first, so that a fault is shown where it was made
            with self._noting(role):
                _placed(empty, {role: rosters[role]})
            if role in self.problems:
                del rosters[role]
        with self._noting("grapplers"):
            self.scenario = _placed(self.scenario, rosters)
        setup = self.scenario.setup
        for gone in (each for each in before.encounter.criticals if each not in setup.encounter.criticals):
            self.left_out.append(f"{gone.name} was {gone.by}'s own critical, so it is left out.")
        if rosters:
            self._name_it()

    def _place_tables(self) -> None:
        """Each side alone, so that a fault is shown where it was made."""
        for role, tables in self.form.tables.items():
            with self._noting(role):
                sides = {role: tables[0] if role == "target" and len(tables) == 1 else tables}
                try:
                    setup = load_scenario(scenario_table(self.scenario) | sides).setup
                except BadInput as error:
                    raise BadInput(str(error).removeprefix(f"{role}: ")) from None
                self.scenario = self.scenario.with_fighters(setup)
        self._name_it()

    def _name_it(self) -> None:
        setup = self.scenario.setup
        more = f" and {len(setup.grapplers) - 1} more" if setup.grapplers[1:] else ""
        self.scenario = replace(self.scenario, title=f"{setup.target.name} against {setup.grapplers[0].name}{more}")

    def _bring_party(self) -> None:
        """A saved line-up's own characters are the party's as they are today, with their players."""
        party: dict[str, Member] = {}
        with suppress(BadInput) if not self._cast.party else self._noting("target"):
            party = self._picker.group(PARTY)
        read = {each.fighter.name: each.player for role in ROLES for each in self.readings[role]}
        names, players = [fighter.name for fighter in self.scenario.setup.fighters], dict(self._cast.players)
        saved = {name: party[name] for name in self._cast.party if name in party.keys() - read.keys()}
        self.in_party = {name: member for name, member in (self.in_party | saved).items() if name in names}
        self.namesakes = party.keys() & read.keys() - self.in_party.keys()
        read |= {name: member.reading.player for name, member in saved.items() if name not in players}
        if self.in_party:  # one who is down is shown, but can't start
            present = [replace(each.reading.fighter, hp=max(1, each.hp)) for each in self.in_party.values()]
            self.scenario = swapped_in(self.scenario, present)
        self.as_read = {
            each.name: (each.hp, (players | read).get(each.name, "")) for each in self.scenario.setup.fighters
        }

    def _set_hp(self) -> None:
        """The party's HP are set in the party."""
        given = (
            (name, *self.form.hp[name]) for name in self.as_read.keys() & self.form.hp.keys() - self.in_party.keys()
        )
        self.scenario = self._with_hp({name: hp for name, was, hp in given if was == self.as_read[name][0]})

    def _with_hp(self, hp: Mapping[str, int]) -> AnyScenario:
        changes = {
            "target.hp" if role == "target" else f"{role}.{number}.hp": max(1, min(hp[fighter.name], fighter.max_hp))
            for role in ROLES
            for number, fighter in enumerate(fighters_of(self.scenario, role), start=1)
            if fighter.name in hp
        }
        return change_scenario(self.scenario, changes) if changes else self.scenario


def _placed(base: AnyScenario, rosters: Mapping[Role, Roster]) -> AnyScenario:
    return roster_scenario(rosters.get("target"), rosters.get("grapplers"), base, rosters.get("allies"))
