"""The changes that several steps of a fight share."""

from ...compiled import compiled
from ..bidding import MOST_ROLLING
from ..groups import among, only, size
from .conditions import ON_RELEASE, Condition, give, remove, use_for_all
from .events import Event, note
from .facts import Facts
from .state import TARGET, Player, State, Step, afterwards, everyone_standing, go, is_grappler

_EVERY_CONDITION = -1


@compiled
def strike(state: State, by: int, at: int) -> None:
    """Begin a blow."""
    go(state, Step.STRAY, by)
    state.now.has_blow, state.now.blow.by, state.now.blow.at = True, by, at


@compiled
def may_attack(state: State, by: int, at: int) -> bool:
    """Whether there is room for this attack. At most four grapplers attack any one fighter in a round."""
    return among(by, state.attackers[at]) or size(state.attackers[at]) < MOST_ROLLING


@compiled
def foes(state: State, who: int) -> int:
    """The group whom a fighter may strike, if he is free to choose."""
    if not is_grappler(state, who):
        return state.standing
    group = everyone_standing(state) & ~state.standing
    for at in range(state.fighters):
        group &= ~0 if may_attack(state, who, at) else ~only(at)
    return group


@compiled
def set_timed(fight: Facts, state: State, place: int, progress: int) -> None:
    """Record how far the target has got with one timed action."""
    state.timed[place] = progress
    note(fight.log, Event.TIMED, TARGET, place, progress)


@compiled
def release(fight: Facts, state: State) -> None:
    """End the hold on the target."""
    state.holders, state.held_for, state.first, state.boosted, state.leaver = 0, 0, Player.NOBODY, False, 0
    use_for_all(fight.log, state, ON_RELEASE)


@compiled
def pull_free(fight: Facts, state: State) -> None:
    """Free the target when an ally has rid him of his last holder, which counts as his win."""
    release(fight, state)
    give(fight.log, state, TARGET, Condition.FREED)
    note(fight.log, Event.PULLED_FREE, TARGET, 0, 0)


@compiled
def set_hp(fight: Facts, state: State, who: int, hp: int) -> None:
    """Set a fighter's HP to a number above 0."""
    note(fight.log, Event.HP, who, state.hp[who], hp)
    state.hp[who] = hp
    state.standing |= only(who) if is_grappler(state, who) else 0


@compiled
def pay(fight: Facts, state: State, who: int) -> None:
    """Take 1 HP from a fighter, for the roll that is under way."""
    set_hp(fight, state, who, state.hp[who] - 1)
    state.now.spent[who] += state.now.step == Step.BIDDING or fight.rules.hp_cap >= 0


@compiled
def put_down(fight: Facts, state: State, who: int) -> None:
    """Put a fighter at 0 HP. If he was the last holder, the hold ends, and the round too unless an ally did it."""
    note(fight.log, Event.HP, who, state.hp[who], 0)
    state.hp[who] = 0
    state.standing &= ~only(who)
    remove(state, who, _EVERY_CONDITION)
    if state.holders != only(who):
        state.holders &= ~only(who)
    elif state.then.step == Step.ALLIES:
        pull_free(fight, state)
    else:
        if state.then.step:
            afterwards(state, Step.END_OF_ROUND, TARGET)
        else:
            go(state, Step.END_OF_ROUND, TARGET)
        release(fight, state)


@compiled
def hurt(fight: Facts, state: State, who: int, damage: int) -> None:
    """Take damage from a fighter's HP. At 0 he is down."""
    if damage < state.hp[who]:
        set_hp(fight, state, who, state.hp[who] - damage)
    else:
        put_down(fight, state, who)


@compiled
def shaken(fight: Facts, state: State) -> bool:
    """Whether the grapplers check morale on losing one of their number."""
    running = state.then.step in (Step.PARTING, Step.OVER)
    return fight.rules.full_effects and fight.morale > 0 and not running
