"""A fighter as a scenario gives him."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from ..errors import BadInput
from ..fields import HitPoints, Key, Limits, Modifier, Name

Ability = Annotated[int, Limits(-10, 10)]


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
    ac: Annotated[int, Limits(-20, 20)] = 10
    proficient: bool = False
    situational: Modifier = 0
    attack_bonus: Modifier | None = None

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

    def check_hp(self, hp: int) -> None:
        if hp > self.max_hp:
            raise BadInput(f"{hp} HP is above the maximum of {self.max_hp}")

    @property
    def half(self) -> int:
        """The least HP at which he is not below half."""
        return (self.max_hp + 1) // 2

    def jack(self, hp: int) -> int:
        """The Jack: 1 while he is below half, to come off his rolls and go on his initiative."""
        return int(hp < self.half)
