"""A fighter as a scenario gives him."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Final, Literal, NamedTuple, get_args

from ..errors import BadInput
from ..fields import HitPoints, Key, Limits, Modifier, Name, NoKey
from .templates import MONSTERS, NPCS
from .weapons import Against, Weapon, check_dice

Ability = Annotated[int, Limits(-10, 10, "Give the modifier, such as 2, and not the score")]
ArmourClass = Annotated[int, Limits(-20, 20)]
Size = Literal["tiny", "small", "medium", "large", "huge"]

# The text gives size no bonus. These are ours, for a fighter who has a size and no STR.
STR_BY_SIZE: Final[Mapping[str, int]] = {"tiny": -3, "small": -1, "medium": 0, "large": 4, "huge": 7}
# The criticals text uses these names for the four martial classes.
MARTIAL_CLASSES: Final = {"Fighter": "Mercenary", "Paladin": "Justiciar", "Ranger": "Slayer", "Monk": "Spartan"}
_NO_STR = -100


class Pronouns(NamedTuple):
    """Words for a fighter who has just been named. Each takes a singular verb."""

    he: str
    him: str
    his: str


@dataclass(frozen=True)
class Fighter:
    """One fighter, as a scenario gives him. Abilities are modifiers, not scores. AC is descending."""

    name: Name
    hp: HitPoints
    max_hp: HitPoints = 0  # left out, it is `hp`
    class_name: Annotated[Name | None, Key("class")] = None
    people: Name | None = None
    level: Annotated[int, Limits(0, 100)] = 0
    str_mod: Annotated[Ability, Key("str")] = _NO_STR  # left out, it follows his size, or is 0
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
    size: Size | None = None
    hold_damage: Name | None = None  # dealt at the end of each round in which he holds the target
    pronoun: Literal["he", "she", "they", "it"] | None = None
    preset_used: Annotated[str | None, NoKey()] = field(default=None, compare=False, repr=False)
    str_assumed: Annotated[bool, NoKey()] = False
    class_given: Annotated[str | None, NoKey()] = None  # another game's name for his class

    PRESET_KEY: ClassVar[str] = "template"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {**NPCS, **MONSTERS}

    def __post_init__(self) -> None:
        if not self.max_hp:
            object.__setattr__(self, "max_hp", self.hp)
        if self.str_mod == _NO_STR:
            object.__setattr__(self, "str_mod", STR_BY_SIZE[self.size or "medium"])
            object.__setattr__(self, "str_assumed", self.size is not None)
        self.check_hp(self.hp)
        check_dice(hold_damage=self.hold_damage)
        if self.second_weapon and not self.weapon:
            raise BadInput("second_weapon needs a weapon in the other hand")
        if self.second_weapon and not self.second_weapon.dual_wield:
            raise BadInput(f"second_weapon: a {self.second_weapon.name} is too large. It needs dual_wield = true")
        if self.second_rank and not (self.weapon and self.weapon.pole_arm):
            raise BadInput("second_rank needs a weapon with pole_arm = true")

    @property
    def as_written(self) -> Mapping[str, str | None]:
        """What was assumed stays out of a saved file, so that it is still known to be assumed."""
        keys: dict[str, str | None] = {}
        if self.str_assumed and self.size and self.str_mod == STR_BY_SIZE[self.size]:
            keys["str"] = None
        if self.class_given and MARTIAL_CLASSES[self.class_given] == self.class_name:
            keys["class"] = self.class_given
        return keys

    def check_hp(self, hp: int) -> None:
        if hp > self.max_hp:
            raise BadInput(f"{hp} HP is above the maximum of {self.max_hp}")

    def __hash__(self) -> int:
        return hash((self.name, self.max_hp, self.str_mod, self.level))  # every bonus is looked up by it

    @cached_property
    def half(self) -> int:
        """The least HP at which he is not below half."""
        return (self.max_hp + 1) // 2

    @property
    def to_hit(self) -> int:
        """The attack bonus: half the level, rounded up, unless it is given."""
        return (self.level + 1) // 2 if self.attack_bonus is None else self.attack_bonus

    @property
    def boost_tries(self) -> int:
        """How many boosts he may try in a day."""
        return max(0, self.str_mod, self.dex_mod)

    @property
    def size_rank(self) -> int:
        """From 0 for tiny. One who has no size is medium."""
        return get_args(Size).index(self.size or "medium")

    @property
    def monster(self) -> bool:
        """Whether he is a stock monster, or has no class and has coils or is large or huge."""
        beastly = bool(self.hold_damage) or self.size in ("large", "huge")
        return self.preset_used in MONSTERS or (beastly and not self.class_name)

    @property
    def pronouns(self) -> Pronouns:
        """Those that were given, or "it" for a monster. Otherwise the name serves."""
        known = {
            "he": Pronouns("he", "him", "his"),
            "she": Pronouns("she", "her", "her"),
            "they": Pronouns(self.name, "them", "their"),
            "it": Pronouns("it", "it", "its"),
        }
        return known.get(self.pronoun or "it" * self.monster, Pronouns(self.name, self.name, f"{self.name}'s"))

    def jack(self, hp: int) -> int:
        """The Jack: 1 while he is below half, to come off his rolls and go on his initiative."""
        return int(hp < self.half)
