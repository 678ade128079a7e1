"""Weapons. The texts name them and give their traits; every damage die but the fist's is ours."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from ..dice import dice
from ..errors import BadInput, quote
from ..fields import Limits, Modifier, Name

_MOST_DICE, _MOST_SIDES, _MOST_ADDED = 20, 100, 100


class Dice(NamedTuple):
    """A roll such as 2d4+1."""

    number: int
    sides: int
    plus: int = 0

    @property
    def chances(self) -> Sequence[tuple[int, float]]:
        """What the dice themselves show, without `plus`."""
        return dice(self.number, self.sides)

    @property
    def mean(self) -> float:
        return self.number * (self.sides + 1) / 2 + self.plus


@lru_cache(maxsize=256)
def read_dice(text: str) -> Dice:
    """The roll that a text such as `2d4+1` names."""
    found = re.fullmatch(r"(\d{0,3})d(\d{1,3})([+-]\d{1,3})?", text.lower().replace(" ", "").replace("−", "-"))
    if not found:
        raise BadInput(f"{quote(text)} is not a roll of dice. Write it like 1d6 or 2d4+1")
    rolled = Dice(int(found[1] or 1), int(found[2]), int(found[3] or 0))
    if not (1 <= rolled.number <= _MOST_DICE and 1 <= rolled.sides <= _MOST_SIDES and abs(rolled.plus) <= _MOST_ADDED):
        raise BadInput(f"{quote(text)} is outside the range 1d1 to {_MOST_DICE}d{_MOST_SIDES}±{_MOST_ADDED}")
    return rolled


def check_dice(**rolls: str | None) -> None:
    """Refuse, by its key, a text that is no roll of dice."""
    for key, text in rolls.items():
        try:
            if text is not None:
                read_dice(text)
        except BadInput as error:
            raise error.at(key) from None


WeaponCritical = Literal[
    "charge",
    "dismount",
    "entangle",
    "large_net",
    "small_net",
    "remain",
    "set_against_charge",
    "sweep",
    "vault",
]
# What a weapon adds to hit, by the name of the armour.
Against = tuple[tuple[str, Modifier], ...]

_POLE_ARM = {"pole_arm": True, "criticals": ["dismount", "set_against_charge"]}
_LIGHT = {"dual_wield": True}
_KINDS: Sequence[tuple[str, str, Mapping[str, Any]]] = (
    ("dagger", "1d4", {**_LIGHT, "small": True, "thrusting": True}),
    ("gunsen, tui-fa", "1d4", {**_LIGHT, "small": True}),
    ("kama", "1d6", {**_LIGHT, "small": True}),
    ("jitte, sai", "1d4", {**_LIGHT, "small": True, "thrusting": True, "disarms": True}),
    ("nunchaku", "1d6", {**_LIGHT, "disarms": True}),
    ("hand axe, club", "1d6", _LIGHT),
    ("horseman's flail, war hammer", "1d4+1", _LIGHT),
    ("short sword, wakizashi", "1d6", {**_LIGHT, "thrusting": True}),
    ("quarterstaff", "1d6", {"criticals": ["set_against_charge", "sweep", "vault"]}),
    ("chain, chigiriki, kusari-gama", "1d6", {"criticals": ["entangle"]}),
    ("kyoketsu-shogi", "1d4", {"criticals": ["entangle"]}),
    ("combat sash, lasso, whip", "1d2", {"criticals": ["entangle"]}),
    ("large net", "1d1", {"criticals": ["large_net"]}),
    ("small net", "1d1", {"criticals": ["small_net"]}),
    ("light crossbow", "1d4+1", {"missile": True, "criticals": ["remain"]}),
    ("bow", "1d6", {"missile": True, "criticals": ["remain"]}),
    ("three piece rod", "1d6", {"disarms": True}),
    ("trident", "1d6+1", {"thrusting": True, "disarms": True}),
    ("hook-fauchard", "1d4", {**_POLE_ARM, "disarms": True}),
    ("ranseur", "2d4", {**_POLE_ARM, "thrusting": True, "disarms": True}),
    ("spetum", "1d6+1", {**_POLE_ARM, "thrusting": True, "disarms": True}),
    ("pole arm", "1d8", {**_POLE_ARM, "thrusting": True}),
    # The texts name none of the rest, but a GM will.
    ("knife", "1d3", {"small": True, "thrusting": True}),
    ("sword, long sword, longsword, axe", "1d8", {}),
    ("mace", "1d6", {}),
    ("spear", "1d6", {"thrusting": True, "criticals": ["set_against_charge"]}),
    ("lance", "1d8", {"thrusting": True, "criticals": ["charge", "dismount"]}),
)


@dataclass(frozen=True)
class Weapon:
    """A weapon's damage, and the properties that the rules look at."""

    damage: Name
    name: Name = "weapon"
    small: bool = False  # a holder can strike with it and stay in
    thrusting: bool = False  # it can be used from inside a net
    missile: bool = False  # what remains in a wound is not the weapon itself
    disarms: bool = False
    pole_arm: bool = False
    dual_wield: bool = False  # light enough to be a second weapon
    criticals: Annotated[tuple[WeaponCritical, ...], Limits(0, 9)] = ()
    against: Against = ()
    natural: bool = False  # teeth or claws, which can't be jammed, dropped or snatched
    length: Annotated[int, Limits(0, 100)] | None = None  # in feet

    PRESET_KEY: ClassVar[str] = "kind"
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        name: {"name": name, "damage": damage, **traits}
        for names, damage, traits in _KINDS
        for name in names.split(", ")
    }

    def __post_init__(self) -> None:
        check_dice(damage=self.damage)

    @property
    def reach(self) -> int:
        """Its length in feet. One that is not given is ours, from its traits, and a missile outreaches them all."""
        if self.length is not None:
            return self.length
        usual = (
            (self.missile, 100),
            ("charge" in self.criticals, 12),
            (self.pole_arm, 9),
            ("set_against_charge" in self.criticals, 6),
            (self.small, 1),
        )
        return next((feet for fits, feet in usual if fits), 3)

    @cached_property
    def dice(self) -> Dice:
        return read_dice(self.damage)
