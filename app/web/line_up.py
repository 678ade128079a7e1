"""From the form that sets up a fight to its scenario, and to what the GM should check."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

from ...files.roster import Reading, Roster, parse_roster, roster_scenario
from ...files.roster.names import numbered
from ...files.scenario import STAND_INS, change_scenario, load_scenario
from ...files.tables import to_table
from ...reports.words import listed
from ...rules import BadInput
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import pick, quote
from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from .bodies import LineUp, Pick, Role
from .fights import Left
from .library import PARTY, Library
from .switches import changed

ROLES: tuple[Role, ...] = get_args(Role)


def fighters_of(scenario: AnyScenario, role: Role) -> tuple[Any, ...]:
    found = getattr(scenario.setup, role, ())
    return found if isinstance(found, tuple) else (found,)


class ReadLineUp:
    """As much of a form as can be read. Where a side is `missing` or has a problem, `scenario` has stand-ins.

    `left` is how each fighter, by name and maximum HP, came out of his last fight.
    """

    def __init__(self, form: LineUp, library: Library, left: Mapping[tuple[str, int], Left]) -> None:
        self.form, self._library, self._left = form, library, left
        self.base = library.scenario(form.scenario) if form.scenario else None
        self.scenario, self.unused = changed(self.base or load_scenario(STAND_INS), form.changes)
        self.takes_rosters = system_of(self.scenario.setup).bidding
        self.readings: dict[Role, list[Reading]] = {role: [] for role in ROLES}
        self.problems: dict[Role, str] = {}
        self.picked: dict[str, int] = {}  # by name: his place among the form's picks
        self.lost_picks: list[int] = []
        self.candidates: list[str] = []  # if several were given as the one who is grabbed
        self.skipped: list[str] = []
        self.left_out: list[str] = []  # sentences
        self.carried: list[str] = []
        self._groups: dict[str, Roster] = {}
        if self.takes_rosters:
            self._read_sides()
            self._place_fighters()
        self._set_hp()
        self.missing = [role for role in ROLES[:2] if not (self.base or self.readings[role])]

    @property
    def error(self) -> str | None:
        for role, cause in self.problems.items():
            return f"{role}: {cause}"
        if self.missing:
            return "choose who is grabbed" if self.missing[0] == "target" else "choose who grabs"
        return None

    def whole(self) -> AnyScenario:
        if self.error:
            raise BadInput(self.error)
        return self.scenario

    @property
    def players(self) -> dict[str, str]:
        """By the name of the fighter that each plays."""
        read = {each.fighter.name: each.player for role in ROLES for each in self.readings[role]}
        names = [each.name for role in ROLES for each in fighters_of(self.scenario, role)]
        return {name: player for name in names if (player := self.form.players.get(name, read.get(name, "")))}

    def last_fight(self, fighter: Any) -> Left | None:
        """How he was left, if that was with less than all his HP."""
        most = getattr(fighter, "max_hp", fighter.hp)
        found = self._left.get((fighter.name, most))
        return found if found and found.hp < most else None

    @contextmanager
    def _noting(self, role: Role) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.problems.setdefault(role, str(error))

    def _read_sides(self) -> None:
        given: list[tuple[Role, Reading, int | None]] = []
        for index, each in enumerate(self.form.picks):
            self.lost_picks.append(index)
            with self._noting(each.role):
                given.append((each.role, self._picked(each), index))
                self.lost_picks.pop()
        for role in ROLES:
            with self._noting(role):
                if (text := getattr(self.form, role)).strip():
                    roster = parse_roster(text, self.scenario.setup.house_rules)
                    given += [(role, reading, None) for reading in roster.readings]
                    self.skipped += roster.skipped
        names = [reading.fighter.name for _, reading, _ in given]
        for (role, reading, place), name in zip(given, numbered(names) if self.form.picks else names, strict=True):
            self.readings[role].append(replace(reading, fighter=replace(reading.fighter, name=name)))
            if place is not None:
                self.picked[name] = place
        self._choose_target()

    def _picked(self, choice: Pick) -> Reading:
        rules = self.scenario.setup.house_rules
        if not choice.group:
            return parse_roster(pick(choice.name, MONSTERS, "monster"), rules).readings[0]
        if choice.group not in self._groups:
            self._groups[choice.group] = self._library.group(choice.group, rules)
        for reading in self._groups[choice.group].readings:
            if reading.fighter.name == choice.name:
                return reading
        raise BadInput(f"{quote(choice.name)} is no longer in {quote(choice.group)}")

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
        self.scenario = _placed(self.scenario, rosters)
        setup = self.scenario.setup
        for gone in (each for each in before.encounter.criticals if each not in setup.encounter.criticals):
            self.left_out.append(f"{gone.name} was {gone.by}'s own critical, so it is left out.")
        if rosters:
            more = f" and {len(setup.grapplers) - 1} more" if setup.grapplers[1:] else ""
            self.scenario = replace(self.scenario, title=f"{setup.target.name} against {setup.grapplers[0].name}{more}")

    def _set_hp(self) -> None:
        """The party may bring its wounds from the last fight, and the GM may set anyone's HP."""
        changes = {}
        for role in ROLES:
            for number, fighter in enumerate(fighters_of(self.scenario, role), start=1):
                hp, place = None, self.picked.get(fighter.name)
                if place is not None and self.form.picks[place].group == PARTY and (left := self.last_fight(fighter)):
                    down = ", and would start with 1" * (left.hp == 0)
                    self.carried.append(f"{fighter.name} left “{left.title}” with {left.hp} HP{down}.")
                    hp = max(1, left.hp) if self.form.carry else None
                if (hp := self.form.hp.get(fighter.name, hp)) is not None:
                    most = getattr(fighter, "max_hp", hp)  # the name may since have passed to a weaker fighter
                    changes["target.hp" if role == "target" else f"{role}.{number}.hp"] = min(hp, most)
        if changes:
            self.scenario = change_scenario(self.scenario, changes)


def _placed(base: AnyScenario, rosters: Mapping[Role, Roster]) -> AnyScenario:
    return roster_scenario(rosters.get("target"), rosters.get("grapplers"), base, rosters.get("allies"))
