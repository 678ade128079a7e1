"""Where a fight stands. A state holds nothing that the future doesn't depend on, so that searches merge positions.

Fighters are numbered from the target, 0. The grapplers follow in file order, and then the allies.
"""

from enum import auto
from typing import Annotated, Final

from ...compiled import Byte, Flag, Int, Long, Numbered, Record, Short, any_of, clear, compiled, record
from ..bidding import MOST_ALLIES, MOST_GRAPPLERS
from ..extras import MOST_EXTRAS
from ..groups import among, only

SEATS: Final = 1 + MOST_GRAPPLERS + MOST_ALLIES
TARGET: Final = 0
MOST_MOVES: Final = 38  # a critical has the most
COUNTS: Final = 18  # the uses and values that one fighter's conditions can have


class Step(Numbered):
    """What a fight is waiting for."""

    NONE = 0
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


TOP_UPS: Final = any_of(Step.SAVE_TOP_UP, Step.ATTACK_TOP_UP, Step.HAUL_TOP_UP)
BY_POINTS: Final = any_of(Step.BIDDING, Step.RACE, *TOP_UPS)  # where a turn is any number of single points


class Why(Numbered):
    """What a save is for, or why the fight ends."""

    NONE = 0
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


class Player(Numbered):
    """Who moves."""

    NOBODY = 0
    TARGET = auto()
    GRAPPLERS = auto()
    DICE = auto()


class Outcome(Numbered):
    """A `Result`, by its place."""

    ESCAPED = 0
    STANDOFF = auto()
    HELD = auto()


class Grade(Numbered):
    """A line of the attack table."""

    MISS = 0
    HALF = auto()
    HIT = auto()
    CRITICAL = auto()


class Timed(Numbered):
    """How far the target has got with a timed action."""

    NONE = 0
    READY = auto()
    BEGUN = auto()
    DONE = auto()
    LOST = auto()


class Arm(Numbered):
    """What a blow is struck with. `THROWN` is the first weapon that he has left to throw, and the rest follow."""

    IN_HAND = 0
    FIST = auto()
    SECOND_WEAPON = auto()
    THROWN = auto()


@record
class Blow(Record):
    """One attack, or a haul. The last three fields fill in as it is resolved."""

    by: Byte
    at: Byte
    arm: Byte
    fleeing: Flag
    behind: Flag
    charge: Flag  # the grapplers are rushing in
    grade: Byte
    winded: Flag
    effect: Byte


@record
class Task(Record):
    """A step, with what it needs to know."""

    step: Byte
    who: Byte
    why: Byte
    thrown: Byte  # how many parting throws he has made
    has_blow: Flag
    blow: Blow
    total: Short  # of a roll that is being topped up
    need: Short
    spent: Annotated[list[Short], SEATS]  # HP paid on this roll. Outside the bidding it is kept only under `hp_cap`
    turn: Byte  # in a bidding or a race: the `Player` who may spend, or nobody once it is over
    answering: Flag  # stopping now ends it
    race: Annotated[list[Short], 3]  # each side's initiative, by `Player`
    least: Annotated[list[Short], 3]  # the lowest that HP can bring it to
    rolled: Byte  # how many of the scores are in
    scores: Annotated[list[Int], 1 + MOST_GRAPPLERS]


@record
class Later(Record):
    """The step that a save or a blow has interrupted."""

    step: Byte
    who: Byte
    why: Byte
    thrown: Byte


@record
class Waiting(Record):
    """Who is to move, and what he can do: the legal moves, or the dice."""

    mover: Byte
    count: Byte  # of moves, or of dice
    sides: Byte
    target_ways: Byte  # on tied initiative: how many of the `sides` are the target's
    faces: Int  # if only some count, that group of them
    numb: Int  # those who lose an attack here
    moves: Annotated[list[Int], MOST_MOVES]


@record
class State(Record):
    """All that changes in a fight. `holders`, `queue`, `early` and each of `attackers` are `groups` of fighters."""

    conditions: Annotated[list[Long], SEATS]  # for each fighter, a group of `Condition`s
    counts: Annotated[list[Annotated[list[Byte], COUNTS]], SEATS]
    hp: Annotated[list[Short], SEATS]
    fighters: Byte
    first_ally: Byte  # the number after the last grappler's
    standing: Int  # the grapplers who are not down
    round: Byte
    holders: Int
    held_for: Byte  # rounds that have ended in this hold. Kept only under `secure`
    boosts: Byte  # tries used
    pursuits: Byte  # left
    first: Byte  # the `Player` who opens the coming contest, once that is settled
    boosted: Flag
    leaver: Byte  # kept only under `leaver_rolls`
    timed: Annotated[list[Byte], MOST_EXTRAS]
    melee: Flag  # whether the grapplers attack this round, and don't grapple
    met: Flag  # whether they have closed since they last ran at him. Kept only under `melee`
    queue: Int  # who is still to attack in a melee
    early: Int  # those of them who come before the target
    attackers: Annotated[list[Short], SEATS]  # the grapplers who have attacked each this round. Kept only for a mob
    now: Task
    then: Later
    waiting: Waiting


@compiled
def is_grappler(state: State, who: int) -> bool:
    """Whether this number is a grappler's, and not the target's or an ally's."""
    return TARGET < who < state.first_ally


@compiled
def side_of(state: State, who: int) -> int:
    """The `Player` that a fighter belongs to. Allies are the target's."""
    return Player.GRAPPLERS if is_grappler(state, who) else Player.TARGET


@compiled
def other_side(side: int) -> int:
    """The `Player` who opposes this one."""
    return Player.GRAPPLERS if side == Player.TARGET else Player.TARGET


@compiled
def holds(state: State, who: int) -> bool:
    """Whether this grappler has hold of the target."""
    return among(who, state.holders)


@compiled
def everyone_standing(state: State) -> int:
    """The group of those on both sides who are not down."""
    group = 0
    for who in range(state.fighters):
        if state.hp[who]:
            group |= only(who)
    return group


@compiled
def timed_action(state: State, progress: int) -> int:
    """The place of the first timed action that has got this far, or −1."""
    for place in range(MOST_EXTRAS):
        if state.timed[place] == progress:
            return place
    return -1


@compiled
def has_begun(state: State) -> bool:
    """Whether the target is in the middle of a timed action."""
    return timed_action(state, Timed.BEGUN) >= 0


@compiled
def go(state: State, step: int, who: int) -> None:
    """Go on to a step that needs to know nothing more."""
    clear(state.now)
    state.now.step, state.now.who = step, who


@compiled
def go_with_blow(state: State, step: int, who: int) -> None:
    """Go on to the next step of the same blow."""
    now = state.now
    now.spent[now.who] = now.total = now.need = now.why = 0
    now.step, now.who = step, who


@compiled
def afterwards(state: State, step: int, who: int) -> None:
    """Say where the round goes on, once the save or blow that is about to begin is over."""
    clear(state.then)
    state.then.step, state.then.who = step, who


@compiled
def resume(state: State) -> None:
    """Go back to the step that a save or a blow interrupted."""
    go(state, state.then.step, state.then.who)
    state.now.why, state.now.thrown = state.then.why, state.then.thrown
    clear(state.then)


@compiled
def end_fight(state: State, why: int) -> None:
    """Mark the fight as over, for the reason `why`."""
    go(state, Step.OVER, TARGET)
    clear(state.then)
    state.now.why, state.first, state.boosted, state.leaver = why, Player.NOBODY, False, 0


@compiled
def result_of(state: State) -> int:
    """The `Outcome` of a fight that is over."""
    why = state.now.why
    if why in (Why.TARGET_DOWN, Why.STILL_HELD, Why.BOUND):
        return Outcome.HELD
    return Outcome.STANDOFF if why == Why.STILL_FREE else Outcome.ESCAPED
