"""A game of alike rounds with no round limit and both sides' play given: an absorbing Markov chain."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import splu

from ...rules import Policy, Result, Side
from ...rules.rounds import RoundGame, RoundState
from .graph import BUDGET, Graph

# A longer game has a chance of ending, each round, that is lost in the rounding of the chance that it goes on.
MOST_ROUNDS = 1e9


class Fate(NamedTuple):
    """How a game with no last round ends, and how long it takes."""

    p: dict[Result, float]  # what is short of 1 is the chance that the game never ends
    rounds: float | None  # the mean, unless the game may never end


def fate(game: RoundGame[RoundState], policies: Mapping[Side, Policy[RoundState]], budget: int = BUDGET) -> Fate | None:
    """How `game` ends if it is played on until it does, or None if that takes over `MOST_ROUNDS` on average."""
    graph = Graph(game, None, policies, budget)
    size, goes_on = len(graph.states), graph.resumes >= 0
    p = dict.fromkeys(Result, 0.0)
    finals = graph.ends[~goes_on]
    if not len(finals):
        return Fate(p, None)
    links = (graph.ends[goes_on], graph.resumes[goes_on])
    steps = graph.branches + csr_array((np.ones(goes_on.sum()), links), shape=(size, size))
    # Positions from which the game can't end would make the equations singular.
    live = np.isfinite(dijkstra(steps.T, indices=finals, unweighted=True, min_only=True))
    start, visits = np.zeros(size), np.zeros(size)
    start[0] = 1
    try:
        visits[live] = splu((eye_array(live.sum()) - steps[live][:, live]).T.tocsc()).solve(start[live])
    except RuntimeError:  # singular in floating point
        return None
    rounds = float(visits[graph.ends].sum())
    if not 0 < rounds < MOST_ROUNDS:
        return None
    if live.all():
        visits /= visits[finals].sum()  # it is sure to end, so only rounding keeps this sum from 1
    for final in finals.tolist():
        p[game.ending(graph.states[final]).result] += float(visits[final])
    return Fate(p, rounds if live.all() else None)
