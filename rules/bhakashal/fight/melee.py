"""A round in which the grapplers attack and don't grapple."""

from ...compiled import compiled
from ..groups import among, first, only
from . import sheet
from .conditions import ON_INITIATIVE, Condition, able, has, lose_action, use_for_all
from .events import Event, note
from .facts import Facts
from .moves import Act, Verb, ask, offer, offer_attacks
from .state import TARGET, Player, State, Step, afterwards, go, has_begun, resume, side_of
from .steps import foes, strike


@compiled
def begin_approach(state: State) -> None:
    """Ask whether the grapplers grapple or attack this round."""
    ask(state, Player.GRAPPLERS)
    if sheet.attackers(state):
        offer(state, Verb.MELEE, 0, 0)


@compiled
def after_approach(state: State, move: Act) -> None:
    """Record whether this round is a melee, and go on to the target's action."""
    state.melee = move.verb == Verb.MELEE
    go(state, Step.RECOVER, TARGET)


@compiled
def by_reach(fight: Facts, state: State, longer: bool) -> int:
    """The group of grapplers whose weapons are longer than the target's, or shorter. It counts as they first meet."""
    group, attackers = 0, 0 if state.met or has_begun(state) else sheet.attackers(state)
    for who in range(1, state.first_ally):
        lead = sheet.weapon(fight, state, who).reach - sheet.weapon(fight, state, TARGET).reach
        group |= only(who) if among(who, attackers) and (lead > 0 if longer else lead < 0) else 0
    return group


@compiled
def open_melee(fight: Facts, state: State, quicker: int) -> None:
    """Set the order of a melee's attacks. `quicker` is the group who have beaten the target's initiative."""
    attackers = sheet.attackers(state)
    state.early = attackers & (quicker & ~by_reach(fight, state, False) | by_reach(fight, state, True))
    state.queue, state.first = attackers | only(TARGET), Player.NOBODY
    note(fight.log, Event.MELEE_ORDER, TARGET, state.early, attackers & ~state.early)
    use_for_all(fight.log, state, ON_INITIATIVE)
    _then_next_attacker(state)
    resume(state)


@compiled
def _then_next_attacker(state: State) -> None:
    if state.queue:
        who = first(state.early or state.queue)
        state.queue, state.early = state.queue & ~only(who), state.early & ~only(who)
        afterwards(state, Step.MELEE, who)
    else:
        afterwards(state, Step.BREAK_OFF, TARGET)


@compiled
def begin_melee(fight: Facts, state: State) -> None:
    """Ask whom the next fighter attacks. A condition that he has just been given may take the attack from him."""
    who = state.now.who
    if who == TARGET and has_begun(state):
        _then_next_attacker(state)
        go(state, Step.HEALING, TARGET)
        return
    lost = not has(state, who, Condition.BUSY) and lose_action(fight.log, state, who)
    ask(state, side_of(state, who))
    if able(state, who) and not lost and not (who == TARGET and sheet.surprised(fight, state)):
        offer_attacks(state, Verb.STRIKE, who, foes(state, who))


@compiled
def after_melee(fight: Facts, state: State, move: Act) -> None:
    """Begin the blow that a fighter has chosen, or go on to the next attacker."""
    _then_next_attacker(state)
    if move.verb == Verb.PASS:
        resume(state)
        return
    strike(state, move.by, move.at)
    if move.by == TARGET:
        state.now.blow.charge = has(state, TARGET, Condition.CHARGED)
    else:
        state.now.blow.charge = sheet.mounted(fight, state, move.by) and not state.met
