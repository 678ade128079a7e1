"""The order of a round, and each fighter's action in it.

Here and in the modules beside this one, `begin_x` comes to the step x: it asks a side, calls for dice, or goes straight
on. `after_x` is given the move or the roll.
"""

from ...compiled import compiled
from ..bidding import MOST_ROLLING
from ..extras import MOST_EXTRAS
from ..groups import among, first, only, rest, size
from . import sheet
from .conditions import (
    COSTS_AN_ACTION,
    RECOVERABLE,
    WITH_THE_ROUND,
    Condition,
    able,
    give,
    has,
    lose_action,
    use,
    use_for_all,
    value,
)
from .events import Event, note
from .facts import NONE, Facts
from .flight import gang_flees
from .moves import Act, Verb, ask, offer, offer_attacks, roll
from .state import (
    SEATS,
    TARGET,
    Player,
    State,
    Step,
    Timed,
    Why,
    afterwards,
    end_fight,
    go,
    holds,
    is_grappler,
    resume,
    side_of,
)
from .steps import foes, hurt, may_attack, set_timed, shaken, strike


@compiled
def begin_round(state: State) -> None:
    """Start a round. Unless they hold the target, the grapplers may first give up."""
    if state.holders:
        go(state, Step.ALLIES, state.first_ally)
    else:
        go(state, Step.GIVE_UP, TARGET)


@compiled
def begin_give_up(state: State) -> None:
    """Ask whether the grapplers press on or give up."""
    ask(state, Player.GRAPPLERS)
    offer(state, Verb.GIVE_UP, 0, 0)


@compiled
def after_give_up(fight: Facts, state: State, move: Act) -> None:
    """Go on with the round, or have the grapplers leave."""
    if move.verb == Verb.PASS:
        go(state, Step.ALLIES, state.first_ally)
    elif fight.rules.full_effects and state.round > 1:
        gang_flees(fight, state, Why.GAVE_UP)
    else:  # before the first round they have not closed with him
        end_fight(state, Why.GAVE_UP)


@compiled
def offer_recoveries(state: State, who: int) -> None:
    """Offer to spend a fighter's action on being rid of a condition. Nobody in a hold has the hands for it."""
    in_hold = holds(state, who) or (state.holders != 0 and who == TARGET)
    troubles = state.conditions[who] & RECOVERABLE if able(state, who) and not in_hold else 0
    while troubles:
        offer(state, Verb.RECOVER, who, first(troubles))
        troubles = rest(troubles)


@compiled
def recover(fight: Facts, state: State, move: Act) -> None:
    """A fighter spends his action on getting rid of a condition."""
    use(fight.log, state, move.by, only(move.at))
    give(fight.log, state, move.by, Condition.BUSY)


@compiled
def begin_recover(fight: Facts, state: State) -> None:
    """A fighter's action comes round: a condition may take it from him, or he may spend it to be rid of one."""
    who = state.now.who
    if lose_action(fight.log, state, who):
        give(fight.log, state, who, Condition.BUSY)
    if state.conditions[who] & RECOVERABLE:
        ask(state, side_of(state, who))
        offer_recoveries(state, who)
    else:
        _take_action(fight, state)


@compiled
def after_recover(fight: Facts, state: State, move: Act) -> None:
    """Carry out a fighter's choice to recover or not, and go on with the round."""
    if move.verb == Verb.RECOVER:
        recover(fight, state, move)
    _take_action(fight, state)


@compiled
def _take_action(fight: Facts, state: State) -> None:
    """The target and an ally act at once. The grapplers act once each of them has had his chance to recover."""
    who = state.now.who
    if who == TARGET:
        go(state, Step.BOOST if state.holders else Step.FREE_ATTACK, TARGET)
    elif not is_grappler(state, who):
        go(state, Step.ALLY, who)
    else:
        for later in range(who + 1, state.first_ally):
            if state.conditions[later] & (COSTS_AN_ACTION | RECOVERABLE):
                go(state, Step.RECOVER, later)
                return
        _then_next_outsider(fight, state, TARGET)
        resume(state)


@compiled
def _cannot_cast(fight: Facts, state: State, place: int) -> bool:
    return fight.timed[place].spell and fight.rules.blind_stops_spells and has(state, TARGET, Condition.BLINDED)


@compiled
def offer_timed_actions(fight: Facts, state: State) -> None:
    """Offer each timed action that the target could begin."""
    for place in range(0 if sheet.surprised(fight, state) else MOST_EXTRAS):
        if state.timed[place] == Timed.READY and not _cannot_cast(fight, state, place):
            offer(state, Verb.USE, TARGET, place)


@compiled
def begin_free_attack(fight: Facts, state: State) -> None:
    """Offer an armed target a blow before a fresh attempt, or a timed action before that or a melee."""
    ask(state, Player.TARGET)
    if able(state, TARGET) and not sheet.surprised(fight, state):
        if sheet.weapon(fight, state, TARGET).present and not state.melee:
            offer_attacks(state, Verb.STRIKE, TARGET, state.standing)
        offer_timed_actions(fight, state)


@compiled
def after_free_attack(fight: Facts, state: State, move: Act) -> None:
    """Carry out the target's choice before the grapplers close: a blow, a timed action, or nothing."""
    if move.verb == Verb.STRIKE:
        afterwards(state, Step.RECOVER, 1)
        strike(state, TARGET, move.at)
        state.now.blow.charge = has(state, TARGET, Condition.CHARGED)
        return
    if move.verb == Verb.USE:
        set_timed(fight, state, move.at, Timed.BEGUN)
    elif not state.melee:
        # A caster may never attack, so a round in which blindness stops his spell uses it up as an attack would.
        for place in range(MOST_EXTRAS):
            if state.timed[place] == Timed.READY and _cannot_cast(fight, state, place):
                use(fight.log, state, TARGET, only(Condition.BLINDED))
                break
    go(state, Step.RECOVER, 1)


@compiled
def _then_next_outsider(fight: Facts, state: State, after: int) -> None:
    """The round goes on with the next grappler who is not in the hold, or in a free round not among those who roll."""
    if state.holders:
        outside, done = state.standing & ~state.holders, Step.HOLDER
    else:
        has_outsiders = state.first_ally > 1 + MOST_ROLLING or (
            fight.second_rank and not fight.rules.second_rank_grapples
        )
        outside = state.standing & ~sheet.rollers(fight, state) if has_outsiders and not state.melee else 0
        done = Step.INITIATIVE
    for who in range(after + 1, state.first_ally):
        if among(who, outside):
            afterwards(state, Step.OUTSIDER, who)
            return
    afterwards(state, done, TARGET)


@compiled
def begin_outsider(fight: Facts, state: State) -> None:
    """Ask what a grappler outside the hold does.

    He joins a hold that has room, or strikes. Only from the second rank can he reach a target who is free.
    """
    who = state.now.who
    acts, behind = able(state, who) and not holds(state, who), among(who, sheet.behind(fight, state))
    if acts and 0 < size(state.holders) < MOST_ROLLING and not behind and not has(state, who, Condition.HAULED):
        state.waiting.mover = Player.GRAPPLERS
        offer(state, Verb.REJOIN, who, 0)
    else:
        ask(state, Player.GRAPPLERS)
    if acts:
        offer_attacks(state, Verb.STRIKE, who, foes(state, who) & (~0 if state.holders or behind else ~only(TARGET)))


@compiled
def after_outsider(fight: Facts, state: State, move: Act) -> None:
    """Carry out the choice of a grappler outside the hold: to rejoin it, strike, or stand by."""
    who = state.now.who
    if move.verb == Verb.REJOIN:
        state.holders |= only(who)
    _then_next_outsider(fight, state, who)
    if move.verb != Verb.STRIKE:
        resume(state)
        return
    if state.holders and who + 1 < state.first_ally:  # who is outside is worked out again after the blow
        afterwards(state, Step.OUTSIDER, who + 1)
    strike(state, who, move.at)


@compiled
def begin_holder(fight: Facts, state: State) -> None:
    """Ask whether one holder tries a save, to step out and strike or to strike one-handed."""
    ask(state, Player.GRAPPLERS)
    for who in range(1, state.first_ally):
        if holds(state, who) and able(state, who) and may_attack(state, who, TARGET):
            if size(state.holders) > 1:
                offer_attacks(state, Verb.STEP_OUT, who, only(TARGET))
            if sheet.weapon(fight, state, who).small:
                offer_attacks(state, Verb.STRIKE, who, only(TARGET))


@compiled
def after_holder(state: State, move: Act) -> None:
    """Begin the save of a holder who wants to strike, or go on if all keep their grip."""
    if move.verb == Verb.PASS:
        go(state, Step.RECOVER, TARGET)
    else:
        afterwards(state, Step.RECOVER, TARGET)
        go(state, Step.SAVE, move.by)
        state.now.why = Why.ONE_HAND if move.verb == Verb.STRIKE else Why.STEP_OUT


@compiled
def begin_boost(fight: Facts, state: State) -> None:
    """Ask whether the target tries a boost, if he has a try left."""
    ask(state, Player.TARGET)
    if state.boosts < fight.boost_tries and able(state, TARGET):
        offer(state, Verb.BOOST, TARGET, 0)


@compiled
def after_boost(state: State, move: Act) -> None:
    """Begin the target's save for a boost, or go on to the contest."""
    if move.verb == Verb.PASS:
        go(state, Step.CONTEST, TARGET)
    else:
        state.boosts += 1
        afterwards(state, Step.CONTEST, TARGET)
        go(state, Step.SAVE, TARGET)
        state.now.why = Why.BOOST


@compiled
def begin_end_of_round(fight: Facts, state: State) -> None:
    """Do the damage of each holder after `who` who has coils, and then that of weapons left in wounds."""
    for who in range(state.now.who + 1, state.first_ally):
        if holds(state, who) and fight.fighters[who].coils.count:
            go(state, Step.COILS, who)
            return
    standing = state.standing
    for who in range(state.fighters):
        if has(state, who, Condition.IMPALED):
            hurt(fight, state, who, value(state, who, Condition.IMPALED))
    if state.standing != standing and shaken(fight, state):
        afterwards(state, Step.NEXT_ROUND, TARGET)
        go(state, Step.MORALE, TARGET)
    else:
        go(state, Step.NEXT_ROUND, TARGET)


@compiled
def begin_coils(fight: Facts, state: State) -> None:
    """Wait for the damage dice of a grappler's coils, if he still holds the target."""
    who = state.now.who
    if holds(state, who):
        roll(state, fight.fighters[who].coils.count, fight.fighters[who].coils.sides)
    else:
        go(state, Step.END_OF_ROUND, who)


@compiled
def after_coils(fight: Facts, state: State, dice: int) -> None:
    """Take the coils' damage from the target, and go on with the end of the round."""
    who = state.now.who
    hurt(fight, state, TARGET, max(0, dice + fight.fighters[who].coils.plus))
    go(state, Step.END_OF_ROUND, who)


@compiled
def begin_next_round(fight: Facts, state: State) -> None:
    """Go on to the next round, unless a hold has lasted long enough to bind the target, or that was the last."""
    use_for_all(fight.log, state, WITH_THE_ROUND)
    held_for = state.held_for + 1 if state.holders and fight.secure != NONE else 0
    if fight.secure != NONE and held_for > fight.secure:
        end_fight(state, Why.BOUND)
    elif state.round >= fight.rounds:
        end_fight(state, Why.STILL_HELD if state.holders else Why.STILL_FREE)
    else:
        state.round, state.held_for, state.boosted = state.round + 1, held_for, False
        state.met, state.melee = state.met or state.melee, False
        for who in range(SEATS):
            state.attackers[who] = 0
        note(fight.log, Event.ROUND, TARGET, state.round, 0)
        begin_round(state)
