"""The exact best response to a policy over a small Bhakashal fight.

Plain search follows the rounds. The biddings hold nearly all of the positions, so each contest's are followed for every
roll at once, by a `PolicyGraph`.
"""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from ...rules import CHANCE, Move, Policy, Side
from ...rules.bhakashal.bidding import NO_ROLL, RESULTS, Bidding
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.dice import D20
from ...solver.bidding.batch import Player
from ...solver.bidding.endings import Endings, contest_endings
from ...solver.bidding.lattice import lattice_of_all_rolls
from ...solver.bidding.opponents import RANDOM, with_habit
from ...solver.bidding.policy_graph import PolicyGraph
from ...solver.outlook import Outlook
from ...solver.play.bout import Bout
from ...solver.play.policies import NamedAgent, Observing
from ...solver.play.rows import ObservedBidding
from ...solver.search import Search

_MOST_ROLLS = 1_500_000  # in all of a fight's contests, at every HP that they may begin with


def fits(bout: Bout) -> bool:
    """Whether a best response takes at most a few minutes."""
    setup = bout.scenario.setup
    contests = setup.encounter.rounds * (1 + setup.encounter.pursuits) * 2 ** len(setup.grapplers) * math.prod(setup.hp)
    return not bout.full and contests * len(D20) ** len(setup.fighters) <= _MOST_ROLLS


def exploited(bout: Bout, agent: NamedAgent, side: Side) -> float:
    """What `agent` gets from `side` against a best response."""
    return bout.worth(_Response(bout, agent, side).search.outlook(bout.start), side)


class _Response:
    def __init__(self, bout: Bout, agent: NamedAgent, side: Side) -> None:
        self._game, self._fight, self._agent, self._side = bout.bidding_game, cast(Fight, bout.engine), agent, side
        self._policy, self._asked = agent.policy(bout), 0
        self.search = Search(bout.game, bout.motives, {side: self._policy}, valuer=self._before_the_dice)

    def _before_the_dice(self, state: Position) -> Outlook | None:
        if state.step is not Step.CONTEST:
            return None
        game = self._game
        while game.mover(state) is CHANCE:
            state = game.after_roll(state, 1)
        lowest = cast(Bidding, state.bidding)
        faces = [range(1 if score == NO_ROLL else len(D20)) for score in lowest.scores]
        rolls = np.stack(np.meshgrid(*faces), axis=-1).reshape(-1, len(faces))
        reaches = rolls + lowest.scores + game.budgets(lowest) - game.rules.critical + 1
        tops = reaches.max(axis=0)
        budgets = (game.budgets(lowest) * (tops > 0)).tolist()
        lattice = lattice_of_all_rolls(budgets, np.minimum(0, reaches.min(axis=0)).tolist(), tops.tolist())
        graph = PolicyGraph(game, lowest, lattice, contest_endings(game.setup, game.motives, lowest.hp, budgets))
        graph.asked = self._asked  # so that only the first answers are asked for twice
        graph.enter(0, lowest.turn)
        graph.trace(roots := graph.nodes_at(reaches, lowest.turn), {self._side: self._player(state)})
        self._asked = graph.asked
        graph.rank(self._endings(state, graph))
        graph.back_up()
        return Outlook(*graph.expected(roots).mean(axis=0).tolist())

    def _player(self, root: Position) -> Player:
        if (habits := self._agent.habits) and len(habits.limits) == 1:
            return with_habit(habits.limits[0])
        if self._agent.at_random:
            return RANDOM
        if isinstance(policy := self._policy, Observing):
            return policy if policy.bids_only else ObservedBidding(policy, root)
        if not self._agent.own_code and hasattr(policy, "bidder"):  # `scripted` and cards
            return cast(Player, policy.bidder(root, self._side))
        return _InBidding(policy, self._fight, root)

    def _endings(self, root: Position, graph: PolicyGraph) -> Endings:
        """Under simple effects, the fight goes on from nothing but the result and the HP."""
        lattice, start = graph.lattice, graph.start
        outlooks = np.zeros((len(RESULTS), lattice.plane, len(Outlook._fields)))
        for cell in graph.cells_at_the_end().tolist():
            last = self._fight.with_bidding(root, start._replace(hp=tuple(graph.hp[cell].tolist())))
            outlooks[:, cell] = [self.search.outlook(self._fight.after_result(last, result)) for result in RESULTS]
        offsets = zip(start.hp, lattice.budgets, lattice.budget_steps, strict=True)
        return Endings(
            outlooks, [np.arange(most - hp, most + 1) * step for hp, most, step in offsets], graph.game.motives
        )


class _InBidding:
    """A whole fight's policy, as one for the bidding that begins at `root`."""

    def __init__(self, policy: Policy[Position], fight: Fight, root: Position) -> None:
        self._policy, self._fight, self._root = policy, fight, root

    def choices(self, bidding: Bidding) -> Sequence[tuple[Move, float]]:
        return self._policy.choices(self._fight.with_bidding(self._root, bidding))
