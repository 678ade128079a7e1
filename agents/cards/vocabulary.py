"""The actions and conditions that the search may put on a card."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...files.card import Action, Condition, Fact
from ...rules import Side
from ...solver.kernels.arrays import Rows
from ...solver.solved import SolvedGame
from .reading import FACTS, Aim, Reader, Reading

_HIGHEST_LIMIT = 12
_MOST_CONDITIONS = 64  # the bits in a word
_LEADS = (0, 1, 2)

# For each fact, the numbers to try as "at least", and as "at most".
_EITHER_SIDE = {
    Fact.HELD: ((1,), (0,)),
    Fact.WINNING: ((), (0,)),
    Fact.THEIR_PAID: ((1, 2), (0, 1)),
    Fact.EDGE: ((-3, -2, -1, 0, 1, 2, 3, 4, 6), ()),
    Fact.SPARE_EDGE: ((-4, -2, 0, 1, 3), ()),
    Fact.OWN_SPARE: ((1, 2, 3, 4, 6, 8), ()),
    Fact.WOUNDS: ((), (0,)),
    Fact.THEIR_PRICE: ((2, 3, 4, 5, 6, 7), ()),
    Fact.LEAD: ((0, 1, 2, 3), ()),
    Fact.OWN_POINTS: ((2, 3), (1, 2)),
    Fact.THEIR_MOST: ((), (0, 1, 2, 3, 5)),
}
_OWN = {
    Side.TARGET: {Fact.THEIR_CRITICALS: ((1, 2), (0, 1)), Fact.THEIR_POINTS: ((), (1, 2, 4))},
    Side.GRAPPLERS: {
        Fact.THEIR_CRITICALS: ((1,), (0,)),
        Fact.OWN_CRITICALS: ((2,), (1,)),
        Fact.THEY_BLEED: ((1,), ()),
        Fact.THEIR_POINTS: ((2, 4), (1, 2, 4)),
    },
}


class Vocabulary:
    """A set of conditions is a bit for each. No rule may stop fitting part-way through its action."""

    def __init__(self, game: SolvedGame[Any], side: Side) -> None:
        motive = game.motives[side]
        # Past what a win is worth, paying only makes sense to make the other side pay too.
        self.limit = max(1, min(_HIGHEST_LIMIT, math.ceil(motive.stake * (1 + max(0, motive.spite))) - 1))
        # The other side gives up at about its own stake, or half of that if it can have a stand-off for nothing.
        stake = min(math.ceil(game.motives[side.other].stake), 100)
        prices = {3, 4, stake // 2, stake // 2 + 1, *range(stake - 2, stake + 2)}
        numbers = {Action.LEAD: _LEADS, Action.PRICE: sorted(price for price in prices if price > 1)}
        # A grappler's excess lowers both sides alike, so it can't turn a contest that the higher critical wins.
        if side is Side.GRAPPLERS and game.rules.one_critical_each == "higher":
            numbers[Action.EXCESS] = ()
        self.aims: list[Aim] = [(action, by) for action in Action for by in numbers.get(action, (0,))]
        self.reader = Reader(game.setup, game.floors, side, self.aims, self.limit)
        self._single = game.rules.bidding == "single"
        turns = {Fact.ANSWERING: ((1,), (0,) * self._single)}
        self.conditions = [
            Condition(fact, test, number)  # type: ignore[arg-type]
            for fact, tried in (turns | _OWN[side] | _EITHER_SIDE).items()
            for test, some in zip(("at_least", "at_most"), tried, strict=True)
            for number in some
        ]
        self._facts = [FACTS.index(each.fact) for each in self.conditions]
        self._signs = np.array([1 if each.test == "at_least" else -1 for each in self.conditions], np.int16)
        self._least = self._signs * np.array([each.number for each in self.conditions], np.int16)

    def truths(self, reading: Reading) -> Rows:
        """The set of conditions that hold, by position and aim."""
        truths, open_to = np.zeros(reading.moves.shape, np.uint64), reading.moves > 0
        holding = np.zeros((open_to.sum(), _MOST_CONDITIONS), bool)
        holding[:, : len(self._facts)] = reading.facts[open_to][:, self._facts] * self._signs >= self._least
        truths[open_to] = np.packbits(holding, axis=1, bitorder="little").view("<u8")[:, 0]
        return truths

    def barred(self, aim: int, limit: int) -> int:
        """The conditions that could turn false before such a rule's action is done."""
        if limit <= 1:
            return 0
        fleeting = {Fact.ANSWERING: not self._single, Fact.WINNING: self.aims[aim][0] is not Action.CRITICAL}
        return sum(1 << bit for bit, each in enumerate(self.conditions) if fleeting.get(each.fact))

    def bits(self, conditions: Sequence[Condition]) -> int:
        return sum(1 << self.conditions.index(condition) for condition in conditions)

    def among(self, bits: int) -> tuple[Condition, ...]:
        return tuple(condition for bit, condition in enumerate(self.conditions) if bits >> bit & 1)
