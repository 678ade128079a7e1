"""Getting away: the target's flight and the pursuit, the grapplers' rout, and blows at the backs of both."""

from collections.abc import Sequence
from typing import Final

from ...game import PASS, Move
from ..setup import Setup
from . import sheet
from .conditions import able, find, give, remove, stuck
from .effects import follow_up
from .state import IN_HAND, Blow, State, Step, Task, Why
from .steps import Choice, GangChoice, Throw, aimed, release, rule_for, strike

FLEE: Final = Move("flee", 0)
_CHARGE_WEAPONS = {"charge", "set_against_charge"}


def face_charge(setup: Setup, state: State, rounds: int) -> State:
    """The grapplers rush in. It is noted only if the target's weapon can make something of it."""
    weapon = sheet.weapon(setup, state, 0)
    matters = sheet.full(setup) and weapon and _CHARGE_WEAPONS & set(weapon.criticals)
    return give(state, 0, "charged", uses=rounds) if matters else state


def flee(setup: Setup, state: State) -> State:
    caught = not sheet.full(setup) or any(sheet.catches(setup, state, who) for who in state.standing)
    if not (state.pursuits and caught):
        return state.over(Why.GOT_AWAY)
    state = remove(state._replace(pursuits=state.pursuits - 1), 0, "clear")
    return face_charge(setup, state, rounds=2).go(Step.END_OF_ROUND)  # the rest of this round, and the next


def gang_flees(state: State, why: Why) -> State:
    return release(state)._replace(now=Task(Step.PARTING, why=why), then=None)


def _at_his_back(move: Move, arm: int = IN_HAND) -> Blow:
    return aimed(move)._replace(arm=arm, fleeing=True, behind=True)


@rule_for(Step.BREAK_OFF)
class BreakOff(Choice):
    """A target who is free in melee may turn and run, under the grapplers' blows."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, FLEE) if sheet.full(setup) and not stuck(state, 0) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == PASS:
            return state.resume() if state.then else state.go(Step.END_OF_ROUND)
        state = state._replace(then=None)
        return flee(setup, state) if find(state, 0, "clear") else state.go(Step.OPPORTUNITY, 1)


@rule_for(Step.OPPORTUNITY)
class Opportunity(GangChoice):
    """Each grappler in turn may strike at the fleeing target. A blow that trips him stops his flight."""

    def skip(self, setup: Setup, state: State) -> State | None:
        if stuck(state, 0):
            return state.go(Step.END_OF_ROUND)
        return flee(setup, state) if state.now.who == len(state.hp) else super().skip(setup, state)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        return (PASS, Move("strike", who, 0)) if able(state, who) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        then = Task(Step.OPPORTUNITY, state.now.who + 1)
        return state.doing(then) if move == PASS else state.interrupt(strike(_at_his_back(move)), then)


@rule_for(Step.MORALE)
class Morale(Throw):
    def after(self, setup: Setup, state: State, roll: int) -> State:
        assert setup.encounter.morale is not None
        if roll < setup.encounter.morale:
            return gang_flees(state, Why.ROUTED)
        return follow_up(setup, state, state.blow) if state.now.blow else state.resume()


@rule_for(Step.PARTING)
class Parting(Choice):
    """As the grapplers run, the target has one blow, or a throw for each weapon that he has to throw."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        done = state.now.thrown
        verbs = ["strike"] * (not done) + ["throw"] * (done < len(sheet.thrown(setup, state, 0)))
        backs = [who for who in state.standing if not find(state, who, "clear")] if able(state, 0) else []
        return (PASS, *(Move(verb, 0, at) for verb in verbs for at in backs))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        now = state.now
        if move == PASS:
            return state.over(now.why)
        if move.verb == "strike":
            return state.interrupt(strike(_at_his_back(move)), Task(Step.OVER, why=now.why))
        return state.interrupt(strike(_at_his_back(move, now.thrown)), now._replace(thrown=now.thrown + 1))
