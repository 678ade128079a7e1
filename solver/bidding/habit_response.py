"""The best play against a read of the opponent's habits. A fixed opponent is a read of one habit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage, paid_by
from ...rules.game import SIDES, WIN
from ..blas import product
from ..budget import SHRINK, Work
from ..kernels import against_habits as kernel
from ..kernels.arrays import COLUMNS, Floats, Ints, Rows
from ..outlook import Outlook
from ..reads import Read
from ..search import TooLarge
from ..solved import SolvedGame
from .endings import RESULTS, Endings, preferences, verdicts
from .lattice import in_the_bidding
from .turn import Turn

STEP_SECONDS = 2.5e-7
_LEAST_STEPS = 2000
# The kinds of bid to search, with a share of the time. Each is tried if those before it ran out of theirs.
Attempts = Sequence[tuple[int, float]]
_EVERY_BID: Attempts = ((kernel.EVERY_BID, 0.35),)
LIKELY_BIDS: Attempts = ((kernel.LIKELY_BIDS, 0.15), (kernel.LEADS_ONLY, 0.05), (kernel.NO_BIDS, 0))
_STAGES = {  # by whether the advised side is to move
    (True, Stage.SPENDING): [kernel.SPENDING],
    (True, Stage.ANSWERING): [kernel.ANSWERING],
    (False, Stage.SPENDING): [kernel.OTHER_OPENS_LEADING, kernel.OTHER_OPENS_PASSING],
    (False, Stage.ANSWERING): [kernel.OTHER_ANSWERS],
}


class HabitSearch:
    """`side`'s best play against `read`, from positions of the `fighters` whose HP are counted from `start`.

    With `soonest`, of turns with equal value it takes the one that ends the bidding soonest, before other tie-breaks.
    """

    def __init__(
        self,
        game: SolvedGame[Bidding],
        start: Bidding,
        fighters: Sequence[int],
        side: Side,
        read: Read,
        budget: Work,
        endings: Endings | None = None,
        soonest: bool = False,
    ) -> None:
        self.game, self.start, self.fighters, self.side = game, start, fighters, side
        whole_budgets = game.budgets(start)
        self._budgets = np.array([whole_budgets[who] for who in fighters], np.int64)
        self._own = np.array([bool(who) == (side is Side.GRAPPLERS) for who in fighters])
        paid = paid_by(start, side.other)
        prefers = np.zeros((8, kernel.POINTS + 1))
        prefers[:6, :COLUMNS] = preferences(game.motives, side)
        prefers[6, kernel.POINTS] = prefers[7, kernel.TURNS] = -1
        # By fighter and budget. Past his own budget, his row repeats.
        hp = np.array([start.hp[who] for who in fighters])[:, None]
        hp = np.minimum(hp, hp - self._budgets[:, None] + np.arange(self._budgets.max() + 1))
        worth = prefers[0, :COLUMNS]
        self._problem = kernel.Problem(
            side=SIDES.index(side),
            open=game.rules.bidding == "open",
            bids=kernel.EVERY_BID,
            verdicts=verdicts(game.rules, start.held),
            limits=np.array([min(limit, max(0, limit - paid)) for limit in read.limits], np.int64),
            weights=np.divide(read.weights, max(read.weights)),
            budgets=self._budgets,
            prefers=prefers[[0, 7, 1, 2, 3, 4, 5, 6]] if soonest else prefers,
            **(self._contest_endings(hp, worth) if endings is None else self._given_endings(hp, worth, endings)),
        )
        width = 2 * len(fighters) + kernel.MORE_INTS
        nodes = int(min(budget.memory / (4 * width + 8 * kernel.FLOATS + 16), budget.seconds / STEP_SECONDS))
        nodes = max(nodes, _LEAST_STEPS)
        # Only what is used is ever touched, and so takes memory.
        tables = np.empty((nodes, width), np.int32), np.empty((nodes, kernel.FLOATS)), np.empty(4 * nodes, np.int32)
        scratch = np.empty(width, np.int32), np.empty(kernel.POINTS + 1), np.empty((2, len(fighters)), np.int64)
        self._memory = kernel.Memory(*tables, np.zeros(3, np.int64), *scratch)

    def _contest_endings(self, hp: Ints, worth: Floats) -> dict[str, Any]:
        """A contest's outlook is a sum over the fighters, so its endings need not be listed."""
        game, fields = self.game, Outlook._fields
        halves = np.array([game.setup.fighters[who].half for who in self.fighters])[:, None]
        losses = np.zeros((*hp.shape, COLUMNS))
        for side, rows in ((Side.TARGET, slice(1)), (Side.GRAPPLERS, slice(1, None))):
            losses[rows, :, fields.index(f"{side}_hp")] = (hp - hp[:, -1:])[rows]
            losses[rows, :, fields.index(f"{side}_wounded")] = ((hp < halves) & (hp[:, -1:] >= halves))[rows]
        ranked = np.array([Outlook.at(game, self.start, result) for result in RESULTS])
        spite, tops = float(max(0, game.motives[self.side].spite)), self._tops(product(ranked, worth))
        counted = np.where(self._own, -1, spite)[:, None] * (hp[:, -1:] - hp)  # by the ceilings, or as spite
        yet_to_come = np.maximum.accumulate(losses @ worth - counted, axis=1)
        return {
            "places": np.zeros(hp.shape, np.int64),
            "ranks": np.arange(len(RESULTS), dtype=np.int64)[:, None].copy(),
            "ranked": ranked,
            "losses": losses,
            "ceilings": tops[:, None] - np.arange(self._budgets.sum() + 1),
            "hopes": yet_to_come + counted * ~self._own[:, None],
            "spite": spite,
        }

    def _given_endings(self, hp: Ints, worth: Floats, endings: Endings) -> dict[str, Any]:
        places = np.array([endings.offsets[who][left] for who, left in zip(self.fighters, hp, strict=True)], np.int64)
        places[0] += endings.place(self.start.hp) - places[:, -1].sum()  # for those who are out of the bidding
        ranks = (endings.keys >> endings.half).astype(np.int64)
        # Each side's distinct parts of a place; the advised side's together with what it has paid.
        span, own, other = self._budgets.sum() + 1, np.zeros(1, np.int64), np.zeros(1, np.int64)
        for parts, left, is_own in zip(places, hp, self._own, strict=True):
            if is_own:
                own = np.unique(np.add.outer(own, parts * span + left[-1] - left))
            else:
                other = np.unique(np.add.outer(other, parts))
        tops, ceilings = self._tops(product(endings.ranked, worth)[ranks]), np.full((span, 2), -np.inf)
        np.maximum.at(ceilings, own % span, tops[:, np.add.outer(own // span, other)].max(axis=2).T)
        return {
            "places": places,
            "ranks": ranks,
            "ranked": np.ascontiguousarray(endings.ranked, np.float64),
            "losses": np.zeros((*hp.shape, COLUMNS)),
            "ceilings": np.maximum.accumulate(ceilings[::-1])[::-1].T.copy(),
            "hopes": np.zeros(hp.shape),
            "spite": 0.0,
        }

    def _tops(self, values: Floats) -> Floats:
        """From values by result: that of the opponent's win, and the highest."""
        return np.array([values[RESULTS.index(WIN[self.side.other])], values.max(axis=0)])

    def consider(self, bids: int) -> None:
        """Search only these of the side's bids from now on."""
        if bids != self._problem.bids:
            self._problem = self._problem._replace(bids=bids)
            self.forget()

    def forget(self) -> None:
        """Drop all that has been searched."""
        self._memory.counts[:] = 0

    @property
    def seconds(self) -> float:
        """The work that the last `solve` took."""
        return int(self._memory.counts[kernel.STEPS]) * STEP_SECONDS

    def solve(self, positions: Rows, mover: Side, stage: Stage, seconds: float) -> tuple[Floats, Ints] | None:
        """The outlooks of `positions`, rows of reaches and then budgets, unless that is over `seconds` of work.

        With them comes the `pay` and `lower` of the side's turn in the last position.
        """
        stages = _STAGES[mover is self.side, stage]
        roots = np.zeros((len(stages), len(positions), self._memory.key.size), np.int32)
        roots[..., : positions.shape[1]], roots[..., kernel.END_HABIT] = positions, len(self._problem.limits)
        roots[..., kernel.STAGE].T[:] = stages
        outlooks, turn = np.empty((*roots.shape[:2], COLUMNS)), np.zeros((2, len(self.fighters)), np.int64)
        self._memory.counts[kernel.STEPS] = 0
        limited = roots.reshape(-1, roots.shape[2]), max(_LEAST_STEPS, int(seconds / STEP_SECONDS))
        if kernel.respond(self._problem, self._memory, *limited, outlooks.reshape(-1, COLUMNS), turn):
            return outlooks.sum(axis=0), turn
        return None


class HabitResponse:
    """`responder`'s best play against `read`. It answers as a `Table` does, until the opponent has paid more.

    It raises `TooLarge` for a position in which trying every bid is more work than `budget`. With `LIKELY_BIDS` as its
    `attempts` it never does, and gives the true outlook of the best plan that can be made of fewer kinds of bid.
    """

    def __init__(
        self,
        game: SolvedGame[Bidding],
        root: Bidding,
        budget: Work,
        read: Read,
        responder: Side,
        endings: Endings | None = None,
        soonest: bool = False,
        attempts: Attempts = _EVERY_BID,
    ) -> None:
        self.game, self.root, self._budget, self._attempts = game, root, budget, attempts
        self._search = HabitSearch(game, root, in_the_bidding(game, root), responder, read, budget, endings, soonest)
        self._solved: dict[Bidding, tuple[Outlook, Turn]] = {}
        self._solve(root)

    def holds(self, state: Bidding) -> bool:
        """Whether `state` follows from the root with nothing more paid by the opponent."""
        game, root, search = self.game, self.root, self._search
        fighters = zip(root.hp, state.hp, game.budgets(root), game.budgets(state), game.reaches(state), strict=True)
        for who, (hp, left, budget, budget_left, reach) in enumerate(fighters):
            free = who in search.fighters and bool(who) == (search.side is Side.GRAPPLERS)
            if hp - left != budget - budget_left or left > hp or (left < hp and not free):
                return False
            if reach and who not in search.fighters:
                return False
        return True

    def _solve(self, state: Bidding) -> tuple[Outlook, Turn]:
        if state not in self._solved:
            fighters, lists = self._search.fighters, (self.game.reaches(state), self.game.budgets(state))
            position = np.array([[numbers[who] for numbers in lists for who in fighters]])
            while True:
                bids, share = self._attempts[0]
                self._search.consider(bids)
                if found := self._search.solve(position, state.turn, state.stage, share * self._budget.seconds):
                    break
                if len(self._attempts) == 1:
                    raise TooLarge(f"an exact answer would take over {self._budget}. {SHRINK}")
                self._attempts = self._attempts[1:]
            turn = Turn.among(state, fighters, *found[1].tolist())
            self._solved[state] = Outlook(*found[0][0].tolist()), turn
        return self._solved[state]

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which it holds."""
        return self._solve(state)[0]

    def turn(self, state: Bidding) -> Turn:
        """The responder's best turn."""
        return self._solve(state)[1]
