"""The one interface between a rule system and all that plays, solves or scores it."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import Enum, StrEnum
from functools import cached_property
from typing import Final, NamedTuple, Protocol, TypeVar


class Side(StrEnum):
    """The target's side or the grapplers'. Each is one player, however many fighters it has."""

    TARGET = "target"
    GRAPPLERS = "grapplers"

    @cached_property
    def other(self) -> "Side":
        """The side that this one fights."""
        return SIDES[self is SIDES[0]]


SIDES: Final = tuple(Side)  # wherever a side is a number, the target is 0


class Chance(Enum):
    """The dice, as a mover."""

    CHANCE = "chance"


CHANCE: Final = Chance.CHANCE
Mover = Side | Chance | None


class Result(StrEnum):
    """Who won. A system may have its own words for these three."""

    ESCAPED = "escaped"
    STANDOFF = "standoff"
    HELD = "held"


WIN: Final = {Side.TARGET: Result.ESCAPED, Side.GRAPPLERS: Result.HELD}


class Ending(NamedTuple):
    """A result, and its reason in the players' words."""

    result: Result
    reason: str


class Health(NamedTuple):
    """A side's HP in all, and how many of its fighters are below half."""

    hp: int
    wounded: int


class Move(NamedTuple):
    """One choice. Fighters are numbered: the target is 0, and the grapplers follow in file order."""

    verb: str
    by: int | None = None
    at: int | None = None
    detail: str = ""


PASS: Final = Move("pass")

State = TypeVar("State", bound=Hashable)
_Seen = TypeVar("_Seen", contravariant=True)
_Drawn = TypeVar("_Drawn")


class Game(Protocol[State]):
    """A finite game of two sides and the dice, with nothing hidden.

    States are immutable and hashable. Dice stay outside them, so real dice, replays and planners share one engine.
    For speed, `after` and `after_roll` trust their arguments: check a user's move against `moves` first.
    """

    @property
    def actions(self) -> Sequence[Move]:
        """Every move that can ever be legal, in a fixed order."""

    def start(self) -> State:
        """The state before any move or roll."""

    def mover(self, state: State, /) -> Mover:
        """Who moves: a side, `CHANCE`, or None at the end."""

    def moves(self, state: State, /) -> Sequence[Move]:
        """The legal moves, never none. Not acting comes first, then file order: equal moves are chosen that way."""

    def chances(self, state: State, /) -> Sequence[tuple[int, float]]:
        """What the dice can show, with probabilities that sum to 1."""

    def after(self, state: State, move: Move, /) -> State:
        """The state after a legal move."""

    def after_roll(self, state: State, roll: int, /) -> State:
        """The state after one of the `chances`."""

    def ending(self, state: State, /) -> Ending:
        """How a finished game ended."""

    def health(self, state: State, side: Side, /) -> Health:
        """How hurt a side is."""

    def features(self, state: State, /) -> Sequence[float]:
        """All that the future depends on, as numbers of about unit size. The length never changes."""

    def describe(self, state: State, /) -> str:
        """The position as text."""


class Policy(Protocol[_Seen]):
    """A way to play one game."""

    def choices(self, state: _Seen, /) -> Sequence[tuple[Move, float]]:
        """The moves that it would make here, with their probabilities."""


class Luck(Protocol):
    """A source of random numbers, such as a `Random`."""

    def random(self) -> float:
        """From 0 up to 1."""


def draw(options: Sequence[tuple[_Drawn, float]], rng: Luck) -> _Drawn:
    """One of `chances` or `choices`, at its probability."""
    left = rng.random()
    for option, probability in options:
        left -= probability
        if left < 0:
            return option
    return options[-1][0]


def play_steps(
    game: Game[State], state: State, choose: Callable[[Side, State], Move | None], roll: Callable[[State], int]
) -> Iterator[tuple[State, Move | None, State]]:
    """The play loop. It gives each step: the state before, the move or None for a roll, and the state after.

    It goes on until the game ends, or `choose` gives no move.
    """
    mover_at = game.mover
    while (mover := mover_at(state)) is not None:
        if mover is CHANCE:
            yield state, None, (state := game.after_roll(state, roll(state)))
        elif move := choose(mover, state):
            yield state, move, (state := game.after(state, move))
        else:
            return


def fair_dice(game: Game[State], rng: Luck) -> Callable[[State], int]:
    """A `roll` for `play_steps`."""
    return lambda state: draw(game.chances(state), rng)


def policy_steps(
    game: Game[State], state: State, policies: Mapping[Side, Policy[State]], rng: Luck
) -> Iterator[tuple[State, Move | None, State]]:
    """`play_steps`, with each side's moves drawn from its policy."""
    return play_steps(game, state, lambda side, here: draw(policies[side].choices(here), rng), fair_dice(game, rng))


def play_out(game: Game[State], state: State, policies: Mapping[Side, Policy[State]], rng: Luck) -> State:
    """The last state of one game, played on from `state`."""
    last = state
    for _, _, later in policy_steps(game, state, policies, rng):
        last = later
    return last
