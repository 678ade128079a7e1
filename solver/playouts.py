"""Many games played to the end, for an estimate or to check an exact answer."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..rules import CHANCE, Game, Move, Policy, Result
from ..rules.game import State
from .fight.exact.solution import Progress
from .outlook import Z95, Outlook

Option = TypeVar("Option")
_BATCHES = 20


def play_many(game: Game[State], state: State, policy: Policy[State], count: int, seed: int = 0) -> Counter[State]:
    """The last states of `count` independent games, with `policy` playing both sides.

    Games in the same state are played together and dealt out among what can happen next, which is the same as playing
    them one by one, and asks the policy less.
    """
    rng = np.random.default_rng(seed)
    playing, ended = Counter({state: count}), Counter[State]()
    while playing:
        before, playing = playing, Counter()
        stack = list(before.items())
        while stack:
            here, games = stack.pop()
            mover = game.mover(here)
            if mover is None:
                ended[here] += games
            elif mover is CHANCE:
                for roll, share in _dealt(game.chances(here), games, rng):
                    playing[game.after_roll(here, roll)] += share
            else:  # decisions are followed at once, while the policy has that position at hand
                stack += [(game.after(here, move), share) for move, share in _dealt(policy.choices(here), games, rng)]
    return ended


class Sample(NamedTuple):
    outlook: Outlook  # the mean
    interval: dict[Result, tuple[float, float]]  # for each result's chance, at 95%


def sample_outlook(game: Game[State], policy: Policy[State], count: int, progress: Progress | None = None) -> Sample:
    """How `count` games from the start end. The seeds are fixed, so the answer is too."""
    ended: Counter[State] = Counter()
    for batch in range(_BATCHES):
        if progress:
            progress(batch / _BATCHES)
        games = count * (batch + 1) // _BATCHES - count * batch // _BATCHES
        ended += play_many(game, game.start(), policy, games, seed=batch)
    mean = Outlook.mixed((Outlook.at(game, end, game.ending(end).result), n / count) for end, n in ended.items())
    return Sample(mean, {result: _wilson(share, count) for result, share in mean.p.items()})


def _wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's interval, which has a width even for a result that never came up."""
    pull = Z95**2 / count
    middle, half = share + pull / 2, math.sqrt(pull * max(0, share * (1 - share)) + pull**2 / 4)
    return max(0.0, min(share, (middle - half) / (1 + pull))), min(1.0, max(share, (middle + half) / (1 + pull)))


class WholeTurns:
    """A policy that asks for a turn once, and then plays all of its points."""

    def __init__(self, game: Game[Any], turn: Callable[[Any], Sequence[Move]]) -> None:
        self._game, self._turn = game, turn
        self._planned: dict[Any, Move] = {}

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if state not in self._planned:
            planned, here = {}, state
            for move in self._turn(state):
                planned[here], here = move, self._game.after(here, move)
            self._planned = planned
        return [(self._planned[state], 1.0)]


def _dealt(options: Sequence[tuple[Option, float]], games: int, rng: np.random.Generator) -> list[tuple[Option, int]]:
    if len(options) == 1:
        return [(options[0][0], games)]
    shares = rng.multinomial(games, [chance for _, chance in options]).tolist()
    return [(option, share) for (option, _), share in zip(options, shares, strict=True) if share]
