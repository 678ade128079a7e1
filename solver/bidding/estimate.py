"""An estimate for a position too large to solve. Only the advisor asks for one.

Against a read, it searches fewer kinds of bid. Otherwise it is the exact answer with fewer HP and the same balance of
power. Few HP are ever paid, since nobody bids past his stake. Deep pockets matter as a threat, and a threat depends on
how much deeper they are than the other side's. So both sides' budgets are cut alike until the position fits.
"""

from bisect import bisect_left

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding
from ..budget import EXACT_BUDGET, Work
from ..outlook import Outlook
from ..solved import SolvedGame
from .habit_response import LIKELY_BIDS, HabitResponse
from .position import Solved, SolvedPosition
from .response import response_work
from .table import ContestGame, table_work
from .turn import Turn

METHOD = "there are too many HP to try every bid, so both sides were given fewer to spend"
_METHOD_FOR_A_READ = "there are too many HP to try every bid, so only the likeliest bids were tried"
_SHARE = 0.4  # of the budget: more HP than that hardly ever change the advice
_FOLLOW_UP = 0.1  # of the budget, for each later position that the first estimate does not reach
_PAST_STAKE = 2  # a fighter further than this beyond his side's stake from a critical is no threat


class EstimatedPosition(SolvedPosition):
    """A `SolvedPosition` for a position of any size, against anyone but a `Rival`."""

    def _solve(self, game: ContestGame, root: Bidding, budget: Work) -> Solved:
        if read := self._read(root):
            self.method = _METHOD_FOR_A_READ
            return HabitResponse(game, root, budget, read, self._responder, self.endings, self._soonest, LIKELY_BIDS)
        self.method, self._budget = METHOD, budget.part(_FOLLOW_UP)
        work = response_work if self.against else table_work
        if work(game, root).fits(budget):
            return super()._solve(game, root, budget)

        def too_large(depth: int) -> bool:
            smaller, unspent = _at_depth(game, root, depth)
            return not work(smaller, root._replace(scores=unspent.scores(root.scores))).fits(budget.part(_SHARE))

        depths = range(1, sum(game.reaches(root)) + sum(game.budgets(root)))
        smaller, unspent = _at_depth(game, root, bisect_left(depths, True, key=too_large))
        solved = super()._solve(smaller, root._replace(scores=unspent.scores(root.scores)), EXACT_BUDGET)
        return _LessExcess(solved, unspent, game.rules.critical) if unspent.points else solved


class _LessExcess:
    """Answers for each position from the one in which the excess in `unspent` has been spent."""

    def __init__(self, solved: Solved, unspent: Turn, critical: int) -> None:
        self._solved, self._unspent, self._critical = solved, unspent, critical

    def _known(self, state: Bidding) -> Bidding:
        spare = [max(0, score - self._critical) for score in state.scores]
        lower = tuple(map(min, self._unspent.lower, spare))
        if sum(lower) > spare[0]:
            return state
        return state._replace(scores=self._unspent._replace(lower=lower).scores(state.scores))

    def holds(self, state: Bidding) -> bool:
        return self._solved.holds(self._known(state))

    def outlook(self, state: Bidding) -> Outlook:
        return self._solved.outlook(self._known(state))

    def turn(self, state: Bidding) -> Turn:
        """With only as much of the excess that was taken as spent as changes a critical."""
        turn = self._solved.turn(known := self._known(state))
        if not turn.points:
            return turn
        meant = turn.scores(known.scores)
        lower = [
            points + state.scores[who] - known.scores[who]
            if who and meant[who if turn.side is Side.TARGET else 0] < self._critical
            else points
            for who, points in enumerate(turn.lower)
        ]
        return turn._replace(lower=tuple(lower))


def _at_depth(game: ContestGame, root: Bidding, depth: int) -> tuple[ContestGame, Turn]:
    """The game with about `depth` points of bidding left to each side, and the excess to take as spent."""
    budgets, reaches, critical = game.budgets(root), game.reaches(root), game.rules.critical
    margins = [score - critical + 1 for score in root.scores]
    worth = min(int(game.motives[Side.GRAPPLERS].stake) + _PAST_STAKE, 2 * depth)
    threats = [who for who in range(1, len(budgets)) if reaches[who] and -margins[who] < worth]
    behind = margins[0] - sum(max(0, margin) for margin in margins[1:])

    # Past a critical, one grappler's HP is as good as another's, and one deep pocket is the smallest game.
    def dearness(who: int) -> tuple[int, int]:
        return max(0, -margins[who]), game.setup.fighters[who].half - root.hp[who]

    kept, chest = [0] * len(budgets), depth + min(worth, max(0, behind))
    for who in sorted(threats, key=dearness):
        if chest:
            entry = max(0, -margins[who])
            kept[who] = min(budgets[who], entry + chest)
            chest -= kept[who] - entry
    lead = min(depth, max(-depth // 2, reaches[0] - sum(reaches[who] for who in threats)))
    points = sum(max(0, margins[who] + kept[who]) for who in threats)
    kept[0] = min(budgets[0], 4 * depth, max(0, points + lead - margins[0]))

    # A point of excess from each side leaves the balance as it was.
    lower = [0] * len(budgets)
    for _ in range(root.scores[0] - critical - depth):
        highest = max(range(1, len(lower)), key=lambda who: root.scores[who] - lower[who])
        lower[highest] += root.scores[highest] - lower[highest] > critical
    raised = tuple(hp - budget for hp, budget in zip(root.hp, kept, strict=True))
    return SolvedGame(game.engine, game.motives, raised), Turn(root.turn, (0,) * len(lower), tuple(lower))
