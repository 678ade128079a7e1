"""All that a log can record. Fighters are numbered from the target, 0, with allies last.

In a file the acts are `roll`, `move`, `hp`, `bonus`, `score`, `first`, `remove`, `join` and `range`, with their
classes' fields as keys. A move is its verb, who makes it, at whom and any detail: `pay 2`, `lower 0 3`, `effect stun`.
At the step `tie`, a roll of 0 is the target's win. Other systems have the steps `move` and `roll`, and `hp` by side.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from ...rules import Move, Side
from ...rules.bhakashal.fighter import Fighter
from ...rules.fields import Limits

MOST_POINTS = 5000
Seed = Annotated[int, Limits(0, 2**63 - 1)]
Count = Annotated[int, Limits(0, 1e9)]
# Only format 1 has the last two: the AI weighing one contest alone, or going by a rule of thumb.
Chooser = Literal["table", "skipped", "ai", "ai-contest", "ai-thumb"]


@dataclass(frozen=True)
class Reads:
    """What was believed of each side's player before this fight: a count for each habit that he may have."""

    target: tuple[tuple[str, Annotated[float, Limits(0, 1e9)]], ...] = ()
    grapplers: tuple[tuple[str, Annotated[float, Limits(0, 1e9)]], ...] = ()

    def __getitem__(self, side: Side) -> tuple[tuple[str, float], ...]:
        return self.target if side is Side.TARGET else self.grapplers


@dataclass(frozen=True)
class Settings:
    """Who the AI runs, which agent it is, and whether dice wait to be typed. A replay needs none of them.

    `players` pairs a fighter's name with that of the person who plays him, or with cautious, typical or stubborn.
    With `wait`, the advice comes from exact tables wherever they fit.
    """

    ai: Literal["target", "grapplers", "both", "none"] = "grapplers"
    strength: Annotated[str, Limits(1, 500)] = "exact"
    dice: Literal["typed", "rolled"] = "typed"
    seed: Seed | None = None
    players: tuple[tuple[str, Annotated[str, Limits(1, 60)]], ...] = ()
    reads: Reads = Reads()
    wait: bool = False

    def runs(self, side: Side) -> bool:
        """Whether the AI moves for this side."""
        return self.ai in (side, "both")

    @property
    def unattended(self) -> bool:
        return self.ai == "both" and self.dice == "rolled"


@dataclass(frozen=True)
class Rolled:
    """What the dice showed, without bonuses, for the rolls of one step."""

    step: str
    dice: Annotated[tuple[int, ...], Limits(1, 20)]
    by: Literal["table", "seed"] = "table"


@dataclass(frozen=True)
class Moved:
    """One side's moves at one step, each as `spelt` writes it."""

    step: str
    moves: Annotated[tuple[str, ...], Limits(1, MOST_POINTS)]
    by: Chooser = "table"


@dataclass(frozen=True)
class SetHp:
    """The GM sets a fighter's HP."""

    who: int
    hp: int


@dataclass(frozen=True)
class SetBonus:
    """The GM gives a fighter a standing change to one kind of roll."""

    who: int
    roll: str
    change: int


@dataclass(frozen=True)
class SetScore:
    """The GM sets a fighter's score on the roll that is under way."""

    who: int
    score: int


@dataclass(frozen=True)
class SetFirst:
    """The GM says which side opens the contest."""

    side: Side


@dataclass(frozen=True)
class Transfer:
    """A fighter's move between two fights of a scene, numbered from 0. `entry` is its number in the `source`'s log."""

    source: Count
    to: Count
    entry: Count
    ally: bool


@dataclass(frozen=True)
class Remove:
    """A fighter leaves the fight. With a `transfer`, he goes to another in the scene."""

    who: int
    transfer: Transfer | None = None


@dataclass(frozen=True)
class Condition:
    """A condition on a fighter, as a log holds it.

    `left` is how many uses it has left. What `value` means depends on the condition.
    """

    name: str
    left: Annotated[int, Limits(1, 1000)] = 1
    value: Annotated[int, Limits(-1000, 1000)] = 0


@dataclass(frozen=True)
class Join:
    """A fighter joins as a grappler or an ally. With a `transfer`, he comes from another fight in the scene."""

    fighter: Fighter
    ally: bool = False
    conditions: Annotated[tuple[Condition, ...], Limits(0, 100)] = ()
    transfer: Transfer | None = None


@dataclass(frozen=True)
class HpRange:
    """What the other side believes of a fighter's HP. Two zeros say that it knows."""

    who: int
    low: int
    high: int


Overrule = SetHp | SetBonus | SetScore | SetFirst | Remove | Join | HpRange
Act = Rolled | Moved | Overrule


@dataclass(frozen=True)
class Undo:
    """Take back the last entry in force."""


@dataclass(frozen=True)
class Redo:
    """Put back the last entry that was taken back."""


@dataclass(frozen=True)
class Rename:
    """The fight gets a new title."""

    title: Annotated[str, Limits(1, 200)]


@dataclass(frozen=True)
class Mended:
    """The first `kept` entries in force stay, and `entries` take the place of the rest.

    `left_out` numbers the points, dice and overrules that no longer fit: see `History.replaceable`.
    """

    kept: int
    entries: tuple[tuple[Act, ...], ...]
    left_out: tuple[int, ...] = ()


# A line of the log. Its acts stand or fall together.
Entry = tuple[Act, ...] | Undo | Redo | Settings | Rename | Mended


def spelt(move: Move) -> str:
    """A move as a log writes it, as in `pass`, `pay 2`, `lower 0 3` or `effect stun`."""
    return " ".join(str(part) for part in move if part not in (None, ""))
