"""A solved position: the ending and the best turn for it, and for every position that can follow."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...rules import PASS, Move, Side
from ...rules.bhakashal.bidding import Bidding, Stage, resolve
from ...rules.game import SIDES, WIN
from ..budget import Work
from ..kernels import one_position
from ..outlook import Outlook, better, preference
from ..solved import SolvedGame
from .endings import RESULTS, Endings, Floats, contest_endings, contest_endings_work, verdicts
from .lattice import budgets_in_play, count_states, make_lattice
from .opponents import Opponent
from .turn import Turn

ContestGame = SolvedGame[Bidding]


def table_work(game: ContestGame, root: Bidding, against: Opponent | None = None) -> Work:
    """What `Table(game, root, against)` would take."""
    budgets, states = budgets_in_play(game, root), count_states(game, root)
    ranking, key_bytes = contest_endings_work(budgets)
    seconds, memory = (1.2e-8, 2 * key_bytes + 1) if against is None else (5e-8, 13)
    if against and against.kind == "random":
        seconds, memory = 2e-7, 9 + 16 * len(Outlook._fields)
    rows = states / (budgets[0] + 1)
    return Work(ranking.seconds + states * seconds + rows * 3e-8, ranking.memory + states * memory)


class Table:
    """The equilibrium from `root`, or the best response `against` a fixed opponent by `responder`, who is by default
    the root's mover.

    `endings` says how the game goes on after the bidding; by default the contest is all there is. With `tops`, the
    table also holds every position on the root's diagonal with reaches up to those, and so serves many rolls.
    """

    def __init__(
        self,
        game: ContestGame,
        root: Bidding,
        against: Opponent | None = None,
        *,
        responder: Side | None = None,
        endings: Endings | None = None,
        tops: Sequence[int] | None = None,
    ) -> None:
        self.game, self.root, self.against, self.responder = game, root, against, responder or root.turn
        budgets = game.budgets(root) if tops else budgets_in_play(game, root)
        self.endings = endings or contest_endings(game.setup, game.motives, root.hp, budgets)
        self.lattice = make_lattice(budgets, game.reaches(root), tops)
        self._limits = [field.tolist() for field in self.lattice[:5]]  # lists are quicker than arrays from Python
        opens = root.stage is Stage.SPENDING
        self._hands_over = {side: game.rules.bidding == "open" or (opens and side is root.turn) for side in Side}
        self._outlooks: dict[int, Outlook] = {}
        self.stops = np.empty(self.lattice.size, np.uint8)
        self.best, self._pool = self._solve()

    @cached_property
    def bytes(self) -> int:
        """The memory in use. Planes that the target's reach rules out are never touched, and so take none."""
        lattice, reach = self.lattice, np.array(self.lattice.diagonal)
        for low, top in zip(lattice.lows[1:], lattice.tops[1:], strict=True):
            reach = np.add.outer(reach, np.arange(low, top + 1))
        return int(np.mean((reach >= 0) & (reach <= lattice.tops[0])) * (self.best.nbytes + self.stops.nbytes))

    def _solve(self) -> tuple[NDArray[Any], Floats]:
        root, lattice, endings, side = self.root, self.lattice, self.endings, self.responder
        places = np.zeros((), np.int64)
        for who in (*range(1, len(root.hp)), 0):
            places = np.add.outer(places, endings.offsets[who][root.hp[who] - lattice.budgets[who] : root.hp[who] + 1])
        hands_over = np.array([self._hands_over[each] for each in Side], np.int64)
        shared = (places.ravel(), verdicts(self.game.rules, root.held), hands_over)
        if self.against is None:
            keys = np.empty((2, lattice.size), endings.keys.dtype)
            one_position.equilibrium(lattice, endings.keys, *shared, keys, self.stops)
            return keys, endings.ranked
        limits = {
            "never": one_position.NEVER,
            "random": one_position.RANDOM,
            "lead": self.against.allowance(root, side.other),
        }
        pool = np.empty(
            (len(endings.ranked) + 2 * lattice.size * (self.against.kind == "random"), len(Outlook._fields))
        )
        pool[: len(endings.ranked)] = endings.ranked
        prefers = np.array(self._preference(Outlook(*np.eye(len(Outlook._fields))), side))
        ours, their_win, limit = SIDES.index(side), RESULTS.index(WIN[side.other]), limits[self.against.kind]
        rows = np.empty((2, lattice.size), np.int32)
        ends = (endings.keys >> endings.half).astype(np.int64)
        one_position.respond(lattice, ends, *shared, ours, their_win, limit, prefers, pool, rows, self.stops)
        return rows, pool

    def index(self, state: Bidding) -> int | None:
        """Where `state` is in `best` and `stops`, if it is in the table."""
        budgets, lows, tops, budget_steps, reach_steps = self._limits
        reaches = self.game.reaches(state)
        if 2 * reaches[0] - sum(reaches) != self.lattice.diagonal:
            return None
        index = 0
        for who, reach in enumerate(reaches):
            paid = self.root.hp[who] - state.hp[who]
            if not (0 <= paid <= budgets[who] and lows[who] <= reach <= tops[who]):
                return None
            index += (budgets[who] - paid) * budget_steps[who] + (reach - lows[who]) * reach_steps[who]
        return index

    def _place(self, state: Bidding) -> int:
        if (index := self.index(state)) is None:
            raise KeyError(f"{state} does not follow from {self.root}")
        return index

    def _tabled(self, state: Bidding) -> bool:
        """An answer that has spent nothing yet is one step from the table, which saves half of its memory."""
        return (state.stage is Stage.SPENDING) == self._hands_over[state.turn]

    def _preference(self, outlook: Outlook, side: Side) -> tuple[float, ...]:
        return preference(outlook, side, self.game.motives[side], self.game.motives[side.other])

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`."""
        if state.stage is Stage.OVER:
            row = self.endings.rank(resolve(state.scores, state.held, self.game.rules).result, state.hp)
        elif self._tabled(state):
            row = int(self.best[SIDES.index(state.turn), self._place(state)])
            if self.against is None:
                high, low = divmod(row, 1 << self.endings.half)
                row = high if state.turn is Side.TARGET else low
        elif self.against and state.turn is not self.responder:
            choices = self.against.policy(self.game).choices(state)
            return Outlook.mixed((self.outlook(self.game.after(state, move)), p) for move, p in choices)
        else:
            return self.outlook(self.game.after(state, self._best_moves(state)[0]))
        if row not in self._outlooks:
            self._outlooks[row] = Outlook(*self._pool[row].tolist())
        return self._outlooks[row]

    def _best_moves(self, state: Bidding) -> list[Move]:
        moves = self.game.moves(state)
        ranks = [self._preference(self.outlook(self.game.after(state, move)), state.turn) for move in moves]
        top = ranks[0]
        for rank in ranks:
            top = rank if better(rank, top) else top
        return [move for move, rank in zip(moves, ranks, strict=True) if not better(top, rank)]

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`, with the fewest points among those that end alike."""
        if self.against and state.turn is not self.responder:
            return self.against.turn(self.game, state)
        if not self._tabled(state):
            moves = self._best_moves(state)
            turns = (self.turn_starting(state, move) for move in ([PASS] if PASS in moves else moves))
            return min(turns, key=lambda turn: turn.points)
        side, start = SIDES.index(state.turn), self._place(state)
        if self.stops[start] >> side & 1:
            return Turn.of(state)
        drop = start - one_position.shortest_turn(self.lattice, side, self.best[side], self.stops, start)
        budgets, lows, tops, budget_steps, reach_steps = self._limits
        pay = [drop // step % (budget + 1) for budget, step in zip(budgets, budget_steps, strict=True)]
        lower = [drop // reach_steps[who] % (tops[who] - lows[who] + 1) for who in range(1, len(pay))]
        return Turn(state.turn, tuple(pay), (0, *lower))

    def turn_starting(self, state: Bidding, move: Move) -> Turn:
        """The best turn that begins with `move`."""
        return Turn.of(state, [] if move == PASS else [move, *self.turn(self.game.after(state, move)).moves])
