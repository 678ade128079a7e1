"""Random numbers for a batch, with a stream for each place, so that a seed fixes its own environment and no other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...solver.play.observation import Ints

_STEP = np.uint64(0x9E3779B97F4A7C15)


class Dice:
    """Each stream is SplitMix64: a counter, whose values are mixed. `which` is an array of different places."""

    def __init__(self, count: int) -> None:
        self._counters = np.random.default_rng().integers(1 << 64, size=count, dtype=np.uint64)

    def seed(self, which: Ints, seeds: Sequence[int]) -> None:
        """Start these streams again, each from its own seed."""
        self._counters[which] = _mixed(np.array([seed % (1 << 64) for seed in seeds], np.uint64))

    def seeds(self, which: Ints) -> Ints:
        """A number below 2**63 from each stream, to start another generator with."""
        return (self._next(which, 1) >> np.uint64(1)).view(np.int64).ravel()

    def uniform(self, which: Ints, count: int) -> NDArray[np.float64]:
        """`count` rows of numbers from 0 up to 1, with a column from each stream."""
        return np.asarray((self._next(which, count) >> np.uint64(11)).view(np.int64) * 2.0**-53)

    def weighted(self, which: Ints, weights: NDArray[np.floating]) -> Ints:
        """A column of each row of `weights`, in proportion to its weight. One row may serve for all."""
        return column_at(weights, self.uniform(which, 1)[0])

    def _next(self, which: Ints, count: int) -> NDArray[np.uint64]:
        counters = self._counters[which] + _STEP * np.arange(1, count + 1, dtype=np.uint64)[:, None]
        self._counters[which] = counters[-1]
        return _mixed(counters)


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    words ^= words >> np.uint64(30)
    words *= np.uint64(0xBF58476D1CE4E5B9)
    words ^= words >> np.uint64(27)
    words *= np.uint64(0x94D049BB133111EB)
    words ^= words >> np.uint64(31)
    return words


def column_at(weights: NDArray[np.floating], shares: NDArray[np.float64]) -> Ints:
    """For each row, the column in which that share of its total weight falls."""
    totals = weights.cumsum(axis=-1)
    return np.asarray((totals > shares[:, None] * totals[..., -1:]).argmax(axis=1))
