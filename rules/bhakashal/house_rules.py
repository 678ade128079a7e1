"""The switches. Each default is our reading of the text."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..fields import Limits, Since

Multiplier = Annotated[float, Limits(0, 10)]


@dataclass(frozen=True)
class HouseRules:
    bidding: Literal["open", "single"] = "open"
    tie: Literal["standoff", "target", "grapplers"] = "standoff"
    no_critical_while_held: Literal["hold", "release"] = "hold"
    one_critical_each: Literal["higher", "held_target"] = "higher"
    held_initiative: Literal["grapplers", "keep"] = "grapplers"
    boost: Literal["step", "example", "stacked"] = "step"
    leaver_rolls: bool = False
    hp_on_initiative: bool = True
    hp_cap: Annotated[int, Limits(0, 1000)] | None = None
    critical: Annotated[int, Limits(1, 200)] = 25
    effects: Literal["full", "simple"] = "full"
    attack_critical: Literal["modified", "natural"] = "modified"
    # Changes and additions to `bonus.MULTIPLIERS`, by name.
    multipliers: tuple[tuple[str, Multiplier], ...] = ()
    # How a stat line's ability scores are read. A scenario's own keys are always modifiers.
    ability_scores: Annotated[Literal["refused", "classic"], Since(2)] = "refused"

    def __hash__(self) -> int:
        return hash((self.bidding, self.hp_cap, self.critical))  # every bonus is looked up by it

    def may_pay(self, hp: int, spent: int, floor: int = 1) -> int:
        """How many more HP a fighter can put on a roll that he has already spent `spent` on."""
        above = hp - floor
        return max(0, above if self.hp_cap is None else min(above, self.hp_cap - spent))
