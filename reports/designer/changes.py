"""What a designer may vary, by its short name, and the scenario that results."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count, cycle, islice
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from ...files.scenario import change_scenario, load_scenario, scenario_table
from ...files.sweep import Goal, Value
from ...files.tables import Table, Typed, keys_of, read_value
from ...rules import BadInput, Side
from ...rules.errors import fold, pick, quote
from ...rules.fields import Name
from ...solver.motives import MOTIVES, Motive
from ...solver.scenario import AnyScenario
from ...solver.stories import STORIES

GROUP, STORY = "group", "story"
Changes = Mapping[str, Value]

_NUMBER = r"[+-]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*:\s*({_NUMBER}))?", re.ASCII)
_GROUP_NAMES = (GROUP, "group_size", "count", "grapplers", "grapplers.count")
_MOTIVE_KEYS = ("motive", *keys_of(Motive))
_LISTS = ("grapplers", "allies")
_MOST_IN_A_GROUP = 100
_ROOM_FOR_A_NUMBER = 70  # letters of a copied fighter's name


class Span(NamedTuple):
    """Evenly spaced numbers, which can be counted without being listed."""

    first: Decimal
    step: Decimal
    size: int

    def values(self) -> list[Value]:
        """All of them, in order."""
        return [_plain(self.first + steps * self.step) for steps in range(self.size)]


class Varied(NamedTuple):
    """One thing that is varied. `name` says whose key it is, wherever that could be in doubt."""

    name: str
    parts: tuple[Span | Value, ...]

    @property
    def size(self) -> int:
        """How many values it takes."""
        return sum(part.size if isinstance(part, Span) else 1 for part in self.parts)

    def values(self) -> list[Value]:
        """In the order given, with each range listed."""
        return [value for part in self.parts for value in (part.values() if isinstance(part, Span) else [part])]


class Axis(NamedTuple):
    """One or more things that move together, so each has as many values."""

    linked: tuple[Varied, ...]

    @property
    def names(self) -> tuple[str, ...]:
        """The full name of each thing."""
        return tuple(each.name for each in self.linked)

    @property
    def size(self) -> int:
        """How many steps it has."""
        return self.linked[0].size

    def steps(self) -> list[Changes]:
        """A linked name may repeat a value, but no step may repeat another."""
        steps: dict[object, Changes] = {}
        for values in zip(*(each.values() for each in self.linked), strict=True):
            step = dict(zip(self.names, values, strict=True))
            if (key := tuple(fold(value) if isinstance(value, str) else value for value in values)) in steps:
                raise BadInput(f"{changes_text(step)} is given twice")
            steps[key] = step
        return list(steps.values())


def read_axis(scenario: AnyScenario, text: str, argument: str = "vary") -> Axis:
    """From `level=1..5`, `bidding=open,single`, a switch's bare name for all its values, or several joined by `;`."""
    try:
        linked = tuple(_read_varied(scenario, part) for part in text.strip().removesuffix(";").split(";"))
        if len({each.size for each in linked}) > 1:
            sizes = ", ".join(f"{each.name} has {each.size:,}" for each in linked)
            raise BadInput(f"names joined by ; move together, so they need the same number of values, but {sizes}")
    except BadInput as error:
        raise error.at(f"`{argument}` {quote(text)}") from None
    return Axis(linked)


def _read_varied(scenario: AnyScenario, text: str) -> Varied:
    typed, equals, values = text.strip().partition("=")
    name = full_name(scenario, typed)
    if re.search(r"[,\s][a-z][\w.]*\s*=", values, re.IGNORECASE):
        raise BadInput("to move two things together, put ; between them, as in level=1..3; target.level=1..3")
    return Varied(name, tuple(map(_read_part, values.split(",")) if equals else every_value(scenario, name)))


def read_goal(text: str, results: Iterable[str]) -> Goal:
    """From `held=60%` or `held=0.6`. `results` are the names that it may have."""
    name, _, amount = text.partition("=")
    try:
        if not (found := re.fullmatch(rf"\s*({_NUMBER})\s*(%?)\s*", amount, re.ASCII)):
            raise BadInput("it needs a result and its chance, as in held=60%")
        if not 0 <= (chance := Decimal(found[1]) / (100 if found[2] else 1)) <= 1:
            raise BadInput("a chance is from 0% to 100%, or from 0 to 1 with no % sign")
        return Goal(pick(name.strip(), results, "result"), abs(float(chance)))
    except BadInput as error:
        raise error.at(f"`goal` {quote(text)}") from None


def read_changes(scenario: AnyScenario, text: str) -> Changes:
    """From `bidding=single,tie=target`."""
    changes: dict[str, Value] = {}
    try:
        for typed, equals, value in (setting.partition("=") for setting in text.split(",")):
            if not equals or isinstance(part := _read_part(value), Span):
                raise BadInput("it needs the form NAME=VALUE,NAME=VALUE, with one value for each name")
            if (name := full_name(scenario, typed)) in changes:
                raise BadInput(f"{name} is given twice")
            changes[name] = part
    except BadInput as error:
        raise error.at(f"`with` {quote(text)}") from None
    return changes


def _read_part(text: str) -> Span | Value:
    text = text.strip().replace("−", "-")
    if re.fullmatch(_NUMBER, text, re.ASCII):
        return _plain(Decimal(text))
    if found := _RANGE.fullmatch(text):
        first, last, step = (Decimal(number or 1) for number in found.groups())
        if step <= 0:
            raise BadInput("a range's step must be above 0. To count down, write 12..1")
        return Span(first, step.copy_sign(last - first), int(abs(last - first) / step) + 1)
    if ".." in text or re.fullmatch(r"\d+\s*[-–]\s*\d+", text):
        raise BadInput(f"{quote(text)} is not a range. Write 1..5, or 4..20:4 for steps of 4, with up to nine digits")
    if not text:
        raise BadInput("a value is empty")
    word: str = read_value(Name, text)
    return word


def _plain(number: Decimal) -> Value:
    return int(number) if number == int(number) else float(number)


def full_name(scenario: AnyScenario, typed: str) -> str:
    """A fighter's or a motive's key with no side is the grapplers', unless only the target has it."""
    setup, (first, *rest) = scenario.setup, [fold(part) for part in typed.split(".")]
    if not all([first, *rest]):
        raise BadInput("a name is missing. The form is NAME=VALUE, as in target.level=3")
    read_value(Name, typed)
    if ".".join([first, *rest]) in _GROUP_NAMES:
        return GROUP
    rules = [*keys_of(type(setup.house_rules)), *keys_of(type(setup.encounter))]
    sided = {
        key: f"{side}.{key}"
        for side, fighter in ((Side.TARGET, setup.target), (Side.GRAPPLERS, setup.grapplers[0]))
        for key in (*keys_of(type(fighter)), *_MOTIVE_KEYS)
    }
    if first in sided and rest and first not in _names(scenario):  # a key within a key, as in gear.sets
        return ".".join([sided[first], *rest])
    if not rest:
        short = {**sided, **{key: key for key in (*rules, GROUP, STORY)}}
        return short[pick(first, short, "name")]
    places = _names(scenario) | {key: key for key in (*keys_of(type(setup)), "motives", *rules)}
    table, key = places[pick(first, places, "name")], ".".join(rest)
    if table == "multipliers" or rest[0] == "multipliers":
        return f"multipliers.{typed.rpartition('.')[2].strip()}"
    if table == "motives":
        return key if len(rest) > 1 else f"{key}.motive"
    return key if table in ("house_rules", "encounter") and key in rules else f"{table}.{key}"


def _names(scenario: AnyScenario) -> dict[str, str]:
    """Each fighter's place, by his name."""
    listed = {key: enumerate(getattr(scenario.setup, key, ()), start=1) for key in _LISTS}
    places = {fold(each.name): f"{key}.{number}" for key, fighters in listed.items() for number, each in fighters}
    return places | {fold(scenario.setup.target.name): "target"}


def _place(scenario: AnyScenario, name: str) -> str:
    """Where a full name is in a scenario's file."""
    first, _, rest = name.partition(".")
    for table in ("house_rules", "encounter"):
        if first in keys_of(type(getattr(scenario.setup, table))):
            return f"{table}.{name}"
    return f"motives.{name.removesuffix('.motive')}" if rest in _MOTIVE_KEYS else name


def every_value(scenario: AnyScenario, name: str) -> Sequence[str]:
    """The values of a switch, a motive or the story."""
    hint = get_type_hints(type(scenario.setup.house_rules)).get(name)
    if name.endswith(".motive"):
        return list(MOTIVES)
    if name == STORY:
        return list(STORIES)
    if hint is bool:
        return ["false", "true"]
    if get_origin(hint) is not Literal:
        raise BadInput(f"give its values, as in {name}=1..4 or {name}=A,B")
    return get_args(hint)


def changes_text(changes: Changes) -> str:
    """As they would be typed, such as `level=3, tie=target`."""
    return ", ".join(f"{name}={value}" for name, value in changes.items())


def changed(scenario: AnyScenario, changes: Changes) -> AnyScenario:
    """The group is sized first, then come the story, a motive and its keys. Full HP stay full."""
    try:
        table = scenario_table(scenario)
        if GROUP in changes:
            table["grapplers"] = list(_group(table["grapplers"], changes[GROUP]))
        # The widest first, so that `grapplers.2.level` and `target.stake` are not overwritten.
        names = sorted(changes.keys() - {GROUP}, key=lambda name: (not name.endswith(".motive"), name.count("."), name))
        places = {_place(scenario, name): Typed(changes[name]) for name in names}
        presets = {place: {"preset": value} for place, value in places.items() if re.fullmatch(r"motives\.\w+", place)}
        return change_scenario(load_scenario(table), _maximums(table, places) | places | presets)
    except BadInput as error:
        raise error.at(changes_text(changes)) from None


def _group(grapplers: list[Table], size: Value) -> Iterator[Table]:
    """The first so many; past the last, copies from the first on."""
    if not isinstance(size, int) or not 1 <= size <= _MOST_IN_A_GROUP:
        raise BadInput(f"a group is a whole number of grapplers, from 1 up to what the rules allow, not {quote(size)}")
    taken: set[str] = set()
    for each in islice(cycle(grapplers), size):
        numbered = (f"{each['name'][:_ROOM_FOR_A_NUMBER]} ({number})" for number in count(2))
        name = each["name"] if each["name"] not in taken else next(name for name in numbered if name not in taken)
        taken.add(name)
        yield each | {"name": name}


def _maximums(table: Table, places: Mapping[str, Any]) -> Table:
    """The `max_hp` that goes with each changed `hp`, unless that is varied too."""
    listed = [(each, (f"{key}.{at}", key)) for key in _LISTS for at, each in enumerate(table.get(key, ()), start=1)]
    found = {}
    for fighter, own in [(table["target"], ("target",)), *listed]:
        hp, most = (_first(places, (f"{place}.{key}" for place in own)) for key in ("hp", "max_hp"))
        if hp and not most and "max_hp" in fighter and fighter["hp"] == fighter["max_hp"]:
            found[f"{own[0]}.max_hp"] = hp
    return found


def _first(places: Mapping[str, Any], wanted: Iterable[str]) -> Any:
    return next((places[place] for place in wanted if place in places), None)
