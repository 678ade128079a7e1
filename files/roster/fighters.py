"""Entries as fighters: counts made into several, each value read and checked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...rules.bhakashal import Fighter, HouseRules
from ...rules.bhakashal.bonus import known_class, known_people, with_known_class
from ...rules.bhakashal.templates import MONSTERS
from ...rules.errors import BadInput, quote
from ...rules.fields import Name
from ..tables import from_table, read_value
from . import values
from .model import MOST_FIGHTERS, Entry, Reading, Stat, at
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
    "hold_damage": values.dice,
    "weapon": values.weapon,
    "proficient": values.yes_or_no,
    "template": lambda text: Read(monster_named(text) or text),
    "player": lambda text: Read(read_value(Name, text)),
}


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
    return stat.place or f"{entry.place}, {stat.label}"


def _readings(entry: Entry, rules: HouseRules) -> list[Reading]:
    with at(entry.place):
        take_count(entry)
        monster = monster_named(entry.name)
        check_slip(entry.name if entry.name.islower() and not monster else "", "monster")
    entry.stats += [Stat("template", "name", monster)] if monster else []
    stats = _stats(entry, rules)
    table: dict[str, Any] = {}
    for stat in stats:
        if stat.key not in HP_KEYS:
            with at(_place(entry, stat)):
                key, read = "ac" if stat.key == "aac" else stat.key.rstrip("+!"), _read(stat, entry, rules)
                if table.setdefault(key, read.value) != read.value:
                    raise BadInput(f"given twice, as {quote(table[key])} and as {quote(read.value)}")
            entry.ignored += filter(None, [read.ignored])
            entry.notes += filter(None, [read.note])
    player, stock = table.pop("player", ""), MONSTERS.get(table.get("template", ""), {})
    count = table.pop("count", None if is_plural(entry.name) else 1)  # `Bandits: hp 9, 7, 5` are three
    hit_points = _hit_points(entry, stats, count, stock.get("hp"))
    if "hd" in table:
        table["level"] = table.pop("hd")
        entry.notes.append("hit dice count as levels")
        if not {"str", "size", "class"} & table.keys():
            entry.notes.append("with no STR or size, STR is +0. A large monster needs SZ L, or its STR")
    if stock:
        entry.notes.append(f"what is not given is as for the stock {table['template']}")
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


def _stats(entry: Entry, rules: HouseRules) -> list[Stat]:
    """The stats that count: joined ones parted, blanks dropped, and each that another replaces listed as ignored."""
    stats = []
    for stat in entry.stats:
        with at(_place(entry, stat)):
            parts = _parted(stat._replace(text=values.unwrapped(stat.text)))
        stats += [part for part in parts if not values.is_nothing(part.text)]
    keys = {stat.key for stat in stats}
    rolled = (re.search(r"\((\d+)d\d", stat.text) for stat in stats if stat.key == "hp")
    if not keys & {"level", "hd"} and (dice := next(filter(None, rolled), None)):  # as in `Hit Points 11 (2d8 + 2)`
        stats.append(Stat("hd", "hit dice", dice[1]))
        keys.add("hd")
    # A block with its own level is no stock monster, whatever its name.
    replaced = {"hd": {"level"}, "aac": {"ac"}, "template": {"level", "hd", "class"}}
    # An INT in words, a height or a dwarf's hold plays no part in a fight, and is not worth refusing a roster for.
    scores = r"|[4-9]|1[0-8]" * (rules.ability_scores == "classic")
    usable = {"int": rf"[+-]\d+|[0-3]|.*\([+-]\d+\){scores}", "size": r"\D.*", "hold_damage": r".*\d.*"}
    used: list[Stat] = []
    for stat in stats:
        key = stat.key.rstrip("!")
        is_replaced = keys & replaced.get(key, set()) or (f"{key}+" in keys and stat.text[0] not in "+-")
        is_spare = key == "weapon" and any(each.key == key for each in used)  # the first is the one in hand
        is_unusable = key in usable and not re.fullmatch(usable[key], stat.text)
        if not (key == "other" or is_replaced or is_spare or is_unusable):
            used.append(stat)
        elif stat.label != "name":
            entry.ignored.append(stat.text if key in ("weapon", "template") else f"{stat.label} {stat.text}")
    return used


def _parted(stat: Stat) -> list[Stat]:
    """`S/D/C +1/–/+2` as three stats."""
    keys = stat.key.split("/")
    if len(keys) == 1:
        return [stat]
    if values.is_nothing(stat.text) or stat.text == "0":
        return [stat._replace(key=key) for key in keys]
    texts = stat.text.split("/") if "/" in stat.text else stat.text.replace(",", " ").split()
    if len(texts) != len(keys) or any(len(text.strip()) > 3 and text.strip().isdecimal() for text in texts):
        values.refuse_date(stat.text, stat.key)
        raise BadInput(f"needs {len(keys)} values with slashes between, not {quote(stat.text)}")
    labels = stat.label.split("/") if stat.label.count("/") == len(keys) - 1 else keys
    return [Stat(key, label, text.strip(), stat.place) for key, label, text in zip(keys, labels, texts, strict=True)]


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
        with at(_place(entry, stat)):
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
