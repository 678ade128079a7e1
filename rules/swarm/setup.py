"""Who swarms whom, for how long, and by which house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from ..bhakashal.bonus import classic_modifier
from ..errors import BadInput
from ..fields import Counted, HitPoints, Key, Limits, Modifier, Name
from ..game import Result

Size = Literal["tiny", "small", "medium", "large", "huge"]
ArmourClass = Annotated[int, Limits(-100, 100)]  # ascending
Points = Annotated[int, Limits(0, 100)]


@dataclass(frozen=True)
class Defender:
    """The fighter whom the swarm tries to pin."""

    name: Name
    hp: HitPoints
    ac: ArmourClass = 10
    bab: Annotated[int, Limits(0, 50)] = 0
    str_score: Points = 10
    str_mod: Annotated[Annotated[int, Limits(-10, 20)] | None, Key("str")] = None  # see `LineUp.str_mod`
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
    """One member of the swarm."""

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
    """The table's choices where the swarm rules are unclear."""

    normal_attackers: Annotated[int, Limits(1, 20)] = 4
    to_hit: Literal["average", "highest", "lowest"] = "average"
    struggle: Literal["once_grappled", "first_round"] = "once_grappled"

    @property
    def most_grappling(self) -> int:
        return 2 * self.normal_attackers


@dataclass(frozen=True)
class Encounter:
    """How long a swarm's fight lasts, and the pin total that it starts with."""

    rounds: Annotated[int, Limits(1, 100)] = 4
    pin_total: Points = 0  # at the start


@dataclass(frozen=True)
class LineUp:
    """All of a `Setup` but its game, which is built on this."""

    target: Defender
    grapplers: Annotated[tuple[Attacker, ...], Limits(1, 100), Counted()]
    allies: Annotated[tuple[Ally, ...], Limits(0, 4), Counted()] = ()
    house_rules: HouseRules = field(default_factory=HouseRules)
    encounter: Encounter = field(default_factory=Encounter)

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

    @cached_property
    def str_mod(self) -> int:
        """The defender's. If only his score is given, it is read from the classic table."""
        if self.target.str_mod is not None:
            return self.target.str_mod
        return classic_modifier(self.target.str_score)

    @property
    def notes(self) -> tuple[str, ...]:
        if self.target.str_mod is not None or not self.str_mod:
            return ()
        score = f"{self.target.name}'s STR {self.target.str_score}"
        return (f"{score} gives {self.str_mod:+} by the classic table. Give `str` for another modifier.",)
