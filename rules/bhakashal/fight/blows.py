"""Saves and attacks, the HP that tops them up, and damage."""

from ...compiled import compiled
from ..bidding import MOST_ROLLING
from ..groups import nth, only, size
from . import attacks, effects, sheet
from .conditions import ON_ATTACKING, ON_BEING_ATTACKED, Condition, give, has, set_up_for, use
from .criticals import DISARM, EXTRA_DAMAGE, NO_EFFECT
from .events import Event, note
from .facts import Facts
from .moves import Verb, ask, offer, roll
from .state import (
    TARGET,
    Arm,
    Grade,
    State,
    Step,
    Timed,
    Why,
    everyone_standing,
    go_with_blow,
    has_begun,
    is_grappler,
    resume,
    side_of,
    timed_action,
)
from .steps import hurt, pay, set_timed, strike


@compiled
def next_goal(state: State, total: int) -> int:
    """The lowest total above this one that would better the roll that is being topped up, or 0 if none would."""
    need = state.now.need
    if total >= need:
        return 0
    if state.now.step != Step.ATTACK_TOP_UP or total >= attacks.FULL_HIT:
        return need
    return min(need, attacks.HALF_HIT if total < attacks.HALF_HIT else attacks.FULL_HIT)


@compiled
def begin_top_up(fight: Facts, state: State) -> None:
    """Ask whether a fighter pays 1 HP for +1 on his roll. It is offered only while HP could better the result."""
    now = state.now
    ask(state, side_of(state, now.who))
    if now.total < now.need and next_goal(state, now.total) - now.total <= sheet.budget(fight, state, now.who, 1):
        offer(state, Verb.PAY, now.who, 0)


@compiled
def top_up(fight: Facts, state: State) -> None:
    """Pay 1 HP for +1 on the save, attack or haul that is under way."""
    pay(fight, state, state.now.who)
    state.now.total += 1


@compiled
def after_save(fight: Facts, state: State, die: int) -> None:
    """Add the fighter's bonus to his d20, and let him top up the save."""
    now = state.now
    now.step, now.total, now.need = Step.SAVE_TOP_UP, die + sheet.pending_save_bonus(fight, state), sheet.SAVE


@compiled
def save_stands(fight: Facts, state: State) -> None:
    """Settle a save at its final total, and go on to what follows from it."""
    now, who = state.now, state.now.who
    made = now.total >= now.need
    note(fight.log, Event.SAVE, who, made, 0)
    if now.why == Why.RESIST:
        now.blow.effect = NO_EFFECT if made else now.blow.effect
        go_with_blow(state, Step.DAMAGE, now.blow.by)
    elif not made:
        resume(state)
    elif now.why == Why.BOOST:
        state.boosted = True
        resume(state)
    else:
        if now.why == Why.STEP_OUT and size(state.holders) > 1:
            state.holders, state.leaver = state.holders & ~only(who), who if fight.rules.leaver_rolls else 0
            note(fight.log, Event.OUTSIDE, who, 0, 0)
        strike(state, who, TARGET)


@compiled
def in_reach(state: State) -> int:
    """The group whom a blinded attacker may hit: anyone else who is standing."""
    return everyone_standing(state) & ~only(state.now.blow.by)


@compiled
def begin_stray(state: State) -> None:
    """Roll for whom a blinded attacker strikes. Anyone else goes straight to the attack."""
    if has(state, state.now.blow.by, Condition.BLINDED) and size(in_reach(state)) > 1:
        roll(state, 1, size(in_reach(state)))
    else:
        state.now.step = Step.ATTACK


@compiled
def after_stray(state: State, die: int) -> None:
    """Turn a blinded attacker's blow on the fighter whom the die picks."""
    blow, at = state.now.blow, nth(in_reach(state), die - 1)
    if (at == TARGET) != (blow.at == TARGET):  # his own side is not where he was aiming
        blow.fleeing = blow.behind = False
    blow.at, state.now.step = at, Step.ATTACK


@compiled
def after_attack(fight: Facts, state: State, die: int) -> None:
    """Add the attacker's bonus to his d20, and let him top up the attack.

    The attack uses up the conditions that it has drawn on. A natural 1 damages the weapon, and a 20 the armour.
    """
    now, blow = state.now, state.now.blow
    bonus, critical = attacks.aim(fight, state, blow)
    if is_grappler(state, blow.by) and state.first_ally > 1 + MOST_ROLLING:
        state.attackers[blow.at] |= only(blow.by)
    blow.winded = has(state, blow.by, Condition.WINDED)
    set_up = only(Condition.SET_UP) if set_up_for(state, blow.at, blow.by) else 0
    use(fight.log, state, blow.by, ON_ATTACKING)
    use(fight.log, state, blow.at, ON_BEING_ATTACKED | set_up)
    if (
        fight.rules.full_effects
        and die == 1
        and blow.arm == Arm.IN_HAND
        and sheet.weapon(fight, state, blow.by).present
    ):
        give(fight.log, state, blow.by, Condition.WEAPON_DAMAGED)
    if fight.rules.full_effects and die == 20:
        give(fight.log, state, blow.at, Condition.ARMOUR_DAMAGED)
    now.step, now.total, now.need = Step.ATTACK_TOP_UP, die + bonus, critical


@compiled
def attack_stands(fight: Facts, state: State) -> None:
    """Settle an attack at its final total: it misses, or goes on to its effect or damage."""
    blow = state.now.blow
    blow.grade = attacks.grade(state.now.total, state.now.need)
    note(fight.log, Event.ATTACK, blow.by, blow.grade, 0)
    if blow.grade == Grade.MISS:
        resume(state)
    elif not fight.rules.full_effects:
        blow.effect = EXTRA_DAMAGE if blow.grade == Grade.CRITICAL else NO_EFFECT
        go_with_blow(state, Step.DAMAGE, blow.by)
    elif blow.grade == Grade.CRITICAL:
        go_with_blow(state, Step.EFFECT, blow.by)
    else:
        effects.chosen(fight, state, DISARM if blow.grade == Grade.HIT and effects.disarms(fight, state) else NO_EFFECT)


@compiled
def begin_damage(fight: Facts, state: State) -> None:
    """Wait for the blow's damage dice."""
    harm = attacks.harm(fight, state, state.now.blow)
    roll(state, harm.dice, harm.sides)


@compiled
def after_damage(fight: Facts, state: State, dice: int) -> None:
    """Take a blow's damage from its victim. In a melee, a blow that lands on a caster spoils his spell."""
    blow = state.now.blow
    damage = attacks.dealt(attacks.harm(fight, state, blow), dice)
    note(fight.log, Event.DAMAGE, blow.at, damage, 0)
    hurt(fight, state, blow.at, damage)
    if state.melee and blow.at == TARGET and has_begun(state) and fight.timed[timed_action(state, Timed.BEGUN)].spell:
        set_timed(fight, state, timed_action(state, Timed.BEGUN), Timed.LOST)
        give(fight.log, state, TARGET, Condition.BUSY)
    if state.hp[blow.at] and fight.effects[blow.effect].dice.count:
        go_with_blow(state, Step.EFFECT_DICE, blow.by)
    else:
        effects.land(fight, state)
