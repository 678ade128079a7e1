"""Positions whose returns surprised the learner, for later episodes to begin from."""

import numpy as np

from ...envs.batches.batch import Floats
from ...envs.batches.contests import ContestBatch
from ...solver.play.observation import Ints

SHARE = 0.7  # of episodes
_ROLLOUTS_KEPT = 16


class Surprises:
    """Most rolls leave nothing to learn, while a best response gains only in the few close ones.

    A contest has no dice after the deal, so an advantage far from 0 marks a position that is misjudged or misplayed.
    """

    def __init__(self, batch: ContestBatch) -> None:
        self.batch = batch
        self.forget()

    def forget(self) -> None:
        """Drop every position that was noted or kept."""
        self._met: list[Ints] = []  # at each step of this rollout
        self._kept = self.batch.saved()[:0]

    def note(self) -> None:
        """Call before each step."""
        self._met.append(self.batch.saved())

    def keep(self, advantages: Floats) -> None:
        """Keep one step's worth of the positions that were noted, in proportion to their advantages' sizes."""
        met, self._met, count = np.concatenate(self._met), [], len(self.batch.every)
        weights = np.abs(advantages.ravel(), dtype=np.float64) + 1e-9
        drawn = self.batch.rng.choice(met, count, p=weights / weights.sum())
        self._kept = np.concatenate([self._kept, drawn])[-_ROLLOUTS_KEPT * count :]

    def restart(self, which: Ints) -> None:
        """Move a share of these new episodes to positions that were kept."""
        if len(self._kept):
            which = which[self.batch.rng.random(len(which)) < SHARE]
            self.batch.restore(which, self.batch.rng.choice(self._kept, len(which)))
