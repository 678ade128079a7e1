"""Everything that can linger on a fighter, as data: what it changes, and what uses it up."""

from enum import Enum, auto
from typing import Final, NamedTuple, Self

import numpy as np

from ...compiled import Numbered, compiled
from ..groups import among, first, group_of, only, rest
from .events import Event, Log, note
from .state import State


class Ends(Enum):
    """What uses a condition up."""

    NEVER = auto()
    ATTACKING = auto()
    ATTACKED = auto()
    ALLY_ATTACKS = auto()
    INITIATIVE = auto()
    ROUND = auto()
    LOST_ACTION = auto()  # it costs him his next action
    LOST_ATTACK = auto()  # it costs him his next attack
    RECOVERY = auto()  # he may spend an action to be rid of it
    RELEASE = auto()
    FLIGHT = auto()


class About(NamedTuple):
    """The rules of one condition: its words, how it ends, and what it changes."""

    words: str
    ends: Ends = Ends.NEVER
    uses: int = 1
    counted: bool = False  # it may be given with more uses than that
    value: str = ""  # what its value means, if it has one
    attack: int = 0  # on his attack rolls
    grapple: int = 0
    initiative: int = 0
    ac: int = 0  # more is worse
    exposed: int = 0  # on attack rolls against him
    no_weapon: bool = False
    stuck: bool = False  # he can neither flee nor give chase
    recovery: str = ""  # how he gets rid of it, in words
    leaves: str = ""  # the condition that follows it


class Condition(Numbered):
    """Something that lingers on a fighter. Where several would take his action, they do so in this order."""

    about: About

    def __new__(cls, *about: object) -> Self:
        member = int.__new__(cls, len(cls.__members__) + 1)
        member._value_, member.about = int(member), About._make(about)
        return member

    ARMOUR_DAMAGED = About("armour damaged (AC 1 worse)", ac=1)
    BLINDED = About("blinded (attacks go astray)", Ends.ATTACKING, uses=2)
    BUSY = About("out of action this round", Ends.ROUND)
    CHARGED = About("facing a charge", Ends.ROUND, counted=True)
    CLEAR = About("clear to break off", Ends.FLIGHT)
    DISARMED = About("disarmed", Ends.RECOVERY, no_weapon=True, recovery="picks up {his} weapon")
    DISMOUNTED = About("dismounted")
    DISORIENTED = About("disoriented (loses an action)", Ends.LOST_ACTION)
    ENTANGLED = About("entangled (loses an action)", Ends.LOST_ACTION, stuck=True, leaves="UNTANGLING")
    FEWER_THROWN = About("short of thrown weapons", value="how many")
    FIXING = About("freeing a weapon (+2 to be hit)", Ends.ROUND, exposed=2)
    FLOORED = About("floored (loses an action)", Ends.LOST_ACTION, stuck=True)
    FREED = About("pulled free")
    GM_ATTACK = About("on attack rolls", value="the GM's change")
    GM_DAMAGE = About("on damage rolls", value="the GM's change")
    GM_GRAPPLE = About("on grapple rolls", value="the GM's change")
    GM_INITIATIVE = About("on initiative rolls", value="the GM's change")
    GM_SAVE = About("on save rolls", value="the GM's change")
    GONE = About("out of the fight")
    HAULED = About("hauled off (can't rejoin this round)", Ends.ROUND)
    IMPALED = About("impaled (bleeds each round)", Ends.RECOVERY, value="HP a round", recovery="pulls the weapon out")
    JAMMED = About("weapon jammed", Ends.RECOVERY, no_weapon=True, recovery="frees {his} weapon", leaves="FIXING")
    KNOCKED_BACK = About("knocked back (whoever did it may safely run)", Ends.ROUND, uses=2, value="1 + who did it")
    NETTED = About(
        "netted (−2 to hit and grapple, AC 2 worse)", Ends.ROUND, counted=True, attack=-2, grapple=-2, ac=2, stuck=True
    )
    NO_SECOND_WEAPON = About("second weapon lost")
    NUMB_ARM = About("arm numbed (loses attacks)", Ends.LOST_ATTACK, uses=2)
    NUMBED = About("numbed (loses actions)", Ends.LOST_ACTION, uses=2)
    OFF_BALANCE = About("off balance (+4 on initiative)", Ends.INITIATIVE, initiative=4)
    OVERBORNE = About("overborne", Ends.RELEASE)
    PRONE = About(
        "prone (−2 to hit and grapple, AC 2 worse)",
        Ends.RECOVERY,
        attack=-2,
        grapple=-2,
        ac=2,
        stuck=True,
        recovery="gets up",
    )
    SET_UP = About("set up (+4 for an ally's attack)", Ends.ALLY_ATTACKS, value="who did it, or −1 for the target")
    STUNNED = About("stunned (AC 10 against the next attack)", Ends.ATTACKED)
    UNTANGLING = About("getting untangled", Ends.ROUND, stuck=True)
    VAULTED = About("clear to break off", Ends.ROUND, uses=2)
    WEAK_SPOT = About("weak spot showing (the next attack ignores armour)", Ends.ATTACKED)
    WEAPON_DAMAGED = About("weapon damaged (−1 to hit)")
    WEAPONLESS = About("weapon lost", no_weapon=True)
    WIDE_OPEN = About("wide open (+4 for the next attack)", Ends.ATTACKED, exposed=4)
    WIELDING = About("holding a snatched weapon", value="1 + its first owner")
    WINDED = About("winded (half damage)", Ends.ATTACKING, uses=2)


def ending_with(ends: Ends) -> int:
    """The group of conditions that this uses up."""
    return group_of(each for each in Condition if each.about.ends is ends)


ON_ATTACKING, ON_BEING_ATTACKED = ending_with(Ends.ATTACKING), ending_with(Ends.ATTACKED)
ON_INITIATIVE, WITH_THE_ROUND, ON_RELEASE = map(ending_with, (Ends.INITIATIVE, Ends.ROUND, Ends.RELEASE))
COSTS_AN_ACTION, RECOVERABLE = ending_with(Ends.LOST_ACTION), ending_with(Ends.RECOVERY)
NO_WEAPON: Final = group_of(each for each in Condition if each.about.no_weapon)
_STUCK = group_of(each for each in Condition if each.about.stuck)
_NO_ACTION = COSTS_AN_ACTION | only(Condition.BUSY)


class Modifier(Numbered):
    """What a condition can change."""

    ATTACK = 0
    GRAPPLE = auto()
    INITIATIVE = auto()
    AC = auto()
    EXPOSED = auto()


# The table above as arrays, by condition. A fighter's `counts` have a place for each that has uses or a value.
_ALL = [About(""), *(each.about for each in Condition)]
_MODIFIERS = np.array([[getattr(about, str(kind)) for kind in Modifier] for about in _ALL])
_USES = np.array([about.uses for about in _ALL])
_LEAVES = np.array([Condition[about.leaves] if about.leaves else 0 for about in _ALL])
_KEPT = np.array([[about.uses > 1 or about.counted, bool(about.value)] for about in _ALL])
_USES_AT, _VALUE_AT = np.where(_KEPT, _KEPT.cumsum().reshape(_KEPT.shape) - 1, -1).T.copy()


@compiled
def has(state: State, who: int, condition: int) -> bool:
    """Whether a fighter is under this condition."""
    return among(condition, state.conditions[who])


@compiled
def uses_left(state: State, who: int, condition: int) -> int:
    """How many uses a fighter's condition has left, or 0 if he doesn't have it."""
    return state.counts[who][_USES_AT[condition]] if _USES_AT[condition] >= 0 else int(has(state, who, condition))


@compiled
def value(state: State, who: int, condition: int) -> int:
    """The number that goes with a fighter's condition, or 0 if he doesn't have it or it has none."""
    return state.counts[who][_VALUE_AT[condition]] if _VALUE_AT[condition] >= 0 else 0


@compiled
def modifier(state: State, who: int, kind: int) -> int:
    """What all of a fighter's conditions add to one `Modifier`."""
    total, conditions = 0, state.conditions[who]
    while conditions:
        total, conditions = total + int(_MODIFIERS[first(conditions), kind]), rest(conditions)
    return total


@compiled
def put_condition(state: State, who: int, condition: int, uses: int, worth: int) -> None:
    """Set a condition, with no event. With no uses, he is rid of it."""
    state.conditions[who] = (
        state.conditions[who] | only(condition) if uses else state.conditions[who] & ~only(condition)
    )
    if _USES_AT[condition] >= 0:
        state.counts[who][_USES_AT[condition]] = uses
    if _VALUE_AT[condition] >= 0:
        state.counts[who][_VALUE_AT[condition]] = worth


@compiled
def give_with(log: Log, state: State, who: int, condition: int, uses: int, worth: int) -> None:
    """Put a condition on a fighter, with so many `uses` and this value.

    `uses` of 0 means the usual number. A repeat renews a condition, and never stacks.
    """
    uses = uses or int(_USES[condition])
    if uses > uses_left(state, who, condition) or worth != value(state, who, condition):
        note(log, Event.CONDITION, who, condition, uses)
    put_condition(state, who, condition, uses, worth)


@compiled
def give(log: Log, state: State, who: int, condition: int) -> None:
    """Put a condition on a fighter, with its usual number of uses."""
    give_with(log, state, who, condition, 0, 0)


@compiled
def remove(state: State, who: int, conditions: int) -> None:
    """Rid a fighter of a group of conditions."""
    conditions &= state.conditions[who]
    while conditions:
        put_condition(state, who, first(conditions), 0, 0)
        conditions = rest(conditions)


@compiled
def use(log: Log, state: State, who: int, conditions: int) -> None:
    """Take one use from each of a group of conditions that a fighter has."""
    conditions &= state.conditions[who]
    while conditions:
        condition, conditions = first(conditions), rest(conditions)
        left = uses_left(state, who, condition) - 1
        put_condition(state, who, condition, left, value(state, who, condition) if left else 0)
        if not left and _LEAVES[condition]:
            give(log, state, who, int(_LEAVES[condition]))


@compiled
def use_for_all(log: Log, state: State, conditions: int) -> None:
    """Take one use from each of a group of conditions, for every fighter who has it."""
    for who in range(state.fighters):
        if state.conditions[who] & conditions:
            use(log, state, who, conditions)


@compiled
def lose_action(log: Log, state: State, who: int) -> bool:
    """Use up the first of a fighter's conditions that costs an action, and say whether he had one."""
    owed = state.conditions[who] & COSTS_AN_ACTION
    if owed:
        use(log, state, who, only(first(owed)))
    return owed != 0


@compiled
def able(state: State, who: int) -> bool:
    """Whether a fighter has an action to take."""
    return state.hp[who] > 0 and state.conditions[who] & _NO_ACTION == 0


@compiled
def stuck(state: State, who: int) -> bool:
    """Whether a condition keeps a fighter from fleeing or giving chase."""
    return state.conditions[who] & _STUCK != 0


@compiled
def set_up_for(state: State, who: int, attacker: int) -> bool:
    """Whether someone else has set a fighter up for this attacker."""
    return has(state, who, Condition.SET_UP) and max(0, value(state, who, Condition.SET_UP)) != attacker


@compiled
def knocked_back_by(state: State, who: int, by: int) -> bool:
    """Whether `who` is knocked back, and it was `by` who did it."""
    return value(state, who, Condition.KNOCKED_BACK) == 1 + by
