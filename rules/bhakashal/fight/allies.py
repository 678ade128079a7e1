"""The target's allies, who act first in each round: a blow at a grappler, or a haul at a holder."""

from ...compiled import compiled
from ..groups import only
from . import sheet
from .conditions import Condition, able, give, has, remove
from .events import Event, note
from .facts import Facts
from .moves import Act, Verb, ask, offer, offer_attacks
from .state import TARGET, Player, State, Step, afterwards, go, holds, resume
from .steps import pull_free, strike


@compiled
def begin_allies(fight: Facts, state: State) -> None:
    """Give the turn to the ally `who`. After the last, the round goes on from where they have left it."""
    if state.now.who < state.fighters and not sheet.surprised(fight, state):
        go(state, Step.RECOVER, state.now.who)
    elif has(state, TARGET, Condition.FREED):
        remove(state, TARGET, only(Condition.FREED))
        go(state, Step.ESCAPE, TARGET)
    elif state.holders:
        go(state, Step.RECOVER, 1)
    else:
        go(state, Step.APPROACH if fight.melee else Step.RECOVER, TARGET)


@compiled
def begin_ally(state: State) -> None:
    """Ask what an ally does: strike a grappler, or haul at a holder."""
    who = state.now.who
    ask(state, Player.TARGET)
    if able(state, who):
        offer_attacks(state, Verb.STRIKE, who, state.standing)
        for holder in range(1, state.first_ally):
            if holds(state, holder):
                offer(state, Verb.HAUL, who, holder)


@compiled
def after_ally(state: State, move: Act) -> None:
    """Begin the blow or haul that an ally has chosen, or go on to the next ally."""
    afterwards(state, Step.ALLIES, state.now.who + 1)
    if move.verb == Verb.PASS:
        resume(state)
        return
    strike(state, move.by, move.at)
    if move.verb == Verb.HAUL:
        state.now.step = Step.HAUL


@compiled
def after_haul(fight: Facts, state: State, die: int) -> None:
    """Add the ally's bonus to his d20, and let him top up the haul."""
    now = state.now
    now.step, now.total, now.need = (
        Step.HAUL_TOP_UP,
        die + sheet.contest_bonus(fight, state, now.who),
        fight.rules.critical,
    )


@compiled
def haul_stands(fight: Facts, state: State) -> None:
    """Settle a haul at its final total. On a critical the holder is outside, and may rejoin next round."""
    holder = state.now.blow.at
    hauled = state.now.total >= state.now.need and holds(state, holder)
    note(fight.log, Event.HAUL, holder, hauled, 0)
    if hauled and state.holders == only(holder):
        pull_free(fight, state)
    elif hauled:
        state.holders &= ~only(holder)
        give(fight.log, state, holder, Condition.HAULED)
        note(fight.log, Event.OUTSIDE, holder, 0, 0)
    resume(state)
