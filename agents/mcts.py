"""OpenSpiel's Monte Carlo tree search, unchanged, as an agent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..cache import digest
from ..envs.open_spiel import SpielGame, SpielState
from ..rules import Move
from ..solver.play.bout import Bout


class Mcts:
    """A policy by Monte Carlo tree search, with `simulations` random playouts a move, seeded by the position."""

    def __init__(self, bout: Bout, simulations: int) -> None:
        self.bout, self.simulations, self._game = bout, simulations, SpielGame(bout=bout)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        from open_spiel.python.algorithms import mcts  # type: ignore[import-untyped]

        bout, legal = self.bout, self.bout.game.moves(state)
        if len(legal) == 1:
            return [(legal[0], 1.0)]
        rng = np.random.RandomState(int(digest(bout.encoder.pack(state))[:8], 16))
        # UCT's usual constant of 2 is for returns from -1 to 1, and ours spread over about the stake.
        exploration = max(1, bout.motives.target.stake, bout.motives.grapplers.stake)
        playouts = mcts.RandomRolloutEvaluator(random_state=rng)
        # Its `solve` takes any proven return above 0 for a win, and ours are not centred on 0.
        bot = mcts.MCTSBot(self._game, exploration, self.simulations, playouts, solve=False, random_state=rng)
        return [(bout.actions.moves[bot.step(SpielState(self._game, state))], 1.0)]
