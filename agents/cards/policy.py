"""A card's rules as a way to bid."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...rules import Move, Side
from ...rules.bhakashal.bidding import BIDS, Bidding
from ...solver.bidding.batch import BatchPolicy, Positions
from ...solver.kernels.arrays import Rows
from ...solver.solved import SolvedGame
from .reading import FACTS, Reader, Reading, seats_of
from .tactics import Rule


class Bidder(BatchPolicy):
    """Before each point it takes the first rule that fits, and it stops when none does.

    `floors` may raise the game's own.
    """

    by_reach = True

    def __init__(self, game: SolvedGame[Any], side: Side, rules: Sequence[Rule], floors: Sequence[int] = ()) -> None:
        self.rules = rules
        self._reader = Reader(game.setup, [*map(max, game.floors, floors or game.floors)], side, rules)

    def choose(self, positions: Positions) -> Rows:
        return self._moves(self._reader.read_positions(positions))

    def choices(self, state: Bidding) -> Sequence[tuple[Move, float]]:
        seats = seats_of(state)
        verb, *fighters, _ = BIDS[self._moves(self._reader.read_state(state, seats))[0]]
        by, at = (None if seat is None else seats[seat] for seat in fighters)
        return [(Move(verb, by, at), 1.0)]

    def _moves(self, reading: Reading) -> Rows:
        moves, paid, facts = reading
        chosen = np.zeros(len(moves), np.int64)
        for place, rule in enumerate(self.rules):
            fits = (chosen == 0) & (paid[:, place] <= rule.limit)
            for condition in rule.when:
                fits &= condition.met_by(facts[:, place, FACTS.index(condition.fact)])
            chosen[fits] = moves[fits, place]
        return chosen
