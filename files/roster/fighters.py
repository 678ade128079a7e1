"""Entries as fighters: counts made into several, each value read and checked."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...rules.bhakashal import Fighter, HouseRules
from ...rules.bhakashal.bonus import known_class, known_people
from ...rules.errors import BadInput, quote
from ...rules.fields import Name
from ..tables import from_table, read_value
from . import values
from .model import MOST_FIGHTERS, Entry, Reading, Stat, at
from .names import numbered, singular, take_count
from .values import HitPoints, Read
from .words import ABILITIES, HP_KEYS, kinds, monster_named, weapon_named

_USUAL = ("class", "level", "max_hp", "str", "dex", "con", "ac")  # the keys whose defaults are worth a mention
_UNARMOURED = 10


def read_entries(entries: Sequence[Entry], rules: HouseRules) -> tuple[Reading, ...]:
    readings: list[Reading] = []
    for entry in entries:
        readings += _readings(entry, rules)
        if len(readings) > MOST_FIGHTERS:
            raise BadInput(f"{entry.place}: a roster may hold at most {MOST_FIGHTERS} fighters")
    names = numbered([reading.fighter.name for reading in readings])
    for index, (reading, name) in enumerate(zip(readings, names, strict=True)):
        with at(f"{reading.place}: name"):
            readings[index] = replace(reading, fighter=replace(reading.fighter, name=read_value(Name, name)))
    return tuple(readings)


def _place(entry: Entry, stat: Stat) -> str:
    return f"{entry.place}, {stat.place or stat.label}"


def _readings(entry: Entry, rules: HouseRules) -> list[Reading]:
    with at(entry.place):
        take_count(entry)
    table: dict[str, Any] = {}
    if (monster := monster_named(entry.name)) and not entry.has("level", "hd", "class"):
        table["template"], entry.name = monster, monster.capitalize()
        entry.notes.append(f"what is not given is the stock {monster}'s")
        entry.stats += [] if entry.has(*HP_KEYS) else [Stat("hp", "hp", str(Fighter.PRESETS[monster]["hp"]))]
    stats = _stats(entry)
    for stat in stats:
        if stat.key not in HP_KEYS:
            with at(_place(entry, stat)):
                key, value = stat.key.rstrip("+!"), _value(stat, entry, rules)
                if table.setdefault(key, value) != value:
                    raise BadInput(f"given twice, as {quote(table[key])} and as {quote(value)}")
    if "hd" in table:
        table["level"] = table.pop("hd")
        entry.notes.append("hit dice count as levels")
    count = table.pop("count", 1)
    hit_points = _hit_points(entry, stats, count)
    with at(entry.place):
        _check_armour(table)
        name = singular(entry.name) if count > 1 else entry.name
        if name[:1] in '"“' and name[-1:] in '"”' and not any(mark in name[1:-1] for mark in '"“”'):
            name = name[1:-1]
        tables = [
            {**table, "name": name, "hp": now, **({} if most is None else {"max_hp": most})} for now, most in hit_points
        ]
        return [_reading(each, entry) for each in tables]


def _reading(table: dict[str, Any], entry: Entry) -> Reading:
    defaults = tuple(key for key in _USUAL if key not in table)
    return Reading(from_table(Fighter, table), entry.place, defaults, tuple(entry.ignored), tuple(entry.notes))


def _stats(entry: Entry) -> list[Stat]:
    """The stats that count: joined ones parted, blanks dropped, and a score or hit dice ignored beside their better."""
    stats = []
    for stat in entry.stats:
        with at(_place(entry, stat)):
            stats += _parted(stat._replace(text=values.unwrapped(stat.text)))
    keys = {stat.key for stat in stats if stat.text}
    used = []
    for stat in stats:
        if values.is_nothing(stat.text):
            continue
        key = stat.key.rstrip("!")
        is_score = f"{key}+" in keys and stat.text[0] not in "+-"
        if key == "other" or is_score or (key == "hd" and "level" in keys) or _is_unusable(stat, stats):
            entry.ignored.append(f"{stat.label} {stat.text}")
        else:
            used.append(stat)
    return used


def _is_unusable(stat: Stat, stats: list[Stat]) -> bool:
    """Whether this is a stat that no contest needs, in a form that can't be used: not worth refusing a roster for."""
    if stat.key == "weapon":  # of several, nothing says which is in hand
        return not weapon_named(stat.text) or sum(each.key == "weapon" for each in stats) > 1
    return stat.key in ("int", "int!") and not re.fullmatch(r"[+-]\d+|[0-3]", stat.text)


def _parted(stat: Stat) -> list[Stat]:
    """`S/D/C +1/–/+2` as three stats."""
    keys = stat.key.split("/")
    if len(keys) == 1:
        return [stat]
    if values.is_nothing(stat.text) or stat.text == "0":
        return [stat._replace(key=key) for key in keys]
    texts = stat.text.split("/") if "/" in stat.text else stat.text.replace(",", " ").split()
    if len(texts) != len(keys) or any(len(text.strip()) > 3 and text.strip().isdecimal() for text in texts):
        values.refuse_date(stat.text, "1/1/1")
        raise BadInput(f"needs {len(keys)} values with slashes between, not {quote(stat.text)}")
    labels = stat.label.split("/") if stat.label.count("/") == len(keys) - 1 else keys
    place = stat.place or stat.label
    return [Stat(key, label, text.strip(), place) for key, label, text in zip(keys, labels, texts, strict=True)]


def _value(stat: Stat, entry: Entry, rules: HouseRules) -> object:
    key, text = stat.key.rstrip("+!"), stat.text
    if key == "class":
        return known_class(text, rules)
    if key == "people":
        known = kinds(rules).get(text.casefold())
        return known[1] if known else known_people(text, rules)
    if key == "weapon":
        return weapon_named(text)
    if key == "proficient":
        return values.yes_or_no(text)
    read = _number(stat)
    if read.ignored:
        entry.ignored.append(read.ignored)
    return read.value


def _number(stat: Stat) -> Read:
    key, text = stat.key.rstrip("+!"), stat.text
    if stat.key.endswith("!"):
        raise values.score_error(key.upper(), text)
    if key in ABILITIES:
        return values.ability(key.upper(), text, is_modifier=stat.key.endswith("+"))
    if key == "count":
        count = values.whole(text.strip("xX× "))
        if not 1 <= count <= MOST_FIGHTERS:
            raise BadInput(f"{quote(count)} is outside the range 1 to {MOST_FIGHTERS}")
        return Read(count)
    reader = {"level": values.level, "hd": values.hit_dice, "ac": values.armour_class}.get(key)
    return reader(text) if reader else Read(values.whole(text))


def _check_armour(table: dict[str, Any]) -> None:
    if (ac := table.get("ac", _UNARMOURED)) > _UNARMOURED - min(0, table.get("dex", 0)):
        raise BadInput(
            f"AC {ac} looks ascending, and descending AC is needed: {_UNARMOURED} is no armour, less is better"
        )


def _hit_points(entry: Entry, stats: list[Stat], count: int) -> list[HitPoints]:
    """Each fighter's HP now and at most, from any of `HP 7/9`, `HP 7, max 9` and `HP 9, now 7`."""
    given: dict[str, list[HitPoints]] = {}
    if len(each := [stat for stat in stats if stat.key == "hp"]) == count > 1:  # Thug ×2 (4 HP, 3 HP)
        listed = each[0]._replace(text=", ".join(stat.text for stat in each))
        stats = [listed, *(stat for stat in stats if stat.key != "hp")]
    for stat in stats:
        if stat.key in HP_KEYS:
            with at(_place(entry, stat)):
                if stat.key in given:
                    raise BadInput("HP is given twice. Give each fighter a line of his own")
                found, aside = values.hit_points(stat.text, count)
            given[stat.key] = found * count if len(found) == 1 else found
            entry.ignored += [f"({aside}) after HP"] if aside else []
    with at(entry.place):
        if not given:
            raise BadInput(f"no HP is given for {quote(entry.name)}. Add them, as in hp 11")
        return [_merged({key: found[who] for key, found in given.items()}) for who in range(count)]


def _merged(given: dict[str, HitPoints]) -> HitPoints:
    now, *others = (given[key] for key in ("current", "hp", "max_hp") if key in given)
    maxima = {each.most or each.now for each in others} | ({now.most} if now.most is not None else set())
    if len(maxima) > 1:
        raise BadInput(f"the maximum HP is given twice, as {min(maxima)} and as {max(maxima)}")
    return HitPoints(now.now, maxima.pop() if maxima else None)
