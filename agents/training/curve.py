"""What the learning curve measures at each checkpoint."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...envs.batches import make_batch
from ...envs.batches.batch import OVER, Floats
from ...rules import BadInput, Side
from ...rules.game import SIDES
from ...solver.bidding.matchup import Record
from ...solver.play.bout import Bout
from ..arena.exact import score_exactly, tallies
from ..arena.matches import play_match
from ..networks.network import Network
from .sight import as_learnt

GAMES = 100  # from each seat, where the decisions of a whole fight are sampled
RIVAL_GAMES = 500  # from each seat

_log = logging.getLogger(__name__)


class Examiner:
    """Regret per real decision of a network's most likely legal move, against best play, from both seats."""

    def __init__(self, bouts: Sequence[Bout]) -> None:
        self.bouts = bouts
        self._possible = not bouts[0].full

    def measure(self, network: Network) -> dict[str, float]:
        """`regret` covers every roll. `sampled_regret` is exact at each decision, in a sample of games."""
        if not self._possible:
            return {}
        try:
            if not self.bouts[0].is_contest:
                return _sampled(self.bouts[0], network)
            score = score_exactly(self.bouts, network.policy)
        except BadInput as error:
            _log.info("The learning curve will have no regret: %s", error)
            self._possible = False
            return {}
        return {"regret": score.regret or 0.0, "best_share": 1.0 if score.best_share is None else score.best_share}


def against_rival(bouts: Sequence[Bout], network: Network) -> dict[str, float]:
    """What a network gets against a fixed rival, over both seats. The games begin with the same seeds each time."""
    rival = "typical" if bouts[0].is_contest else "scripted" if bouts[0].is_fight else "random"
    values = [values_against(bouts, network, side, rival, RIVAL_GAMES) for side in Side]
    return {f"against_{rival}": float(np.mean(values))}


def values_against(bouts: Sequence[Bout], network: Network, side: Side, rival: str, games: int) -> Floats:
    """What a network gets in each of so many games from one seat, all played in one batch."""
    batch = make_batch(bouts, games, side, [rival])
    batch.seed(0)
    batch.begin(playing := batch.every)
    while len(playing := playing[batch.movers(playing) != OVER]):
        seen, masks, numbers = as_learnt(batch, playing, network.summarises)
        batch.play(playing, numbers[np.arange(len(playing)), network.act(seen, masks)])
    return batch.rewards()[:, SIDES.index(side)]


def _sampled(bout: Bout, network: Network) -> dict[str, float]:
    total, policy = np.zeros(len(Record._fields)), network.policy(bout)

    def watch(seat: Side, mover: Side, state: Any, choices: Any) -> None:
        if mover is seat:
            total[:] += tallies(bout, state, choices)

    for seat in Side:
        for game in range(GAMES):
            play_match(bout, {seat: policy, seat.other: bout.solution}, f"curve {game}", partial(watch, seat))
    record = Record(*total.tolist())
    return {"sampled_regret": abs(record.value) / max(1, record.decisions)}
