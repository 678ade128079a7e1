"""A round in which the grapplers attack and don't grapple."""

from collections.abc import Mapping, Sequence
from typing import Final

from ...game import PASS, Move
from ..setup import Setup
from . import sheet
from .conditions import Ends, able, ending_with, find, use, use_all
from .state import State, Step, Task, Timed
from .steps import Choice, GangChoice, aimed, foes, rule_for, strike

MELEE: Final = Move("melee")


@rule_for(Step.APPROACH)
class Approach(GangChoice):
    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, MELEE) if sheet.attackers(state) else (PASS,)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        return state._replace(melee=move == MELEE).go(Step.RECOVER)


def first_by_reach(setup: Setup, state: State) -> dict[int, bool]:
    """As they first meet, whether each grappler strikes before the target. It leaves out those of equal reach."""
    if state.met or Timed.BEGUN in state.timed:
        return {}
    target = sheet.reach(setup, state, 0)
    reaches = {who: sheet.reach(setup, state, who) for who in sheet.attackers(state)}
    return {who: reach > target for who, reach in reaches.items() if reach != target}


def open_melee(setup: Setup, state: State, first: Mapping[int, bool]) -> State:
    """`first` says which grapplers have beaten the target's initiative."""
    first, attackers = {**first, **first_by_reach(setup, state)}, sheet.attackers(state)
    queue = (*(who for who in attackers if first.get(who)), 0, *(who for who in attackers if not first.get(who)))
    return use_all(state, Ends.INITIATIVE)._replace(queue=queue[1:], first=None).go(Step.MELEE, queue[0])


@rule_for(Step.MELEE)
class Melee(Choice):
    """One fighter's attack. A condition that he has just been given may take it from him."""

    def skip(self, setup: Setup, state: State) -> State | None:
        who = state.now.who
        if not who and Timed.BEGUN in state.timed:
            return state._replace(queue=state.queue[1:]).interrupt(Task(Step.HEALING), _next(state))
        if state.marks and not find(state, who, "busy") and (owed := ending_with(state, who, Ends.LOST_ACTION)):
            return self.after(setup, use(state, owed[0]), PASS)
        return super().skip(setup, state)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        if not able(state, who) or (not who and sheet.surprised(setup, state)):
            return (PASS,)
        return (PASS, *(Move("strike", who, at) for at in foes(state, who)))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        later = state._replace(queue=state.queue[1:])
        if move == PASS:
            return later.doing(_next(state))
        who = state.now.who
        rushing = not state.met and sheet.mounted(setup, state, who) if who else bool(find(state, 0, "charged"))
        return later.interrupt(strike(aimed(move)._replace(charge=rushing)), _next(state))


def _next(state: State) -> Task:
    return Task(Step.MELEE, state.queue[0]) if state.queue else Task(Step.BREAK_OFF)
