"""Entries as fighters: counts made into several, each value read and checked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...rules.bhakashal import Fighter, HouseRules
from ...rules.bhakashal.bonus import known_class, known_people, with_known_class
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import BadInput, at, quote
from ...rules.fields import Name
from ..tables import from_table, read_value
from . import values
from .claims import used_stats
from .model import ALL_STOCK, MOST_FIGHTERS, Entry, Reading, Stat
from .names import is_plural, numbered, singular, take_count
from .values import HitPoints, Read
from .words import ABILITIES, HP_KEYS, check_slip, kinds, monster_named

_USUAL = ("class", "level", "max_hp", "str", "dex", "con", "ac")  # the keys whose defaults are worth a mention
_READERS: Mapping[str, Callable[[str], Read]] = {
    "level": values.level,
    "hd": values.hit_dice,
    "ac": values.armour_class,
    "aac": values.ascending_armour_class,
    "count": values.count,
    "size": values.size,
    "pronoun": values.pronoun,
    "hold_damage": values.dice,
    "weapon": values.weapon,
    "proficient": values.yes_or_no,
    "template": lambda text: Read(monster_named(text) or text),
    "player": lambda text: Read(read_value(Name, text)),
}


def read_entries(entries: Sequence[Entry], rules: HouseRules) -> tuple[Reading, ...]:
    """The fighters that these entries describe, with repeated names numbered."""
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


def _readings(entry: Entry, rules: HouseRules) -> list[Reading]:
    with at(entry.place):
        take_count(entry)
        monster = monster_named(entry.name)
        check_slip(entry.name if entry.name.islower() and not monster else "", "monster")
    entry.stats += [Stat("template", "name", monster)] if monster else []
    stats = used_stats(entry, rules)
    table: dict[str, Any] = {}
    for stat in stats:
        if stat.key not in HP_KEYS:
            with at(entry.place_of(stat)):
                key, read = "ac" if stat.key == "aac" else stat.key.rstrip("+!"), _read(stat, entry, rules)
                if table.setdefault(key, read.value) != read.value:
                    raise BadInput(f"given twice, as {quote(table[key])} and as {quote(read.value)}")
            entry.ignored += filter(None, [read.ignored])
            entry.notes += filter(None, [read.note])
    player, stock = table.pop("player", ""), MONSTERS.get(table.get("template", ""), {})
    count = table.pop("count", None if is_plural(entry.name) else 1)  # `Bandits: hp 9, 7, 5` are three
    hit_points = _hit_points(entry, stats, count, stock.get("hp"))
    dice = table.pop("hd", None)
    if dice is not None and table.get("level", dice) != dice:
        raise BadInput(
            f"{entry.place}: he has level {table['level']} and {dice} hit dice, and either would be his level here. "
            "Keep the one that counts"
        )
    if dice is not None and "level" not in table:
        table["level"] = dice
        entry.notes.append("hit dice count as levels")
        if not {"str", "size", "class"} & table.keys():
            entry.notes.append("with no STR or size, STR is +0. A large monster needs SZ L, or its STR")
    if stock:
        is_changed = any(stat.key not in ("template", "count") for stat in stats)
        entry.notes.append(f"the other numbers are the stock {table['template']}'s" if is_changed else ALL_STOCK)
    name = singular(entry.name) if hit_points[1:] else entry.name
    name = monster.capitalize() if stock and monster and " the " not in name else name
    name = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", name)
    readings = []
    with at(entry.place):
        values.check_descending(table.get("ac", 0), table.get("dex", 0))
        for now, most in hit_points:
            own = table | {"name": name, "hp": now} | ({} if most is None else {"max_hp": most})
            fighter = with_known_class(from_table(Fighter, own), rules)
            defaults = tuple(key for key in _USUAL if key not in {*own, *stock} and not (key == "str" and fighter.size))
            readings.append(Reading(fighter, entry.place, defaults, tuple(entry.ignored), tuple(entry.notes), player))
    return readings


def _read(stat: Stat, entry: Entry, rules: HouseRules) -> Read:
    key, text = "aac" if stat.key == "ac" and entry.is_modern else stat.key, stat.text
    values.refuse_date(text if key != "player" else "", key)
    if key == "class":
        return Read(known_class(text, rules))
    if key == "people":
        known = kinds(rules).get(text.casefold())
        return Read(known[1] if known else known_people(text, rules))
    if key.rstrip("+!") in ABILITIES:
        return values.ability(key, text, rules)
    return _READERS[key](text) if key in _READERS else Read(values.whole(text))


def _hit_points(entry: Entry, stats: list[Stat], count: int | None, usual: int | None) -> list[HitPoints]:
    """Each fighter's HP now and at most, from any of `HP 7/9`, `HP 7, max 9` and `HP 9, now 7`."""
    if count is not None and not 1 <= count <= MOST_FIGHTERS:
        raise BadInput(f"{entry.place}, count: {quote(count)} is outside the range 1 to {MOST_FIGHTERS}")
    if len(each := [stat for stat in stats if stat.key == "hp"]) == count != 1:  # Thug ×2 (4 HP, 3 HP)
        listed = each[0]._replace(text=", ".join(stat.text for stat in each))
        stats = [listed, *(stat for stat in stats if stat.key != "hp")]
    given: dict[str, list[HitPoints]] = {}
    for stat in (stat for stat in stats if stat.key in HP_KEYS):
        with at(entry.place_of(stat)):
            if stat.key in given:
                raise BadInput("HP is given twice. Give each fighter a line of his own")
            given[stat.key], aside = values.hit_points(stat.text, count)
            if count is None and len(given[stat.key]) == 1 and re.search(r"(?i)each|apiece", stat.text):
                raise BadInput(f"how many {entry.name} are there? Give the number, as in 3x {singular(entry.name)}")
        count = len(given[stat.key]) if given[stat.key][1:] else count
        entry.ignored += [f"({aside}) after HP"] if aside else []
    if count is None and singular(entry.name) != entry.name:
        entry.notes.append("no count is given, so this is one fighter")
    with at(entry.place):
        if not given and not usual:
            raise BadInput(f"no HP is given for {quote(entry.name)}. Add them, as in hp 11")
        given = given or {"hp": [HitPoints(usual or 0)]}
        return [_merged({key: found[who % len(found)] for key, found in given.items()}) for who in range(count or 1)]


def _merged(given: dict[str, HitPoints]) -> HitPoints:
    now, *others = (given[key] for key in ("current", "hp", "max_hp") if key in given)
    maxima = {each.most or each.now for each in others} | ({now.most} if now.most is not None else set())
    if len(maxima) > 1:
        raise BadInput(f"the maximum HP is given twice, as {min(maxima)} and as {max(maxima)}")
    return HitPoints(now.now, maxima.pop() if maxima else None)
