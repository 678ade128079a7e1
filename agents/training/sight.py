"""What a learner sees of a batch."""

from typing import cast

import numpy as np

from ...envs.batches.batch import Batch
from ...envs.batches.fights import FightBatch
from ...solver.play.observation import Ints, Masks, Observations, by_strength
from ...solver.play.summary import summaries


def as_learnt(
    batch: Batch, which: Ints, summarises: bool, sorts_grapplers: bool = False
) -> tuple[Observations, Masks, Ints]:
    """These episodes as a `Network` of that kind takes them, and the batch's own number for each of its actions."""
    if summarises:
        observations, numbers = summaries(cast(FightBatch, batch).rows(which))
        return observations, numbers >= 0, numbers
    observations, masks = batch.observe(which)
    if not sorts_grapplers:
        return observations, masks, np.broadcast_to(np.arange(masks.shape[1]), masks.shape)
    observations, places = by_strength(observations)
    numbers = places.argsort(axis=1)
    return observations, np.take_along_axis(masks, numbers, axis=1), numbers
