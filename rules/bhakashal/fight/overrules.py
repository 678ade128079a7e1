"""The GM's last word. Each overrule takes a fight in progress to another valid one, or raises `BadInput`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from ...errors import BadInput, fold, pick, quote
from ...game import Side
from ..bidding import MOST_ALLIES, MOST_ROLLING, NO_ROLL
from ..fighter import Fighter
from ..groups import among, listed, only, size
from . import sheet, steps
from .conditions import Condition, give, give_with, has, put_condition, remove, uses_left, value
from .engine import settle
from .facts import Facts
from .game import Fight
from .grapple import bidders
from .position import Position, player_of
from .race import settled
from .state import TARGET, TOP_UPS, Player, State, Step, resume

__all__ = ["ROLLS", "add_fighter", "lasting", "remove_fighter", "set_bonus", "set_first", "set_hp", "set_score"]

ROLLS: Final = ("grapple", "attack", "damage", "save", "initiative")  # that the GM can put a standing change on
_MOST_CHANGE = 100
_MOST_SCORE = 1000
_MOST_COUNT = 127


def _check(fight: Fight, position: Position, who: int = 0, standing: bool = False) -> str:
    """The fighter's name, if he can be overruled."""
    if position.step is Step.OVER:
        raise BadInput("the fight is over")
    if not 0 <= who < len(position.hp):
        raise BadInput(f"there is no fighter number {who}")
    name = fight.setup.fighters[who].name
    if standing and not position.hp[who]:
        raise BadInput(f"{name} is out of the fight")
    return name


def _rolling(fight: Fight, position: Position) -> int:
    return size(sheet.rollers(fight.facts, position.state))


def _mended(fight: Fight, state: State, rolling: int) -> Position:
    """Bring what the fight is waiting for into line with who is now in it. `rolling` were to roll."""
    facts, now = fight.facts, state.now
    if now.step == Step.BIDDING:
        now.scores[now.rolled : state.first_ally] = [NO_ROLL] * (state.first_ally - now.rolled)
        now.rolled = state.first_ally
    if now.step in (Step.BIDDING, Step.CONTEST):
        for who in range(now.rolled):
            now.scores[who] = now.scores[who] if state.hp[who] else NO_ROLL
    if now.step == Step.CONTEST and fight.setup.house_rules.recount_group_bonus:
        for who in listed(bidders(state)):
            now.scores[who] += sheet.contest_bonus(facts, state, who) - sheet.grapple_bonus(facts, state, who, rolling)
            now.scores[who] = now.scores[who] if among(who, sheet.rollers(facts, state)) else NO_ROLL
    involved = (now.who, now.blow.by, now.blow.at) if now.has_blow else (now.who,)
    if state.then.step and now.step != Step.MORALE and not all(state.hp[who] for who in involved):
        resume(state)
    settle(facts, state)
    return Position(state)


def set_hp(fight: Fight, position: Position, who: int, hp: int) -> Position:
    """Set a fighter's HP. At 0 he is down, with no check of morale. One who is raised from 0 is outside any hold."""
    name, most, state = _check(fight, position, who), fight.setup.fighters[who].max_hp, position.state.copied()
    if not 0 <= hp <= most:
        raise BadInput(f"{name}'s HP must be from 0 to {most}, not {hp}")
    if hp:
        steps.set_hp(fight.facts, state, who, hp)
        remove(state, who, only(Condition.GONE))
    else:
        steps.put_down(fight.facts, state, who)
    return _mended(fight, state, _rolling(fight, position))


def set_bonus(fight: Fight, position: Position, who: int, roll: str, change: int) -> Position:
    """Give a fighter a standing change to one kind of roll, from his next one on. 0 takes it away."""
    _check(fight, position, who, standing=True)
    condition = Condition[f"gm_{pick(roll, ROLLS, 'roll')}".upper()]
    if abs(change) > _MOST_CHANGE:
        raise BadInput(f"a change must be from −{_MOST_CHANGE} to {_MOST_CHANGE}, not {change}")
    return fight.changed(position, lambda _, state: put_condition(state, who, condition, int(change != 0), change))


def set_score(fight: Fight, position: Position, who: int, score: int) -> Position:
    """Set a fighter's score in the contest, his side's initiative, or the roll that he is topping up.

    A score for one who didn't roll brings him into the contest.
    """
    name, step = _check(fight, position, who, standing=True), position.step
    if abs(score) > _MOST_SCORE:
        raise BadInput(f"a score must be from −{_MOST_SCORE} to {_MOST_SCORE}, not {score}")
    if step in (Step.RACE, Step.INITIATIVE) and score < 1:
        raise BadInput("initiative is never below 1")

    def change(_: Facts, state: State) -> None:
        now = state.now
        if step is Step.RACE and who < state.first_ally:
            now.race[Player.GRAPPLERS if who else Player.TARGET] = score
        elif who < now.rolled and (step in (Step.BIDDING, Step.CONTEST) or who == TARGET):
            rolling = size(bidders(state)) if step is Step.BIDDING else _rolling(fight, position)
            if now.scores[who] == NO_ROLL and rolling == MOST_ROLLING:
                raise BadInput(f"at most {MOST_ROLLING} grapplers roll, so there is no room for {name}")
            now.scores[who] = score
        elif step in TOP_UPS and who == now.who:
            now.total = score
        else:
            raise BadInput(f"{name} has no score to change just now")

    return fight.changed(position, change)


def set_first(fight: Fight, position: Position, side: Side) -> Position:
    """Say who opens the coming contest, in place of initiative. In the bidding, that side opens afresh."""
    _check(fight, position)

    def change(facts: Facts, state: State) -> None:
        if position.step is Step.BIDDING:
            state.now.turn, state.now.answering = player_of(side), False
            state.first = state.first and player_of(side)
        elif position.step in (Step.RACE, Step.TIE):
            settled(facts, state, player_of(side))
        else:
            state.first = player_of(side)

    return fight.changed(position, change)


def remove_fighter(fight: Fight, position: Position, who: int) -> Position:
    """Take a grappler or an ally out of the fight. He keeps his number, and counts as having no HP."""
    name, state = _check(fight, position, who), position.state.copied()
    if not who:
        raise BadInput(f"{name} is the target, and there is no fight without a target")
    if has(state, who, Condition.GONE):
        raise BadInput(f"{name} has already left")
    steps.put_down(fight.facts, state, who)
    give(fight.facts.log, state, who, Condition.GONE)
    return _mended(fight, state, _rolling(fight, position))


Carried = tuple[str, int, int]  # a condition's name, the uses that it has left, and its value
# These name another fighter, or belong to a place in one fight.
_LEFT_BEHIND = (
    "wielding",
    "set_up",
    "knocked_back",
    "vaulted",
    "clear",
    "overborne",
    "charged",
    "hauled",
    "freed",
    "gone",
)


def lasting(position: Position, who: int) -> tuple[Carried, ...]:
    """The conditions that a fighter would take to another fight."""
    return tuple(mark[1:] for mark in position.marks if mark.who == who and mark.name not in _LEFT_BEHIND)


def add_fighter(
    fight: Fight, position: Position, fighter: Fighter, ally: bool = False, conditions: Sequence[Carried] = ()
) -> tuple[Fight, Position]:
    """Add a grappler outside any hold, or an ally. On a full side he takes the number of the first who is down.

    One who had left comes back to his own number. A grappler who is added moves each ally's number up by one.
    """
    _check(fight, position)
    setup, state = fight.setup, position.state.copied()
    numbers, side = (setup.friends, setup.allies) if ally else (setup.gang, setup.grapplers)
    most, who = MOST_ALLIES if ally else setup.most_grapplers, numbers.stop
    criticals = setup.encounter.criticals
    back = [number for number in numbers if fold(setup.fighters[number].name) == fold(fighter.name)]
    if back and has(state, back[0], Condition.GONE):
        who = back[0]
    elif len(side) < most:
        _make_room(state, who)
        state.first_ally += not ally
    else:
        # A snatched weapon is known by its owner's number, so that number must stay his.
        lent = {mark.value - 1 for mark in position.marks if mark.name == "wielding"}
        free = [number for number in numbers if not state.hp[number] and number not in lent]
        if not free:
            limit = f"{most} allies can help" if ally else f"{most} grapplers can fight"
            raise BadInput(f"at most {limit} one target. Remove one first")
        who = free[0]
        # His own criticals stay in their places, which moves refer to, and pass to whoever takes his number.
        replaced = fold(setup.fighters[who].name)
        criticals = tuple(replace(own, by=fighter.name) if fold(own.by or "") == replaced else own for own in criticals)
    side = (*side[: who - numbers.start], fighter, *side[who - numbers.start + 1 :])
    setup = replace(setup, encounter=replace(setup.encounter, criticals=criticals))
    grown = Fight(replace(setup, allies=side) if ally else replace(setup, grapplers=side), fight.general)
    steps.set_hp(grown.facts, state, who, fighter.hp)
    remove(state, who, only(Condition.GONE))
    for name, left, worth in conditions:
        if name not in map(str, Condition) or name in _LEFT_BEHIND or max(left, abs(worth)) > _MOST_COUNT:
            raise BadInput(f"{fighter.name} can't bring the condition {quote(name)} from another fight")
        give_with(grown.facts.log, state, who, Condition[name.upper()], left, worth)
    state.leaver = 0 if state.leaver == who else state.leaver
    return grown, _mended(grown, state, _rolling(fight, position))


def _make_room(state: State, number: int) -> None:
    """A place for a new fighter `number`, with everyone from there on moved up."""
    last, now, then = state.fighters, state.now, state.then
    state.fighters += 1
    if number == last:
        return

    def moved(who: int) -> int:
        return who + (who >= number)

    for who in range(last, number, -1):
        state.counts[who] = state.counts[who - 1]
    state.counts[number][:] = [0] * len(state.counts[number])
    for row in (state.hp, state.conditions, state.attackers, now.spent):
        row[number : last + 1] = [0, *row[number:last]]
    now.blow.by, now.blow.at = moved(now.blow.by), moved(now.blow.at)
    for task in (now, then):
        task.who = task.who if task.step == Step.OPPORTUNITY else moved(task.who)
    # These conditions' values are a fighter's number, with so much added.
    for condition, added in ((Condition.WIELDING, 1), (Condition.KNOCKED_BACK, 1), (Condition.SET_UP, 0)):
        for who in (who for who in range(state.fighters) if has(state, who, condition)):
            named = moved(value(state, who, condition) - added) + added
            put_condition(state, who, condition, uses_left(state, who, condition), named)
