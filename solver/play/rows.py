"""Many states of whole Bhakashal fights, shown to a policy at once. Importing this loads Numba."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...rules.bhakashal.bidding import BIDS
from ...rules.bhakashal.fight import Position
from ...rules.bhakashal.fight.position import MOVERS
from ...rules.compiled import address, load
from ..bidding.batch import BatchPolicy, Positions
from .bout import Bout
from .compiled.episodes import EpisodeState, settle_all, show_all
from .compiled.seen import BIDDING_SIZE
from .observation import BID_ACTIONS, FightEncoder, Ints, Masks, Observations
from .policies import Observing
from .summary import Summarising, summaries


def shown(rows: Ints, like: Bout, bids_only: bool) -> tuple[Observations, Masks]:
    """The observation and the mask for each episode's `Row`: in the layout of `like`, or as one contest's."""
    count, actions = len(rows), BID_ACTIONS if bids_only else like.actions
    seen = (
        np.zeros((count, BIDDING_SIZE), np.float32) if bids_only else np.empty((count, like.encoder.size), np.float32)
    )
    masks = np.zeros((count, len(actions.moves)), np.bool_)
    show_all(rows.ctypes.data, count, bids_only, seen.ctypes.data, seen.strides[0], masks.ctypes.data, masks.strides[0])
    return seen, masks


class ObservedBidding(BatchPolicy):
    """A policy that observes whole fights, as one for the bidding that begins at `root`."""

    def __init__(self, policy: Observing, root: Position) -> None:
        load()
        self._policy, self._start = policy, EpisodeState()
        self._start.play.state = root.state
        self._bids = np.array([policy.bout.actions.numbers[move] for move in BIDS])

    def choose(self, positions: Positions) -> NDArray[Any]:
        policy, (count, fighters) = self._policy, positions.scores.shape
        memory = np.tile(np.frombuffer(bytes(self._start), np.int64), (count, 1))
        states = memory.view(np.dtype(EpisodeState))[:, 0]["play"]["state"]
        now, states["hp"][:, :fighters] = states["now"], positions.hp
        now["scores"][:, :fighters], now["spent"][:, :fighters] = positions.scores, positions.spent
        now["turn"], now["answering"] = MOVERS.index(positions.turn), positions.answering
        rows = np.full((count, 4), address(cast(FightEncoder, policy.bout.encoder).facts), np.int64)
        rows[:, 0] = memory.ctypes.data + memory.strides[0] * np.arange(count)
        settle_all(rows.ctypes.data, count)
        if isinstance(policy, Summarising):
            seen, actions = summaries(rows)
            answers = actions[np.arange(count), policy.answers(seen, actions >= 0)]
        else:
            answers = policy.answers(*shown(rows, policy.bout, bids_only=False))
        return np.asarray(answers[:, None] == self._bids if answers.ndim == 1 else answers[:, self._bids])
