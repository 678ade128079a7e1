"""A bidding inside an estimated fight: solved by the kernels, with its endings valued by the evaluator."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ....rules import Result, Side
from ....rules.bhakashal.bidding import Bidding, Stage, resolve
from ....rules.bhakashal.fight import State
from ....rules.game import WIN
from ...bidding.endings import RESULTS, Endings, Floats
from ...bidding.estimate import shortened
from ...bidding.lattice import budgets_in_play
from ...bidding.leads import cheapest_lead
from ...bidding.position import SolvedPosition
from ...bidding.table import ContestGame, table_work
from ...bidding.turn import Turn
from ...budget import Work
from ...outlook import ANY_MARK, Outlook
from ...solved import SolvedGame

Hp = tuple[int, ...]
# For each result and set of HP, how the fight ends once the bidding has ended so.
Judge = Callable[[State, Sequence[tuple[Result, Hp]]], list[Outlook]]

EFFORT = Work(3e-3, 5e7)  # for one position. Deeper pockets than this allows are cut alike on both sides
_RETAKE = 2  # HP that it takes to win back a lead that was only just bought


class EstimatedBidding:
    """One position. Nothing is carried over from the turns before, so it is always given the same answer."""

    def __init__(self, game: ContestGame, state: State, bidding: Bidding, judge: Judge) -> None:
        self.game, self.state, self.root, self._judge = game, state, bidding, judge
        standoff = not bidding.held or game.rules.no_critical_while_held == "release"
        self._results = [result if standoff or result is not Result.STANDOFF else Result.HELD for result in RESULTS]
        self._standing = resolve(bidding.scores, bidding.held, game.rules).result
        self._points = [score - game.rules.critical + 1 for score in bidding.scores]

    @cached_property
    def unspent(self) -> dict[Result, Outlook]:
        """How the fight ends after each result, if no more is paid."""
        judged = self._judge(self.state, [(result, self.root.hp) for result in self._results])
        return dict(zip(RESULTS, judged, strict=True))

    def gain(self, side: Side, over: Result) -> float:
        """The most that `side` gains by changing the result from `over`."""
        values = {result: each.value(side, self.game.motives[side], ANY_MARK) for result, each in self.unspent.items()}
        return max(values.values()) - values[over]

    @cached_property
    def _unbought(self) -> Result | None:
        """The result if both sides spend their excess and no HP, where the points in all are enough to tell."""
        rules, (target, *gang) = self.game.rules, self._points
        if rules.bidding != "open" or (self.root.held and rules.one_critical_each == "held_target"):
            return None
        target, grapplers = max(0, target), sum([points for points in gang if points > 0])
        if target == grapplers:
            return None if target else self._standing
        return Result.ESCAPED if target > grapplers else Result.HELD

    def _pays_nothing(self, side: Side) -> bool:
        """Whether `side` has the result that it wants, or the nearest better one costs more than it could gain."""
        if (result := self._unbought) is None:
            return False
        target, *gang = self._points
        grapplers = sum([points for points in gang if points > 0]) or max(gang)
        price = max(1, grapplers) - target if side is Side.TARGET else max(1, target) - grapplers
        gain, spite = self.gain(side, result), max(0.0, self.game.motives[side].spite)
        return not gain if result is WIN[side] else price > gain + _RETAKE * spite

    @cached_property
    def _plain(self) -> tuple[Turn, Result] | None:
        """The turn and the result, where no search is needed to see them."""
        root, side = self.root, self.root.turn
        if root.stage is Stage.ANSWERING and not self.gain(side, self._standing) and not self.game.motives[side].spite:
            return Turn.of(root), self._standing
        if (result := self._unbought) is None or not all(map(self._pays_nothing, Side)):
            return None
        if result is WIN[side]:
            lead = cheapest_lead(root, (0,) * len(root.hp), self.game.rules)
            return lead and (lead, result)
        return Turn.of(root), self._standing if root.stage is Stage.ANSWERING else result

    def turn(self) -> Turn:
        side = self.root.turn
        if self._plain:
            return self._plain[0]
        if self._unbought is not WIN[side] and self._pays_nothing(side):
            return Turn.of(self.root)
        return self._solved.turn(self.root)

    def outlook(self) -> Outlook:
        if self._plain:
            return self.unspent[self._plain[1]]
        found = self._solved.outlook(self.root)
        chances = np.maximum(found[: len(RESULTS)], 0)  # adding up each fighter's part can overshoot
        return Outlook._make((*(chances / chances.sum()).tolist(), *found[len(RESULTS) :]))

    @property
    def searched(self) -> bool:
        return "_solved" in vars(self)

    @cached_property
    def _solved(self) -> SolvedPosition:
        game, root = self.game, self.root
        # A grappler who is further from a critical than the contest is worth will never come in.
        furthest = max(self.gain(Side.GRAPPLERS, result) for result in RESULTS) + _RETAKE
        fighters = zip(root.hp, game.floors, self._points, strict=True)
        floors = [hp if who and -points >= furthest else floor for who, (hp, floor, points) in enumerate(fighters)]
        game = SolvedGame(game.engine, game.motives, tuple(floors))
        if not table_work(game, root).fits(EFFORT):
            game, _ = shortened(game, root, EFFORT, None)
        return SolvedPosition(game, root, EFFORT.part(3), endings=self.endings(budgets_in_play(game, root)))

    def endings(self, budgets: Sequence[int]) -> Endings:
        """For payments within `budgets`. What each side pays is valued apart, between a few sampled amounts.

        It matters how much the grapplers pay and how many that takes below half, not which of them pays.
        """
        hp, halves = self.root.hp, [fighter.half for fighter in self.game.setup.fighters]
        spare = [
            min(budget, left - half) if left >= half else budget
            for left, half, budget in zip(hp, halves, budgets, strict=True)
        ]
        dropping = [who for who in range(1, len(hp)) if spare[who] < budgets[who]]
        amounts = sorted({0, spare[0], min(spare[0] + 1, budgets[0]), budgets[0]})
        payments = [{0: amount} for amount in amounts]
        # Half of what they can spare, since little is ever paid and the first HP is the one that matters.
        payments.append({who: (spare[who] + 1) // 2 for who in range(1, len(hp))})
        payments += [{who: spare[who] + 1} for who in dropping[:1]]
        totals = [tuple([left - paid.get(who, 0) for who, left in enumerate(hp)]) for paid in payments]
        judged = self._judge(self.state, [(result, total) for result in self._results for total in totals])
        sampled: Floats = np.array(judged).reshape(len(RESULTS), len(totals), -1)

        weights = np.array([np.interp(np.arange(budgets[0] + 1), amounts, row) for row in np.eye(len(amounts))])
        by_target = weights.T @ sampled[:, : len(amounts)]
        changes = sampled[:, len(amounts) :] - sampled[:, :1]
        if paid := sum(payments[len(amounts)].values()):
            per_hp = changes[:, 0] / paid
        else:
            per_hp = np.tile(ANY_MARK._replace(grapplers_hp=-1.0), (len(RESULTS), 1))
        per_drop = changes[:, 1] - per_hp * (spare[dropping[0]] + 1) if dropping else 0 * per_hp
        shape = (len(dropping) + 1, sum(budgets[1:]) + 1, budgets[0] + 1)
        outlooks = (
            by_target[:, None, None]
            + per_hp[:, None, None, None] * np.arange(shape[1])[:, None, None]
            + per_drop[:, None, None, None] * np.arange(shape[0])[:, None, None, None]
        )
        offsets = []
        for who, left in enumerate(hp):
            spent = np.minimum(left - np.arange(left + 1), budgets[who])
            offsets.append(((spent > spare[who]) * shape[1] + spent) * shape[2] if who else spent)
        return Endings(outlooks, offsets, self.game.motives)
