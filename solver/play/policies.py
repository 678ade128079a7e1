"""Agents and policies as the environments, the arena and the advisor take them.

Every way to play is a `rules.Policy`. Two subclasses add to it: one that sees observations, and so can answer for many
games in one call, and one that remembers the moves of its game.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...cache import source_digest
from ...rules import Move, Policy
from ...rules.bhakashal.fight import Fight
from ..bidding.batch import BatchPolicy, Positions
from ..fight.ways import CompiledPolicy, Way
from ..reads import Read
from ..scenario import AnyScenario
from .bout import Bout
from .observation import BID_ACTIONS, BiddingEncoder, Masks, Observations, rolling_seats

_log = logging.getLogger(__name__)

# For each row: a legal action's number, or a probability for each action.
Decide = Callable[[Observations, Masks, np.random.Generator], NDArray[Any]]

_SHARED_RNG = np.random.Generator(np.random.get_bit_generator())  # type: ignore[attr-defined]  # `numpy.random.seed` fixes it


@dataclass(frozen=True)
class NamedAgent:
    """A way to play any game that it knows. `policy` raises `BadInput` for one that it can't play."""

    name: str
    policy: Callable[[Bout], Policy[Any]]
    files: tuple[Path, ...] = ()  # what it was read from
    own_code: bool = False  # a user's, which may depend on more than those files
    habits: Read | None = None  # if it follows one of these in each contest, which compiled code can then do for it
    compiled: CompiledPolicy | None = None  # if compiled code can play all of a whole Bhakashal fight for it
    source: Any = None  # a user's own object
    only_sampled: bool = False  # it can't be asked about every position: it is too slow, or it remembers
    unfamiliar: Callable[[AnyScenario], Sequence[str]] | None = None  # what a fight has that its training had not

    @property
    def at_random(self) -> bool:
        """Whether it makes any legal move with equal chance."""
        return self.compiled is not None and self.compiled.way is Way.RANDOM

    def caution(self, scenario: AnyScenario) -> str:
        """A sentence, if the fight is unlike those that it was trained on."""
        new = self.unfamiliar(scenario) if self.unfamiliar else ()
        return f"It was not trained on {' or '.join(new)}, so it may play poorly." if new else ""

    def warn(self, scenario: AnyScenario) -> None:
        """Log the `caution`, if there is one."""
        if caution := self.caution(scenario):
            _log.warning("%s: %s", self.name, caution)

    @property
    def fingerprint(self) -> str:
        """A hash of its files."""
        return source_digest(path for path in self.files if path.is_file())


class Remembering(ABC):
    """A policy that learns from its game. Whoever plays it shows it every move of both sides, before it is made."""

    @abstractmethod
    def choices(self, state: Any, /) -> Sequence[tuple[Move, float]]: ...

    @abstractmethod
    def see(self, state: Any, move: Move, /) -> None: ...

    @abstractmethod
    def new_game(self) -> Self:
        """A policy like this one that has seen nothing."""


class Observing(BatchPolicy):
    """The policy of `decide`, which isn't asked about forced moves.

    With `bids_only`, `decide` knows only a contest. In a whole fight it sees the bidding of those who roll, and outside
    the bidding it doesn't act.
    """

    by_reach = True  # as a contest's observation is

    def __init__(self, decide: Decide, bout: Bout, *, bids_only: bool = False) -> None:
        self.decide, self.bout = decide, bout
        self.bids_only = bids_only and not bout.is_contest
        self._bidding = BiddingEncoder(bout.bidding_game) if self.bids_only else None

    def answers(self, observations: Observations, masks: Masks) -> NDArray[Any]:
        """What `decide` gives. It draws from NumPy's shared generator."""
        return self.decide(observations, masks, _SHARED_RNG)

    def choose(self, positions: Positions) -> NDArray[Any]:
        from .biddings import observe_positions  # here, since playing one game needs no compiled code

        return self.answers(observe_positions(positions), positions.mask)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        bout = self.bout
        legal = (bout.solved if self.bids_only else bout.game).moves(state)
        if len(legal) == 1:
            return [(legal[0], 1.0)]
        if not self.bids_only:
            seen, numbers = bout.encoder.encode(state), [bout.actions.numbers[move] for move in legal]
        elif self._bidding and (bidding := bout.bidding_game.bidding(state)):
            seat = {who: place for place, who in enumerate(rolling_seats(bidding))}.get
            seen = self._bidding.encode(bidding)
            numbers = [BID_ACTIONS.numbers[Move(verb, seat(by), seat(at))] for verb, by, at, _ in legal]  # type: ignore[arg-type]
        else:
            return [(legal[0], 1.0)]
        mask = np.zeros((1, len((BID_ACTIONS if self.bids_only else bout.actions).moves)), np.bool_)
        mask[0, numbers] = True
        (answer,) = self.answers(seen[None], mask)
        if answer.ndim == 0:
            return [(legal[numbers.index(answer)], 1.0)]
        return [(move, float(answer[number])) for move, number in zip(legal, numbers, strict=True) if answer[number]]


def in_layout(bout: Bout, general: bool) -> Bout:
    """The same fight in the general layout, or else in the small one if it fits. The small one doesn't show binding."""
    setup = bout.bidding_game.setup
    seen = setup if general else replace(setup, encounter=replace(setup.encounter, secure=None))
    return Bout(bout.scenario, Fight(seen, general), full=bout.full, every_move=bout.game is not bout.solved)


def as_played(answers: NDArray[Any], masks: Masks) -> NDArray[Any]:
    """Answers that ignore the masks, as an environment plays them: a masked action becomes the first legal one."""
    rows, first = np.arange(len(masks)), masks.argmax(axis=1)
    if answers.ndim == 1:
        return np.where(masks[rows, answers], answers, first)
    legal = answers * masks
    legal[rows, first] += (answers * ~masks).sum(axis=1)
    return np.asarray(legal)
