"""The echo: how a roster was read, for a GM to check at a glance."""

from itertools import groupby
from typing import Any, NamedTuple

from ..files.roster import Reading, Roster
from ..files.roster.model import ALL_STOCK
from ..files.tables import to_table
from ..rules.bhakashal import Fighter, HouseRules, Setup
from ..rules.bhakashal.bonus import grapple_bonus, group_bonus, multiplier
from ..rules.bhakashal.notes import reading_notes
from ..rules.errors import quote

_KEYS = ("name", "class", "level", "hp", "max_hp", "str", "dex", "con", "ac")
_DEFAULTS = {"class": "no class", "max_hp": "max HP {}", "level": "level {}", "ac": "AC {}"}


class Echo(NamedTuple):
    """One fighter in words. All of it is the user's text: escape it for a page."""

    name: str
    place: str
    stats: str
    bonus: int
    working: str
    defaults: list[str]
    ignored: list[str]
    notes: list[str]


def echoes(roster: Roster, rules: HouseRules, setup: Setup | None = None) -> list[Echo]:
    """How each fighter of a roster was read. The grapplers in `setup` have the group bonus in their working."""
    gang, group = (setup.grapplers, group_bonus(len(setup.among().grapplers), rules)) if setup else ((), 0)
    return [_echo(each, rules, group if each.fighter in gang else 0) for each in roster.readings]


def _echo(reading: Reading, rules: HouseRules, group: int) -> Echo:
    fighter, table = reading.fighter, to_table(reading.fighter)
    defaults = [_DEFAULTS.get(key, f"{key.upper()} +{{}}").format(table.get(key)) for key in reading.defaults]
    bonus = grapple_bonus(fighter, rules, fighter.hp, group)
    working = f"{_working(fighter, rules, group)} = {bonus:+}"
    assumed = [note.removeprefix(f"{fighter.name}: ").removesuffix(".") for note in reading_notes([fighter], rules)]
    ignored, notes = list(reading.ignored), [*reading.notes, *assumed]
    return Echo(fighter.name, reading.place, _stats(fighter), bonus, working, defaults, ignored, notes)


def _stats(fighter: Fighter) -> str:
    kind = " ".join(filter(None, [f"level {fighter.level}", fighter.people, fighter.class_name]))
    abilities = {"STR": fighter.str_mod, "DEX": fighter.dex_mod, "CON": fighter.con_mod}
    extras = {"INT": fighter.int_mod, "situational": fighter.situational}
    parts = [kind, f"{fighter.hp}/{fighter.max_hp} HP", *(f"{name} {value:+}" for name, value in abilities.items())]
    parts += [f"AC {fighter.ac}", *(f"{name} {value:+}" for name, value in extras.items() if value)]
    parts += [] if fighter.attack_bonus is None else [f"attack bonus {fighter.attack_bonus:+}"]
    parts += [f"armed: {fighter.weapon.name} ({fighter.weapon.damage})"] if fighter.weapon else []
    parts += filter(None, [fighter.size, fighter.hold_damage and f"hold damage {fighter.hold_damage}"])
    return ", ".join([*parts, *["proficient"] * fighter.proficient, *filter(None, [fighter.pronoun])])


def _working(fighter: Fighter, rules: HouseRules, group: int) -> str:
    terms = {"STR": fighter.str_mod, "DEX": fighter.dex_mod, "level": fighter.level}
    terms |= {name: value for name, value in (("situational", fighter.situational), ("group", group)) if value}
    text = " ".join(f"{'−' if value < 0 else '+'} {abs(value)} {name}" for name, value in terms.items())
    text = text.removeprefix("+ ")
    if (factor := multiplier(fighter, rules)) != 1 and sum(terms.values()) > 0:
        text = f"({text}) × {factor:g}{'' if sum(terms.values()) * factor % 1 == 0 else ' rounded up'}"
    return text + " − 1 for the Jack" * fighter.jack(fighter.hp)


def roster_text(roster: Roster, rules: HouseRules, setup: Setup | None = None) -> str:
    """How each fighter of a roster was read, for a terminal. Those who are alike are shown together."""
    lines = []
    for echo, alike in groupby(echoes(roster, rules, setup), lambda each: each._replace(name="")):
        lines += [
            f"{', '.join(each.name for each in alike)} ({echo.place}): {echo.stats}",
            f"  Bonus:    {echo.working}",
        ]
        lists = {"Defaults:": echo.defaults, "Ignored:": list(map(quote, echo.ignored)), "Note:": echo.notes}
        lines += [
            f"  {title:<10}{('; ' if title == 'Note:' else ', ').join(items)}"
            for title, items in lists.items()
            if items
        ]
    lines += [f"Skipped {line}" for line in roster.skipped]
    if setup is None and len(roster.readings) > 1:
        lines.append("Each bonus is for a fighter alone. Two or more grapplers also add their number, before any ×.")
    return "\n".join(lines)


def _as_used(fighter: Fighter) -> dict[str, Any]:
    """A scenario file leaves out an assumed STR, and keeps another game's name for a class."""
    return {"str": fighter.str_mod} | ({"class": fighter.class_name} if fighter.class_name else {})


def roster_json(roster: Roster, rules: HouseRules, setup: Setup | None = None) -> dict[str, Any]:
    """A roster's fighters and how each was read, as JSON."""
    tables = [to_table(each) | _as_used(each) for each in roster.fighters]
    return {
        "fighters": [{key: table.get(key) for key in _KEYS} for table in tables],
        "readings": [
            {**echo._asdict(), "fighter": table}
            for echo, table in zip(echoes(roster, rules, setup), tables, strict=True)
        ],
        "skipped": list(roster.skipped),
    }


def doubts(roster: Roster) -> list[str]:
    """Notes on only what was left out or inferred in a roster, for a command whose answer is something else."""
    found = []
    for reading in roster.readings:
        ignored = [f"ignored {', '.join(map(quote, reading.ignored))}"] if reading.ignored else []
        if remarks := [*(note for note in reading.notes if note != ALL_STOCK), *ignored]:
            found.append(f"{reading.fighter.name}: {'; '.join(remarks)}")
    return found + [f"skipped {line}" for line in roster.skipped]
