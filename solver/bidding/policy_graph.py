"""The positions of a bidding that given policies can come to, and how each of them ends."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import BadInput, Move, Side
from ...rules.bhakashal.bidding import BIDS, Bidding, Stage
from ...rules.game import SIDES
from ..blas import product
from ..kernels import following as kernels
from ..kernels import one_position
from ..kernels.following import Grid, Nodes, Plays
from ..kernels.one_position import Lattice
from ..outlook import Outlook
from ..reads import NEVER
from ..search import TooLarge
from ..solved import SolvedGame
from .batch import BatchPolicy, Player, Positions, Rows, ask
from .contest import SolvedContest
from .endings import Endings, Floats, Ints, Keys, preferences, verdicts
from .opponents import FixedPolicy, Opponent

Players = Mapping[Side, Player]  # a side left out responds best
FIELDS: Floats = np.eye(len(Outlook._fields))
_BATCH = 2048  # small enough for a network's layers to stay in the processor's cache
_ASKED_TWICE = 2000  # a policy that draws its own moves can't be weighed exactly
_BITS = 1 << np.arange(len(BIDS), dtype=np.uint16)
_MASKS = np.arange(kernels.MOVES + 1, dtype=np.uint16)[:, None] & _BITS > 0


class PolicyGraph:
    """The positions of a bidding that given policies can come to, and how each ends.

    It covers one diagonal of `lattice` at a time, or a whole `lattice_of_all_rolls`. The budgets are counted from
    `start`. Call `enter`, `trace` and `back_up`, in that order.

    `most_asked` limits the positions that policies are asked about.
    """

    def __init__(
        self, game: SolvedGame[Bidding], start: Bidding, lattice: Lattice, endings: Endings, most_asked: float = np.inf
    ) -> None:
        self.game, self.start, self.lattice, self.endings = game, start, lattice, endings
        self.most_asked, self.asked = most_asked, 0
        cells = np.arange(lattice.plane)[:, None]
        self._budgets = (cells // lattice.budget_steps % (lattice.budgets + 1)).astype(np.int32)
        paid = lattice.budgets - self._budgets
        self.hp: Ints = start.hp - paid  # [cell, fighter]
        self._whole_budgets = (game.budgets(start) - paid).astype(np.int32)
        self._plays: Plays = np.zeros(4 * lattice.size, np.uint16)
        self._pending = np.zeros(lattice.size // 16 + 1, np.uint64)
        self._found, self._waiting, self._rows = np.empty((3, 4 * lattice.size), np.int32)
        self._best: Keys = np.empty((2, lattice.size), endings.keys.dtype)
        self._stops = np.empty(lattice.size, np.uint8)
        self.nodes: Nodes = self._found[:0]
        self._weights: list[Floats] = []

    def enter(self, number: int, opener: Side) -> None:
        """Go to a diagonal. The opener matters only where each side has a single turn."""
        lattice = self.lattice = self.lattice._replace(diagonal=number)
        planes = np.arange(0, lattice.size, lattice.plane)[:, None]
        reaches = lattice.lows + planes // np.maximum(1, lattice.reach_steps) % (lattice.tops - lattice.lows + 1)
        if not lattice.reach_steps[0]:
            reaches[:, 0] = number + reaches[:, 1:].sum(axis=1)
        self._short = np.maximum(0, -reaches).astype(np.int32)
        self.grid = Grid(
            reaches=np.maximum(0, reaches).astype(np.int32),
            budgets=self._budgets,
            places=self._places(),
            steps=np.array([self._step(by, at) for _, by, at, _ in BIDS]),
            verdicts=verdicts(self.game.rules, self.start.held),
            ends=self.endings.keys,
            open=self.game.rules.bidding == "open",
        )
        self._opener, self._solved = opener, False
        self._lengths: dict[Side, Nodes] = {}

    def _places(self) -> Any:
        return np.sum([offsets[left] for offsets, left in zip(self.endings.offsets, self.hp.T, strict=True)], axis=0)

    def cells_at_the_end(self) -> Ints:
        """The rows of `hp` with which the traced biddings can end."""
        last = self.nodes[(self.nodes & 2 == 0) & (self._plays[self.nodes] & 1 == 1)]
        return np.unique((last >> 2) % self.lattice.plane).astype(np.int64)

    def rank(self, endings: Endings) -> None:
        """Have `back_up` use these endings. Only policies that never look at the endings may have been traced."""
        self.endings = endings
        self.grid = self.grid._replace(places=self._places(), ends=endings.keys)

    def _step(self, by: int | None, at: int | None) -> int:
        if by is None or max(by, at or 0) >= len(self.start.hp):
            return 0
        lattice = self.lattice
        return int(lattice.budget_steps[by] if at is None else lattice.reach_steps[by] + lattice.reach_steps[at])

    def node(self, state: Bidding) -> int:
        """The node of a position in the lattice."""
        paid = np.subtract(self.start.hp, state.hp)
        return int(self.nodes_at(np.array(self.game.reaches(state)), state.turn, paid, state.stage))

    def nodes_at(self, reaches: Ints, turn: Side, paid: Any = 0, stage: Stage = Stage.SPENDING) -> Any:
        """The node for each row of `reaches`."""
        lattice = self.lattice
        states = (reaches - lattice.lows) @ lattice.reach_steps + (lattice.budgets - paid) @ lattice.budget_steps
        return 4 * states + 2 * (stage is Stage.SPENDING) + SIDES.index(turn)

    def trace(self, roots: Ints, players: Players, short: Sequence[int] | int = 0) -> None:
        """Find the `nodes` that follow from `roots`, and what is played at each. `short` is as in `Positions`."""
        self._plays[self.nodes] = 0
        self._weights, self._weighed = [np.zeros(0)], 0
        ways, askers = zip(
            *(self._way(players.get(side), side, np.array(short, np.int32)) for side in Side), strict=True
        )
        starts, count = np.unique(roots).astype(np.int32), 0
        while len(starts):
            lists = self._plays, self._pending, self._found[count:], self._waiting
            found, waiting = kernels.explore(self.grid, np.array(ways), starts, *lists)
            count, starts = count + found, self._waiting[:waiting].copy()
            self.nodes = self._found[:count]
            for side, asker in enumerate(askers):
                if asker and len(own := starts[starts & 1 == side]):
                    asker(own)
        self.nodes.sort(kind="stable")  # quick, since they come in runs

    def _way(self, player: Player | None, side: Side, short: Rows) -> tuple[int, Callable[[Nodes], None] | None]:
        if player is None:
            return kernels.RESPOND, None
        if opponent := _opponent(player, self.game):
            ways = {"random": kernels.RANDOM, "never": NEVER, "lead": opponent.allowance(self.start, side)}
            return ways[opponent.kind], None
        if _plays_best(player, self.game):
            self._solve()
            return kernels.ASK, partial(self._play_best, side)
        return kernels.ASK, partial(self._ask, player, side, short)

    def _solve(self) -> None:
        if not self._solved:
            grid = self.grid
            hands_over = np.array([grid.open or side is self._opener for side in Side], np.int64)
            one_position.equilibrium(
                self.lattice, grid.ends, grid.places, grid.verdicts, hands_over, self._best, self._stops
            )
            self._solved = True

    def _play_best(self, side: Side, nodes: Nodes) -> None:
        if side not in self._lengths:
            self._lengths[side] = np.zeros(self.lattice.size, np.int32)
        tables = self._best, self._stops, self._lengths[side]
        self._plays[nodes] = kernels.first_moves(self.grid, SIDES.index(side), nodes, *tables)

    def _ask(self, policy: Any, side: Side, short: Rows, waiting: Nodes) -> None:
        again = self.asked < _ASKED_TWICE
        self.asked += len(waiting)
        if self.asked > self.most_asked:
            raise TooLarge(f"it would have to be asked about more than {self.most_asked:,.0f} positions")
        for first in range(0, len(waiting), _BATCH):
            nodes = waiting[first : first + _BATCH]
            planes, cells = np.divmod(nodes >> 2, np.int32(self.lattice.plane))
            budgets, reaches = self._whole_budgets.take(cells, axis=0), self.grid.reaches.take(planes, axis=0)
            mask = _MASKS.take(self._plays[nodes], axis=0)
            shorts = short + self._short.take(planes, axis=0)
            positions = Positions(self.game, self.start, side, nodes & 2 == 0, budgets, reaches, mask, shorts)
            answers = ask(policy, positions)
            if again and not first and not _same(answers, ask(policy, positions)):
                raise BadInput("the agent answers one position in different ways. Have it return probabilities")
            self._record(nodes, answers)

    def _record(self, nodes: Nodes, answers: NDArray[Any]) -> None:
        if answers.ndim == 1:
            self._plays[nodes] = _BITS[answers]
            return
        played = answers > 0
        ends = self._weighed + np.cumsum(counts := played.sum(axis=1))
        self._plays[nodes], self._rows[nodes] = played @ _BITS | kernels.WEIGHTED, ends - counts
        self._weights.append(answers[played])
        self._weighed = int(ends[-1])

    def back_up(self, measures: Floats = FIELDS, judged: Side | None = None) -> None:
        """Work out `expected`, with a column for each row of `measures`, which weigh an outlook's fields.

        A responder ranks endings in full only if every field is measured. Otherwise it keeps the first measure low.
        For a `judged` side, the one measure is its value, and the tallies of `following.judge` follow it.
        """
        weights, ranked = np.concatenate(self._weights), product(self.endings.ranked, measures.T)
        gains = np.zeros((0, 0))
        if judged:
            self._solve()
            played = self.nodes, self._plays, weights, self._rows
            gains = kernels.judge(self.grid, SIDES.index(judged), *played, self._best, ranked[:, 0].copy())
            ranked = np.pad(ranked, ((0, 0), (0, kernels.TALLIES)))
        prefers = np.full((len(Side), 1, ranked.shape[1]), -1.0)
        if measures is FIELDS:
            prefers = np.array([preferences(self.game.motives, side) for side in Side])
        self._pool = np.empty((len(ranked) + len(self.nodes), ranked.shape[1]))
        self._pool[: len(ranked)] = ranked
        kernels.back_up(self.grid, self.nodes, self._plays, weights, prefers, gains, self._pool, self._rows)

    def played(self, node: int) -> list[Move]:
        """The moves that are followed from a node: none, if it was not found."""
        return [BIDS[move] for move in np.flatnonzero(_MASKS[self._plays[node] & kernels.MOVES])]

    def expected(self, nodes: Any) -> Floats:
        """What `back_up` found at each of `nodes`."""
        found: Floats = self._pool[self._rows[nodes]]
        return found


def _same(answers: NDArray[Any], others: NDArray[Any]) -> bool:
    return answers.shape == others.shape and np.allclose(answers, others, atol=1e-6)


def by_reach(player: Player, game: SolvedGame[Bidding]) -> bool:
    """Whether `player` is blind to the score of a fighter who is out of the bidding."""
    if isinstance(player, BatchPolicy):
        return player.by_reach
    return bool(_opponent(player, game) or _plays_best(player, game))


def _opponent(player: Player, game: SolvedGame[Bidding]) -> Opponent | None:
    if isinstance(player, FixedPolicy) and isinstance(own := player.game, SolvedGame):
        return player.opponent if (own.floors, own.rules) == (game.floors, game.rules) else None
    return player if isinstance(player, Opponent) else None


def _plays_best(player: Player, game: SolvedGame[Bidding]) -> bool:
    if not isinstance(player, SolvedContest):
        return False
    return (player.game.start(), player.game.setup, player.game.motives) == (game.start(), game.setup, game.motives)
