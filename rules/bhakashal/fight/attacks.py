"""The numbers of an attack: what is added to its d20, what the total means, and the damage."""

from typing import Final, NamedTuple

from ...compiled import compiled
from ..groups import among
from ..ranks import covered
from .conditions import Condition, Modifier, has, modifier, set_up_for, value
from .facts import Facts, WeaponFacts
from .sheet import dual_wields, form, jack, to_throw, weapon
from .state import TARGET, Arm, Blow, Grade, State, holds

HALF_HIT, FULL_HIT, CRITICAL_HIT = 15, 20, 25
AT_HELD, AT_FLEEING, FROM_BEHIND = 4, 4, 2
UNARMOURED: Final = 10
_SET_UP, _SECOND_RANK = 4, 7


class Aim(NamedTuple):
    """What is added to an attack's d20, and the total that is a critical."""

    bonus: int
    critical: int


class Harm(NamedTuple):
    """A blow's damage: its dice, what they are multiplied by and what is added, and how often that is halved."""

    dice: int
    sides: int
    times: int
    bonus: int
    halvings: int


@compiled
def struck_with(fight: Facts, state: State, who: int, arm: int) -> WeaponFacts:
    """The weapon that a fighter uses for this `Arm`, or his fists if he lacks it."""
    if arm >= Arm.THROWN:
        return to_throw(fight, state, arm - Arm.THROWN)
    own = fight.fighters[who].second_weapon if arm == Arm.SECOND_WEAPON else weapon(fight, state, who)
    return own if own.present and arm != Arm.FIST else fight.fighters[who].fists


@compiled
def sizes_larger(fight: Facts, by: int, at: int) -> int:
    """By how many sizes the victim is larger than his attacker."""
    return fight.fighters[at].size - fight.fighters[by].size


@compiled
def resists(fight: Facts, by: int, at: int) -> bool:
    """Whether the victim saves against a critical's effect."""
    return fight.fighters[at].martial or sizes_larger(fight, by, at) > 0


@compiled
def bare_ac(fight: Facts, state: State, who: int) -> int:
    """A fighter's AC if his armour counts for nothing."""
    own = form(fight, state, who)
    return max(own.ac, UNARMOURED - own.dex_mod)


@compiled
def _guard(fight: Facts, state: State, by: int, at: int, arm: int) -> int:
    """How much the defender's own weapons better his AC. They don't in a hold."""
    if holds(state, at) or (state.holders and at == TARGET):
        return 0
    guard = int(dual_wields(fight, state, at))
    if not weapon(fight, state, at).pole_arm:
        return guard
    if among(at, covered(fight.second_rank, state.standing)):
        return guard + _SECOND_RANK
    coming = struck_with(fight, state, by, arm)
    return guard + int(not (coming.pole_arm or coming.missile or arm >= Arm.THROWN))


@compiled
def armour_class(fight: Facts, state: State, by: int, at: int, arm: int, from_behind: bool) -> int:
    """The AC of `at` against this attack, with his conditions and his guard."""
    ac = bare_ac(fight, state, at) if has(state, at, Condition.WEAK_SPOT) else form(fight, state, at).ac
    ac += modifier(state, at, Modifier.AC) - (0 if from_behind else _guard(fight, state, by, at, arm))
    return max(ac, UNARMOURED) if has(state, at, Condition.STUNNED) else ac


@compiled
def attack_modifiers(fight: Facts, state: State, by: int, at: int, arm: int) -> int:
    """All that is added to an attack's d20 but for AC, the attack bonus, and where the victim is facing."""
    used = struck_with(fight, state, by, arm)
    total = form(fight, state, by).str_mod + fight.fighters[by].situational - jack(fight, state, by)
    total += 0 if has(state, at, Condition.WEAK_SPOT) else used.against[at]
    total += AT_HELD if state.holders and at == TARGET else 0
    total += modifier(state, by, Modifier.ATTACK) + value(state, by, Condition.GM_ATTACK)
    total += modifier(state, at, Modifier.EXPOSED) + (_SET_UP if set_up_for(state, at, by) else 0)
    return total - int(has(state, by, Condition.WEAPON_DAMAGED) and arm == Arm.IN_HAND and not used.fist)


@compiled
def aim(fight: Facts, state: State, blow: Blow) -> Aim:
    """The bonus on this blow's d20, and the total that makes it a critical."""
    natural = armour_class(fight, state, blow.by, blow.at, blow.arm, blow.behind) + fight.fighters[blow.by].to_hit
    modifiers = attack_modifiers(fight, state, blow.by, blow.at, blow.arm)
    modifiers += AT_FLEEING * blow.fleeing + FROM_BEHIND * blow.behind
    return Aim(natural + modifiers, CRITICAL_HIT + (modifiers if fight.rules.natural_criticals else 0))


@compiled
def grade(total: int, critical: int) -> int:
    """The `Grade` of an attack's total: a miss, a half hit, a hit or a critical."""
    if total >= critical:
        return Grade.CRITICAL
    return Grade.HIT if total >= FULL_HIT else Grade.HALF if total >= HALF_HIT else Grade.MISS


@compiled
def damage_modifiers(fight: Facts, state: State, who: int) -> int:
    """What a fighter adds to damage: his STR and any change by the GM, less the Jack."""
    return form(fight, state, who).str_mod - jack(fight, state, who) + value(state, who, Condition.GM_DAMAGE)


@compiled
def harm(fight: Facts, state: State, blow: Blow) -> Harm:
    """The dice, multiplier, bonus and halvings of this blow's damage."""
    effect = fight.effects[blow.effect]
    dice = effect.damage if effect.damage.count else struck_with(fight, state, blow.by, blow.arm).dice
    bonus = dice.plus * effect.times + damage_modifiers(fight, state, blow.by)
    halvings = int(blow.grade == Grade.HALF) + int(blow.winded)
    return Harm(dice.count, dice.sides, effect.times, bonus, halvings)


@compiled
def dealt(damage: Harm, dice: int) -> int:
    """The HP that a blow takes when its dice show this total. A hit does at least 1."""
    total = dice * damage.times + damage.bonus
    for _ in range(damage.halvings):
        total = (total + 1) // 2
    return max(1, total)


@compiled
def effect_dice_bonus(fight: Facts, state: State, blow: Blow) -> int:
    """What is added to an effect's own dice. A net holds for fewer rounds the more DEX its victim has."""
    effect = fight.effects[blow.effect]
    return effect.dice.plus - (form(fight, state, blow.at).dex_mod if effect.lasts else 0)
