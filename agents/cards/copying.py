"""What an agent does against a read, so that a card can be fitted to it and compared with it."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from ...rules import Policy
from ...rules.bhakashal.bidding import Bidding
from ...solver.bidding.turn import Turn
from ...solver.kernels.bidding import NO_LEAD
from ...solver.reads import Read
from .bids import Bid, Leads
from .policy import Bidder, whole_turn
from .rivals import Gain, Judge
from .rolls import Rolls
from .spending import contest_conditions, fit_spending
from .tactics import LIMITS, Condition, Fact, Rule, Rules

_PRICES = (0, 2, 3, 5, NO_LEAD)  # to take back each of the leads that an agent may be buying


class Likeness(NamedTuple):
    """A card beside the agent that it was made from, on sampled rolls. A turn agrees if it pays the same HP."""

    agent: str
    agrees: float  # the share of the turns in which there is a choice
    agrees_when_paying: float | None  # of those in which the agent pays, if there are any
    agent_gain: Gain


class Watched:
    """Every turn that `policy` comes to from `rolls`, with its chance. A move that it leaves to chance is drawn."""

    def __init__(self, judge: Judge, policy: Policy[Bidding], read: Read, rolls: Rolls) -> None:
        self._judge, self._game, self._read, self._rolls, rng = judge, judge.game, read, rolls, Random(0)
        self._turns: list[tuple[Bidding, int, float]] = []

        def watched(weight: float, state: Bidding, chance: float) -> Turn:
            turn = whole_turn(judge.game, policy, state, rng)
            if len(judge.game.moves(state)) > 1:
                self._turns.append((state, turn.hp, weight * chance))
            return turn

        roots = zip(rolls.biddings(judge.contest), rolls.weights.tolist(), strict=True)
        self._values = np.array([judge.against_read(root, partial(watched, weight), read) for root, weight in roots])

    def rules(self) -> Rules:
        """Those that most often pay the same. In a turn, that is worth 1 and anything else nothing."""
        found, finder = [], Leads(self._game, self._judge.side, _PRICES)
        for state, paid, weight in self._turns:
            if leads := finder.at(state):
                idle = float(not paid)
                valued = {price: lead._replace(value=(lead.turn.hp == paid) - idle) for price, lead in leads.items()}
                found.append(Bid(weight, valued, 1 - idle, paid > 0))
        in_all = [Condition(Fact.OWN_PAID, "at_most", hp) for hp in LIMITS]  # many agents stop at a total
        return fit_spending(found, 1, [*contest_conditions(self._game.setup, self._judge.side), *in_all]).rules

    def likeness(self, agent: str, rules: Sequence[Rule]) -> Likeness:
        """How often `rules` pay the same, and what the agent gains."""
        bidder = Bidder(self._game, self._judge.side, rules)
        agrees = np.array([whole_turn(self._game, bidder, state).hp == paid for state, paid, _ in self._turns], bool)
        weights = np.array([weight for _, _, weight in self._turns])
        paying = np.array([weight * (paid > 0) for _, paid, weight in self._turns])
        gains = self._values - self._judge.by_roll((), self._read, self._rolls)
        return Likeness(
            agent,
            float(1 - weights @ ~agrees / (weights.sum() or 1)),
            float(paying @ agrees / paying.sum()) if paying.any() else None,
            Gain.of(gains, self._rolls),
        )
