"""The engine: which rule each step follows. Every function changes the state in place."""

from ...compiled import clear, linked
from ..groups import among, only
from . import allies, blows, effects, flight, grapple, melee, race, rounds
from .conditions import Condition, use
from .events import Event, note
from .facts import Facts
from .moves import Verb, act_of, roll
from .state import TARGET, Player, State, Step, Why, end_fight


@linked
def begin(fight: Facts, state: State) -> None:
    """Start the step that the fight is at: wait for a choice or for dice, or go on."""
    match state.now.step:
        case Step.GIVE_UP:
            rounds.begin_give_up(state)
        case Step.ALLIES:
            allies.begin_allies(fight, state)
        case Step.ALLY:
            allies.begin_ally(state)
        case Step.APPROACH:
            melee.begin_approach(state)
        case Step.RECOVER:
            rounds.begin_recover(fight, state)
        case Step.FREE_ATTACK:
            rounds.begin_free_attack(fight, state)
        case Step.OUTSIDER:
            rounds.begin_outsider(fight, state)
        case Step.HOLDER:
            rounds.begin_holder(fight, state)
        case Step.BOOST:
            rounds.begin_boost(fight, state)
        case Step.INITIATIVE:
            race.begin_initiative(fight, state)
        case Step.RACE:
            race.begin_race(fight, state)
        case Step.TIE:
            race.begin_tie(fight, state)
        case Step.HEALING:
            race.begin_healing(fight, state)
        case Step.MELEE:
            melee.begin_melee(fight, state)
        case Step.CONTEST:
            grapple.begin_contest(fight, state)
        case Step.BIDDING:
            grapple.begin_bidding(fight, state)
        case Step.OVERBEAR:
            grapple.begin_overbear(fight, state)
        case Step.ESCAPE:
            grapple.begin_escape(fight, state)
        case Step.BREAK_OFF:
            flight.begin_break_off(fight, state)
        case Step.OPPORTUNITY:
            flight.begin_opportunity(fight, state)
        case Step.PARTING:
            flight.begin_parting(fight, state)
        case Step.SAVE | Step.ATTACK | Step.HAUL | Step.MORALE:
            roll(state, 1, 20)
        case Step.SAVE_TOP_UP | Step.ATTACK_TOP_UP | Step.HAUL_TOP_UP:
            blows.begin_top_up(fight, state)
        case Step.STRAY:
            blows.begin_stray(state)
        case Step.EFFECT | Step.EFFECT_ROLL:
            effects.begin_effect(fight, state)
        case Step.DAMAGE:
            blows.begin_damage(fight, state)
        case Step.EFFECT_DICE:
            effects.begin_effect_dice(fight, state)
        case Step.EXTRA_ATTACK:
            effects.begin_extra_attack(state)
        case Step.END_OF_ROUND:
            rounds.begin_end_of_round(fight, state)
        case Step.COILS:
            rounds.begin_coils(fight, state)
        case Step.NEXT_ROUND:
            rounds.begin_next_round(fight, state)


@linked
def _after_move(fight: Facts, state: State, code: int) -> None:
    move = act_of(code)
    for who in range(state.fighters if state.waiting.numb else 0):
        if among(who, state.waiting.numb):
            use(fight.log, state, who, only(Condition.NUMB_ARM))
    match state.now.step:
        case Step.GIVE_UP:
            rounds.after_give_up(fight, state, move)
        case Step.ALLY:
            allies.after_ally(state, move)
        case Step.APPROACH:
            melee.after_approach(state, move)
        case Step.RECOVER:
            rounds.after_recover(fight, state, move)
        case Step.FREE_ATTACK:
            rounds.after_free_attack(fight, state, move)
        case Step.OUTSIDER:
            rounds.after_outsider(fight, state, move)
        case Step.HOLDER:
            rounds.after_holder(state, move)
        case Step.BOOST:
            rounds.after_boost(state, move)
        case Step.RACE:
            race.after_race(fight, state, move)
        case Step.MELEE:
            melee.after_melee(fight, state, move)
        case Step.BIDDING:
            grapple.after_bid(fight, state, move)
        case Step.OVERBEAR:
            grapple.after_overbear(fight, state, move)
        case Step.ESCAPE:
            grapple.after_escape(fight, state, move)
        case Step.BREAK_OFF:
            flight.after_break_off(fight, state, move)
        case Step.OPPORTUNITY:
            flight.after_opportunity(state, move)
        case Step.PARTING:
            flight.after_parting(state, move)
        case Step.EFFECT:
            effects.after_effect(fight, state, move)
        case Step.EXTRA_ATTACK:
            effects.after_extra_attack(state, move)
        case _ if move.verb == Verb.PAY:
            blows.top_up(fight, state)
        case Step.SAVE_TOP_UP:
            blows.save_stands(fight, state)
        case Step.ATTACK_TOP_UP:
            blows.attack_stands(fight, state)
        case Step.HAUL_TOP_UP:
            allies.haul_stands(fight, state)


@linked
def _after_roll(fight: Facts, state: State, dice: int) -> None:
    match state.now.step:
        case Step.INITIATIVE:
            race.after_initiative(fight, state, dice)
        case Step.TIE:
            race.after_tie(fight, state, dice)
        case Step.HEALING:
            race.after_healing(fight, state, dice)
        case Step.CONTEST:
            grapple.after_contest(fight, state, dice)
        case Step.SAVE:
            blows.after_save(fight, state, dice)
        case Step.HAUL:
            allies.after_haul(fight, state, dice)
        case Step.STRAY:
            blows.after_stray(state, dice)
        case Step.ATTACK:
            blows.after_attack(fight, state, dice)
        case Step.EFFECT_ROLL:
            effects.after_effect_roll(fight, state, dice)
        case Step.DAMAGE:
            blows.after_damage(fight, state, dice)
        case Step.EFFECT_DICE:
            effects.after_effect_dice(fight, state, dice)
        case Step.MORALE:
            flight.after_morale(fight, state, dice)
        case Step.COILS:
            rounds.after_coils(fight, state, dice)


@linked
def settle(fight: Facts, state: State) -> None:
    """Carry the fight on to its next decision or roll, or to its end.

    A decision with one legal move is made by itself, except in a contest's bidding: the table wants to see the scores.
    """
    waiting = state.waiting
    while True:
        clear(waiting)
        if state.now.step == Step.OVER:
            note(fight.log, Event.OVER, TARGET, 0, 0)
            return
        if not state.hp[TARGET]:
            end_fight(state, Why.TARGET_DOWN)
        elif not state.standing:
            end_fight(state, Why.GRAPPLERS_DOWN)
        else:
            begin(fight, state)
            if waiting.mover == Player.DICE or waiting.count > 1 or (waiting.mover and state.now.step == Step.BIDDING):
                return
            if waiting.mover:
                _after_move(fight, state, waiting.moves[0])


@linked
def advance(fight: Facts, state: State, entry: int) -> None:
    """Make a legal move, given by its code, or take what the dice show."""
    if state.waiting.mover == Player.DICE:
        _after_roll(fight, state, entry)
    else:
        _after_move(fight, state, entry)
    settle(fight, state)
