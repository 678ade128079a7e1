"""A critical's one thing more: choosing it, saving against it, and the mechanisms that carry it out."""

from ...compiled import compiled
from ..groups import among, first, group_of, only, rest
from . import attacks, sheet
from .conditions import Condition, give, give_with, has, remove, value
from .criticals import EFFECT_COUNT, Follows, Need, Takes
from .facts import Facts
from .moves import Act, Verb, ask, offer, offer_attacks, roll
from .state import (
    TARGET,
    Arm,
    Grade,
    State,
    Step,
    Timed,
    Why,
    everyone_standing,
    go,
    go_with_blow,
    holds,
    is_grappler,
    resume,
    side_of,
    timed_action,
)
from .steps import foes, hurt, set_timed, shaken, strike

_ON_HIS_WEAPON = group_of(
    (Condition.JAMMED, Condition.DISARMED, Condition.WEAPONLESS, Condition.WIELDING, Condition.WEAPON_DAMAGED)
)


@compiled
def _bystanders(state: State) -> int:
    """The other grapplers. The victim is knocked into the first."""
    return state.standing & ~only(state.now.blow.by) & ~only(state.now.blow.at)


@compiled
def _can_lose_weapon(fight: Facts, state: State, who: int) -> bool:
    own = sheet.first_weapon(fight, state, who)
    return own.present and not own.natural


@compiled
def _has_potion(state: State, who: int) -> bool:
    return who == TARGET and timed_action(state, Timed.READY) >= 0


@compiled
def _has_spare_weapon(fight: Facts, state: State, who: int) -> bool:
    return sheet.other_weapon(fight, state, who).present and not holds(state, who)


@compiled
def _is_met(fight: Facts, state: State, need: int) -> bool:
    blow = state.now.blow
    by, at = blow.by, blow.at
    match need:
        case Need.ARMED:
            return _can_lose_weapon(fight, state, at)
        case Need.HANDS:
            return not fight.fighters[by].weapon.natural
        case Need.ARMOURED:
            return fight.fighters[at].armoured or sheet.form(fight, state, at).ac < attacks.bare_ac(fight, state, at)
        case Need.BELOW_AC_10:
            return attacks.armour_class(fight, state, by, at, Arm.IN_HAND, False) < attacks.UNARMOURED
        case Need.CARRYING:
            can_throw = at == TARGET and sheet.to_throw(fight, state, 0).present
            return _has_potion(state, at) or _has_spare_weapon(fight, state, at) or can_throw
        case Need.LOOSE:
            return state.holders == 0
        case Need.ENTANGLED:
            return has(state, at, Condition.ENTANGLED) or has(state, at, Condition.UNTANGLING)
        case Need.RIDER:
            return sheet.mounted(fight, state, at)
        case Need.BYSTANDER:
            return _bystanders(state) != 0
        case Need.ALLY:
            own_side = state.standing if is_grappler(state, by) else everyone_standing(state) & ~state.standing
            return side_of(state, by) != side_of(state, at) and own_side & ~only(by) != 0
        case Need.SECOND_WEAPON:
            armed = blow.arm == Arm.IN_HAND and sheet.weapon(fight, state, by).present
            return armed and sheet.dual_wields(fight, state, by)
        case Need.CHARGING_MOUNT:
            return sheet.mounted(fight, state, by) and (blow.fleeing or (blow.charge and by != TARGET))
        case Need.MOUNT_IN_A_CHARGE:
            return sheet.mounted(fight, state, by) and (blow.fleeing or blow.charge)
        case Need.CHARGED:
            return blow.charge and by == TARGET
        case Need.BARE_HANDS:
            return attacks.struck_with(fight, state, by, blow.arm).fist
    return attacks.sizes_larger(fight, by, at) < 2  # MOVABLE


@compiled
def possible(fight: Facts, state: State) -> int:
    """The group of effects that this critical can have: combat effects, the weapon's, and the GM's own."""
    blow = state.now.blow
    group = attacks.struck_with(fight, state, blow.by, blow.arm).effects | fight.fighters[blow.by].own_effects
    for effect in range(EFFECT_COUNT):
        needs = fight.effects[effect].needs if among(effect, group) else 0
        while needs and _is_met(fight, state, first(needs)):
            needs = rest(needs)
        group &= ~only(effect) if needs else ~0
    return group


@compiled
def disarms(fight: Facts, state: State) -> bool:
    """Whether a plain hit with this weapon disarms."""
    blow = state.now.blow
    return attacks.struck_with(fight, state, blow.by, blow.arm).disarms and _can_lose_weapon(fight, state, blow.at)


@compiled
def chosen(fight: Facts, state: State, effect: int) -> None:
    """Record the blow's effect. A martial or larger victim saves against it before the damage, which it may change."""
    blow = state.now.blow
    blow.effect = effect
    if effect and attacks.resists(fight, blow.by, blow.at):
        go_with_blow(state, Step.SAVE, blow.at)
        state.now.why = Why.RESIST
    else:
        go_with_blow(state, Step.DAMAGE, blow.by)


@compiled
def begin_effect(fight: Facts, state: State) -> None:
    """Ask the attacker to choose an effect or roll a d20 for one. A 4, or one that can't apply, is rolled again."""
    effects = possible(fight, state)
    if state.now.step == Step.EFFECT:
        ask(state, side_of(state, state.now.who))
    else:
        roll(state, 1, 20)
    while effects:
        effect, effects = first(effects), rest(effects)
        if state.now.step == Step.EFFECT:
            offer(state, Verb.EFFECT, 0, effect)
        elif fight.effects[effect].number:
            state.waiting.faces |= only(fight.effects[effect].number)
    if state.now.step == Step.EFFECT:
        offer(state, Verb.ROLL_EFFECT, 0, 0)


@compiled
def after_effect(fight: Facts, state: State, move: Act) -> None:
    """Take the effect that the attacker has chosen, or go on to roll for one."""
    if move.verb == Verb.ROLL_EFFECT:
        state.now.step = Step.EFFECT_ROLL
    else:
        chosen(fight, state, move.at)


@compiled
def after_effect_roll(fight: Facts, state: State, die: int) -> None:
    """Take the combat effect that has the die's number."""
    effect = 1
    while fight.effects[effect].number != die:
        effect += 1
    chosen(fight, state, effect)


@compiled
def begin_effect_dice(fight: Facts, state: State) -> None:
    """Wait for the effect's own dice."""
    dice = fight.effects[state.now.blow.effect].dice
    roll(state, dice.count, dice.sides)


@compiled
def after_effect_dice(fight: Facts, state: State, dice: int) -> None:
    """Take the effect's dice as more damage, or as the rounds that it lasts."""
    blow = state.now.blow
    total, lasts = dice + attacks.effect_dice_bonus(fight, state, blow), fight.effects[blow.effect].lasts
    if total > 0 and lasts:
        give_with(fight.log, state, blow.at, lasts, total, 0)
    elif total > 0:
        hurt(fight, state, blow.at, total)
    land(fight, state)


@compiled
def land(fight: Facts, state: State) -> None:
    """Apply the rest of a blow's effect once its damage is done. The grapplers may then check morale."""
    blow, effect = state.now.blow, fight.effects[state.now.blow.effect]
    _afflict(fight, state, blow.by, effect.attacker)
    if state.hp[blow.at]:
        _afflict(fight, state, blow.at, effect.victim)
        if _bystanders(state):
            _afflict(fight, state, first(_bystanders(state)), effect.bystander)
        _take(fight, state, effect.takes)
    elif is_grappler(state, blow.at) and shaken(fight, state):
        if effect.follows:
            go_with_blow(state, Step.MORALE, TARGET)
        else:
            go(state, Step.MORALE, TARGET)
        return
    follow_up(fight, state)


@compiled
def _afflict(fight: Facts, state: State, who: int, conditions: int) -> None:
    by = state.now.blow.by
    while conditions:
        condition, conditions = first(conditions), rest(conditions)
        if condition == Condition.SET_UP:
            give_with(fight.log, state, who, condition, 0, by if by != TARGET else -1)
        elif condition == Condition.KNOCKED_BACK:
            give_with(fight.log, state, who, condition, 0, 1 + by)
        elif condition != Condition.DISMOUNTED or fight.fighters[who].mounted:
            give(fight.log, state, who, condition)


@compiled
def _empty_hand(fight: Facts, state: State, who: int) -> None:
    remove(state, who, _ON_HIS_WEAPON)
    give(fight.log, state, who, Condition.WEAPONLESS)


@compiled
def _rob(fight: Facts, state: State, who: int) -> None:
    """He loses the first that he has of a potion, a second weapon and a weapon to throw."""
    if _has_potion(state, who):
        set_timed(fight, state, timed_action(state, Timed.READY), Timed.LOST)
    elif _has_spare_weapon(fight, state, who):
        give(fight.log, state, who, Condition.NO_SECOND_WEAPON)
    elif who == TARGET and sheet.to_throw(fight, state, 0).present:
        give_with(fight.log, state, who, Condition.FEWER_THROWN, 0, value(state, who, Condition.FEWER_THROWN) + 1)


@compiled
def _take(fight: Facts, state: State, takes: int) -> None:
    blow = state.now.blow
    by, at = blow.by, blow.at
    if takes == Takes.OBJECT:
        _rob(fight, state, at)
    elif takes == Takes.WEAPON:
        remove(state, by, _ON_HIS_WEAPON)
        give_with(fight.log, state, by, Condition.WIELDING, 0, 1 + sheet.owner(state, at))
        if has(state, at, Condition.WEAPON_DAMAGED):
            give(fight.log, state, by, Condition.WEAPON_DAMAGED)
        _empty_hand(fight, state, at)
    elif takes == Takes.OWN_WEAPON:
        weapon = attacks.struck_with(fight, state, by, blow.arm)
        give_with(fight.log, state, at, Condition.IMPALED, 0, max(1, weapon.dice.count + weapon.dice.plus))
        if blow.arm != Arm.IN_HAND or weapon.missile:
            return
        if sheet.first_weapon(fight, state, by).present:
            _empty_hand(fight, state, by)
        else:
            give(fight.log, state, by, Condition.NO_SECOND_WEAPON)


@compiled
def follow_up(fight: Facts, state: State) -> None:
    """Begin what the effect gives the attacker next, if anything."""
    blow, follows = state.now.blow, fight.effects[state.now.blow.effect].follows
    by, at, fleeing, winded = blow.by, blow.at, blow.fleeing, blow.winded
    if follows == Follows.WITH_HIS_WEAPON and not fight.fighters[by].quick_handed:
        follows = 0
    # Only the free attack has no chance to run coming anyway.
    if follows == Follows.BREAK_OFF and by == TARGET and state.then.step == Step.RECOVER:
        go(state, Step.BREAK_OFF, TARGET)
    elif follows == Follows.ANY_ATTACK:
        strike(state, by, TARGET)
        state.now.step, blow.fleeing, blow.behind = Step.EXTRA_ATTACK, fleeing, fleeing
    elif not follows or follows == Follows.BREAK_OFF or not state.hp[at]:
        resume(state)
    elif follows == Follows.SECOND_WEAPON:
        strike(state, by, at)
        state.now.step, blow.arm, blow.grade, blow.winded = Step.DAMAGE, Arm.SECOND_WEAPON, Grade.HIT, winded
    else:
        strike(state, by, at)
        blow.arm = Arm.FIST if follows == Follows.PUNCH else Arm.IN_HAND
        blow.fleeing, blow.behind = fleeing, fleeing or follows == Follows.AT_HIS_BACK


@compiled
def begin_extra_attack(state: State) -> None:
    """Offer an extra attack on any opponent. A run of these ends, since each needs a hit, which does damage."""
    by = state.now.who
    only_the_target = holds(state, by) or (is_grappler(state, by) and state.now.blow.fleeing)
    ask(state, side_of(state, by))
    offer_attacks(state, Verb.STRIKE, by, only(TARGET) if only_the_target else foes(state, by))


@compiled
def after_extra_attack(state: State, move: Act) -> None:
    """Begin the extra attack that was chosen, or go on with the round."""
    if move.verb == Verb.PASS:
        resume(state)
    else:
        state.now.step, state.now.blow.at = Step.STRAY, move.at
