"""A solved position: the ending and the best turn for it, and for every position that can follow."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...rules import PASS, Side
from ...rules.bhakashal.bidding import Bidding, Stage, resolve
from ...rules.game import SIDES
from ..budget import Work
from ..kernels import one_position
from ..outlook import Outlook
from ..solved import SolvedGame
from .endings import RESULTS, Endings, contest_endings, contest_endings_work, verdicts
from .lattice import budgets_in_play, count_states, in_the_bidding, make_lattice
from .turn import Turn

ContestGame = SolvedGame[Bidding]


def table_work(game: ContestGame, root: Bidding) -> Work:
    """What a `Table` would take."""
    budgets, states = budgets_in_play(game, root), count_states(game, root)
    ranking, key_bytes = contest_endings_work(budgets)
    seconds = states * 1.2e-8 + states / (budgets[0] + 1) * 3e-8
    return Work(ranking.seconds + seconds, ranking.memory + states * (2 * key_bytes + 1))


class Table:
    """The equilibrium from `root`.

    `endings` says how the game goes on after the bidding; by default the contest is all there is. With `tops`, the
    table also holds every position on the root's diagonal with reaches up to those, and so serves many rolls.
    """

    def __init__(
        self, game: ContestGame, root: Bidding, *, endings: Endings | None = None, tops: Sequence[int] | None = None
    ) -> None:
        self.game, self.root = game, root
        budgets, reaches = game.budgets(root) if tops else budgets_in_play(game, root), game.reaches(root)
        self.endings = endings = endings or contest_endings(game.setup, game.motives, root.hp, budgets)
        self._fighters = fighters = range(len(root.hp)) if tops else in_the_bidding(game, root)
        self._others = [who for who in range(len(root.hp)) if who not in fighters]
        self.lattice = make_lattice([budgets[who] for who in fighters], [reaches[who] for who in fighters], tops)
        self._limits = [field.tolist() for field in self.lattice[:5]]  # lists are quicker than arrays from Python
        opens = root.stage is Stage.SPENDING
        self._hands_over = [game.rules.bidding == "open" or (opens and side is root.turn) for side in SIDES]
        self._outlooks: dict[int, Outlook] = {}
        places = np.array(sum(endings.offsets[who][root.hp[who]] for who in self._others), np.int64)
        for who in (*fighters[1:], 0):
            places = places[..., None] + endings.offsets[who][root.hp[who] - budgets[who] : root.hp[who] + 1]
        self.best, self.stops = (
            np.empty((2, self.lattice.size), endings.keys.dtype),
            np.empty(self.lattice.size, np.uint8),
        )
        rules = verdicts(game.rules, root.held), np.array(self._hands_over, np.int64)
        one_position.equilibrium(self.lattice, endings.keys, places.ravel(), *rules, self.best, self.stops)

    @cached_property
    def bytes(self) -> int:
        """The memory in use. Planes that the target's reach rules out are never touched, and so take none."""
        lattice, reach = self.lattice, np.array(self.lattice.diagonal)
        for low, top in zip(lattice.lows[1:], lattice.tops[1:], strict=True):
            reach = np.add.outer(reach, np.arange(low, top + 1))
        return int(np.mean((reach >= 0) & (reach <= lattice.tops[0])) * (self.best.nbytes + self.stops.nbytes))

    def _index(self, state: Bidding) -> int | None:
        """Where `state` is in `best` and `stops`, if it is in the table."""
        budgets, lows, tops, budget_steps, reach_steps = self._limits
        reaches, start = self.game.reaches(state), self.root.hp
        if 2 * reaches[0] - sum(reaches) != self.lattice.diagonal:
            return None
        if any(reaches[who] or start[who] != state.hp[who] for who in self._others):
            return None
        index = 0
        for place, who in enumerate(self._fighters):
            paid, above = start[who] - state.hp[who], reaches[who] - lows[place]
            if not (0 <= paid <= budgets[place] and above >= 0 and reaches[who] <= tops[place]):
                return None
            index += (budgets[place] - paid) * budget_steps[place] + above * reach_steps[place]
        return index

    def holds(self, state: Bidding) -> bool:
        """Whether `state` is in the table."""
        return self._index(state) is not None

    def _place(self, state: Bidding) -> int:
        if (index := self._index(state)) is None:
            raise KeyError(f"{state} does not follow from {self.root}")
        return index

    def _tabled(self, state: Bidding) -> bool:
        """An answer that has spent nothing yet is one step from the table, which saves half of its memory."""
        return (state.stage is Stage.SPENDING) == self._hands_over[state.turn is Side.GRAPPLERS]

    def _key(self, state: Bidding, side: Side) -> int:
        """The ending that `state` leads to, as a number that is higher the better `side` ranks it."""
        endings, mover = self.endings, state.turn
        if state.stage is Stage.OVER:
            result = resolve(state.scores, state.held, self.game.rules).result
            key, mover = int(endings.keys[RESULTS.index(result), endings.place(state.hp)]), Side.TARGET
        elif self._tabled(state):
            key = int(self.best[int(mover is Side.GRAPPLERS), self._place(state)])
        else:
            key = max(self._key(self.game.after(state, move), mover) for move in self.game.moves(state))
        high, low = divmod(key, 1 << endings.half)
        return key if side is mover else low << endings.half | high

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`."""
        row = self._key(state, Side.TARGET) >> self.endings.half
        if row not in self._outlooks:
            self._outlooks[row] = Outlook(*self.endings.ranked[row].tolist())
        return self._outlooks[row]

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`, with the fewest points among those that end alike."""
        if not self._tabled(state):
            keys = {move: self._key(self.game.after(state, move), state.turn) for move in self.game.moves(state)}
            if keys[PASS] == (top := max(keys.values())):
                return Turn.of(state)
            best = (move for move, key in keys.items() if key == top)
            turns = (Turn.of(state, [move, *self.turn(self.game.after(state, move)).moves]) for move in best)
            return min(turns, key=lambda turn: turn.points)
        side, start = SIDES.index(state.turn), self._place(state)
        if self.stops[start] >> side & 1:
            return Turn.of(state)
        drop = start - one_position.shortest_turn(self.lattice, side, self.best[side], self.stops, start)
        budgets, lows, tops, budget_steps, reach_steps = self._limits
        pay = [drop // step % (budget + 1) for budget, step in zip(budgets, budget_steps, strict=True)]
        lower = [drop // reach_steps[place] % (tops[place] - lows[place] + 1) for place in range(1, len(pay))]
        return Turn.among(state, self._fighters, pay, [0, *lower])
