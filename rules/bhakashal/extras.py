"""What a GM adds to a fight: timed actions such as potions, and criticals of his own."""

from dataclasses import dataclass
from typing import Annotated, Final, Literal

from ..errors import BadInput
from ..fields import Key, Limits, Name
from .fighter import Ability, ArmourClass
from .weapons import check_dice

MOST_EXTRAS: Final = 4

Affliction = Literal[
    "jammed",
    "numbed",
    "disarmed",
    "prone",
    "weak_spot",
    "blinded",
    "winded",
    "disoriented",
    "stunned",
    "off_balance",
    "entangled",
    "wide_open",
]


@dataclass(frozen=True)
class TimedAction:
    """Something that the target races the grapplers to finish. Its numbers then replace his own for good."""

    name: Name
    delay: Annotated[int, Limits(0, 20)] = 0
    spell: bool = False  # it is lost if he is grappled first
    str_mod: Annotated[Ability | None, Key("str")] = None
    dex_mod: Annotated[Ability | None, Key("dex")] = None
    ac: ArmourClass | None = None
    heals: Name | None = None
    wins: bool = False  # taking effect ends the fight, as Sleep would

    def __post_init__(self) -> None:
        check_dice(heals=self.heals)
        if (self.str_mod, self.dex_mod, self.ac, self.heals) == (None,) * 4 and not self.wins:
            raise BadInput("it does nothing. Give it str, dex, ac, heals or wins")


@dataclass(frozen=True)
class Manoeuvre:
    """A combat effect of the GM's own."""

    name: Name
    by: Name | None = None  # the one fighter who may choose it
    unarmed: bool = False  # only with bare hands
    damage: Name | None = None  # in place of the weapon's dice
    extra_damage: Name | None = None
    conditions: Annotated[tuple[Affliction, ...], Limits(0, 12)] = ()

    def __post_init__(self) -> None:
        check_dice(damage=self.damage, extra_damage=self.extra_damage)
        if not (self.damage or self.extra_damage or self.conditions):
            raise BadInput("it does nothing. Give it damage, extra_damage or conditions")
