"""What the plain and the compiled batch share: dealing episodes, and asking each observing opponent once a step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...bouts.bout import Bout
from ...bouts.episode import action_number, seats
from ...bouts.observation import Ints, Masks, Observations
from ...bouts.policies import Decide, Observing
from ...rules import BadInput
from ...rules.errors import quote
from ...rules.game import SIDES
from ..opponents import Opponent
from ..options import NO_OPTIONS, Options, deals

OVER = -1  # as a mover, beside the sides' numbers
BOTH = 2  # as a learner's seat

Floats = NDArray[np.float64]


class Batch(ABC):
    """`count` episodes. `which` is an array of their places. Each draws one of `opponents`, which may be changed."""

    def __init__(
        self, bouts: Sequence[Bout], count: int, side: str | None, opponents: Sequence[Any], choices_only: bool
    ) -> None:
        if not isinstance(count, int | np.integer) or count < 1:
            raise BadInput(f"`num_envs` must be a whole number from 1, not {quote(count)}")
        self.bouts, self.opponents, self.choices_only = bouts, opponents, choices_only
        self.sides = () if side is None else seats(side)
        self.every = np.arange(count)
        self.rng = np.random.default_rng()
        self.bout_of, self.seat_of, self.opponent_of = np.zeros((3, count), np.int64)
        self._seats = np.array([SIDES.index(each) for each in self.sides] or [BOTH])
        self._paid = np.zeros((count, len(SIDES)))
        # Opponents by number: those that episodes may draw now, and any that one is still playing.
        self._known: dict[int, Opponent] = {}
        self._deciders: dict[int, Decide] = {}
        self._drawn = np.zeros(0, np.int64)
        self._meet_opponents()

    def _meet_opponents(self) -> None:
        if not self.sides:
            return
        if isinstance(self.opponents, str) or not isinstance(self.opponents, Sequence) or not self.opponents:
            raise BadInput('`opponents` must be a list of at least one, such as ["random"]')
        if [id(self._known[number].source) for number in self._drawn.tolist()] == [*map(id, self.opponents)]:
            return
        new = dict(enumerate(map(Opponent, self.opponents), start=max(self._known, default=0) + 1))
        playing = self._known.keys() & set(self.opponent_of.tolist())
        self._known, self._drawn = {number: self._known[number] for number in playing} | new, np.array(list(new))
        policies = {number: opponent.policy(self.bouts[0]) for number, opponent in self._known.items()}
        self._deciders = {
            number: policy.decide
            for number, policy in policies.items()
            if isinstance(policy, Observing) and not policy.bids_only
        }

    def add_self_play(self, to_one: int) -> None:
        """The learner plays both sides in so many episodes for each one that it plays against an opponent."""
        self._seats = np.append(self._seats, [BOTH] * to_one * len(self._seats))

    def seed(self, seed: Any) -> None:
        self.rng = np.random.default_rng(seed)

    def begin(self, which: Ints, options: Options = NO_OPTIONS) -> None:
        """New episodes, played up to the learner's first choice."""
        self._meet_opponents()
        self._paid[which] = 0
        for _ in deals():
            if not len(which):
                return
            self.bout_of[which] = self._any(len(self.bouts), which) if options.bout is None else options.bout
            self.seat_of[which] = (
                SIDES.index(options.side) if options.side else self._seats[self._any(len(self._seats), which)]
            )
            if self.sides:
                self.opponent_of[which] = self._drawn[self._any(len(self._drawn), which)]
            self._deal(which, options)
            self._answer(which)
            if options.rolls or not self.choices_only:
                return
            which = which[self.movers(which) == OVER]

    def _any(self, count: int, which: Ints) -> Any:
        return self.rng.integers(count, size=len(which)) if count > 1 else 0

    def numbers(self, actions: Any) -> Ints:
        """A learner's actions, one for each episode, checked."""
        given, count = np.asarray(actions), len(self.bouts[0].actions.moves)
        if given.shape != self.every.shape:
            raise BadInput(f"`actions` must have the shape {self.every.shape}, not {given.shape}")
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count:
            return np.array([action_number(action, count) for action in given.tolist()])
        return given.astype(np.int64)

    def play(self, which: Ints, actions: Ints) -> Masks:
        """Make the learner's moves, and play on to its next choices. Says which actions were masked."""
        masked = self._play(which, actions)
        self._answer(which)
        return masked

    def rewards(self) -> Floats:
        """What each side of each episode has gained since this was last asked."""
        gains = self._gains()
        rewards, self._paid = gains - self._paid, gains
        return rewards

    def _answer(self, which: Ints) -> None:
        while self.sides:
            movers, seats = self.movers(which), self.seat_of[which]
            if not len(which := which[(movers != OVER) & (movers != seats) & (seats != BOTH)]):
                return
            asked = self.opponent_of[which]
            for number, opponent in self._known.items():
                if len(own := which[asked == number]):
                    decide = self._deciders.get(number)
                    answers = decide(*self.observe(own), self.rng) if decide else self._ask(opponent, own)
                    self._play(own, answers.astype(np.int64) if answers.ndim == 1 else drawn(answers, self.rng))

    def _ask(self, opponent: Opponent, which: Ints) -> NDArray[Any]:
        """A policy's probabilities, a state at a time."""
        chances = np.zeros((len(which), len(self.bouts[0].actions.moves)))
        for row, place in zip(chances, which.tolist(), strict=True):
            bout = self.bout(place)
            for move, chance in opponent.policy(bout).choices(self.position(place)):
                row[bout.actions.numbers[move]] += chance
        return chances

    def bout(self, place: int) -> Bout:
        return self.bouts[int(self.bout_of[place])]

    @abstractmethod
    def position(self, place: int) -> Any:
        """The game's state in one episode."""

    @abstractmethod
    def movers(self, which: Ints) -> Ints:
        """The side that has a choice, or `OVER`."""

    @abstractmethod
    def observe(self, which: Ints) -> tuple[Observations, Masks]: ...

    @abstractmethod
    def endings(self, which: Ints) -> NDArray[np.object_]:
        """A row of the result and the reason for each of these, which are over."""

    @abstractmethod
    def _deal(self, which: Ints, options: Options) -> None: ...

    @abstractmethod
    def _play(self, which: Ints, actions: Ints) -> Masks: ...

    @abstractmethod
    def _gains(self) -> Floats: ...


def drawn(weights: NDArray[Any], rng: np.random.Generator) -> Ints:
    """A column of each row, in proportion to its weight."""
    totals = weights.cumsum(axis=1)
    return np.asarray((totals > rng.random((len(totals), 1)) * totals[:, -1:]).argmax(axis=1))
