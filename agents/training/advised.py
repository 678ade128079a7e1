"""Lessons from fights by the full rules, which have no exact solution. The agent `estimate` labels them."""

from collections.abc import Sequence

import numpy as np

from ...envs.batches.batch import OVER, drawn
from ...envs.batches.fights import FightBatch
from ...solver.play.bout import Bout
from ...solver.play.summary import SHAPE, advised, summaries
from ..networks.network import Network
from .lessons import Lessons

_AT_ONCE, _STEPS_EACH = 2048, 64  # fights at most, and steps at least, so that the lessons reach the last rounds
_TEACHERS_SHARE, _RANDOM_SHARE = 0.45, 0.04  # of the moves that are made


def advised_lessons(bouts: Sequence[Bout], count: int, seed: int, pupil: Network) -> Lessons:
    """At least `count` decisions from both sides. Every move but the teacher's counts as giving away 1 HP.

    The `pupil` makes about half of the moves, so that it is also taught what to do after its own mistakes.
    """
    batch = FightBatch(bouts, min(_AT_ONCE, 1 + count // _STEPS_EACH), None, [], True)
    batch.seed(seed)
    batch.begin(every := batch.every)
    steps = -(-count // len(every))
    lessons = Lessons(*(np.empty((steps, len(every), size), np.float32) for size in SHAPE))
    for observations, regrets in zip(*lessons, strict=True):
        rows = batch.rows(every)
        observations[:], actions = summaries(rows)
        best, masks, whose = advised(rows), actions >= 0, batch.rng.random(len(every))
        regrets[:] = np.where(masks, 1, np.inf)
        regrets[every, best] = 0
        own, wild = whose > _TEACHERS_SHARE + _RANDOM_SHARE, whose < _RANDOM_SHARE
        best[own], best[wild] = pupil.act(observations[own], masks[own]), drawn(masks[wild], batch.rng)
        batch.play(every, actions[every, best])
        batch.begin(every[batch.movers(every) == OVER])
    return Lessons(*(part.reshape(steps * len(every), -1) for part in lessons))
