"""All that a log can record. Fighters are numbered from the target, 0."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ...rules import Move, Side
from ...rules.bhakashal.fight import Step
from ...rules.bhakashal.fighter import Fighter
from ...rules.fields import Limits

MOST_POINTS = 5000
Seed = Annotated[int, Limits(0, 2**63 - 1)]
# The last two are the AI before the whole fight was solved: weighing one contest, or going by a rule of thumb.
Chooser = Literal["table", "skipped", "ai", "ai-contest", "ai-thumb"]


@dataclass(frozen=True)
class Settings:
    """Who the AI runs, which agent it is, and whether dice wait to be typed. A replay needs none of them."""

    ai: Literal["target", "grapplers", "both", "none"] = "grapplers"
    strength: Annotated[str, Limits(1, 500)] = "exact"
    dice: Literal["typed", "rolled"] = "typed"
    seed: Seed | None = None

    def runs(self, side: Side) -> bool:
        return self.ai in (side, "both")

    @property
    def unattended(self) -> bool:
        return self.ai == "both" and self.dice == "rolled"


@dataclass(frozen=True)
class Rolled:
    """What the dice showed, without bonuses, for the rolls of one step."""

    step: Step
    dice: Annotated[tuple[int, ...], Limits(1, 10)]
    by: Literal["table", "seed"] = "table"


@dataclass(frozen=True)
class Moved:
    """One side's moves at one step, each as `spelt` writes it."""

    step: Step
    moves: Annotated[tuple[str, ...], Limits(1, MOST_POINTS)]
    by: Chooser = "table"


@dataclass(frozen=True)
class SetHp:
    who: int
    hp: int


@dataclass(frozen=True)
class SetBonus:
    who: int
    roll: str
    change: int


@dataclass(frozen=True)
class SetScore:
    who: int
    score: int


@dataclass(frozen=True)
class SetFirst:
    side: Side


@dataclass(frozen=True)
class Remove:
    who: int


@dataclass(frozen=True)
class Join:
    fighter: Fighter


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


# A line of the log. Its acts stand or fall together.
Entry = tuple[Act, ...] | Undo | Redo | Settings


def spelt(move: Move) -> str:
    """For example: pass; pay 2; lower 0 3; effect stun."""
    return " ".join(str(part) for part in move if part not in (None, ""))
