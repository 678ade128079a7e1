"""Where a fight stands. A state holds nothing that the future doesn't depend on, so that searches merge positions."""

from enum import IntEnum, StrEnum, auto
from typing import Final, NamedTuple

from ...game import Side
from ..bidding import Bidding
from ..initiative import Race


class Step(StrEnum):
    """What a fight is waiting for."""

    # A side's choice.
    GIVE_UP = auto()
    FREE_ATTACK = auto()
    RACE = auto()
    BIDDING = auto()
    ESCAPE = auto()
    OUTSIDER = auto()
    HOLDER = auto()
    BOOST = auto()
    SAVE_TOP_UP = auto()
    ATTACK_TOP_UP = auto()
    RECOVER = auto()
    EFFECT = auto()
    EXTRA_ATTACK = auto()
    OVERBEAR = auto()
    BREAK_OFF = auto()
    OPPORTUNITY = auto()
    PARTING = auto()
    # A roll.
    INITIATIVE = auto()
    TIE = auto()
    CONTEST = auto()
    SAVE = auto()
    ATTACK = auto()
    DAMAGE = auto()
    STRAY = auto()
    EFFECT_ROLL = auto()
    EFFECT_DICE = auto()
    MORALE = auto()
    HEALING = auto()
    # Nothing: a fight passes straight through the first two.
    END_OF_ROUND = auto()
    NEXT_ROUND = auto()
    OVER = auto()


class Why(StrEnum):
    """What a save is for, or why the fight ends."""

    NONE = auto()
    STEP_OUT = auto()
    ONE_HAND = auto()
    BOOST = auto()
    RESIST = auto()
    GOT_AWAY = auto()
    GAVE_UP = auto()
    ROUTED = auto()
    GRAPPLERS_DOWN = auto()
    TARGET_DOWN = auto()
    STILL_HELD = auto()
    STILL_FREE = auto()


class Grade(IntEnum):
    """A line of the attack table."""

    MISS = 0
    HALF = 1
    HIT = 2
    CRITICAL = 3


class Timed(IntEnum):
    """How far the target has got with a timed action."""

    READY = 0
    BEGUN = 1
    DONE = 2
    LOST = 3


# What a blow is struck with. From 0 up, it is that one of the attacker's thrown weapons.
IN_HAND: Final = -1
FIST: Final = -2
SECOND_WEAPON: Final = -3


class Blow(NamedTuple):
    """One attack. The last three fields fill in as it is resolved."""

    by: int
    at: int
    arm: int = IN_HAND
    fleeing: bool = False
    behind: bool = False
    charge: bool = False  # it meets grapplers who are rushing in
    grade: Grade = Grade.MISS
    winded: bool = False
    effect: str = ""


class Mark(NamedTuple):
    """A condition on a fighter, with the uses that it has left. What `value` means depends on the condition."""

    who: int
    name: str
    left: int = 1
    value: int = 0


class Task(NamedTuple):
    """A step, with what it needs to know. `total` and `need` are those of a roll that is being topped up."""

    step: Step
    who: int = 0
    why: Why = Why.NONE
    total: int = 0
    need: int = 0
    spent: int = 0  # kept only under `hp_cap`
    thrown: int = 0
    blow: Blow | None = None
    scores: tuple[int, ...] = ()
    race: Race | None = None
    bidding: Bidding | None = None


class State(NamedTuple):
    """Fighters are numbered from the target, 0. A save or a blow interrupts the round, which goes on with `then`."""

    hp: tuple[int, ...]
    round: int
    holders: tuple[int, ...]
    boosts: int  # tries used
    pursuits: int  # left
    now: Task
    then: Task | None = None
    first: Side | None = None  # who opens the coming contest, once that is settled
    boosted: bool = False
    leaver: int | None = None  # kept only under `leaver_rolls`
    marks: tuple[Mark, ...] = ()  # sorted
    timed: tuple[Timed, ...] = ()

    @property
    def step(self) -> Step:
        return self.now.step

    @property
    def held(self) -> bool:
        return bool(self.holders)

    @property
    def standing(self) -> list[int]:
        """The grapplers who are not down."""
        return [who for who, hp in enumerate(self.hp) if who and hp]

    @property
    def blow(self) -> Blow:
        """The blow that is being resolved."""
        assert self.now.blow is not None
        return self.now.blow

    def doing(self, now: Task) -> "State":
        return State._make((*self[:5], now, *self[6:]))  # thrice as fast as _replace, on every step

    def go(self, step: Step, who: int = 0) -> "State":
        return self.doing(Task(step, who))

    def interrupt(self, now: Task, then: Task) -> "State":
        return self._replace(now=now, then=then)

    def resume(self) -> "State":
        assert self.then is not None
        return self._replace(now=self.then, then=None)

    def over(self, why: Why) -> "State":
        return self._replace(now=Task(Step.OVER, why=why), then=None, first=None, boosted=False, leaver=None)

    def with_hp(self, who: int, hp: int) -> "State":
        return State._make((put(self.hp, who, hp), *self[1:]))

    def with_timed(self, index: int, progress: Timed) -> "State":
        return self._replace(timed=(*self.timed[:index], progress, *self.timed[index + 1 :]))


def put(numbers: tuple[int, ...], index: int, number: int) -> tuple[int, ...]:
    return (*numbers[:index], number, *numbers[index + 1 :])
