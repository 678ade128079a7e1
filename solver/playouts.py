"""Many games played to the end, for an estimate or to check an exact answer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from ..rules import CHANCE, Game, Move, Policy, Result
from ..rules.game import State
from ..rules.rounds import RoundGame
from .motives import Motives
from .outlook import Z95, Outlook, blow_discount_in_step

Option = TypeVar("Option")


class Round(NamedTuple, Generic[State]):
    """One round, over all the ways that it can go."""

    played: float  # the chance that the game lasts into it
    ends: list[tuple[State, float]]  # how things stand after it, with games that ended earlier
    moves: list[tuple[State, Move, float]]  # the choices made in it, latest last, and the chance of each


class Followed(NamedTuple, Generic[State]):
    """What came of following a game to its end: each round, and the outlook."""

    rounds: list[Round[State]]
    outlook: Outlook


def follow(
    game: Game[State],
    policy: Policy[State],
    motives: Motives,
    games: int | None = None,
    seed: int = 0,
    by_round: bool = False,
    start: State | None = None,
) -> Followed[State]:
    """How so many `games` go with `policy` playing both sides, or with None every way that one can go.

    Games in the same state are played together and dealt out among what can happen next, which is the same as playing
    them one by one, and asks the policy less. A `RoundGame` may be told `by_round`; otherwise it is all one round.
    """
    rng, whole = np.random.default_rng(seed) if games else None, games or 1
    playing: dict[Any, float] = {game.start() if start is None else start: whole}
    rounds, blows = [], np.zeros(2)
    for number in range(1, cast(RoundGame[Any], game).rounds + 1) if by_round else [0]:
        played = sum(share for state, share in playing.items() if game.mover(state) is not None)
        ends: defaultdict[Any, float] = defaultdict(float)
        made: defaultdict[tuple[State, Move], float] = defaultdict(float)
        while playing:
            stack, playing = list(playing.items()), defaultdict(float)
            while stack:
                here, share = stack.pop()
                mover = game.mover(here)
                if mover is None or (by_round and here.round >= number):
                    ends[here] += share
                    continue
                branches: Any = game.chances(here) if mover is CHANCE else policy.choices(here)
                for entry, its in _dealt(branches, share, rng):
                    if mover is CHANCE:
                        playing[later := game.after_roll(here, entry)] += its
                    else:  # decisions are followed at once, while the policy has that position at hand
                        made[here, entry] += its
                        stack.append((later := game.after(here, entry), its))
                    if any(
                        lost := blow_discount_in_step(game, motives, here, None if mover is CHANCE else entry, later)
                    ):
                        blows += np.multiply(lost, its / whole)
        moves = [(state, move, share / whole) for (state, move), share in made.items()]
        rounds.append(Round(played / whole, [(state, share / whole) for state, share in ends.items()], moves))
        playing = ends
    mean = Outlook.mixed((Outlook.at(game, end, game.ending(end).result), p) for end, p in rounds[-1].ends)
    return Followed(rounds, mean.after_blows(*blows.tolist()))


class Sample(NamedTuple):
    """The mean outlook of some played games, with an interval for each result."""

    outlook: Outlook  # the mean
    interval: dict[Result, tuple[float, float]]  # for each result's chance, at 95%

    @property
    def margin(self) -> float:
        """The furthest that an end of an interval is from its chance."""
        return float(max(abs(end - self.outlook.p[result]) for result, ends in self.interval.items() for end in ends))


def sample_of(mean: Outlook, games: int) -> Sample:
    """The `Sample` for so many games that had this mean."""
    return Sample(mean, {result: _wilson(share, games) for result, share in mean.p.items()})


def _wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's interval, which has a width even for a result that never came up."""
    pull = Z95**2 / count
    middle, half = share + pull / 2, math.sqrt(pull * max(0, share * (1 - share)) + pull**2 / 4)
    return max(0.0, min(share, (middle - half) / (1 + pull))), min(1.0, max(share, (middle + half) / (1 + pull)))


def _dealt(
    options: Sequence[tuple[Option, float]], games: float, rng: np.random.Generator | None
) -> list[tuple[Option, float]]:
    if rng is None or len(options) == 1:
        return [(option, games * chance) for option, chance in options]
    shares = rng.multinomial(round(games), [chance for _, chance in options]).tolist()
    return [(option, share) for (option, _), share in zip(options, shares, strict=True) if share]
