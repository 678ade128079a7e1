"""Advice for any fight under any rules: a short search of the engine, with the evaluator at its ends."""

import threading
from collections.abc import Iterator
from itertools import count

import numpy as np

from ....rules import Move, Result, Side
from ....rules.bhakashal.bidding import NO_ROLL
from ....rules.bhakashal.fight import Fight, Position
from ...bidding.endings import Endings, Floats
from ...motives import Motives
from ...outlook import Z95, Outlook
from ...playouts import Sample
from ...progress import Progress
from ..match import Forecast, match_of
from ..plans import Plan
from ..solver import FightSolver
from .endings import MOST_PAID, Aftermath
from .lookahead import Search, best_turn, look, look_ahead, sample_payments, sample_results
from .network import Network, shipped_network
from .playouts import Lesson, play_out

MARGIN = 0.02  # that `played_out` aims for, on each chance
_BATCH, _MOST_FIGHTS = 100, 4000
_MOST_EACH = 30  # HP that `endings` covers for one grappler
_threads = threading.local()


def search_with(network: Network) -> Search:
    """This thread's `Search`. It keeps what it has found for as long as the network is the same."""
    if getattr(_threads, "network", None) is not network:
        _threads.network, _threads.search = network, Search(network)
    search: Search = _threads.search
    return search


class EstimatedFight(FightSolver):
    """Good play in a fight, by a short search and the evaluator `network`, by default the shipped one."""

    def __init__(self, fight: Fight, motives: Motives, network: Network | None = None) -> None:
        super().__init__(fight, motives)
        self.network, self.match = network or shipped_network(), match_of(fight, motives)

    def outlook(self, position: Position) -> Outlook:
        look(search_with(self.network), self.match, position.state, forecast := Forecast())
        return forecast.outlook

    def outlook_ahead(self, position: Position) -> Outlook:
        look_ahead(search_with(self.network), self.match, position.state, forecast := Forecast())
        return forecast.outlook

    def turn(self, position: Position) -> list[Move]:
        if not isinstance(self.game.mover(position), Side):
            raise ValueError("no side is to move")
        best_turn(search_with(self.network), self.match, position.state, plan := Plan())
        return plan.moves

    def endings(self, position: Position) -> Endings:
        """They cover only so many HP of each fighter's, so that their size doesn't grow with his."""
        bidding, search, aftermath = position.bidding, search_with(self.network), Aftermath()
        assert bidding is not None
        limits = [MOST_PAID, *(_MOST_EACH * (score != NO_ROLL) for score in bidding.scores[1:])]
        budgets = [*map(min, limits, map(self.game.rules.may_pay, bidding.hp, bidding.spent))]
        sample_results(search, self.match, position.state, aftermath)
        sample_payments(search, self.match, position.state, budgets[0], 1, aftermath)
        sampled = np.ctypeslib.as_array(aftermath)
        amounts, by_amount = sampled["amounts"][: aftermath.samples], sampled["target_pays"]["at"]
        weights = np.array([np.interp(np.arange(budgets[0] + 1), amounts, row) for row in np.eye(len(amounts))])
        above_half = [hp - fighter.half for hp, fighter in zip(bidding.hp, self.setup.fighters, strict=False)]
        drops = sum(0 <= above_half[who] < budgets[who] for who in range(1, len(budgets)))
        shape = (drops + 1, sum(budgets[1:]) + 1, budgets[0] + 1)
        outlooks = (
            (weights.T @ by_amount[:, : len(amounts)])[:, None, None]
            + sampled["per_hp"]["at"][:, None, None, None] * np.arange(shape[1])[:, None, None]
            + sampled["per_drop"]["at"][:, None, None, None] * np.arange(shape[0])[:, None, None, None]
        )
        offsets = []
        for who, hp in enumerate(bidding.hp):
            paid = np.minimum(hp - np.arange(hp + 1), budgets[who])
            offsets.append(
                (((paid > above_half[who]) & (above_half[who] >= 0)) * shape[1] + paid) * shape[2] if who else paid
            )
        return Endings(outlooks, offsets, self.motives, tuple(map(int.__sub__, bidding.hp, budgets)))

    def playouts(self, position: Position, first: int = 0) -> Iterator[Floats]:
        """Fights from `position`, each as its ending less its luck. A fight's dice follow from its number."""
        lesson, forecast = Lesson(), Forecast()
        for number in count(first):
            play_out(search_with(self.network), self.match, position.state, number, lesson, forecast)
            yield np.array(forecast.at)

    def played_out(
        self, position: Position, progress: Progress | None = None, fights: int | None = None
    ) -> tuple[Sample, int]:
        """The mean of so many fights, or of as many as bring each chance within `MARGIN`; and how many were played."""
        outlooks, results = list[Floats](), len(Result)
        for outlook in self.playouts(position):
            outlooks.append(outlook)
            if len(outlooks) % _BATCH and len(outlooks) != max(2, fights or 0) * bool(fights):
                continue
            margins = Z95 * np.std(outlooks, axis=0, ddof=1)[:results] / len(outlooks) ** 0.5
            wanted = (
                max(2, fights)
                if fights
                else min(_MOST_FIGHTS, max(3 * _BATCH, len(outlooks) * (margins.max() / MARGIN) ** 2))
            )
            if progress:
                progress(min(1.0, len(outlooks) / wanted))
            if len(outlooks) >= wanted:
                break
        mean = np.mean(outlooks, axis=0)
        mean[:results] = np.maximum(mean[:results], 0) / np.maximum(mean[:results], 0).sum()
        ends = zip(Result, mean[:results].tolist(), margins.tolist(), strict=True)
        interval = {result: (max(0.0, chance - margin), min(1.0, chance + margin)) for result, chance, margin in ends}
        return Sample(Outlook(*mean.tolist()), interval), len(outlooks)
