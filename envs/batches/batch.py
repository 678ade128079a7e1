"""What every batch does alike: seeds, seats, opponents, dealing and rewards. A subclass supplies only the game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import BadInput, Side
from ...rules.errors import quote
from ...rules.game import SIDES
from ...solver.play.bout import Bout
from ...solver.play.episode import action_number
from ...solver.play.observation import Ints, Masks, Observations
from ..opponents import Opponent
from ..options import NO_OPTIONS, Options, deals, learner_seats
from .dice import Dice, column_at
from .opponents import Opponents

OVER = -1  # as a mover, beside the sides' numbers
BOTH = 2  # as a learner's seat
_SEATS: list[tuple[Side, ...]] = [SIDES[:1], SIDES[1:], (), SIDES]  # by number: a side, `BOTH`, or either side
_EITHER = _SEATS.index(SIDES)

Floats = NDArray[np.float64]


class Step(NamedTuple):
    """What one step did, with a row for every episode."""

    masked: Masks  # the learner's action was not legal
    reward: Floats  # the learner's. In self-play, that of the side that moved
    rewards: Floats  # each side's
    over: Masks


class Batch(ABC):
    """`count` episodes, each at its own place. `which` is always an array of different places.

    A subclass keeps each episode's position, and provides the seven abstract methods at the end. It reads `bout_of`
    and `seat_of`. It takes every random number from `dice`, for the place that the number is for. For speed it may
    also play some opponents itself: see `_plays`.
    """

    def __init__(
        self, bouts: Sequence[Bout], count: int, side: str | None, opponents: Sequence[Any], choices_only: bool
    ) -> None:
        if not isinstance(count, int | np.integer) or count < 1:
            raise BadInput(f"`num_envs` must be a whole number from 1, not {quote(count)}")
        self.bouts, self.choices_only, self.every = bouts, choices_only, np.arange(count)
        self.dice, self.opponents = Dice(count), Opponents(opponents, bouts[0], count)
        self.rng = np.random.default_rng()  # for what belongs to no one place, such as a batched opponent's draws
        self.seeds: list[int | None] = [None] * count  # the last that each place was given
        self._seats = np.full(count, _SEATS.index(learner_seats(side)))
        self.bout_of, self.seat_of = np.zeros(count, np.int64), self._seats % _EITHER
        self._self_play_share = 0.0
        self._paid = np.zeros((count, len(SIDES)))
        self.begun = False
        if side is not None:
            self.opponents.load()

    def seats(self, place: int) -> tuple[Side, ...]:
        """The sides that the learner may be given at this place: none in self-play."""
        return _SEATS[int(self._seats[place])]

    def set_side(self, place: int, side: str | None) -> None:
        """The learner's side at this place, from its next episode on."""
        self._seats[place] = _SEATS.index(learner_seats(side))

    def add_self_play(self, to_one: int) -> None:
        """The learner plays both sides in so many episodes for each one that it plays against an opponent."""
        self._self_play_share = to_one / (to_one + 1)

    def seed(self, seed: Any, which: Ints | None = None) -> None:
        """As the libraries do: a number `n` seeds place `i` with `n + i`, and a list has a seed or None for each."""
        count = len(self.every)
        seeds = range(int(seed), int(seed) + count) if isinstance(seed, int | np.integer) else seed
        if not isinstance(seeds, list | tuple | range | np.ndarray) or np.shape(seeds) != (count,):
            raise BadInput(f"`seed` must be a whole number, or a list of {count}, not {quote(seed)}")
        if bad := [one for one in seeds if not (one is None or (isinstance(one, int | np.integer) and one >= 0))]:
            raise BadInput(f"a `seed` is a whole number from 0, or None, not {quote(bad[0])}")
        places = (self.every if which is None else which).tolist()
        self.seed_places({place: int(seeds[place]) for place in places if seeds[place] is not None})

    def seed_places(self, seeds: dict[int, int]) -> None:
        """Seed only these places."""
        if seeds:
            self.dice.seed(np.array(list(seeds)), list(seeds.values()))
            self.rng = np.random.default_rng(list(seeds.values()))
        for place, seed in seeds.items():
            self.seeds[place] = seed

    def begin(self, which: Ints, options: Options = NO_OPTIONS) -> None:
        """New episodes, played up to the learner's first choice."""
        self._paid[which] = 0
        for _ in deals():
            if not len(which):
                break
            (bout, side, self_play, opponent), seats = self.dice.uniform(which, 4), self._seats[which]
            seats = np.where(self_play < self._self_play_share, BOTH, np.where(seats == _EITHER, side < 0.5, seats))
            seats[:] = SIDES.index(options.side) if options.side else seats
            self.opponents.draw(which, seats != BOTH, opponent)
            self.bout_of[which] = bout * len(self.bouts) if options.bout is None else options.bout
            self.seat_of[which] = seats
            self._deal(which, options)
            self._answer(which)
            if options.rolls or not self.choices_only:
                break
            which = which[self.movers(which) == OVER]
        self.begun = True

    def numbers(self, actions: Any, which: Ints) -> Ints:
        """Of a learner's actions, one for each episode, those for `which`, checked."""
        given, count = np.asarray(actions), len(self.bouts[0].actions.moves)
        if given.shape != self.every.shape:
            raise BadInput(f"`actions` must have the shape {self.every.shape}, not {given.shape}")
        given = given[which]
        if given.dtype.kind not in "iu" or ((given < 0) | (given >= count)).any():
            return np.array([action_number(action, count) for action in given.tolist()], np.int64)
        return given.astype(np.int64)

    def sides(self, which: Ints) -> Ints:
        """The side that the learner plays next. In self-play it is the one to move, or the target if neither is."""
        sides: Ints = self.seat_of[which]
        if (both := sides == BOTH).any():
            sides[both] = self.movers(which[both]).clip(0)
        return sides

    def step(self, which: Ints, actions: Ints) -> Step:
        """`play`, and what came of it."""
        sides, (masked, over) = self.sides(self.every), np.zeros((2, len(self.every)), np.bool_)
        masked[which] = self.play(which, actions)
        rewards, over[which] = self.rewards(), self.movers(which) == OVER
        return Step(masked, rewards[self.every, sides], rewards, over)

    def play(self, which: Ints, actions: Ints) -> Masks:
        """Make the learner's moves, and play on to its next choices. Says which actions were masked."""
        masked = self._show_and_play(which, actions)
        self._answer(which)
        return masked

    def rewards(self) -> Floats:
        """What each side of each episode has gained since this was last asked."""
        gains = self._gains()
        rewards, self._paid = gains - self._paid, gains
        return rewards

    def bout(self, place: int) -> Bout:
        """The game that is being played at this place."""
        return self.bouts[int(self.bout_of[place])]

    def _answer(self, which: Ints) -> None:
        """Play the opponents' moves. One that takes observations is asked once for all of its episodes."""
        while len(which := which[self.seat_of[which] != BOTH]):
            which = which[self.movers(which) == 1 - self.seat_of[which]]
            for opponent, own in self.opponents.among(which):
                places, decide = which[own], opponent.decide
                answers = decide(*self.observe(places), self.rng) if decide else self._ask(opponent, places)
                moves = answers.astype(np.int64) if answers.ndim == 1 else self.dice.weighted(places, answers)
                self._show_and_play(places, moves)

    def _ask(self, opponent: Opponent, which: Ints) -> NDArray[Any]:
        """A policy's probabilities, a state at a time."""
        chances = np.zeros((len(which), len(self.bouts[0].actions.moves)))
        for row, place in zip(chances, which.tolist(), strict=True):
            bout = self.bout(place)
            for move, chance in self.opponents.policy(place, bout).choices(self.position(place)):
                row[bout.actions.numbers[move]] += chance
        return chances

    def _show_and_play(self, which: Ints, actions: Ints) -> Masks:
        """An opponent that remembers is first shown each move. It never sees a forced one, which `_play` makes."""
        watching = [opponent for opponent in self.opponents.remembering if not self._plays(opponent)]
        for opponent, own in self.opponents.among(which) if watching else ():
            if opponent in watching:
                for place, action in zip(which[own].tolist(), actions[own].tolist(), strict=True):
                    bout, state = self.bout(place), self.position(place)
                    if bout.game.mover(state) is not None:
                        move, legal = bout.actions.moves[action], bout.game.moves(state)
                        self.opponents.show(place, bout, state, move if move in legal else legal[0])
        return self._play(which, actions)

    def _plays(self, opponent: Opponent) -> bool:
        """Whether `_deal` and `_play` make this opponent's moves themselves. `opponents` says where it is seated."""
        return False

    @abstractmethod
    def _deal(self, which: Ints, options: Options) -> None:
        """Start these episodes, with the dice in `options` first. Go on to the first choice, or the end."""

    @abstractmethod
    def _play(self, which: Ints, actions: Ints) -> Masks:
        """Make a move in each, then the rolls and forced moves up to the next choice. Says which were masked.

        A masked action is played as the first legal one. An episode that is over stays as it is.
        """

    @abstractmethod
    def _gains(self) -> Floats:
        """A new array of each side's value so far, in every episode."""

    @abstractmethod
    def movers(self, which: Ints) -> Ints:
        """The number of the side that has a choice, or `OVER`."""

    @abstractmethod
    def observe(self, which: Ints) -> tuple[Observations, Masks]:
        """New arrays of observations and of masks. An episode that is over has only the first action."""

    @abstractmethod
    def endings(self, which: Ints) -> NDArray[np.object_]:
        """A row of the result and the reason for each of these, which are over."""

    @abstractmethod
    def position(self, place: int) -> Any:
        """The game's state in one episode. Later moves don't change it."""


def drawn(weights: NDArray[Any], rng: np.random.Generator) -> Ints:
    """A column of each row, in proportion to its weight."""
    return column_at(weights, rng.random(len(weights)))
