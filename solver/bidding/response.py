"""The exact best response to any policy, from one position in a bidding."""

from collections import deque

import numpy as np

from ...rules import PASS, BadInput, Move, Side
from ...rules.bhakashal.bidding import MOST_ROLLING, Bidding, Stage
from ..budget import EXACT_BUDGET, SHRINK, Work
from ..outlook import Outlook, better, preference
from ..search import TooLarge
from .batch import BatchPolicy, Player, Rival
from .endings import Endings, contest_endings, ended
from .lattice import budgets_in_play, count_states, graph_work, make_lattice
from .policy_graph import PolicyGraph
from .table import ContestGame
from .turn import Turn

_SECONDS_IN_A_BATCH, _SECONDS_ALONE = 2e-6, 2e-5  # to ask about one position


def response_work(game: ContestGame, root: Bidding) -> Work:
    """What a `Response` would take, besides asking the policy."""
    return graph_work(count_states(game, root))


class Response:
    """`responder`'s best play against any policy. It answers as a `Table` does, and past `budget` raises `TooLarge`."""

    def __init__(
        self,
        game: ContestGame,
        root: Bidding,
        budget: Work,
        against: Rival,
        *,
        responder: Side,
        endings: Endings | None = None,
    ) -> None:
        self.game, self.root, self.endings = game, root, endings
        if len(root.hp) > 1 + MOST_ROLLING:
            raise BadInput(
                f"advice against {against.name} is for at most {MOST_ROLLING} grapplers. Try a habit or a read"
            )
        try:
            if not (work := response_work(game, root)).fits(budget):
                raise TooLarge(f"it would take about {work}")
            self._short = self._short_of(root)
            self._graph = self._trace(against.policy, responder, budget)
        except TooLarge as error:
            longer = "" if budget == EXACT_BUDGET else "; `exact=True` allows more time"
            cause = f"this position is too large for a best response to {against.name}: {error}"
            raise TooLarge(f"{cause}. {SHRINK}{longer}") from None

    def _short_of(self, state: Bidding) -> list[int]:
        miss, budgets = self.game.rules.critical - 1, self.game.budgets(state)
        return [max(0, miss - score - budget) for score, budget in zip(state.scores, budgets, strict=True)]

    def _trace(self, policy: Player, responder: Side, budget: Work) -> PolicyGraph:
        game, root, budgets = self.game, self.root, budgets_in_play(self.game, self.root)
        lattice = make_lattice(budgets, game.reaches(root), None)
        endings = self.endings or contest_endings(game.setup, game.motives, root.hp, budgets)
        most_asked = budget.seconds / (_SECONDS_IN_A_BATCH if isinstance(policy, BatchPolicy) else _SECONDS_ALONE)
        graph = PolicyGraph(game, root, lattice, endings, most_asked)
        graph.enter(lattice.diagonal, root.turn if root.stage is Stage.SPENDING else root.turn.other)
        graph.trace(np.array([graph.node(root)]), {responder.other: policy}, self._short)
        graph.back_up()
        return graph

    def holds(self, state: Bidding) -> bool:
        """Whether play against the policy can come to `state`."""
        lattice, reaches = self._graph.lattice, np.array(self.game.reaches(state))
        paid = np.subtract(self.root.hp, state.hp)
        return bool(
            ((paid >= 0) & (paid <= lattice.budgets) & (lattice.lows <= reaches) & (reaches <= lattice.tops)).all()
            and 2 * reaches[0] - reaches.sum() == lattice.diagonal
            and self._short_of(state) == self._short
            and self._graph.played(self._graph.node(state))
        )

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which it holds."""
        if state.stage is not Stage.OVER:
            return Outlook(*self._graph.expected(self._graph.node(state)).tolist())
        return ended(self.game, state, self.endings)

    def turn(self, state: Bidding) -> Turn:
        """The responder's best turn from `state`, with the fewest points among those that end alike."""
        motives = self.game.motives

        def rank(later: Bidding) -> tuple[float, ...]:
            return preference(self.outlook(later), state.turn, motives[state.turn], motives[state.turn.other])

        best, queue, seen = rank(state), deque[tuple[Bidding, list[Move]]]([(state, [])]), {state}
        while True:
            here, points = queue.popleft()
            for move in self.game.moves(here):
                if (later := self.game.after(here, move)) not in seen and not better(best, rank(later)):
                    if move == PASS:
                        return Turn.of(state, points)
                    seen.add(later)
                    queue.append((later, [*points, move]))

    def reply(self, state: Bidding) -> Turn | None:
        """The agent's turn from `state`, unless it leaves some of that to chance."""
        graph, here, points = self._graph, state, list[Move]()
        while (played := graph.played(graph.node(here))) != [PASS]:
            if len(played) > 1:
                return None
            here, points = self.game.after(here, played[0]), points + played
        return Turn.of(state, points)
