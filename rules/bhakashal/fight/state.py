"""Where a fight stands. A state holds nothing that the future doesn't depend on, so that searches merge positions."""

from enum import IntEnum, StrEnum, auto
from functools import cache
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
    APPROACH = auto()
    ALLY = auto()
    HAUL_TOP_UP = auto()
    MELEE = auto()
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
    HAUL = auto()
    COILS = auto()
    # Nothing: a fight passes straight through the first three.
    ALLIES = auto()
    END_OF_ROUND = auto()
    NEXT_ROUND = auto()
    OVER = auto()


TOP_UPS: Final = (Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP, Step.HAUL_TOP_UP)
BY_POINTS: Final = (Step.BIDDING, Step.RACE, *TOP_UPS)  # where a turn is any number of single points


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
    SPELL = auto()
    BOUND = auto()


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


_new = tuple.__new__


class Blow(NamedTuple):
    """One attack. The last three fields fill in as it is resolved."""

    by: int
    at: int
    arm: int = IN_HAND
    fleeing: bool = False
    behind: bool = False
    charge: bool = False  # the grapplers are rushing in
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


_plain_task = cache(Task)
_BIDDING = Task(Step.BIDDING)[:-1]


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
    allies: int = 0  # how many of the last fighters are allies
    held_for: int = 0  # rounds that have ended in this hold. Kept only under `secure`
    melee: bool = False  # whether the grapplers attack this round, and don't grapple
    met: bool = False  # whether they have closed since they last ran at him. Kept only under `melee`
    queue: tuple[int, ...] = ()  # who is still to attack in a melee
    attacks: tuple[tuple[int, int], ...] = ()  # this round's by grapplers, as victim and attacker. Kept only for a mob

    @property
    def step(self) -> Step:
        return self.now.step

    @property
    def held(self) -> bool:
        return bool(self.holders)

    @property
    def standing(self) -> list[int]:
        """The grapplers who are not down."""
        hp = self.hp
        return [who for who in range(1, len(hp) - self.allies) if hp[who]]

    @property
    def first_ally(self) -> int:
        """The number after the last grappler's."""
        return len(self.hp) - self.allies

    def side_of(self, who: int) -> Side:
        return Side.GRAPPLERS if 0 < who < len(self.hp) - self.allies else Side.TARGET

    @property
    def blow(self) -> Blow:
        """The blow that is being resolved."""
        assert self.now.blow is not None
        return self.now.blow

    def doing(self, now: Task) -> "State":
        return _new(State, (*self[:5], now, *self[6:]))  # far faster than _replace, on every step

    def go(self, step: Step, who: int = 0) -> "State":
        return _new(State, (*self[:5], _plain_task(step, who), *self[6:]))

    def rolled(self, scores: tuple[int, ...]) -> "State":
        """The same step, with more of its dice down."""
        return _new(State, (*self[:5], _new(Task, (*self.now[:8], scores, None, None)), *self[6:]))

    def with_race(self, race: Race) -> "State":
        now = _new(Task, (*self.now[:9], race, None))
        return _new(State, (race.hp + self.hp[len(race.hp) :], *self[1:5], now, *self[6:]))

    def with_bidding(self, bidding: Bidding) -> "State":
        now = _new(Task, (*_BIDDING, bidding))
        return _new(State, (bidding.hp + self.hp[len(bidding.hp) :], *self[1:5], now, *self[6:]))

    def interrupt(self, now: Task, then: Task) -> "State":
        return _new(State, (*self[:5], now, then, *self[7:]))

    def resume(self) -> "State":
        assert self.then is not None
        return _new(State, (*self[:5], self.then, None, *self[7:]))

    def over(self, why: Why) -> "State":
        return _new(State, (*self[:5], Task(Step.OVER, why=why), None, None, False, None, *self[10:]))

    def with_hp(self, who: int, hp: int) -> "State":
        return _new(State, (put(self.hp, who, hp), *self[1:]))

    def with_marks(self, marks: tuple[Mark, ...]) -> "State":
        return _new(State, (*self[:10], marks, *self[11:]))

    def with_timed(self, index: int, progress: Timed) -> "State":
        return self._replace(timed=(*self.timed[:index], progress, *self.timed[index + 1 :]))


def put(numbers: tuple[int, ...], index: int, number: int) -> tuple[int, ...]:
    return (*numbers[:index], number, *numbers[index + 1 :])
