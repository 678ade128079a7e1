"""Advice for any fight under any rules: a short search of the engine, with the evaluator at its ends."""

import threading
from collections.abc import Iterator
from functools import lru_cache, partial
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
from .bidding import MOST_PAID
from .lookahead import Search, best_turn, look, look_ahead, sample_payments, sample_results
from .network import Network, shipped_network
from .playouts import Lesson, play_out
from .quotes import RESULTS, corrected, correction

MARGIN = 0.02  # that `played_out` aims for, on each chance
_BATCH, _MOST_FIGHTS = 100, 4000
_MOST_EACH = 30  # HP that `endings` covers for one grappler
_QUOTING_WORK = 9000  # of playouts for one decision, so that advice stays within 0.1 s
_UNNOTICED_WORK = 100_000
_threads = threading.local()


def search_with(network: Network) -> Search:
    """This thread's `Search`. It keeps what it has found for as long as the network is the same."""
    if getattr(_threads, "network", None) is not network:
        _threads.network, _threads.search = network, Search(network)
    search: Search = _threads.search
    return search


def _fights_wanted(played: int, margin: float, work: int) -> float:
    """Enough for `MARGIN`, and for half of it where fights are so quick that nobody would notice the wait."""
    for_margin = played * (margin / MARGIN) ** 2
    return min(_MOST_FIGHTS, max(3 * _BATCH, for_margin, min(4 * for_margin, played * _UNNOTICED_WORK / max(1, work))))


class EstimatedFight(FightSolver):
    """Good play in a fight, by a short search and the evaluator `network`, by default the shipped one."""

    def __init__(self, fight: Fight, motives: Motives, network: Network | None = None) -> None:
        super().__init__(fight, motives)
        self.network, self.match = network or shipped_network(), match_of(fight, motives)
        self._correction = lru_cache(maxsize=16)(self._new_correction)

    def outlook(self, position: Position) -> Outlook:
        look(search_with(self.network), self.match, position.state, forecast := Forecast())
        return forecast.outlook

    def outlook_ahead(self, position: Position) -> Outlook:
        look_ahead(search_with(self.network), self.match, position.state, forecast := Forecast())
        return forecast.outlook

    def quoted(self, position: Position, outlook: Outlook) -> Outlook:
        """Its chances are corrected by fights played on from here; in a bidding, from each way that it may end."""
        known, work = [(position, own := self.outlook(position))], _QUOTING_WORK
        if position.bidding and not np.allclose(own[:RESULTS], outlook[:RESULTS]):
            results = (Result.ESCAPED, Result.HELD) if position.held else Result
            after = (self.fight.after_result(position, result) for result in results)
            known, work = [(later, self.outlook_ahead(later)) for later in after], work // 2
        return corrected(outlook, known, partial(self._correction, work=work))

    def _new_correction(self, position: Position, searched: Outlook, work: int) -> Floats:
        return correction(searched, self.playouts(position), work)

    def turn(self, position: Position) -> list[Move]:
        if not isinstance(self.game.mover(position), Side):
            raise ValueError("no side is to move")
        best_turn(search_with(self.network), self.match, position.state, plan := Plan())
        return plan.moves

    def endings(self, position: Position) -> Endings:
        """They cover only so many HP of each fighter's, so that their size doesn't grow with his."""
        bidding, search = position.bidding, search_with(self.network)
        assert bidding is not None
        limits = [MOST_PAID, *(_MOST_EACH * (score != NO_ROLL) for score in bidding.scores[1:])]
        budgets = [*map(min, limits, map(self.game.rules.may_pay, bidding.hp, bidding.spent))]
        sample_results(search, self.match, position.state, 1)
        sample_payments(search, self.match, position.state, 1)
        above_half = [hp - fighter.half for hp, fighter in zip(bidding.hp, self.setup.fighters, strict=False)]
        drops = sum(0 <= above_half[who] < budgets[who] for who in range(1, len(budgets)))
        outlooks = search.aftermath.outlooks(budgets[0], sum(budgets[1:]), above_half[0], drops)
        shape = outlooks.shape[1:]
        offsets = []
        for who, hp in enumerate(bidding.hp):
            paid = np.minimum(hp - np.arange(hp + 1), budgets[who])
            offsets.append(
                (((paid > above_half[who]) & (above_half[who] >= 0)) * shape[1] + paid) * shape[2] if who else paid
            )
        return Endings(outlooks, offsets, self.motives, tuple(map(int.__sub__, bidding.hp, budgets)))

    def playouts(self, position: Position) -> Iterator[tuple[Floats, int]]:
        """Fights from `position`, each as its ending less its luck, with its work: its steps times its fighters.

        A fight's dice follow from its number.
        """
        lesson, forecast, fighters = Lesson(), Forecast(), len(position.hp)
        for number in count():
            steps = play_out(search_with(self.network), self.match, position.state, number, lesson, forecast)
            yield np.array(forecast.at), steps * fighters

    def played_out(
        self, position: Position, progress: Progress | None = None, fights: int | None = None
    ) -> tuple[Sample, int]:
        """The mean of so many fights, or of enough to bring each chance within `MARGIN`; and how many were played."""
        outlooks, work, fights = list[Floats](), 0, fights and max(2, fights)
        for outlook, its_work in self.playouts(position):
            outlooks.append(outlook)
            work += its_work
            if len(outlooks) % _BATCH and len(outlooks) != fights:
                continue
            margins = Z95 * np.std(outlooks, axis=0, ddof=1)[:RESULTS] / len(outlooks) ** 0.5
            wanted = fights or _fights_wanted(len(outlooks), margins.max(), work)
            if progress:
                progress(min(1.0, len(outlooks) / wanted))
            if len(outlooks) >= wanted:
                break
        mean = np.mean(outlooks, axis=0)
        mean[:RESULTS] = np.maximum(mean[:RESULTS], 0) / np.maximum(mean[:RESULTS], 0).sum()
        ends = zip(Result, mean[:RESULTS].tolist(), margins.tolist(), strict=True)
        interval = {result: (max(0.0, chance - margin), min(1.0, chance + margin)) for result, chance, margin in ends}
        return Sample(Outlook(*mean.tolist()), interval), len(outlooks)
