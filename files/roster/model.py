"""A roster, before and after its values are read."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...rules.bhakashal import Fighter
from ...rules.errors import fold, pick

MOST_FIGHTERS = 500
ALL_STOCK = "these are the stock monster's numbers"  # the note on one who was only named


class Stat(NamedTuple):
    """One stat as it was written: its label, its text and where it was."""

    key: str  # one of `words.label_key`'s
    label: str
    text: str
    place: str = ""  # as in "row 2, HP"
    doubt: str = ""  # the words that it may belong to, as those of `summon imp (level 3)`


@dataclass
class Entry:
    """One stat line, row or column, as written. It may stand for several fighters."""

    place: str
    name: str = ""
    stats: list[Stat] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_modern: bool = False  # it is from a game whose AC is ascending

    def has(self, *keys: str) -> bool:
        """Whether it gives any of these stats."""
        return any(stat.key in keys for stat in self.stats)

    def place_of(self, stat: Stat) -> str:
        """Where a stat was written, for a message."""
        return stat.place or f"{self.place}, {stat.label}"

    def take(self, other: "Entry") -> None:
        """Add all that another entry gives."""
        self.stats += other.stats
        self.ignored += other.ignored
        self.notes += other.notes
        self.is_modern |= other.is_modern


@dataclass(frozen=True)
class Reading:
    """A fighter, and how he was read."""

    fighter: Fighter
    place: str
    defaults: tuple[str, ...]  # the keys that the roster left out
    ignored: tuple[str, ...]  # the roster's own words
    notes: tuple[str, ...]
    player: str = ""


@dataclass(frozen=True)
class Roster:
    """The fighters that were read from a file or a text, and what was skipped."""

    readings: tuple[Reading, ...]
    skipped: tuple[str, ...] = ()  # titles, totals and other sheets, each with its place

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        return tuple(reading.fighter for reading in self.readings)

    def named(self, name: str) -> tuple[Reading, ...]:
        """The fighter of that name, or else all whose names start with those words."""
        names = [fold(fighter.name) for fighter in self.fighters]
        if fold(name) in names:
            return (self.readings[names.index(fold(name))],)
        return tuple(
            each for each, known in zip(self.readings, names, strict=True) if known.startswith(f"{fold(name)}_")
        )

    def only(self, names: str) -> "Roster":
        """The fighters in a list of names with commas between."""
        chosen: list[Reading] = []
        for name in [names] if self.named(names) else re.split(r"\s*,\s*", names.strip()):
            chosen += self.named(name) or self.named(pick(name, (each.name for each in self.fighters), "fighter"))
        return replace(self, readings=tuple(dict.fromkeys(chosen)))

    @staticmethod
    def joined(*rosters: "Roster | None") -> "Roster":
        """Several rosters as one, in order."""
        given = [roster for roster in rosters if roster]
        skipped = dict.fromkeys(line for roster in given for line in roster.skipped)
        return Roster(sum((roster.readings for roster in given), ()), tuple(skipped))

    def without(self, *rosters: "Roster | None") -> "Roster":
        """This roster, less the fighters of those."""
        gone = set(self.joined(*rosters).readings)
        return replace(self, readings=tuple(each for each in self.readings if each not in gone))
