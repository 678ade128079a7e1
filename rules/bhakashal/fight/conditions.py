"""Everything that can linger on a fighter, as data: what it changes, and what uses it up."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Final, NamedTuple

from .state import Mark, State


class Ends(Enum):
    """What uses a condition up."""

    NEVER = auto()
    ATTACKING = auto()
    ATTACKED = auto()
    ALLY_ATTACKS = auto()
    INITIATIVE = auto()
    ROUND = auto()
    LOST_ACTION = auto()  # it costs him his next action
    RECOVERY = auto()  # he may spend an action to be rid of it
    RELEASE = auto()
    FLIGHT = auto()
    LOST_ATTACK = auto()  # it costs him his next attack


class Condition(NamedTuple):
    words: str
    ends: Ends = Ends.NEVER
    uses: int = 1
    attack: int = 0  # on his attack rolls
    grapple: int = 0
    initiative: int = 0
    ac: int = 0  # more is worse
    exposed: int = 0  # on attack rolls against him
    no_weapon: bool = False
    stuck: bool = False  # he can neither flee nor give chase
    recovery: str = ""  # how he gets rid of it, in words
    leaves: str = ""  # the condition that follows it


# The rolls that the GM can put a standing change on. Each is a condition, with the change as its value.
ROLLS: Final = ("grapple", "attack", "damage", "save", "initiative")

CONDITIONS: Final[Mapping[str, Condition]] = {
    "jammed": Condition("weapon jammed", Ends.RECOVERY, no_weapon=True, recovery="frees his weapon", leaves="fixing"),
    "fixing": Condition("freeing his weapon (+2 to hit him)", Ends.ROUND, exposed=2),
    "numbed": Condition("numbed (loses actions)", Ends.LOST_ACTION, uses=2),
    "disarmed": Condition("disarmed", Ends.RECOVERY, no_weapon=True, recovery="picks up his weapon"),
    "weaponless": Condition("weapon lost", no_weapon=True),
    "wielding": Condition("holding a snatched weapon"),  # value: 1 + its first owner
    "no_second_weapon": Condition("second weapon lost"),
    "fewer_thrown": Condition("short of thrown weapons"),  # value: how many
    "prone": Condition(
        "prone (−2 to hit and grapple, AC 2 worse)",
        Ends.RECOVERY,
        attack=-2,
        grapple=-2,
        ac=2,
        stuck=True,
        recovery="gets up",
    ),
    "clear": Condition("clear to break off", Ends.FLIGHT),
    "weak_spot": Condition("weak spot showing (the next attack ignores armour)", Ends.ATTACKED),
    "blinded": Condition("blinded (attacks go astray)", Ends.ATTACKING, uses=2),
    "winded": Condition("winded (half damage)", Ends.ATTACKING, uses=2),
    "disoriented": Condition("disoriented (loses an action)", Ends.LOST_ACTION),
    "stunned": Condition("stunned (AC 10 against the next attack)", Ends.ATTACKED),
    "off_balance": Condition("off balance (+4 on initiative)", Ends.INITIATIVE, initiative=4),
    "set_up": Condition("set up (+4 for an ally's attack)", Ends.ALLY_ATTACKS),  # value: see `set_up_by`
    "weapon_damaged": Condition("weapon damaged (−1 to hit)"),
    "armour_damaged": Condition("armour damaged (AC 1 worse)", ac=1),
    "entangled": Condition("entangled (loses an action)", Ends.LOST_ACTION, stuck=True, leaves="untangling"),
    "untangling": Condition("getting untangled", Ends.ROUND, stuck=True),
    "netted": Condition(
        "netted (−2 to hit and grapple, AC 2 worse)", Ends.ROUND, attack=-2, grapple=-2, ac=2, stuck=True
    ),
    "impaled": Condition("impaled (bleeds each round)", Ends.RECOVERY, recovery="pulls the weapon out"),  # value: HP
    "floored": Condition("floored (loses an action)", Ends.LOST_ACTION, stuck=True),
    "wide_open": Condition("wide open (+4 for the next attack)", Ends.ATTACKED, exposed=4),
    "dismounted": Condition("dismounted"),
    "overborne": Condition("overborne", Ends.RELEASE),
    "busy": Condition("out of action this round", Ends.ROUND),
    "charged": Condition("facing a charge", Ends.ROUND),
    "knocked_back": Condition("knocked back (no blow at the back of who did it)", Ends.ROUND, uses=2),  # value: 1 + he
    "vaulted": Condition("clear to break off", Ends.ROUND, uses=2),
    "hauled": Condition("hauled off (can't rejoin this round)", Ends.ROUND),
    "freed": Condition("pulled free"),
    "numb_arm": Condition("arm numbed (loses attacks)", Ends.LOST_ATTACK, uses=2),
    "gone": Condition("out of the fight"),
    **{f"gm_{roll}": Condition(f"on {roll} rolls") for roll in ROLLS},
}
_NO_ACTION = {"busy", *(name for name, condition in CONDITIONS.items() if condition.ends is Ends.LOST_ACTION)}


def find(state: State, who: int, name: str) -> Mark | None:
    for mark in state.marks:
        if mark.name == name and mark.who == who:
            return mark
    return None


def value(state: State, who: int, name: str) -> int:
    mark = find(state, who, name)
    return mark.value if mark else 0


def set_up_by(state: State, who: int) -> int | None:
    """The mark's value is the number of whoever set him up, or −1 for the target."""
    mark = find(state, who, "set_up")
    return mark and max(0, mark.value)


def knocked_back_by(state: State, who: int, by: int) -> bool:
    return value(state, who, "knocked_back") == 1 + by


def suffered(state: State, who: int) -> list[Condition]:
    return [CONDITIONS[mark.name] for mark in state.marks if mark.who == who]


def ending_with(state: State, who: int, ends: Ends) -> list[Mark]:
    return [mark for mark in state.marks if mark.who == who and CONDITIONS[mark.name].ends is ends]


def remove(state: State, who: int, *names: str) -> State:
    return state.with_marks(tuple([mark for mark in state.marks if mark.who != who or mark.name not in names]))


def give(state: State, who: int, name: str, value: int = 0, uses: int | None = None) -> State:
    """A repeat renews a condition, and never stacks."""
    mark = Mark(who, name, uses or CONDITIONS[name].uses, value)
    return state.with_marks(tuple(sorted([mark, *(old for old in state.marks if old.name != name or old.who != who)])))


def use(state: State, *marks: Mark) -> State:
    """The state after one use of each of `marks`."""
    for who, name, left, worth in marks:
        if left > 1:
            state = give(state, who, name, worth, left - 1)
            continue
        state = remove(state, who, name)
        if leaves := CONDITIONS[name].leaves:
            state = give(state, who, leaves)
    return state


def use_all(state: State, ends: Ends) -> State:
    return use(state, *[mark for mark in state.marks if CONDITIONS[mark.name].ends is ends]) if state.marks else state


def able(state: State, who: int) -> bool:
    """Whether he has an action to take."""
    for mark in state.marks:
        if mark.who == who and mark.name in _NO_ACTION:
            return False
    return state.hp[who] > 0


def stuck(state: State, who: int) -> bool:
    return bool(state.marks) and any(condition.stuck for condition in suffered(state, who))
