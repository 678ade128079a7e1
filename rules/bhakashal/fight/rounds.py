"""The order of a round, and each fighter's action in it."""

from collections.abc import Sequence
from typing import Final

from ...game import PASS, Move
from ..bidding import MOST_ROLLING
from ..extras import MOST_EXTRAS
from ..setup import Setup
from ..weapons import Dice, read_dice
from . import sheet
from .conditions import CONDITIONS, Ends, able, ending_with, find, give, use, use_all
from .flight import gang_flees
from .state import State, Step, Task, Timed, Why
from .steps import Choice, GangChoice, Rule, Throw, aimed, foes, hurt, may_attack, rule_for, shaken, strike

GIVE_UP: Final = Move("give_up")
BOOST: Final = Move("boost", 0)
USE: Final = tuple(Move("use", 0, detail=str(number + 1)) for number in range(MOST_EXTRAS))


_TAKE_AN_ACTION = {name for name, each in CONDITIONS.items() if each.ends in (Ends.LOST_ACTION, Ends.RECOVERY)}


def begin_round(state: State) -> State:
    return state.go(Step.ALLIES, state.first_ally) if state.holders else state.go(Step.GIVE_UP)


def timed_actions(setup: Setup, state: State) -> list[Move]:
    """Those that the target could begin. A blinded one can't cast."""
    if sheet.surprised(setup, state):
        return []
    blind = setup.house_rules.blind_stops_spells and find(state, 0, "blinded")
    ready = (index for index, progress in enumerate(state.timed) if progress is Timed.READY)
    return [USE[index] for index in ready if not (blind and setup.encounter.timed_actions[index].spell)]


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
            return state.go(Step.ALLIES, state.first_ally)
        # Before the first round they have not closed with him.
        return gang_flees(state, Why.GAVE_UP) if sheet.full(setup) and state.round > 1 else state.over(Why.GAVE_UP)


@rule_for(Step.RECOVER)
class Recover(Choice):
    """A fighter's action comes round: a condition may take it from him, or he may spend it to be rid of one."""

    def skip(self, setup: Setup, state: State) -> State | None:
        who = state.now.who
        last = state.first_ally - 1 if who in setup.gang else who
        waiting = [mark.who for mark in state.marks if who <= mark.who <= last and mark.name in _TAKE_AN_ACTION]
        if not waiting:
            return self._on(setup, state, last)
        if waiting[0] != who:
            return state.go(Step.RECOVER, waiting[0])
        if owed := ending_with(state, who, Ends.LOST_ACTION):
            return self._on(setup, give(use(state, owed[0]), who, "busy"), who)
        return super().skip(setup, state)

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        return (PASS, *recoveries(state, state.now.who))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        who = state.now.who
        return self._on(setup, state if move == PASS else recover(state, who, move.detail), who)

    def _on(self, setup: Setup, state: State, who: int) -> State:
        if not who:
            return state.go(Step.BOOST if state.holders else Step.FREE_ATTACK)
        if who >= state.first_ally:
            return state.go(Step.ALLY, who)
        if who + 1 < state.first_ally:
            return state.go(Step.RECOVER, who + 1)
        return state.doing(_next_outsider(setup, state, 0))


@rule_for(Step.FREE_ATTACK)
class FreeAttack(Choice):
    """Before a fresh attempt, an armed target strikes. He may begin a timed action instead, before a melee too."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        if not able(state, 0) or sheet.surprised(setup, state):
            return (PASS,)
        strikes = sheet.weapon(setup, state, 0) and not state.melee
        return (PASS, *(Move("strike", 0, at) for at in state.standing if strikes), *timed_actions(setup, state))

    def after(self, setup: Setup, state: State, move: Move) -> State:
        then = Task(Step.RECOVER, 1)
        if move.verb == "strike":
            return state.interrupt(strike(aimed(move)._replace(charge=bool(find(state, 0, "charged")))), then)
        if move != PASS:
            return state.with_timed(USE.index(move), Timed.BEGUN).doing(then)
        # A caster may never attack, so a round in which blindness stops his spell uses it up as an attack would.
        blinded = find(state, 0, "blinded")
        if blinded and not state.melee and len(timed_actions(setup, state)) < state.timed.count(Timed.READY):
            state = use(state, blinded)
        return state.doing(then)


def _next_outsider(setup: Setup, state: State, after: int) -> Task:
    """The next grappler who is not in the hold, or in a free round not among those who roll."""
    if state.holders:
        inside, done = state.holders, Task(Step.HOLDER)
    else:
        done = Task(Step.INITIATIVE)
        if state.melee or not setup.has_outsiders:
            return done
        inside = tuple(sheet.rollers(setup, state))
    who = next((who for who in state.standing if who > after and who not in inside), 0)
    return Task(Step.OUTSIDER, who) if who else done


@rule_for(Step.OUTSIDER)
class Outsider(Choice):
    """He joins a hold that has room, or strikes. Only from the second rank can he reach a target who is free."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        who = state.now.who
        if who in state.holders or not able(state, who):
            return (PASS,)
        behind = sheet.behind(setup, state, who)
        joins = 0 < len(state.holders) < MOST_ROLLING and not behind and not find(state, who, "hauled")
        blows = (Move("strike", who, at) for at in foes(state, who) if at or state.holders or behind)
        return (Move("rejoin", who) if joins else PASS, *blows)

    def after(self, setup: Setup, state: State, move: Move) -> State:
        who = state.now.who
        if move.verb == "strike":
            # Who is next is worked out after the blow, which may put someone down.
            later = Task(Step.OUTSIDER, who + 1) if state.holders and who + 1 < state.first_ally else None
            return state.interrupt(strike(aimed(move)), later or _next_outsider(setup, state, who))
        if move != PASS:
            state = state._replace(holders=tuple(sorted((*state.holders, who))))
        return state.doing(_next_outsider(setup, state, who))


@rule_for(Step.HOLDER)
class Holder(GangChoice):
    """One holder may try a save, to step out and strike or to strike one-handed."""

    def moves(self, setup: Setup, state: State) -> Sequence[Move]:
        moves = [PASS]
        for who in state.holders:
            if able(state, who) and may_attack(state, who, 0):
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
    """Each holder after `who` who has coils does his damage, and then weapons left in wounds do theirs."""

    def skip(self, setup: Setup, state: State) -> State:
        for who in state.holders:
            if who > state.now.who and setup.fighters[who].hold_damage:
                return state.go(Step.COILS, who)
        later = state.go(Step.NEXT_ROUND)
        if not state.marks:
            return later
        for mark in state.marks:
            if mark.name == "impaled":
                later = hurt(later, mark.who, mark.value)
        if len(later.standing) < len(state.standing) and shaken(setup, later):
            return later.interrupt(Task(Step.MORALE), Task(Step.NEXT_ROUND))
        return later.go(Step.NEXT_ROUND)


def coils(setup: Setup, state: State) -> Dice:
    return read_dice(setup.fighters[state.now.who].hold_damage)


@rule_for(Step.COILS)
class Coils(Throw):
    def skip(self, setup: Setup, state: State) -> State | None:
        return None if state.now.who in state.holders else state.go(Step.END_OF_ROUND, state.now.who)

    def chances(self, setup: Setup, state: State) -> Sequence[tuple[int, float]]:
        return coils(setup, state).chances

    def after(self, setup: Setup, state: State, roll: int) -> State:
        return hurt(state, 0, max(0, roll + coils(setup, state).plus)).go(Step.END_OF_ROUND, state.now.who)


@rule_for(Step.NEXT_ROUND)
class NextRound(Rule):
    def skip(self, setup: Setup, state: State) -> State:
        state, secure = use_all(state, Ends.ROUND), setup.encounter.secure
        held_for = state.held_for + 1 if state.holders and secure is not None else 0
        if secure is not None and held_for > secure:
            return state.over(Why.BOUND)
        if state.round >= setup.encounter.rounds:
            return state.over(Why.STILL_HELD if state.holders else Why.STILL_FREE)
        met = state.met or state.melee
        return begin_round(
            state._replace(round=state.round + 1, boosted=False, held_for=held_for, melee=False, met=met, attacks=())
        )
