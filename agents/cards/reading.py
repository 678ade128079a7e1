"""What each rule would do in a position, and the facts that a rule may ask about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL, Bidding, Stage
from ...rules.game import SIDES
from ...solver.bidding.batch import Positions
from ...solver.bidding.endings import verdicts
from ...solver.kernels.arrays import Rows
from ...solver.kernels.card_actions import read_actions
from .tactics import Fact, Rule

FACTS = tuple(Fact)


class Reading(NamedTuple):
    """By position and rule. A move is a place in `BIDS`, and 0 if the goal is reached already or can't be."""

    moves: Rows
    paid: Rows  # for the action
    facts: Rows  # in the order of `Fact`


def seats_of(state: Bidding) -> list[int]:
    """Those who have rolled."""
    return [who for who, score in enumerate(state.scores) if score != NO_ROLL]


class Reader:
    """Reads positions for `side`. HP above `floors` are spare."""

    def __init__(self, setup: bhakashal.Setup, floors: Sequence[int], side: Side, card: Sequence[Rule]) -> None:
        self.rules, self.side, self.limit = setup.house_rules, side, max((rule.limit for rule in card), default=0)
        self._floors = np.array(floors)
        self._halves = np.array([fighter.half for fighter in setup.fighters], np.int64)
        self._prices = np.array([rule.price for rule in card], np.int64)

    def read_positions(self, positions: Positions) -> Reading:
        seats = range(positions.scores.shape[1])
        return self._read(seats, positions.scores, positions.hp, positions.spent, positions.answering, positions.held)

    def read_state(self, state: Bidding, seats: Sequence[int]) -> Reading:
        """As if the fighters in `seats` were the only ones."""
        scores, hp, spent = np.array([[state.scores], [state.hp], [state.spent]])[..., seats]
        return self._read(seats, scores, hp, spent, np.array([state.stage is Stage.ANSWERING]), state.held)

    def _read(self, seats: Sequence[int], scores: Rows, hp: Rows, spent: Rows, answering: Rows, held: bool) -> Reading:
        rules, shape = self.rules, (len(scores), len(self._prices))
        spare = hp - self._floors[seats]
        spare = spare if rules.hp_cap is None else np.minimum(spare, rules.hp_cap - spent)
        margins, spare = scores - rules.critical + 1, np.maximum(spare, 0)
        columns = margins, spare, hp - self._halves[seats], spent, np.maximum(margins + spare, 0)
        reading = Reading(np.zeros(shape, np.int8), np.zeros(shape, np.int16), np.zeros((*shape, len(FACTS)), np.int16))
        fighters = np.ascontiguousarray(np.stack(columns, axis=1), np.int64)
        read_actions(fighters, SIDES.index(self.side), self._prices, self.limit, verdicts(rules, held), *reading)
        reading.facts[:, :, FACTS.index(Fact.HELD)] = held
        reading.facts[:, :, FACTS.index(Fact.ANSWERING)] = answering[:, None]
        return reading
