"""The order of a round, and each fighter's action in it."""

from collections.abc import Sequence
from typing import Final

from ...game import PASS, Move
from ..extras import MOST_EXTRAS
from ..setup import Setup
from . import sheet
from .conditions import Ends, able, ending_with, find, give, use, use_all
from .flight import gang_flees
from .state import State, Step, Task, Timed, Why
from .steps import Choice, GangChoice, Rule, aimed, hurt, rule_for, shaken, strike

GIVE_UP: Final = Move("give_up")
BOOST: Final = Move("boost", 0)
USE: Final = tuple(Move("use", 0, detail=str(number + 1)) for number in range(MOST_EXTRAS))


def begin_round(state: State) -> State:
    return state.go(Step.RECOVER, 1) if state.holders else state.go(Step.GIVE_UP)


def recoveries(state: State, who: int) -> list[Move]:
    """What he could spend his action to be rid of. Nobody in a hold has the hands for it."""
    if not able(state, who) or who in state.holders or (state.holders and not who):
        return []
    return [Move("recover", who, detail=mark.name) for mark in ending_with(state, who, Ends.RECOVERY)]


def recover(state: State, who: int, name: str) -> State:
    mark = find(state, who, name)
    assert mark is not None
    return give(use(state, mark), who, "busy")


@rule_for(Step.GIVE_UP)
class GiveUp(GangChoice):
    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, GIVE_UP)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == PASS:
            return state.go(Step.RECOVER, 0)
        # Before the first round they have not closed with him.
        return gang_flees(state, Why.GAVE_UP) if sheet.full(setup) and state.round > 1 else state.over(Why.GAVE_UP)


@rule_for(Step.RECOVER)
class Recover(Choice):
    """A fighter's action comes round: a condition may take it from him, or he may spend it to be rid of one."""

    def skip(self, setup: Setup, state: State) -> State | None:
        who = state.now.who
        if not state.marks:
            return self._on(state, len(state.hp) if who else 0)
        if owed := ending_with(state, who, Ends.LOST_ACTION):
            return self._on(give(use(state, owed[0]), who, "busy"), who)
        return super().skip(setup, state)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, *recoveries(state, state.now.who))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        who = state.now.who
        return self._on(state if move == PASS else recover(state, who, move.detail), who)

    def _on(self, state: State, who: int) -> State:
        if not who:
            return state.go(Step.BOOST if state.holders else Step.FREE_ATTACK)
        if who + 1 < len(state.hp):
            return state.go(Step.RECOVER, who + 1)
        return state.go(Step.OUTSIDER, 1) if state.holders else state.go(Step.INITIATIVE)


@rule_for(Step.FREE_ATTACK)
class FreeAttack(Choice):
    """Before a fresh attempt, an armed target strikes. He may begin a timed action instead."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        if not able(state, 0):
            return (PASS,)
        blows = [Move("strike", 0, at) for at in state.standing] if sheet.weapon(setup, state, 0) else []
        return (PASS, *blows, *(USE[index] for index, progress in enumerate(state.timed) if progress is Timed.READY))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        then = Task(Step.RECOVER, 1)
        if move.verb == "strike":
            return state.interrupt(strike(aimed(move)._replace(charge=bool(find(state, 0, "charged")))), then)
        return (state if move == PASS else state.with_timed(USE.index(move), Timed.BEGUN)).doing(then)


@rule_for(Step.OUTSIDER)
class Outsider(Choice):
    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        if who in state.holders or not able(state, who):
            return (PASS,)
        return (Move("rejoin", who), Move("strike", who, 0))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        who = state.now.who
        then = Task(Step.OUTSIDER, who + 1) if who + 1 < len(state.hp) else Task(Step.HOLDER)
        if move.verb == "strike":
            return state.interrupt(strike(aimed(move)), then)
        return (state if move == PASS else state._replace(holders=tuple(sorted((*state.holders, who))))).doing(then)


@rule_for(Step.HOLDER)
class Holder(GangChoice):
    """One holder may try a save, to step out and strike or to strike one-handed."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        moves = [PASS]
        for who in state.holders:
            if able(state, who):
                if len(state.holders) > 1:
                    moves.append(Move("step_out", who))
                if (weapon := sheet.weapon(setup, state, who)) and weapon.small:
                    moves.append(Move("strike", who, 0))
        return moves

    def after(self, setup: Setup, state: State, move: Move) -> State:
        then = Task(Step.RECOVER, 0)
        if move.by is None:
            return state.doing(then)
        return state.interrupt(Task(Step.SAVE, move.by, Why.ONE_HAND if move.verb == "strike" else Why.STEP_OUT), then)


@rule_for(Step.BOOST)
class Boost(Choice):
    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, BOOST) if state.boosts < sheet.boost_tries(setup) and able(state, 0) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        if move == PASS:
            return state.go(Step.CONTEST)
        return state._replace(boosts=state.boosts + 1).interrupt(Task(Step.SAVE, 0, Why.BOOST), Task(Step.CONTEST))


@rule_for(Step.END_OF_ROUND)
class EndOfRound(Rule):
    """Weapons left in wounds do their damage."""

    def skip(self, setup: Setup, state: State) -> State:
        later = state.go(Step.NEXT_ROUND)
        if not state.marks:
            return later
        for mark in state.marks:
            if mark.name == "impaled":
                later = hurt(later, mark.who, mark.value)
        if len(later.standing) < len(state.standing) and shaken(setup, later):
            return later.interrupt(Task(Step.MORALE), Task(Step.NEXT_ROUND))
        return later.go(Step.NEXT_ROUND)


@rule_for(Step.NEXT_ROUND)
class NextRound(Rule):
    def skip(self, setup: Setup, state: State) -> State:
        state = use_all(state, Ends.ROUND)
        if state.round >= setup.encounter.rounds:
            return state.over(Why.STILL_HELD if state.holders else Why.STILL_FREE)
        return begin_round(state._replace(round=state.round + 1, boosted=False))
