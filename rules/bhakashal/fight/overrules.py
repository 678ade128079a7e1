"""The GM's last word. Each overrule takes a fight in progress to another valid one, or raises `BadInput`."""

from dataclasses import replace

from ...errors import BadInput, fold, pick
from ...game import Side
from ..bidding import MOST_ROLLING, NO_ROLL, Stage
from ..fighter import Fighter
from .conditions import ROLLS, find, give, remove
from .game import Fight
from .grapple import open_contest
from .state import State, Step, Task, put
from .steps import put_down, settle

__all__ = ["ROLLS", "add_fighter", "remove_fighter", "set_bonus", "set_first", "set_hp", "set_score"]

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


def _mended(fight: Fight, state: State) -> State:
    """Bring what the fight is waiting for into line with who is now in it, and their HP."""
    now, hp = state.now, state.hp

    def fitted(scores: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(score if hp[who] else NO_ROLL for who, score in enumerate(scores))

    if bidding := now.bidding:
        added = len(hp) - len(bidding.hp)
        scores, spent = fitted(bidding.scores + (NO_ROLL,) * added), bidding.spent + (0,) * added
        now = now._replace(bidding=bidding._replace(scores=scores, hp=hp, spent=spent))
    elif race := now.race:
        now = now._replace(race=race._replace(hp=hp, spent=race.spent + (0,) * (len(hp) - len(race.hp))))
    elif now.step is Step.CONTEST:
        now = now._replace(scores=fitted(now.scores))
    elif state.then and now.step is not Step.MORALE and not all(hp[who] for who in _involved(now)):
        return settle(fight.setup, state.resume())
    return settle(fight.setup, state.doing(now))


def _involved(now: Task) -> tuple[int, ...]:
    return (now.who, now.blow.by, now.blow.at) if now.blow else (now.who,)


def set_hp(fight: Fight, state: State, who: int, hp: int) -> State:
    """At 0 he is down, with no check of morale. One who is raised from 0 is outside any hold."""
    name, most = _check(fight, state, who), fight.setup.fighters[who].max_hp
    if not 0 <= hp <= most:
        raise BadInput(f"{name}'s HP must be from 0 to {most}, not {hp}")
    return _mended(fight, remove(state.with_hp(who, hp), who, "gone") if hp else put_down(state, who))


def set_bonus(fight: Fight, state: State, who: int, roll: str, change: int) -> State:
    """A standing change to one kind of roll, from his next one on. 0 takes it away."""
    _check(fight, state, who, standing=True)
    name = f"gm_{pick(roll, ROLLS, 'roll')}"
    if abs(change) > _MOST_CHANGE:
        raise BadInput(f"a change must be from −{_MOST_CHANGE} to {_MOST_CHANGE}, not {change}")
    return settle(fight.setup, give(state, who, name, change) if change else remove(state, who, name))


def set_score(fight: Fight, state: State, who: int, score: int) -> State:
    """His score in the contest, his side's initiative, or the save or attack that he is topping up.

    A score for one who didn't roll brings him into the contest.
    """
    name, now = _check(fight, state, who, standing=True), state.now
    if abs(score) > _MOST_SCORE:
        raise BadInput(f"a score must be from −{_MOST_SCORE} to {_MOST_SCORE}, not {score}")
    if (now.race or now.step is Step.INITIATIVE) and score < 1:
        raise BadInput("initiative is never below 1")
    if now.bidding:
        now = now._replace(bidding=now.bidding._replace(scores=put(now.bidding.scores, who, score)))
    elif now.race:
        his, theirs = now.race.scores
        now = now._replace(race=now.race._replace(scores=(his, score) if who else (score, theirs)))
    elif who < len(now.scores) and (now.step is Step.CONTEST or not who):
        now = now._replace(scores=put(now.scores, who, score))
    elif now.step in (Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP) and who == now.who:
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
        return settle(fight.setup, open_contest(state, side))
    return settle(fight.setup, state._replace(first=side))


def remove_fighter(fight: Fight, state: State, who: int) -> State:
    """A grappler leaves. He keeps his number, and counts as having no HP."""
    name = _check(fight, state, who)
    if not who:
        raise BadInput(f"{name} is the target, and there is no fight without him")
    if find(state, who, "gone"):
        raise BadInput(f"{name} has already left")
    return _mended(fight, give(put_down(state, who), who, "gone"))


def add_fighter(fight: Fight, state: State, fighter: Fighter) -> tuple[Fight, State]:
    """A new grappler, outside any hold. With four already, he takes the number of the first who is down or gone."""
    _check(fight, state)
    who = len(state.hp)
    if who > MOST_ROLLING:
        # A snatched weapon is known by its owner's number, so that number must stay his.
        lent = {mark.value - 1 for mark in state.marks if mark.name == "wielding"}
        free = [number for number, hp in enumerate(state.hp) if not hp and number not in lent]
        if not free:
            raise BadInput(f"at most {MOST_ROLLING} grapplers can fight one target. Remove one first")
        who = free[0]
    setup = fight.setup
    grapplers = (*setup.grapplers[: who - 1], fighter, *setup.grapplers[who:])
    replaced = setup.fighters[who].name if who < len(state.hp) else None
    # His own criticals stay in their places, which moves refer to, and pass to whoever takes his number.
    criticals = tuple(
        replace(own, by=fighter.name) if replaced and own.by and fold(own.by) == fold(replaced) else own
        for own in setup.encounter.criticals
    )
    grown = Fight(replace(setup, grapplers=grapplers, encounter=replace(setup.encounter, criticals=criticals)))
    state = remove(state.with_hp(who, fighter.hp), who, "gone")
    return grown, _mended(grown, state._replace(leaver=None) if state.leaver == who else state)
