"""The target's allies, who act first in each round: a blow at a grappler, or a haul at a holder."""

from collections.abc import Sequence

from ...game import PASS, Move
from ..setup import Setup
from . import sheet
from .blows import TopUp
from .conditions import able, find, give, remove
from .state import State, Step, Task
from .steps import Choice, Rule, Throw, aimed, release, rule_for, strike


@rule_for(Step.ALLIES)
class Allies(Rule):
    """The turn comes to the ally `who`. After the last, the round goes on from where they have left it."""

    def skip(self, setup: Setup, state: State) -> State:
        if state.now.who < len(state.hp) and not sheet.surprised(setup, state):
            return state.go(Step.RECOVER, state.now.who)
        if state.marks and find(state, 0, "freed"):
            return remove(state, 0, "freed").go(Step.ESCAPE)
        if state.holders:
            return state.go(Step.RECOVER, 1)
        return state.go(Step.APPROACH if setup.encounter.melee else Step.RECOVER)


@rule_for(Step.ALLY)
class Ally(Choice):
    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        if not able(state, who):
            return (PASS,)
        blows = (Move("strike", who, at) for at in state.standing)
        return (PASS, *blows, *(Move("haul", who, at) for at in state.holders))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        then = Task(Step.ALLIES, state.now.who + 1)
        if move == PASS:
            return state.doing(then)
        blow = aimed(move)
        return state.interrupt(strike(blow) if move.verb == "strike" else Task(Step.HAUL, blow.by, blow=blow), then)


@rule_for(Step.HAUL)
class Haul(Throw):
    def after(self, setup: Setup, state: State, roll: int) -> State:
        total = roll + sheet.grapple_bonus(setup, state, state.now.who)
        return state.doing(state.now._replace(step=Step.HAUL_TOP_UP, total=total, need=setup.house_rules.critical))


@rule_for(Step.HAUL_TOP_UP)
class HaulTopUp(TopUp):
    def stand(self, setup: Setup, state: State) -> State:
        holder = state.blow.at
        if state.now.total < state.now.need or holder not in state.holders:
            return state.resume()
        if state.holders == (holder,):
            return give(release(state), 0, "freed").resume()
        holders = tuple(who for who in state.holders if who != holder)
        return give(state._replace(holders=holders), holder, "hauled").resume()
