"""A fighter as a scenario gives him."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from ..errors import BadInput
from ..fields import HitPoints, Key, Limits, Modifier, Name
from .weapons import Against, Weapon

Ability = Annotated[int, Limits(-10, 10, "Give the modifier, such as 2, and not the score")]
ArmourClass = Annotated[int, Limits(-20, 20)]


@dataclass(frozen=True)
class Fighter:
    """Abilities are modifiers, not scores. AC is descending."""

    name: Name
    hp: HitPoints
    max_hp: HitPoints = 0  # left out, it is `hp`
    class_name: Annotated[Name | None, Key("class")] = None
    people: Name | None = None
    level: Annotated[int, Limits(0, 100)] = 0
    str_mod: Annotated[Ability, Key("str")] = 0
    dex_mod: Annotated[Ability, Key("dex")] = 0
    con_mod: Annotated[Ability, Key("con")] = 0
    int_mod: Annotated[Ability, Key("int")] = 0
    ac: ArmourClass = 10
    proficient: bool = False
    situational: Modifier = 0
    attack_bonus: Modifier | None = None
    weapon: Weapon | None = None
    second_weapon: Weapon | None = None
    thrown: Annotated[tuple[Weapon, ...], Limits(0, 4)] = ()  # stowed, for the backs of those who flee
    fists_against: Against = ()
    armour: Name | None = None  # only a name, for weapons' `against` tables: `ac` already counts it
    speed: Annotated[int, Limits(0, 1000)] | None = None
    mounted: bool = False
    second_rank: bool = False

    PRESET_KEY: ClassVar[str] = "template"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "0-level mercenary": {"class": "Mercenary", "level": 0, "str": 1},
        "0-level Chitin": {"people": "Chitin", "level": 0, "str": 1},
        "0-level Yalan": {"people": "Yalan", "level": 0, "str": 1},
        "low-level mercenary": {"class": "Mercenary", "level": 1, "str": 1, "dex": 1, "con": 1},
        "low-level Spider": {"class": "Spider", "level": 1, "dex": 1},
    }

    def __post_init__(self) -> None:
        if not self.max_hp:
            object.__setattr__(self, "max_hp", self.hp)
        self.check_hp(self.hp)
        if self.second_weapon and not self.weapon:
            raise BadInput("second_weapon needs a weapon in the other hand")
        if self.second_weapon and not self.second_weapon.dual_wield:
            raise BadInput(f"second_weapon: a {self.second_weapon.name} is too large. It needs dual_wield = true")
        if self.second_rank and not (self.weapon and self.weapon.pole_arm):
            raise BadInput("second_rank needs a weapon with pole_arm = true")

    def check_hp(self, hp: int) -> None:
        if hp > self.max_hp:
            raise BadInput(f"{hp} HP is above the maximum of {self.max_hp}")

    @property
    def half(self) -> int:
        """The least HP at which he is not below half."""
        return (self.max_hp + 1) // 2

    @property
    def to_hit(self) -> int:
        """The attack bonus: half the level, rounded up, unless it is given."""
        return (self.level + 1) // 2 if self.attack_bonus is None else self.attack_bonus

    def jack(self, hp: int) -> int:
        """The Jack: 1 while he is below half, to come off his rolls and go on his initiative."""
        return int(hp < self.half)
