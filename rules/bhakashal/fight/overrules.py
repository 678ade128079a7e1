"""The GM's last word. Each overrule takes a fight in progress to another valid one, or raises `BadInput`."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import BadInput, fold, pick, quote
from ...game import Side
from ..bidding import MOST_ALLIES, MOST_ROLLING, NO_ROLL, Stage
from ..fighter import Fighter
from . import sheet
from .conditions import CONDITIONS, ROLLS, find, give, remove
from .game import Fight
from .grapple import settled
from .state import TOP_UPS, Mark, State, Step, Task, put
from .steps import put_down, settle

__all__ = ["ROLLS", "add_fighter", "lasting", "remove_fighter", "set_bonus", "set_first", "set_hp", "set_score"]

_MOST_CHANGE = 100
_MOST_SCORE = 1000


def _check(fight: Fight, state: State, who: int = 0, standing: bool = False) -> str:
    """The fighter's name, if he can be overruled."""
    if state.step is Step.OVER:
        raise BadInput("the fight is over")
    if not 0 <= who < len(state.hp):
        raise BadInput(f"there is no fighter number {who}")
    name = fight.setup.fighters[who].name
    if standing and not state.hp[who]:
        raise BadInput(f"{name} is out of the fight")
    return name


def _rolling(fight: Fight, state: State) -> int:
    return len(sheet.rollers(fight.setup, state))


def _mended(fight: Fight, state: State, rolling: int) -> State:
    """Bring what the fight is waiting for into line with who is now in it, and their HP. `rolling` were to roll."""
    setup, now, hp = fight.setup, state.now, state.hp[: state.first_ally]

    def fitted(scores: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(score if hp[who] else NO_ROLL for who, score in enumerate(scores))

    if bidding := now.bidding:
        added = len(hp) - len(bidding.hp)
        scores, spent = fitted(bidding.scores + (NO_ROLL,) * added), bidding.spent + (0,) * added
        now = now._replace(bidding=bidding._replace(scores=scores, hp=hp, spent=spent))
    elif race := now.race:
        now = now._replace(race=race._replace(hp=hp, spent=race.spent + (0,) * (len(hp) - len(race.hp))))
    elif now.step is Step.CONTEST:
        totals = list(fitted(now.scores))
        rolled = [who for who, score in enumerate(totals) if who and score != NO_ROLL]
        for who in rolled if setup.house_rules.recount_group_bonus else ():
            totals[who] += sheet.grapple_bonus(setup, state, who) - sheet.grapple_bonus(setup, state, who, rolling)
            if who not in sheet.rollers(setup, state):
                totals[who] = NO_ROLL
        now = now._replace(scores=tuple(totals))
    elif state.then and now.step is not Step.MORALE and not all(state.hp[who] for who in _involved(now)):
        return settle(fight.setup, state.resume())
    return settle(fight.setup, state.doing(now))


def _involved(now: Task) -> tuple[int, ...]:
    return (now.who, now.blow.by, now.blow.at) if now.blow else (now.who,)


def set_hp(fight: Fight, state: State, who: int, hp: int) -> State:
    """At 0 he is down, with no check of morale. One who is raised from 0 is outside any hold."""
    name, most = _check(fight, state, who), fight.setup.fighters[who].max_hp
    if not 0 <= hp <= most:
        raise BadInput(f"{name}'s HP must be from 0 to {most}, not {hp}")
    return _mended(
        fight, remove(state.with_hp(who, hp), who, "gone") if hp else put_down(state, who), _rolling(fight, state)
    )


def set_bonus(fight: Fight, state: State, who: int, roll: str, change: int) -> State:
    """A standing change to one kind of roll, from his next one on. 0 takes it away."""
    _check(fight, state, who, standing=True)
    name = f"gm_{pick(roll, ROLLS, 'roll')}"
    if abs(change) > _MOST_CHANGE:
        raise BadInput(f"a change must be from −{_MOST_CHANGE} to {_MOST_CHANGE}, not {change}")
    return settle(fight.setup, give(state, who, name, change) if change else remove(state, who, name))


def set_score(fight: Fight, state: State, who: int, score: int) -> State:
    """His score in the contest, his side's initiative, or the save, attack or haul that he is topping up.

    A score for one who didn't roll brings him into the contest.
    """
    name, now = _check(fight, state, who, standing=True), state.now
    if abs(score) > _MOST_SCORE:
        raise BadInput(f"a score must be from −{_MOST_SCORE} to {_MOST_SCORE}, not {score}")
    if (now.race or now.step is Step.INITIATIVE) and score < 1:
        raise BadInput("initiative is never below 1")
    if now.bidding and who < state.first_ally:
        scores = put(now.bidding.scores, who, score)
        if sum(each != NO_ROLL for each in scores[1:]) > MOST_ROLLING:
            raise BadInput(f"at most {MOST_ROLLING} grapplers roll, so there is no room for {name}")
        now = now._replace(bidding=now.bidding._replace(scores=scores))
    elif now.race and who < state.first_ally:
        his, theirs = now.race.scores
        now = now._replace(race=now.race._replace(scores=(his, score) if who else (score, theirs)))
    elif who < len(now.scores) and (now.step is Step.CONTEST or not who):
        if now.scores[who] == NO_ROLL and _rolling(fight, state) == MOST_ROLLING:
            raise BadInput(f"at most {MOST_ROLLING} grapplers roll, so there is no room for {name}")
        now = now._replace(scores=put(now.scores, who, score))
    elif now.step in TOP_UPS and who == now.who:
        now = now._replace(total=score)
    else:
        raise BadInput(f"{name} has no score to change just now")
    return settle(fight.setup, state.doing(now))


def set_first(fight: Fight, state: State, side: Side) -> State:
    """Who opens the coming contest, in place of initiative. In the bidding, that side opens afresh."""
    _check(fight, state)
    if bidding := state.now.bidding:
        now = state.now._replace(bidding=bidding._replace(turn=side, stage=Stage.SPENDING))
        return state._replace(now=now, first=side if state.first else None)
    if state.step in (Step.RACE, Step.TIE):
        return settle(fight.setup, settled(fight.setup, state, side))
    return settle(fight.setup, state._replace(first=side))


def remove_fighter(fight: Fight, state: State, who: int) -> State:
    """A grappler or an ally leaves. He keeps his number, and counts as having no HP."""
    name = _check(fight, state, who)
    if not who:
        raise BadInput(f"{name} is the target, and there is no fight without him")
    if find(state, who, "gone"):
        raise BadInput(f"{name} has already left")
    return _mended(fight, give(put_down(state, who), who, "gone"), _rolling(fight, state))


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


def lasting(state: State, who: int) -> tuple[Carried, ...]:
    """The conditions that he would take to another fight."""
    return tuple(mark[1:] for mark in state.marks if mark.who == who and mark.name not in _LEFT_BEHIND)


def add_fighter(
    fight: Fight, state: State, fighter: Fighter, ally: bool = False, conditions: Sequence[Carried] = ()
) -> tuple[Fight, State]:
    """A new grappler outside any hold, or a new ally. On a full side he takes the number of the first who is down.

    One who had left comes back to his own number. A grappler who is added moves each ally's number up by one.
    """
    _check(fight, state)
    setup, rolling = fight.setup, _rolling(fight, state)
    numbers, side = (setup.friends, setup.allies) if ally else (setup.gang, setup.grapplers)
    most, who = MOST_ALLIES if ally else setup.most_grapplers, numbers.stop
    criticals = setup.encounter.criticals
    back = [number for number in numbers if fold(setup.fighters[number].name) == fold(fighter.name)]
    if back and find(state, back[0], "gone"):
        who = back[0]
    elif len(side) < most:
        state = _with_room(state, who)._replace(allies=state.allies + ally)
    else:
        # A snatched weapon is known by its owner's number, so that number must stay his.
        lent = {mark.value - 1 for mark in state.marks if mark.name == "wielding"}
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
    state = remove(state.with_hp(who, fighter.hp), who, "gone")
    for name, left, worth in conditions:
        if name not in CONDITIONS or name in _LEFT_BEHIND:
            raise BadInput(f"{fighter.name} can't bring the condition {quote(name)} from another fight")
        state = give(state, who, name, worth, left)
    return grown, _mended(grown, state._replace(leaver=None) if state.leaver == who else state, rolling)


def _with_room(state: State, number: int) -> State:
    """With a place for a new fighter `number`, and everyone from there on moved up."""
    hp = (*state.hp[:number], 0, *state.hp[number:])
    if number == len(state.hp):
        return state._replace(hp=hp)

    def moved(who: int) -> int:
        return who + (who >= number)

    def task(old: Task) -> Task:
        blow = old.blow and old.blow._replace(by=moved(old.blow.by), at=moved(old.blow.at))
        return old._replace(who=old.who if old.step is Step.OPPORTUNITY else moved(old.who), blow=blow)

    def mark(old: Mark) -> Mark:
        named = {"wielding": 1, "knocked_back": 1, "set_up": 0}.get(old.name)  # what its value adds to a number
        return old._replace(who=moved(old.who), value=old.value if named is None else moved(old.value - named) + named)

    return state._replace(
        hp=hp,
        now=task(state.now),
        then=state.then and task(state.then),
        marks=tuple(map(mark, state.marks)),
        attacks=tuple((moved(victim), attacker) for victim, attacker in state.attacks),
    )
