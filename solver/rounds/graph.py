"""One round of a game as arrays, worked out once for all its rounds."""

from array import array
from collections.abc import Mapping
from typing import Generic

import numpy as np
from scipy.sparse import csr_array

from ...rules import CHANCE, Policy, Side
from ...rules.rounds import RoundGame, RoundState
from ..search import TooLarge

BUDGET = 3_200_000  # the branches that fit a command's budget: a few seconds' work, and about 200 MB
_PER_POSITION = 10  # a position takes about as long as this many branches
END, DICE, TARGET, GRAPPLERS = range(4)
KINDS = {Side.TARGET: TARGET, Side.GRAPPLERS: GRAPPLERS}


class OverBudget(TooLarge):
    """`rounds_that_fit` is how many rounds were worked out before the budget ran out."""

    rounds_that_fit = 0


class _Numbers(dict[RoundState, int]):
    """Numbers states as they are met."""

    def __init__(self) -> None:
        self.states: list[RoundState] = []

    def __missing__(self, state: RoundState) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number


class Graph(Generic[RoundState]):
    """The positions that `rounds` rounds can reach, or with None any number of rounds. The start is position 0.

    A row of `branches` is where a position leads: at the dice's or a `fixed` side's probabilities, or else in the
    order of the moves. At the `ends` a round or the game is over. Play goes on from an end's entry in `resumes`, and
    that is -1 where it stops.
    """

    def __init__(
        self,
        game: RoundGame[RoundState],
        rounds: int | None,
        fixed: Mapping[Side, Policy[RoundState]],
        budget: int = BUDGET,
    ) -> None:
        self.game, self._fixed, self._budget = game, fixed, budget
        self.numbers: _Numbers[RoundState] = _Numbers()
        self.states = self.numbers.states
        self._kinds, self._starts, self._later, self._weights = array("b"), array("i", [0]), array("i"), array("d")
        resumes: dict[int, int] = {}
        self.numbers[game.start()]
        done = 0
        while len(self._kinds) < len(self.states):
            ends = self._explore(done)
            done += 1
            for end in ends:
                again = game.rewound(self.states[end])
                resumes[end] = -1 if done == rounds or game.mover(again) is None else self.numbers[again]
        size = len(self.states)
        self.kinds = np.asarray(self._kinds)
        self.branches = csr_array((self._weights, self._later, self._starts), shape=(size, size))
        self.ends, self.resumes = np.array(list(resumes)), np.array(list(resumes.values()))

    def _explore(self, rounds_done: int) -> list[int]:
        """Follow every new position to the end of its round, and return the new ends."""
        game, numbers, states, ends = self.game, self.numbers, self.states, []
        kinds, later, weights, after, after_roll = self._kinds, self._later, self._weights, game.after, game.after_roll
        while len(kinds) < len(states):
            state = states[len(kinds)]
            mover = None if state.round else game.mover(state)
            if mover is None:
                ends.append(len(kinds))
                kinds.append(END)
            elif mover is CHANCE:
                chances = game.chances(state)
                later.extend([numbers[after_roll(state, roll)] for roll, _ in chances])
                weights.extend([p for _, p in chances])
                kinds.append(DICE)
            else:
                policy = self._fixed.get(mover)
                choices = policy.choices(state) if policy else [(move, 1.0) for move in game.moves(state)]
                later.extend([numbers[after(state, move)] for move, _ in choices])
                weights.extend([p for _, p in choices])
                kinds.append(DICE if policy or len(choices) == 1 else KINDS[mover])
            self._starts.append(len(later))
            if len(later) + _PER_POSITION * len(states) > self._budget:
                error = OverBudget("this fight has too many positions to solve")
                error.rounds_that_fit = rounds_done
                raise error
        return ends
