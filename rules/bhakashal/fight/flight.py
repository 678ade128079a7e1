"""Getting away: the target's flight and the pursuit, the grapplers' rout, and blows at the backs of both."""

from ...compiled import clear, compiled
from ..groups import among, only
from . import sheet
from .conditions import Condition, able, give_with, has, knocked_back_by, remove, stuck
from .effects import follow_up
from .events import Event, note
from .facts import Facts
from .moves import Act, Verb, ask, offer, offer_attacks
from .state import TARGET, Arm, Player, State, Step, Why, afterwards, end_fight, go, resume
from .steps import may_attack, release, strike


@compiled
def face_charge(fight: Facts, state: State, rounds: int) -> None:
    """Mark the target as charged by the grapplers, if his weapon can make something of it."""
    if fight.rules.full_effects and sheet.weapon(fight, state, TARGET).meets_a_charge:
        give_with(fight.log, state, TARGET, Condition.CHARGED, rounds, 0)


@compiled
def would_be_caught(fight: Facts, state: State) -> bool:
    """Whether the grapplers have a pursuit left, and one of them can keep up."""
    caught = not fight.rules.full_effects
    for who in range(1, state.first_ally):
        caught |= among(who, state.standing) and sheet.catches(fight, state, who)
    return caught and state.pursuits > 0


@compiled
def flee(fight: Facts, state: State) -> None:
    """The target runs. He gets away, or the grapplers use a pursuit and catch up with him."""
    if not would_be_caught(fight, state):
        end_fight(state, Why.GOT_AWAY)
        return
    note(fight.log, Event.CAUGHT_UP, TARGET, 0, 0)
    for who in range(state.fighters):
        remove(state, who, only(Condition.KNOCKED_BACK) | only(Condition.VAULTED))
    remove(state, TARGET, only(Condition.CLEAR))
    state.pursuits, state.met, state.melee = state.pursuits - 1, False, False
    face_charge(fight, state, 2)  # the rest of this round, and the next
    go(state, Step.END_OF_ROUND, TARGET)


@compiled
def gang_flees(fight: Facts, state: State, why: int) -> None:
    """The grapplers let go and run, and the target may strike as they leave."""
    release(fight, state)
    clear(state.then)
    go(state, Step.PARTING, TARGET)
    state.now.why = why


@compiled
def safe_from(state: State, who: int, by: int) -> bool:
    """Whether `who` can turn his back on `by` without a blow."""
    return has(state, who, Condition.CLEAR) or has(state, who, Condition.VAULTED) or knocked_back_by(state, by, who)


@compiled
def _strike_at_back(state: State, move: Act) -> None:
    strike(state, move.by, move.at)
    state.now.blow.fleeing = state.now.blow.behind = True


@compiled
def begin_break_off(fight: Facts, state: State) -> None:
    """Ask whether a target who is free in melee turns and runs, under the grapplers' blows."""
    ask(state, Player.TARGET)
    if (fight.rules.full_effects or state.melee) and not stuck(state, TARGET):
        offer(state, Verb.FLEE, TARGET, 0)


@compiled
def after_break_off(fight: Facts, state: State, move: Act) -> None:
    """The target stands firm, or turns to run from a melee."""
    if move.verb == Verb.FLEE:
        clear(state.then)
        if fight.rules.full_effects:
            note(fight.log, Event.TURNS_BACK, TARGET, 0, 0)
            go(state, Step.OPPORTUNITY, 1)
        else:
            flee(fight, state)
    elif state.then.step:
        resume(state)
    else:
        go(state, Step.END_OF_ROUND, TARGET)


@compiled
def begin_opportunity(fight: Facts, state: State) -> None:
    """Ask each grappler in turn whether he strikes at the fleeing target. A blow that trips him stops him."""
    who = state.now.who
    if stuck(state, TARGET):
        go(state, Step.END_OF_ROUND, TARGET)
    elif who == state.first_ally:
        flee(fight, state)
    else:
        ask(state, Player.GRAPPLERS)
        if able(state, who) and may_attack(state, who, TARGET) and not safe_from(state, TARGET, who):
            offer_attacks(state, Verb.STRIKE, who, only(TARGET))


@compiled
def after_opportunity(state: State, move: Act) -> None:
    """Begin a grappler's blow at the fleeing target, or go on to the next grappler."""
    afterwards(state, Step.OPPORTUNITY, state.now.who + 1)
    if move.verb == Verb.PASS:
        resume(state)
    else:
        _strike_at_back(state, move)


@compiled
def after_morale(fight: Facts, state: State, die: int) -> None:
    """Settle the grapplers' morale check. They flee if the die is too low."""
    note(fight.log, Event.MORALE, TARGET, die >= fight.morale, 0)
    if die < fight.morale:
        gang_flees(fight, state, Why.ROUTED)
    elif state.now.has_blow:
        follow_up(fight, state)
    else:
        resume(state)


@compiled
def begin_parting(fight: Facts, state: State) -> None:
    """Offer the target one blow at the fleeing grapplers, or a throw for each weapon that he has to throw."""
    backs = state.standing if able(state, TARGET) else 0
    for who in range(1, state.first_ally):
        backs &= ~only(who) if safe_from(state, who, TARGET) else ~0
    ask(state, Player.TARGET)
    if not state.now.thrown:
        offer_attacks(state, Verb.STRIKE, TARGET, backs)
    if sheet.to_throw(fight, state, state.now.thrown).present:
        offer_attacks(state, Verb.THROW, TARGET, backs)


@compiled
def after_parting(state: State, move: Act) -> None:
    """Begin the target's blow or throw at the fleeing grapplers, or end the fight."""
    why, thrown = state.now.why, state.now.thrown
    if move.verb == Verb.PASS:
        end_fight(state, why)
        return
    afterwards(state, Step.PARTING if move.verb == Verb.THROW else Step.OVER, TARGET)
    state.then.why = why
    _strike_at_back(state, move)
    if move.verb == Verb.THROW:
        state.then.thrown, state.now.blow.arm = thrown + 1, Arm.THROWN + thrown
