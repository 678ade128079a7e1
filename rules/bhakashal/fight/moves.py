"""Moves as the engine holds them, and how a step says what it is waiting for."""

from enum import auto
from functools import cache
from typing import NamedTuple

from ...compiled import Numbered, compiled
from ...game import Move
from ..groups import only
from .conditions import Condition, has
from .criticals import KEYS
from .state import Player, State


class Verb(Numbered):
    """The kinds of move, as the engine numbers them."""

    PASS = 0
    PAY = auto()
    LOWER = auto()
    STRIKE = auto()
    THROW = auto()
    HAUL = auto()
    FLEE = auto()
    BOOST = auto()
    REJOIN = auto()
    STEP_OUT = auto()
    USE = auto()  # `at` is the timed action's place
    RECOVER = auto()  # `at` is the condition
    EFFECT = auto()  # `at` is the effect
    ROLL_EFFECT = auto()
    GIVE_UP = auto()
    OVERBEAR = auto()
    MELEE = auto()


class Act(NamedTuple):
    """A `Move` in numbers."""

    verb: int
    by: int
    at: int


@compiled
def code_for(verb: int, by: int, at: int) -> int:
    """A move as one number. Passing is 0."""
    return verb << 16 | by << 8 | at


@compiled
def act_of(code: int) -> Act:
    """The verb and the two numbers that a move's code holds."""
    return Act(code >> 16, code >> 8 & 255, code & 255)


@cache
def move_of(code: int) -> Move:
    """The `Move` that the engine's code stands for."""
    verb, by, at = act_of(code)
    detail = str(at + 1) if verb == Verb.USE else KEYS[at] if verb == Verb.EFFECT else ""
    return Move(
        str(Verb(verb)),
        by if Verb.PAY <= verb <= Verb.RECOVER else None,
        at if Verb.LOWER <= verb <= Verb.HAUL else None,
        str(Condition(at)) if verb == Verb.RECOVER else detail,
    )


@cache
def code_of(move: Move) -> int:
    """The engine's code for a `Move`."""
    verb, by, at, detail = move
    if detail:
        at = int(detail) - 1 if verb == "use" else KEYS.index(detail) if verb == "effect" else Condition[detail.upper()]
    return code_for(Verb[verb.upper()], by or 0, at or 0)


@compiled
def offer(state: State, verb: int, by: int, at: int) -> None:
    """Add a legal move."""
    state.waiting.moves[state.waiting.count] = code_for(verb, by, at)
    state.waiting.count += 1


@compiled
def ask(state: State, side: int) -> None:
    """Wait for a side's choice, of which the first is not to act."""
    state.waiting.mover = side
    offer(state, Verb.PASS, 0, 0)


@compiled
def offer_attacks(state: State, verb: int, by: int, victims: int) -> None:
    """Add an attack on each of a group. One whose arm is numb loses that attack instead."""
    if victims and has(state, by, Condition.NUMB_ARM):
        state.waiting.numb |= only(by)
        return
    for at in range(state.fighters):
        if victims & only(at):
            offer(state, verb, by, at)


@compiled
def roll(state: State, count: int, sides: int) -> None:
    """Wait for these dice."""
    state.waiting.mover, state.waiting.count, state.waiting.sides = Player.DICE, count, sides
