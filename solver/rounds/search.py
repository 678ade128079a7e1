"""Backward induction over any game of alike rounds. It gives `Search`'s answers, a whole round's at a time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Move, Policy, Side
from ...rules.rounds import RoundGame, RoundState
from ..motives import Motives
from ..outlook import ANY_MARK, TOLERANCE, Outlook, blow_discount, preference
from ..playouts import Round
from .graph import BUDGET, DICE, END, KINDS, Graph

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


class _Layer(NamedTuple):
    """Positions that have one mover and lead only to earlier layers."""

    side: Side | None
    positions: Ints
    branches: Any  # their rows of the graph's sparse array


class RoundSearch(Generic[RoundState]):
    """The subgame-perfect equilibrium of `game` from its start. It is also a `Policy` for the sides not in `fixed`.

    A `fixed` policy must play every round alike.
    """

    def __init__(
        self,
        game: RoundGame[RoundState],
        motives: Motives,
        fixed: Mapping[Side, Policy[RoundState]] | None = None,
        budget: int = BUDGET,
    ) -> None:
        self.game, self.motives = game, motives
        self.graph = graph = Graph(game, game.rounds, fixed or {}, budget)
        self._layers = _layers(graph)
        self._goes_on = graph.resumes >= 0
        ends = (graph.states[end] for end in graph.ends.tolist())
        outlooks = np.zeros((len(graph.states), len(Outlook._fields)))
        outlooks[graph.ends] = [
            self._with_blows(Outlook.at(game, end, game.ending(end).result), ANY_MARK) for end in ends
        ]
        self._picks: list[Ints] = []
        self._at_ends: list[Floats] = []  # by round: all that is needed to work its other outlooks out again
        for _ in range(game.rounds):
            self._at_ends.insert(0, outlooks[graph.ends])
            self._picks.insert(0, self._back_up(outlooks))
            outlooks[graph.ends[self._goes_on]] = outlooks[graph.resumes[self._goes_on]]
        self._in_round = lru_cache(2)(self._work_out)

    def covers(self, state: RoundState) -> bool:
        """Whether play from the start can reach this position."""
        return self.game.mover(state) is None or self.game.rewound(state) in self.graph.numbers

    def outlook(self, state: RoundState) -> Outlook:
        """How the game ends from a position that it `covers`."""
        game = self.game
        if game.mover(state) is None:
            return Outlook.at(game, state, game.ending(state).result)
        numbers = self._in_round(state.round)[self._number(game.rewound(state))]
        return self._with_blows(Outlook(*numbers.tolist()), Outlook.at(game, state))

    def _work_out(self, round: int) -> Floats:
        outlooks = np.zeros((len(self.graph.states), len(Outlook._fields)))
        outlooks[self.graph.ends] = self._at_ends[round]
        self._back_up(outlooks)
        return outlooks

    def _with_blows(self, outlook: Outlook, since: Outlook) -> Outlook:
        """Nothing is spent in these games, so every HP that is lost is lost to a blow."""
        target, grapplers = (
            blow_discount(self.motives[side], outlook.hp_lost(side, since), outlook.newly_wounded(side, since))
            for side in Side
        )
        return outlook._replace(target_blow_discount=target, grapplers_blow_discount=grapplers)

    def choices(self, state: RoundState) -> Sequence[tuple[Move, float]]:
        """The best move, in a position that it `covers`."""
        return [(self.game.moves(state)[self._picks[state.round][self._number(self.game.rewound(state))]], 1.0)]

    def course(self) -> Iterator[Round[RoundState]]:
        """Each round as it goes under best play. States are given as they would be in the first round."""
        graph, going_on = self.graph, self.graph.ends[self._goes_on]
        reached = np.zeros(len(graph.states))
        reached[0] = played = 1.0
        for picks in self._picks:
            moves = []
            for side, positions, branches in reversed(self._layers):
                here = reached[positions]
                if side is None:
                    reached += here @ branches
                    continue
                np.add.at(reached, branches.indices[branches.indptr[:-1] + picks[positions]], here)
                for position in positions[here > 0].tolist():
                    state = graph.states[position]
                    moves.append((state, self.game.moves(state)[picks[position]], float(reached[position])))
            ends = graph.ends[reached[graph.ends] > 0]
            yield Round(played, [(graph.states[end], float(reached[end])) for end in ends.tolist()], moves)
            carried = reached[going_on]
            reached[graph.kinds != END] = reached[going_on] = 0
            np.add.at(reached, graph.resumes[self._goes_on], carried)
            played = float(carried.sum())

    def _number(self, state: RoundState) -> int:
        if state not in self.graph.numbers:
            raise ValueError("this position can't be reached from the game's start")
        return self.graph.numbers[state]

    def _back_up(self, outlooks: Floats) -> Ints:
        """Fill in a round's outlooks from those at its ends, and return the place of each best move."""
        picks = np.zeros(len(outlooks), np.uint8)
        for side, positions, branches in self._layers:
            if side is None:
                outlooks[positions] = branches @ outlooks
            else:
                picks[positions] = best = self._best(outlooks, side, branches)
                outlooks[positions] = outlooks[branches.indices[branches.indptr[:-1] + best]]
        return picks

    def _best(self, outlooks: Floats, side: Side, branches: Any) -> Ints:
        """`best_of` for each row."""
        options = Outlook(*outlooks[branches.indices].T)
        ranks = np.stack(preference(options, side, self.motives[side], self.motives[side.other]), axis=1)
        firsts, counts = branches.indptr[:-1], np.diff(branches.indptr)
        best = np.zeros(len(firsts), np.intp)
        for place in range(1, counts.max()):
            rows = np.flatnonzero(counts > place)
            gaps = ranks[firsts[rows] + place] - ranks[firsts[rows] + best[rows]]
            deciding = gaps[np.arange(len(rows)), (np.abs(gaps) > TOLERANCE).argmax(axis=1)]
            best[rows[deciding > TOLERANCE]] = place
        return best


def _layers(graph: Graph[Any]) -> list[_Layer]:
    """Every position but the ends, those nearest to the round's end first."""
    layers, waiting = [], graph.kinds != END
    movers: list[tuple[Side | None, int]] = [(None, DICE), *KINDS.items()]
    while waiting.any():
        ready = waiting & (graph.branches @ waiting.astype(float) == 0)
        if not ready.any():
            raise ValueError("a round of this game can go on for ever")
        waiting &= ~ready
        for side, kind in movers:
            if len(positions := np.flatnonzero(ready & (graph.kinds == kind))):
                layers.append(_Layer(side, positions, graph.branches[positions]))
    return layers
