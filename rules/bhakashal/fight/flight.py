"""Getting away: the target's flight and the pursuit, the grapplers' rout, and blows at the backs of both."""

from collections.abc import Sequence
from typing import Final

from ...game import PASS, Move
from ..setup import Setup
from . import sheet
from .conditions import able, find, give, knocked_back_by, remove, stuck
from .effects import follow_up
from .state import IN_HAND, Blow, State, Step, Task, Why
from .steps import Choice, GangChoice, Throw, aimed, may_attack, release, rule_for, strike

FLEE: Final = Move("flee", 0)


def face_charge(setup: Setup, state: State, rounds: int) -> State:
    """The grapplers rush in. It is noted only if the target's weapon can make something of it."""
    weapon = sheet.weapon(setup, state, 0)
    useful = (
        {"set_against_charge"} if setup.house_rules.charge_needs == "own_charge" else {"charge", "set_against_charge"}
    )
    matters = sheet.full(setup) and weapon and useful & set(weapon.criticals)
    return give(state, 0, "charged", uses=rounds) if matters else state


def flee(setup: Setup, state: State) -> State:
    caught = not sheet.full(setup) or any(sheet.catches(setup, state, who) for who in state.standing)
    if not (state.pursuits and caught):
        return state.over(Why.GOT_AWAY)
    apart = tuple(mark for mark in state.marks if mark.name not in ("knocked_back", "vaulted"))
    state = remove(state._replace(pursuits=state.pursuits - 1, marks=apart, met=False, melee=False), 0, "clear")
    return face_charge(setup, state, rounds=2).go(Step.END_OF_ROUND)  # the rest of this round, and the next


def gang_flees(state: State, why: Why) -> State:
    return release(state)._replace(now=Task(Step.PARTING, why=why), then=None)


def safe_from(state: State, who: int, by: int) -> bool:
    """Whether `who` can turn his back on `by` without a blow."""
    if not state.marks:
        return False
    return bool(find(state, who, "clear") or find(state, who, "vaulted")) or knocked_back_by(state, by, who)


def _at_his_back(move: Move, arm: int = IN_HAND) -> Blow:
    return aimed(move)._replace(arm=arm, fleeing=True, behind=True)


@rule_for(Step.BREAK_OFF)
class BreakOff(Choice):
    """A target who is free in melee may turn and run, under the grapplers' blows."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, FLEE) if (sheet.full(setup) or state.melee) and not stuck(state, 0) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == PASS:
            return state.resume() if state.then else state.go(Step.END_OF_ROUND)
        state = state._replace(then=None)
        return state.go(Step.OPPORTUNITY, 1) if sheet.full(setup) else flee(setup, state)


@rule_for(Step.OPPORTUNITY)
class Opportunity(GangChoice):
    """Each grappler in turn may strike at the fleeing target. A blow that trips him stops his flight."""

    def skip(self, setup: Setup, state: State) -> State | None:
        if stuck(state, 0):
            return state.go(Step.END_OF_ROUND)
        return flee(setup, state) if state.now.who == state.first_ally else super().skip(setup, state)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        strikes = able(state, who) and may_attack(state, who, 0) and not safe_from(state, 0, who)
        return (PASS, Move("strike", who, 0)) if strikes else (PASS,)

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
        backs = [who for who in state.standing if not safe_from(state, who, 0)] if able(state, 0) else []
        return (PASS, *(Move(verb, 0, at) for verb in verbs for at in backs))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        now = state.now
        if move == PASS:
            return state.over(now.why)
        if move.verb == "strike":
            return state.interrupt(strike(_at_his_back(move)), Task(Step.OVER, why=now.why))
        return state.interrupt(strike(_at_his_back(move, now.thrown)), now._replace(thrown=now.thrown + 1))
