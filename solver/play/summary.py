"""Whole Bhakashal fights as a network of the summary layout meets them. Importing this loads Numba.

A summary has far fewer numbers and actions than an environment's own layout, and they mean the same in any fight.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from ...rules import Move
from ...rules.compiled import as_array, load
from .bout import Bout
from .compiled.summary import SIZE, Summary, advise_all, summarise, summarise_all
from .compiled.summary_moves import ACTIONS
from .fight_episode import search_address
from .observation import FightEncoder, Ints, Observations
from .policies import Decide, Observing

SHAPE = SIZE, ACTIONS  # a network's inputs and outputs


def summaries(rows: Ints) -> tuple[Observations, Ints]:
    """For each episode's `Row`: its summary, and the bout's own number for each action, or −1 where that is masked."""
    load()
    found = np.zeros(len(rows), np.dtype(Summary))
    summarise_all(rows.ctypes.data, len(rows), found.ctypes.data)
    return np.ascontiguousarray(found["numbers"]), found["actions"].astype(np.int64)


def advised(rows: Ints) -> Ints:
    """For each episode's `Row`, the summary's action that stands for the next move of the agent `estimate`."""
    load()
    advise_all(rows.ctypes.data, len(rows), search_address())
    return rows[:, -1].copy()


class Summarising(Observing):
    """The policy of a `decide` that takes summaries. It keeps to its side's motive, in any layout of the bout."""

    def __init__(self, decide: Decide, bout: Bout) -> None:
        load()
        super().__init__(decide, bout)
        self._facts = cast(FightEncoder, bout.encoder).facts

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        summarise(self._facts, state.state, summary := Summary())
        actions = as_array(summary.actions)
        mask = actions >= 0
        forced = np.count_nonzero(mask) == 1
        action = mask.argmax() if forced else self.answers(as_array(summary.numbers)[None], mask[None])[0]
        return [(self.bout.actions.moves[actions[action]], 1.0)]
