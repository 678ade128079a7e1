"""Good play in any game that is too large to solve, learned by playing it many times.

Positions are grouped by what any game shows of them: the legal moves, the round, and how many are below half. In each
group a side tries every move, and comes to prefer the one after which its games went best. All work is counted in moves
and rolls, and all dice are seeded, so every machine learns the same.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Generic

from ..rules import Game, Move, Side
from ..rules.game import State, fair_dice, play_steps
from .motives import Motives
from .outlook import Outlook, blow_discount_in_step

_MEMORY = 150  # games that a move's mean is over, since the other moves improve as it learns
_CURIOSITY = 1.0  # how long a move that looks worse is still tried, in standard errors


class _Record:
    """How each move of one group of positions has done."""

    __slots__ = ("means", "spread", "tries")

    def __init__(self, count: int) -> None:
        self.means, self.tries, self.spread = [0.0] * count, [0] * count, 0.0

    def copy(self) -> "_Record":
        other = _Record(0)
        other.means, other.tries, other.spread = self.means.copy(), self.tries.copy(), self.spread
        return other

    def next_try(self) -> int:
        if 0 in self.tries:
            return self.tries.index(0)
        doubt = _CURIOSITY * math.sqrt(self.spread * math.log(sum(self.tries)))
        hopes = [mean + doubt / tries**0.5 for mean, tries in zip(self.means, self.tries, strict=True)]
        return hopes.index(max(hopes))

    def best(self) -> int:
        """A move that has seldom been tried may only have been lucky."""
        sure = [
            mean - math.sqrt(self.spread / tries) if tries else -math.inf
            for mean, tries in zip(self.means, self.tries, strict=True)
        ]
        return sure.index(max(sure))

    def learn(self, place: int, value: float) -> None:
        miss = value - self.means[place]
        self.tries[place] += 1
        self.spread += (miss * miss - self.spread) / min(sum(self.tries), _MEMORY)
        self.means[place] += miss / min(self.tries[place], _MEMORY)


class Practice(Generic[State]):
    """A `Policy` for both sides, which gets better with `practise`. `round_of` may give None for every state."""

    def __init__(self, game: Game[State], motives: Motives, round_of: Callable[[State], int | None]) -> None:
        self.game, self.motives, self._round_of = game, motives, round_of
        self._records: dict[Hashable, _Record] = {}

    def copy(self) -> "Practice[State]":
        """One that goes on learning without changing this one."""
        other = Practice(self.game, self.motives, self._round_of)
        other._records = {group: record.copy() for group, record in self._records.items()}
        return other

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        """The best move learned so far, or the first in a group that it has never met."""
        moves = self.game.moves(state)
        record = self._records.get(self._group(state, moves, Outlook.at(self.game, state)))
        return [(moves[record.best() if record else 0], 1.0)]

    def practise(self, state: State, steps: int, rng: Random) -> None:
        """Play games from `state` for about this many moves and rolls."""
        while steps > 0:
            made: list[tuple[_Record, int, Side, Outlook]] = []
            end, taken = self._play(state, rng, made)
            for record, place, side, since in made:
                record.learn(place, end.value(side, self.motives[side], since))
            steps -= taken

    def play(self, state: State, rng: Random) -> tuple[Outlook, int]:
        """How one game from `state` ends, with the best moves learned so far, and how many steps it took."""
        return self._play(state, rng, None)

    def _group(self, state: State, moves: Sequence[Move], mark: Outlook) -> Hashable:
        return self.game.mover(state), self._round_of(state), mark.target_wounded, mark.grapplers_wounded, *moves

    def _play(
        self, start: State, rng: Random, made: list[tuple[_Record, int, Side, Outlook]] | None
    ) -> tuple[Outlook, int]:
        game, steps, blows = self.game, 1, [0.0, 0.0]
        minds_all = self.motives.target.hurt == self.motives.grapplers.hurt == 1

        def choose(side: Side, here: State) -> Move:
            if len(moves := game.moves(here)) == 1:
                return moves[0]
            mark = Outlook.at(game, here)
            record = self._records.get(group := self._group(here, moves, mark))
            if made is None:
                return moves[record.best() if record else 0]
            record = record or self._records.setdefault(group, _Record(len(moves)))
            made.append((record, place := record.next_try(), side, mark.after_blows(*blows)))
            return moves[place]

        state = start
        for before, move, state in play_steps(game, start, choose, fair_dice(game, rng)):
            if not minds_all:
                target, grapplers = blow_discount_in_step(game, self.motives, before, move, state)
                blows = [blows[0] + target, blows[1] + grapplers]
            steps += 1
        return Outlook.at(game, state, game.ending(state).result).after_blows(*blows), steps
