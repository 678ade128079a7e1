"""The combat effects and weapon criticals, as data. `effects.py` has the few mechanisms that act on it."""

from collections.abc import Mapping, Sequence
from enum import auto
from functools import lru_cache
from typing import Final, NamedTuple

from ...compiled import Numbered
from ..extras import MOST_EXTRAS, Manoeuvre
from ..house_rules import HouseRules
from ..weapons import Dice, read_dice
from .conditions import Condition


class Need(Numbered):
    """What must be so for an effect to apply."""

    ARMED = auto()  # the victim is, with a weapon that he can lose
    HANDS = auto()  # the attacker has them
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
    MOUNT_IN_A_CHARGE = auto()  # whoever is charging
    CHARGED = auto()  # the attacker is
    BARE_HANDS = auto()
    MOVABLE = auto()  # the victim is not two sizes larger


class Takes(Numbered):
    """What an effect takes from its victim."""

    WEAPON = auto()
    OBJECT = auto()
    OWN_WEAPON = auto()  # it stays in the wound


class Follows(Numbered):
    """What an effect lets the attacker do next."""

    ANY_ATTACK = auto()
    PUNCH = auto()
    AT_HIS_BACK = auto()
    WITH_HIS_WEAPON = auto()
    SECOND_WEAPON = auto()
    BREAK_OFF = auto()


class Effect(NamedTuple):
    """The rules of one thing that a critical hit can do: what it needs, its damage and its conditions."""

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
    does: str = ""  # in a line, for whoever is choosing


_KNOCKED_FLAT = ("floored", "wide_open")
_UNHORSED = ("dismounted", "prone")

_RULES: Mapping[str, Effect] = {
    "jam": Effect("Weapon Jammed", 1, needs=(Need.ARMED,), victim=("jammed",)),
    "numb": Effect("Numbing Blow", 2, victim=("numb_arm",)),
    "disarm": Effect("Disarm", 3, needs=(Need.ARMED,), victim=("disarmed",)),
    "snatch_weapon": Effect(
        "Snatch Weapon", 5, needs=(Need.ARMED, Need.HANDS), takes=Takes.WEAPON, follows=Follows.WITH_HIS_WEAPON
    ),
    "snatch_object": Effect("Snatch Object", 6, needs=(Need.CARRYING, Need.HANDS), takes=Takes.OBJECT),
    "knock_down": Effect("Knock Down", 7, needs=(Need.MOVABLE,), victim=("prone",)),
    "dodge": Effect("Dodge the Lunge", 8, needs=(Need.LOOSE,), follows=Follows.AT_HIS_BACK),
    "knock_back": Effect(
        "Knock Back", 9, needs=(Need.LOOSE, Need.MOVABLE), victim=("knocked_back",), follows=Follows.BREAK_OFF
    ),
    "slam": Effect("Knock Into a Surface", 10, needs=(Need.MOVABLE,), dice=Dice(1, 3, 1)),
    "weak_spot": Effect("Expose Weak Spot", 11, needs=(Need.ARMOURED,), victim=("weak_spot",)),
    "blind": Effect("Blind", 12, victim=("blinded",)),
    "wind": Effect("Wind", 13, victim=("winded",)),
    "disorient": Effect("Disorient", 14, victim=("disoriented",)),
    "stun": Effect("Stun", 15, needs=(Need.BELOW_AC_10,), victim=("stunned",)),
    "collide": Effect(
        "Knock Into Another",
        16,
        needs=(Need.BYSTANDER, Need.MOVABLE),
        victim=("off_balance",),
        bystander=("off_balance",),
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
    "pull_over": Effect("Pull Over", of_weapon="entangle", needs=(Need.ENTANGLED, Need.MOVABLE), victim=_UNHORSED),
    "large_net": Effect("Large Net", of_weapon="large_net", dice=Dice(1, 3, 1), lasts="netted"),
    "small_net": Effect("Small Net", of_weapon="small_net", dice=Dice(1, 2, 1), lasts="netted"),
    "remain": Effect("Remain", of_weapon="remain", takes=Takes.OWN_WEAPON),
    "set_against_charge": Effect("Set Against Charge", of_weapon="set_against_charge", needs=(Need.CHARGED,), times=2),
    "sweep": Effect("Sweep", of_weapon="sweep", needs=(Need.MOVABLE,), victim=(*_KNOCKED_FLAT, "prone")),
    "vault": Effect("Vault Into Him", of_weapon="vault", needs=(Need.MOVABLE,), victim=_KNOCKED_FLAT),
    "vault_away": Effect(
        "Vault Away", of_weapon="vault", needs=(Need.LOOSE,), attacker=("vaulted",), follows=Follows.BREAK_OFF
    ),
}
_DOES = {
    "jam": "The victim's weapon is useless until an action is spent on it.",
    "numb": "The victim loses the next two attacks, and can still grapple, chase and flee.",
    "disarm": "The victim drops the weapon, and it takes an action to pick it up.",
    "snatch_weapon": "You take the victim's weapon. A Mercenary or a Spider strikes with it at once.",
    "snatch_object": "You take a potion, a second weapon or one for throwing.",
    "knock_down": "The victim is prone (−2 to hit and grapple, AC 2 worse) until an action is spent on getting up.",
    "dodge": "You get another attack, from behind, at +2.",
    "knock_back": "The victim can't strike your back if you break off before the next round ends.",
    "slam": "The victim takes 1d3+1 more damage.",
    "weak_spot": "The next attack on the victim ignores armour.",
    "blind": "The victim's next two attacks hit anyone at random, and no spell can be cast.",
    "wind": "The victim's next two attacks do half damage.",
    "disorient": "The victim loses the next action.",
    "stun": "The victim is AC 10 against the next attack.",
    "collide": "The victim and another grappler are each 4 worse on their next initiative.",
    "extra_unarmed": "You get a free punch or kick.",
    "set_up": "The next attack on the victim by one of your side is at +4.",
    "extra_attack": "You get another attack, on any opponent.",
    "extra_damage": "The damage dice are doubled.",
    "charge": "The damage dice are doubled.",
    "dismount": "The victim is off the mount, and prone.",
    "dual_wield": "Your second weapon hits too.",
    "entangle": "The victim loses the next action, and can't run until loose.",
    "pull_over": "The victim is off any mount, and prone.",
    "large_net": "For 1d3+1 rounds less DEX, the victim is −2 to hit and grapple, AC 2 worse, and can't run.",
    "small_net": "For 1d2+1 rounds less DEX, the victim is −2 to hit and grapple, AC 2 worse, and can't run.",
    "remain": "It stays in the wound, and does its least damage each round until it is pulled out.",
    "set_against_charge": "The damage dice are doubled.",
    "sweep": "The victim falls, loses the next action, and the next attack on the victim is at +4.",
    "vault": "The victim loses the next action, and the next attack on the victim is at +4.",
    "vault_away": "Nobody can strike your back if you break off before the next round ends.",
}
EFFECTS: Final[Mapping[str, Effect]] = {key: effect._replace(does=_DOES[key]) for key, effect in _RULES.items()}
BY_NUMBER: Final = {effect.number: key for key, effect in EFFECTS.items() if effect.number}
# The GM's own are known by their place in the scenario, so that the list of moves is the same for every fight.
OWN_KEYS: Final = tuple(f"own_{number + 1}" for number in range(MOST_EXTRAS))

KEYS: Final = ("", *EFFECTS, *OWN_KEYS)  # the engine knows an effect by its place here
NO_EFFECT, DISARM, EXTRA_DAMAGE = map(KEYS.index, ("", "disarm", "extra_damage"))
EFFECT_COUNT: Final = len(KEYS)


def effect_of(key: str, own: Sequence[Manoeuvre], rules: HouseRules) -> Effect:
    """The effect of that key, as the house rules have it."""
    if not key:
        return Effect("no effect")
    if key in OWN_KEYS:
        return _own(own[OWN_KEYS.index(key)], rules.numbing_blow == "limb")
    effect = EFFECTS[key]
    if key == "numb" and rules.numbing_blow == "actions":
        return effect._replace(victim=("numbed",), does="The victim loses the next two actions.")
    if key == "sweep" and not rules.sweep_leaves_prone:
        return effect._replace(victim=_KNOCKED_FLAT, does=_DOES["vault"])
    if key in ("knock_back", "vault_away") and rules.knock_back_clears == "everyone":
        return effect._replace(
            victim=(), attacker=("clear",), does="Nobody can strike your back when you next break off."
        )
    if key == "charge" and rules.charge_needs == "any_charge":
        return effect._replace(needs=(Need.MOUNT_IN_A_CHARGE,))
    return effect


@lru_cache(maxsize=64)
def _own(manoeuvre: Manoeuvre, numbs_limb: bool) -> Effect:
    left = tuple("numb_arm" if name == "numbed" and numbs_limb else name for name in manoeuvre.conditions)
    parts = (
        manoeuvre.damage and f"The damage is {manoeuvre.damage}.",
        manoeuvre.extra_damage and f"The victim takes {manoeuvre.extra_damage} more damage.",
        left and f"The victim is left {', '.join(Condition[name.upper()].about.words for name in left)}.",
    )
    return Effect(
        manoeuvre.name,
        does=" ".join(part for part in parts if part),
        needs=(Need.BARE_HANDS,) if manoeuvre.unarmed else (),
        damage=read_dice(manoeuvre.damage) if manoeuvre.damage else None,
        dice=read_dice(manoeuvre.extra_damage) if manoeuvre.extra_damage else None,
        victim=left,
    )
