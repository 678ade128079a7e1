"""What each side wants. The rules give no goal and no price for a hit point, so every answer rests on these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from ..rules import Side
from ..rules.fields import HitPoints, Limits

Price = Annotated[float, Limits(0, 10_000)]


@dataclass(frozen=True)
class Motive:
    """What one side wants, and what it will pay for it. Prices are in HP."""

    stake: Price = 6  # what winning is worth
    standoff: Annotated[float, Limits(0, 1)] = 0.5  # the share of the stake that a stand-off is worth
    wound: Price = 0  # the extra cost of each fighter who newly drops below half
    spite: Annotated[float, Limits(-10, 10)] = 0  # the worth of each HP that the other side loses
    floor: HitPoints | Literal["half"] = 1  # HP that no fighter of the side will spend below
    retreats: bool = True  # whether it may flee, break off or give up
    hurt: Annotated[float, Limits(0, 10)] = 1  # the weight on HP and wounds that it loses to blows

    PRESET_KEY: ClassVar[str] = "preset"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "timid": {"stake": 1, "wound": 2, "floor": "half"},
        "hired": {"stake": 3, "wound": 2, "floor": "half"},
        "determined": {"stake": 6, "wound": 2},
        "desperate": {"stake": 12, "wound": 2},
        "ruthless": {"stake": 6, "wound": 2, "spite": 1},
    }

    @property
    def preset(self) -> str | None:
        """The preset's name, if this is one."""
        return next((name for name, motive in MOTIVES.items() if motive == self), None)


MOTIVES: Mapping[str, Motive] = {name: Motive(**table) for name, table in Motive.PRESETS.items()}


@dataclass(frozen=True)
class Motives:
    """What each of the two sides wants."""

    target: Motive = MOTIVES["determined"]
    grapplers: Motive = MOTIVES["hired"]

    def __getitem__(self, side: Side) -> Motive:
        return self.target if side is Side.TARGET else self.grapplers

    def changed(self, side: Side, motive: Motive) -> "Motives":
        """The same, with another motive for one side."""
        return Motives(motive, self.grapplers) if side is Side.TARGET else Motives(self.target, motive)

    @property
    def constant_sum(self) -> bool:
        """Whether the two values always add up to the stake."""
        target, grapplers = self.target, self.grapplers
        return (
            (target.stake, target.wound) == (grapplers.stake, grapplers.wound)
            and target.standoff + grapplers.standoff == 1
            and target.spite == grapplers.spite == target.hurt == grapplers.hurt == 1
        )
