"""What every step of a fight is made of, and the changes that several of them share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ...dice import D20
from ...game import CHANCE, Move, Mover, Side
from ..bidding import MOST_ROLLING
from ..setup import Setup
from . import sheet
from .conditions import Ends, find, give, use, use_all
from .state import Blow, Mark, State, Step, Task, Why


class Rule:
    """One step's rule. Each of its methods may leave a state that `settle` must carry on from."""

    def skip(self, setup: Setup, state: State) -> State | None:
        """The next state if there is nothing to wait for here, else None."""
        return None

    def mover(self, state: State) -> Mover:
        return None


class Choice(Rule):
    """A decision. It is made by itself when only one move is legal."""

    def mover(self, state: State) -> Side:
        return state.side_of(state.now.who)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        raise NotImplementedError

    def after(self, setup: Setup, state: State, move: Move) -> State:
        raise NotImplementedError

    def skip(self, setup: Setup, state: State) -> State | None:
        moves = self.legal(setup, state)
        return self.made(setup, state, moves[0]) if len(moves) == 1 else None

    def legal(self, setup: Setup, state: State) -> Sequence[Move]:
        """The `moves`, less the attacks that a numb arm loses."""
        moves = self.moves(setup, state)
        return [move for move in moves if not _numb(state, move)] if state.marks else moves

    def made(self, setup: Setup, state: State, move: Move) -> State:
        """The state `after` a move. Whoever could have attacked here, but for a numb arm, has lost that attack."""
        if any(mark.name == "numb_arm" for mark in state.marks):
            lost = {_numb(state, each) for each in self.moves(setup, state)}
            state = use(state, *filter(None, lost))
        return self.after(setup, state, move)


def _numb(state: State, move: Move) -> Mark | None:
    return find(state, move.by or 0, "numb_arm") if move.verb in ("strike", "throw", "step_out") else None


class GangChoice(Choice):
    def mover(self, state: State) -> Side:
        return Side.GRAPPLERS


class Throw(Rule):
    """One roll of the dice."""

    def mover(self, state: State) -> Mover:
        return CHANCE

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return D20

    def after(self, setup: Setup, state: State, roll: int) -> State:
        raise NotImplementedError


_OVER = Step.OVER  # Python 3.11 is slow to look up an enum's member
RULES: dict[Step, Rule] = {}
_Rule = TypeVar("_Rule", bound=type[Rule])


def rule_for(step: Step) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        RULES[step] = rule()
        return rule

    return register


def settle(setup: Setup, state: State) -> State:
    """Carry the fight on to its next decision or roll, or to its end."""
    while (step := state.now.step) is not _OVER:
        if 0 in (hp := state.hp):
            if not hp[0]:
                return state.over(Why.TARGET_DOWN)
            if not any(hp[1 : state.first_ally]):
                return state.over(Why.GRAPPLERS_DOWN)
        if (later := RULES[step].skip(setup, state)) is None:
            break
        state = later
    return state


def strike(blow: Blow) -> Task:
    return Task(Step.STRAY, blow.by, blow=blow)


def aimed(move: Move) -> Blow:
    assert move.by is not None and move.at is not None
    return Blow(move.by, move.at)


def may_attack(state: State, by: int, at: int) -> bool:
    """At most four grapplers attack any one fighter in a round."""
    attackers = [attacker for victim, attacker in state.attacks if victim == at]
    return by in attackers or len(attackers) < MOST_ROLLING


def foes(state: State, who: int) -> list[int]:
    """Whom he may strike, if he is free to choose."""
    if not 0 < who < state.first_ally:
        return state.standing
    side = (0, *range(state.first_ally, len(state.hp)))
    return [at for at in side if state.hp[at] and may_attack(state, who, at)]


def counted(state: State, blow: Blow) -> State:
    """Note a grappler's attack, where there are enough of them for the limit to matter."""
    if state.first_ally <= 1 + MOST_ROLLING or state.side_of(blow.by) is Side.TARGET:
        return state
    return state._replace(attacks=tuple(sorted({*state.attacks, (blow.at, blow.by)})))


def release(state: State) -> State:
    """The target is held no longer."""
    return use_all(state._replace(holders=(), first=None, boosted=False, leaver=None, held_for=0), Ends.RELEASE)


def put_down(state: State, who: int) -> State:
    """A fighter at 0 HP. If he was the last holder, the hold is over, and the round too unless an ally did it."""
    state = state.with_hp(who, 0)._replace(marks=tuple(mark for mark in state.marks if mark.who != who))
    if state.holders != (who,):
        return state._replace(holders=tuple(holder for holder in state.holders if holder != who))
    if state.then and state.then.step is Step.ALLIES:
        return give(release(state), 0, "freed")
    ended = Task(Step.END_OF_ROUND)
    return release(state.doing(ended) if state.then is None else state._replace(then=ended))


def hurt(state: State, who: int, damage: int) -> State:
    return state.with_hp(who, state.hp[who] - damage) if damage < state.hp[who] else put_down(state, who)


def shaken(setup: Setup, state: State) -> bool:
    """Whether the grapplers check morale on losing one of their number."""
    routed = state.then is not None and state.then.step in (Step.PARTING, Step.OVER)
    return sheet.full(setup) and setup.encounter.morale is not None and not routed
