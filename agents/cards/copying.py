"""What an agent does against a read, so that a card can be fitted to it and compared with it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ...rules import PASS, Policy
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.game import SIDES, draw
from ...solver.bidding.endings import ended
from ...solver.bidding.opponents import with_habit
from ...solver.bidding.turn import Turn
from ...solver.kernels.card_play import AGAINST_READ, FIRST_TURN_HP
from ...solver.reads import Read
from .rivals import Gain, Judge
from .rolls import Rolls
from .tactics import Rule
from .trials import Cases, Trial


class Likeness(NamedTuple):
    """A card beside the agent that it was made from, on sampled rolls. A turn agrees if it pays the same HP."""

    agent: str
    agrees: float  # the share of the turns in which there is a choice
    agrees_when_paying: float | None  # of those in which the agent pays, if there are any
    agent_gain: Gain


class Watched:
    """Every turn that `policy` comes to from `rolls`, with its chance. A move that it leaves to chance is drawn."""

    def __init__(self, judge: Judge, policy: Policy[Bidding], read: Read, rolls: Rolls) -> None:
        self._judge, self._game, self._policy, self._rng = judge, judge.game, policy, Random(0)
        self._trial, self._rolls = Trial(judge.contest, judge.side, read), rolls
        self._turns: list[tuple[Bidding, int, float]] = []
        shares = [(limit, weight / sum(read.weights)) for limit, weight in zip(read.limits, read.weights, strict=True)]
        roots = zip(rolls.biddings(judge.contest), rolls.weights.tolist(), strict=True)
        self._values = np.array([self._play(root, shares, weight) for root, weight in roots])
        game, states = self._game, [state for state, _, _ in self._turns]
        self._paid = np.array([hp for _, hp, _ in self._turns])
        positions = np.array([(game.reaches(state), game.budgets(state)) for state in states], np.int64)
        contexts = np.full((len(states), 2), (SIDES.index(judge.side), judge.contest.contest.held), np.int64)
        weights = np.array([weight for _, _, weight in self._turns])
        self._cases = Cases(
            positions.reshape(len(states), 2, len(game.floors)), contexts, weights / (weights.sum() or 1)
        )

    def _play(self, state: Bidding, habits: Sequence[tuple[int, float]], weight: float) -> float:
        """The value from `state` on, times the chance of `habits`."""
        game, chance = self._game, sum(share for _, share in habits)
        if state.stage is Stage.OVER:
            return chance * self._judge.worth(ended(game, state, None))
        if state.turn is self._judge.side:
            later, points = state, []
            while (move := draw(self._policy.choices(later), self._rng)) != PASS:
                later = game.after(later, move)
                points.append(move)
            if len(game.moves(state)) > 1:
                self._turns.append((state, Turn.of(state, points).hp, weight * chance))
            return self._play(game.after(later, PASS), habits, weight)
        groups: dict[Turn, list[tuple[int, float]]] = {}
        for habit in habits:
            groups.setdefault(with_habit(habit[0]).turn(game, state), []).append(habit)
        return sum(self._play(turn.after(state, game.rules), group, weight) for turn, group in groups.items())

    def agreement(self, rules: Sequence[Rule]) -> float:
        return float(self._cases.weights @ (self._trial.follow(rules, self._cases)[FIRST_TURN_HP] == self._paid))

    def likeness(self, agent: str, rules: Sequence[Rule]) -> Likeness:
        agrees, weights = self._trial.follow(rules, self._cases)[FIRST_TURN_HP] == self._paid, self._cases.weights
        paying = weights * (self._paid > 0)
        gains = self._values - self._trial.follow((), Cases.of(self._judge.contest, self._rolls))[AGAINST_READ]
        return Likeness(
            agent,
            float(1 - weights @ ~agrees),
            float(paying @ agrees / paying.sum()) if paying.any() else None,
            Gain(float(self._rolls.weights @ gains), self._rolls.margin(gains)),
        )
