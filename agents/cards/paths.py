"""Every way that a contest can go when one side keeps to the vocabulary and the other is a known opponent."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...rules import Move, Side
from ...rules.bhakashal.bidding import BIDS, Bidding, Stage
from ...rules.game import SIDES
from ...solver.bidding.batch import BatchPolicy, Positions
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.endings import Floats, Ints
from ...solver.bidding.lattice import make_lattice
from ...solver.bidding.opponents import Opponent
from ...solver.bidding.policy_graph import PolicyGraph
from ...solver.kernels.arrays import Rows
from ...solver.kernels.card_search import Paths
from ...solver.kernels.following import ending_ranks
from ...solver.outlook import Outlook
from ...solver.solved import SolvedGame
from .reading import Reading
from .rolls import Rolls
from .vocabulary import Vocabulary

Reply = Callable[[Bidding], Bidding]  # the opponent's whole turn


def _joined(parts: Sequence[Paths]) -> Paths:
    moved, rows, endings = [], 0, 0
    for part in parts:
        roots, links = (np.where(each < 0, each - endings, each + rows) for each in (part.roots, part.links))
        moved.append(part._replace(roots=roots.astype(np.int32), links=links.astype(np.int32)))
        rows, endings = rows + len(part.links), endings + len(part.payoffs)
    return Paths(*map(np.concatenate, zip(*moved, strict=True)))


def _paths(roots: Rows, weights: Floats, links: Rows, reading: Reading, words: Vocabulary, payoffs: Floats) -> Paths:
    return Paths(roots, weights, links, np.where(reading.moves > 0, reading.paid, -1), words.truths(reading), payoffs)


def traced_paths(contest: SolvedContest, words: Vocabulary, opponent: Opponent | None, rolls: Rolls) -> Paths:
    """For a contest that can be solved exactly. With no `opponent`, the other side plays best."""
    start = contest.game.start()._replace(spent=(0,) * len(contest.budgets))
    graph = _Tracer(contest.game, start, make_lattice(contest.budgets, contest.tops, contest.tops), contest.endings)
    side, other = words.reader.side, _OneDraw() if opponent and opponent.kind == "random" else opponent or contest
    parts = []
    for diagonal, own in rolls.by_diagonal(contest):
        graph.enter(diagonal, SIDES[own.openers[0]])
        roots = graph.nodes_at(own.reaches, Side.TARGET) + own.openers
        graph.trace(roots, {side: _AnyAim(words), side.other: other}, (0,) * len(start.hp))
        parts.append(graph.paths(words, roots, own.weights))
    return _joined(parts)


class _AnyAim(BatchPolicy):
    def __init__(self, words: Vocabulary) -> None:
        self.reader = words.reader

    def choose(self, positions: Positions) -> Any:
        tried = np.zeros(positions.mask.shape)
        np.put_along_axis(tried, self.reader.read_positions(positions).moves, 1, axis=1)
        tried[:, 0] = 1
        return tried / tried.sum(axis=1, keepdims=True)


class _OneDraw(BatchPolicy):
    """`random` with one move drawn for each position, which is enough to compare cards by."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)

    def choose(self, positions: Positions) -> Any:
        return np.argmax(positions.mask * (1 + self._rng.random(positions.mask.shape)), axis=1)


class _Tracer(PolicyGraph):
    def paths(self, words: Vocabulary, roots: Ints, weights: Floats) -> Paths:
        """What `trace` found, with the opponent's moves run together."""
        nodes, grid, side = self.nodes.astype(np.int64), self.grid, words.reader.side
        planes, cells = np.divmod(nodes >> 2, self.lattice.plane)
        margins, hp = grid.reaches[planes] - grid.budgets[cells], self.start.hp - self._paid[cells]
        own = np.flatnonzero(nodes & 1 == SIDES.index(side))
        scores = margins[own] + self.game.rules.critical - 1
        reading = words.reader.read(scores, hp[own], self._paid[cells[own]], nodes[own] & 2 == 0, self.start.held)

        # Places in `nodes`, and after them the ending at each node.
        def after(places: Ints, moves: Rows) -> Ints:
            here = nodes[places]
            later = np.where(moves > 0, here - 4 * grid.steps[moves] | 2 * grid.open, here ^ 3)
            return np.where((moves == 0) & (here & 2 == 0), len(nodes) + places, np.searchsorted(nodes, later))

        onward, others = np.arange(2 * len(nodes)), np.setdiff1d(np.arange(len(nodes)), own, assume_unique=True)
        onward[others] = after(others, np.log2(self._plays[nodes[others]]).astype(np.int64))
        while not np.array_equal(further := onward[onward], onward):
            onward = further
        link = np.concatenate([np.cumsum(nodes & 1 == SIDES.index(side)) - 1, ~np.arange(len(nodes))])[onward]
        links = link[after(own[:, None], np.pad(reading.moves, ((0, 0), (0, 1))))]
        worth: Any = Outlook(*self.endings.ranked.T).value(
            side, self.game.motives[side], Outlook.at(self.game, self.start)
        )
        payoffs = worth[ending_ranks(grid, self.nodes)]
        return _paths(link[np.searchsorted(nodes, roots)], weights, links, reading, words, payoffs)


def walked_paths(contest: SolvedContest, words: Vocabulary, reply: Reply, rolls: Rolls, most_replies: int) -> Paths:
    """The same at any size, a position at a time, for as many of `rolls` as `most_replies` allows."""
    rolls = rolls.shuffled()
    walker, roots = _Walker(contest, words, reply), []
    for root in rolls.biddings(contest):
        roots.append(walker.walk(root))
        if walker.replies >= most_replies:
            break
    weights = rolls.first(len(roots)).weights
    links = np.array(walker.links, np.int32).reshape(-1, len(words.aims) + 1)
    reading = words.reader.read_states(walker.states)
    return _paths(np.array(roots, np.int32), weights, links, reading, words, np.array(walker.payoffs))


class _Walker:
    def __init__(self, contest: SolvedContest, words: Vocabulary, reply: Reply) -> None:
        self.game, self.words, self.side, self.reply = contest.game, words, words.reader.side, reply
        self.states: list[Bidding] = []
        self.links: list[list[int]] = []
        self.payoffs: list[float] = []
        self.replies = 0
        self._known: dict[Bidding, int] = {}

    def walk(self, root: Bidding) -> int:
        first = self._link(root)
        while waiting := self.states[len(self.links) :]:
            for state, moves in zip(waiting, self.words.reader.read_states(waiting).moves.tolist(), strict=True):
                onward = {move: self._link(self._after(state, BIDS[move])) for move in {0, *moves}}
                self.links.append([onward[move] for move in (*moves, 0)])
        return first

    def _link(self, state: Bidding) -> int:
        if state not in self._known:
            if state.stage is Stage.OVER:
                self._known[state] = ~len(self.payoffs)
                self.payoffs.append(payoff(self.game, state, self.side))
            elif state.turn is self.side:
                self._known[state] = len(self.states)
                self.states.append(state)
            else:
                self.replies += 1
                self._known[state] = self._link(self.reply(state))
        return self._known[state]

    def _after(self, state: Bidding, move: Move) -> Bidding:
        """A run of excess is one step for as long as no rule could tell its positions apart."""
        if move.at is None:
            return self.game.after(state, move)
        run = [state]
        for _ in range(state.scores[move.by or 0] - self.game.rules.critical):
            run.append(self.game.after(run[-1], move))
        reading = self.words.reader.read_states(run)
        looks = np.hstack(
            [each.astype(np.uint64) for each in (reading.moves, reading.paid, self.words.truths(reading))]
        )
        return run[int((looks != looks[0]).any(axis=1).argmax())]


def payoff(game: SolvedGame[Bidding], end: Bidding, side: Side) -> float:
    """What a finished contest was worth to `side`."""
    return Outlook.at(game, end, game.ending(end).result).value(
        side, game.motives[side], Outlook.at(game, game.start())
    )
