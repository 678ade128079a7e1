"""A card's rules as a way to bid."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...rules import PASS, Move, Policy, Side, bhakashal
from ...rules.bhakashal.bidding import BIDS, NO_ROLL, Bidding, Stage
from ...rules.game import SIDES, draw
from ...solver.bidding.batch import BatchPolicy, Positions
from ...solver.bidding.endings import verdicts
from ...solver.bidding.turn import Turn
from ...solver.kernels.arrays import Rows
from ...solver.kernels.card_actions import read_actions
from ...solver.solved import SolvedGame
from .tactics import Fact, Rule

_FACTS = tuple(Fact)


class Reading(NamedTuple):
    """By position and rule. A move is a place in `BIDS`, and 0 if the goal is reached already or can't be."""

    moves: Rows
    paid: Rows  # for the action
    facts: Rows  # in the order of `Fact`


def _seats(state: Bidding) -> list[int]:
    """Those who have rolled."""
    return [who for who, score in enumerate(state.scores) if score != NO_ROLL]


class RuleReader:
    """Reads what each of `side`'s rules would do. HP above `floors` are spare."""

    def __init__(self, setup: bhakashal.Setup, floors: Sequence[int], side: Side, card: Sequence[Rule]) -> None:
        self.rules, self.side, self.limit = setup.house_rules, side, max((rule.limit for rule in card), default=0)
        self._floors = np.array(floors)
        self._halves = np.array([fighter.half for fighter in setup.fighters], np.int64)
        self._prices = np.array([rule.price for rule in card], np.int64)

    def read_positions(self, positions: Positions) -> Reading:
        """Many at once."""
        seats = range(positions.scores.shape[1])
        return self._read(seats, positions.scores, positions.hp, positions.spent, positions.answering, positions.held)

    def read_state(self, state: Bidding) -> Reading:
        """As if those who have rolled were the only fighters."""
        seats = _seats(state)
        scores, hp, spent = np.array([[state.scores], [state.hp], [state.spent]])[..., seats]
        return self._read(seats, scores, hp, spent, np.array([state.stage is Stage.ANSWERING]), state.held)

    def _read(self, seats: Sequence[int], scores: Rows, hp: Rows, spent: Rows, answering: Rows, held: bool) -> Reading:
        rules, shape = self.rules, (len(scores), len(self._prices))
        spare = hp - self._floors[seats]
        spare = spare if rules.hp_cap is None else np.minimum(spare, rules.hp_cap - spent)
        margins, spare = scores - rules.critical + 1, np.maximum(spare, 0)
        columns = margins, spare, hp - self._halves[seats], spent, np.maximum(margins + spare, 0)
        reading = Reading(
            np.zeros(shape, np.int8), np.zeros(shape, np.int16), np.zeros((*shape, len(_FACTS)), np.int16)
        )
        fighters = np.ascontiguousarray(np.stack(columns, axis=1), np.int64)
        read_actions(fighters, SIDES.index(self.side), self._prices, self.limit, verdicts(rules, held), *reading)
        reading.facts[:, :, _FACTS.index(Fact.HELD)] = held
        reading.facts[:, :, _FACTS.index(Fact.ANSWERING)] = answering[:, None]
        reading.facts[:, :, _FACTS.index(Fact.TARGET_HP)] = hp[:, :1]
        return reading


class Bidder(BatchPolicy):
    """Before each point it takes the first rule that fits, and it stops when none does.

    `floors` may raise the game's own.
    """

    by_reach = True

    def __init__(self, game: SolvedGame[Any], side: Side, rules: Sequence[Rule], floors: Sequence[int] = ()) -> None:
        self.rules = rules
        self._reader = RuleReader(game.setup, [*map(max, game.floors, floors or game.floors)], side, rules)

    def choose(self, positions: Positions) -> Rows:
        """The next point in each of many positions."""
        return self._moves(self._reader.read_positions(positions))

    def choices(self, state: Bidding) -> Sequence[tuple[Move, float]]:
        """The next point."""
        seats = _seats(state)
        verb, *fighters, _ = BIDS[self._moves(self._reader.read_state(state))[0]]
        by, at = (None if seat is None else seats[seat] for seat in fighters)
        return [(Move(verb, by, at), 1.0)]

    def _moves(self, reading: Reading) -> Rows:
        moves, paid, facts = reading
        chosen = np.zeros(len(moves), np.int64)
        for place, rule in enumerate(self.rules):
            fits = (chosen == 0) & (paid[:, place] <= rule.limit)
            for condition in rule.when:
                fits &= condition.met_by(facts[:, place, _FACTS.index(condition.fact)])
            chosen[fits] = moves[fits, place]
        return chosen


def whole_turn(game: SolvedGame[Bidding], policy: Policy[Bidding], state: Bidding, rng: Random | None = None) -> Turn:
    """Every point that a policy spends before it passes. It needs `rng` if it leaves a move to chance."""
    later, points = state, []
    while (move := draw(policy.choices(later), rng) if rng else policy.choices(later)[0][0]) != PASS:
        later = game.after(later, move)
        points.append(move)
    return Turn.of(state, points)
