"""Who swarms whom, for how long, and by which house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from ..errors import BadInput
from ..fields import FORMAT, Counted, Format, HitPoints, Key, Limits, Modifier, Name
from ..game import Result

if TYPE_CHECKING:
    from .fight import Fight

Size = Literal["tiny", "small", "medium", "large", "huge"]
ArmourClass = Annotated[int, Limits(-100, 100)]  # ascending
Points = Annotated[int, Limits(0, 100)]


@dataclass(frozen=True)
class Defender:
    name: Name
    hp: HitPoints
    ac: ArmourClass = 10
    bab: Annotated[int, Limits(0, 50)] = 0
    str_score: Points = 10
    str_mod: Annotated[int, Limits(-10, 20), Key("str")] = 0
    size: Size = "medium"
    armed: bool = False
    fixed_damage: Points | None = None  # in place of the size dice
    attacks: bool = False  # whether he makes his normal attack in a round that he begins free

    @property
    def fends_off(self) -> int:
        """How many attackers he can keep at bay, or wound as they force through, while he is free."""
        return self.bab if self.armed else 0


@dataclass(frozen=True)
class Attacker:
    name: Name
    hp: HitPoints
    size: Size = "medium"
    trained: bool = False
    to_hit: Modifier = 0
    ac: ArmourClass = 10
    fixed_damage: Points | None = None


@dataclass(frozen=True)
class Ally:
    """A friend of the defender's. The swarm leaves him alone, so he needs no HP."""

    name: Name
    size: Size = "medium"
    to_hit: Modifier = 0
    fixed_damage: Points | None = None


@dataclass(frozen=True)
class HouseRules:
    normal_attackers: Annotated[int, Limits(1, 20)] = 4
    to_hit: Literal["average", "highest", "lowest"] = "average"
    struggle: Literal["once_grappled", "first_round"] = "once_grappled"

    @property
    def most_grappling(self) -> int:
        return 2 * self.normal_attackers


@dataclass(frozen=True)
class Encounter:
    rounds: Annotated[int, Limits(1, 100)] = 4
    pin_total: Points = 0  # at the start


@dataclass(frozen=True)
class Setup:
    target: Defender
    grapplers: Annotated[tuple[Attacker, ...], Limits(1, 100), Counted()]
    allies: Annotated[tuple[Ally, ...], Limits(0, 4), Counted()] = ()
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)
    format: Format = FORMAT

    notes: ClassVar[tuple[str, ...]] = ()
    SYSTEM: ClassVar[str] = "swarm"
    RESULT_NAMES: ClassVar[Mapping[Result, str]] = {
        Result.ESCAPED: "free",
        Result.STANDOFF: "grappled",
        Result.HELD: "pinned",
    }

    def __post_init__(self) -> None:
        total, score = self.encounter.pin_total, self.target.str_score
        if total > score:
            raise BadInput(f"encounter: pin_total: {total} is above the STR score of {score}, so he is pinned already")

    def fight(self) -> "Fight":
        from .fight import Fight  # which imports this module

        return Fight(self)
