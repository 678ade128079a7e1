"""The switches. Each default is our reading of the text."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ..compiled import compiled
from ..fields import Limits, Seldom

Multiplier = Annotated[float, Limits(0, 10)]


@compiled
def may_pay(hp: int, spent: int, floor: int, cap: int) -> int:
    """How many more HP a fighter can put on a roll that he has already spent `spent` on. A `cap` below 0 is none."""
    return max(0, hp - floor if cap < 0 else min(hp - floor, cap - spent))


@dataclass(frozen=True)
class HouseRules:
    """The table's choices where the Bhakashal rules are unclear or optional."""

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
    group_bonus: Literal["count", "others", "none"] = "count"
    numbing_blow: Literal["limb", "actions"] = "limb"
    size_matters: bool = True
    # Changes and additions to `bonus.MULTIPLIERS`, by name.
    multipliers: tuple[tuple[str, Multiplier], ...] = ()
    # How a stat line's ability scores are read. A scenario's own keys are always modifiers.
    ability_scores: Literal["refused", "classic"] = "refused"
    # The speed of a fighter who has none, where another has one. With none, he neither outruns nor is outrun.
    usual_speed: Annotated[Annotated[int, Limits(0, 1000)] | None, Seldom()] = 12
    sweep_leaves_prone: Annotated[bool, Seldom()] = True
    # Whose blow Knock Back spares one who breaks off. Under `everyone` it lasts until he does, as does Vault Away.
    knock_back_clears: Annotated[Literal["victim", "everyone"], Seldom()] = "victim"
    charge_needs: Annotated[Literal["own_charge", "any_charge"], Seldom()] = "own_charge"
    blind_stops_spells: Annotated[bool, Seldom()] = True
    overbearing_dismounts: Annotated[bool, Seldom()] = True
    second_weapon_strikes: Annotated[bool, Seldom()] = True  # once the first is lost
    second_rank_grapples: Annotated[bool, Seldom()] = False
    free_action: Annotated[Literal["any", "blow"], Seldom()] = "any"  # `blow` rules out a timed action, and waiting
    hp_lowers_delay: Annotated[bool, Seldom()] = False
    # Whether scores that are already rolled change when a grappler joins or leaves between a contest's dice.
    recount_group_bonus: Annotated[bool, Seldom()] = True
    mobs: Annotated[bool, Seldom()] = True  # without them, a fifth grappler can only take the place of one who is down

    def __hash__(self) -> int:
        return hash((self.bidding, self.hp_cap, self.critical))  # every bonus is looked up by it

    def may_pay(self, hp: int, spent: int, floor: int = 1) -> int:
        """`may_pay`, under these rules."""
        return may_pay(hp, spent, floor, -1 if self.hp_cap is None else self.hp_cap)
