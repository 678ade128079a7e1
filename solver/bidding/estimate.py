"""An estimate for a position too large to solve: the exact answer with fewer HP and the same balance of power.

Few HP are ever paid, since nobody bids past his stake. Deep pockets matter as a threat, and a threat depends on how
much deeper they are than the other side's. So both sides' budgets are cut alike until the position fits.
"""

from bisect import bisect_left

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding
from ..budget import Work
from ..solved import SolvedGame
from .table import ContestGame, table_work
from .turn import Turn

METHOD = "there are too many HP to try every bid, so both sides were given fewer to spend"
_PAST_STAKE = 2  # a fighter further than this beyond his side's stake from a critical is no threat


def shortened(game: ContestGame, root: Bidding, budget: Work, against: object = None) -> tuple[ContestGame, Turn]:
    """The game with the most HP to spend that fits the budget, and the excess to take as spent at its root."""

    def too_large(depth: int) -> bool:
        smaller, unspent = _at_depth(game, root, depth)
        return not table_work(smaller, root._replace(scores=unspent.scores(root.scores)), against).fits(budget)

    depths = range(1, sum(game.reaches(root)) + sum(game.budgets(root)))
    return _at_depth(game, root, bisect_left(depths, True, key=too_large))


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
