"""The combat effects and weapon criticals, as data. `effects.py` has the few mechanisms that act on it."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Final, NamedTuple

from ..extras import MOST_EXTRAS, Manoeuvre
from ..weapons import Dice, read_dice


class Need(Enum):
    """What must be so for an effect to apply."""

    ARMED = auto()  # the victim is
    ARMOURED = auto()
    BELOW_AC_10 = auto()
    CARRYING = auto()
    LOOSE = auto()  # the victim is not held
    ENTANGLED = auto()
    RIDER = auto()
    BYSTANDER = auto()
    ALLY = auto()
    SECOND_WEAPON = auto()
    CHARGING_MOUNT = auto()
    CHARGED = auto()  # the attacker is
    BARE_HANDS = auto()


class Takes(Enum):
    """What changes hands."""

    WEAPON = auto()
    OBJECT = auto()
    OWN_WEAPON = auto()  # it stays in the wound


class Follows(Enum):
    """What the attacker gets next."""

    ANY_ATTACK = auto()
    PUNCH = auto()
    AT_HIS_BACK = auto()
    WITH_HIS_WEAPON = auto()
    SECOND_WEAPON = auto()
    BREAK_OFF = auto()


class Effect(NamedTuple):
    words: str
    number: int | None = None  # on the table of combat effects
    of_weapon: str = ""  # the weapon critical that allows it
    needs: tuple[Need, ...] = ()
    times: int = 1  # multiplies the damage dice
    damage: Dice | None = None  # replaces them
    dice: Dice | None = None  # more damage, or the rounds that `lasts` lasts
    lasts: str = ""
    victim: tuple[str, ...] = ()  # conditions
    bystander: tuple[str, ...] = ()
    attacker: tuple[str, ...] = ()
    takes: Takes | None = None
    follows: Follows | None = None


_KNOCKED_FLAT = ("floored", "wide_open")
_UNHORSED = ("dismounted", "prone")

EFFECTS: Final[Mapping[str, Effect]] = {
    "jam": Effect("Weapon Jammed", 1, needs=(Need.ARMED,), victim=("jammed",)),
    "numb": Effect("Numbing Blow", 2, victim=("numbed",)),
    "disarm": Effect("Disarm", 3, needs=(Need.ARMED,), victim=("disarmed",)),
    "snatch_weapon": Effect(
        "Snatch Weapon", 5, needs=(Need.ARMED,), takes=Takes.WEAPON, follows=Follows.WITH_HIS_WEAPON
    ),
    "snatch_object": Effect("Snatch Object", 6, needs=(Need.CARRYING,), takes=Takes.OBJECT),
    "knock_down": Effect("Knock Down", 7, victim=("prone",)),
    "dodge": Effect("Dodge the Lunge", 8, needs=(Need.LOOSE,), follows=Follows.AT_HIS_BACK),
    "knock_back": Effect("Knock Back", 9, needs=(Need.LOOSE,), attacker=("clear",), follows=Follows.BREAK_OFF),
    "slam": Effect("Knock Into a Surface", 10, dice=Dice(1, 3, 1)),
    "weak_spot": Effect("Expose Weak Spot", 11, needs=(Need.ARMOURED,), victim=("weak_spot",)),
    "blind": Effect("Blind", 12, victim=("blinded",)),
    "wind": Effect("Wind", 13, victim=("winded",)),
    "disorient": Effect("Disorient", 14, victim=("disoriented",)),
    "stun": Effect("Stun", 15, needs=(Need.BELOW_AC_10,), victim=("stunned",)),
    "collide": Effect(
        "Knock Into Another", 16, needs=(Need.BYSTANDER,), victim=("off_balance",), bystander=("off_balance",)
    ),
    "extra_unarmed": Effect("Extra Unarmed Attack", 17, follows=Follows.PUNCH),
    "set_up": Effect("Set Up an Ally", 18, needs=(Need.ALLY,), victim=("set_up",)),
    "extra_attack": Effect("Extra Attack", 19, follows=Follows.ANY_ATTACK),
    "extra_damage": Effect("Extra Damage", 20, times=2),
    "charge": Effect("Charge", of_weapon="charge", needs=(Need.CHARGING_MOUNT,), times=2),
    "dismount": Effect("Dismount", of_weapon="dismount", needs=(Need.RIDER,), victim=_UNHORSED),
    "dual_wield": Effect(
        "Dual Wield", of_weapon="dual_wield", needs=(Need.SECOND_WEAPON,), follows=Follows.SECOND_WEAPON
    ),
    "entangle": Effect("Entangle", of_weapon="entangle", victim=("entangled",)),
    "pull_over": Effect("Pull Over", of_weapon="entangle", needs=(Need.ENTANGLED,), victim=_UNHORSED),
    "large_net": Effect("Large Net", of_weapon="large_net", dice=Dice(1, 3, 1), lasts="netted"),
    "small_net": Effect("Small Net", of_weapon="small_net", dice=Dice(1, 2, 1), lasts="netted"),
    "remain": Effect("Remain", of_weapon="remain", takes=Takes.OWN_WEAPON),
    "set_against_charge": Effect("Set Against Charge", of_weapon="set_against_charge", needs=(Need.CHARGED,), times=2),
    "sweep": Effect("Sweep", of_weapon="sweep", victim=_KNOCKED_FLAT),
    "vault": Effect("Vault Into Him", of_weapon="vault", victim=_KNOCKED_FLAT),
    "vault_away": Effect(
        "Vault Away", of_weapon="vault", needs=(Need.LOOSE,), attacker=("clear",), follows=Follows.BREAK_OFF
    ),
}
BY_NUMBER: Final = {effect.number: key for key, effect in EFFECTS.items() if effect.number}
# The GM's own are known by their place in the scenario, so that the list of moves is the same for every fight.
OWN_KEYS: Final = tuple(f"own_{number + 1}" for number in range(MOST_EXTRAS))

_NO_EFFECT = Effect("no effect")


def effect_of(key: str, own: Sequence[Manoeuvre]) -> Effect:
    if not key:
        return _NO_EFFECT
    return EFFECTS.get(key) or _own(own[OWN_KEYS.index(key)])


@lru_cache(maxsize=64)
def _own(manoeuvre: Manoeuvre) -> Effect:
    return Effect(
        manoeuvre.name,
        needs=(Need.BARE_HANDS,) if manoeuvre.unarmed else (),
        damage=read_dice(manoeuvre.damage) if manoeuvre.damage else None,
        dice=read_dice(manoeuvre.extra_damage) if manoeuvre.extra_damage else None,
        victim=manoeuvre.conditions,
    )
