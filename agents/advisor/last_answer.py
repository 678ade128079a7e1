"""A limit on the length of a bidding: against a read, the fourth answer settles it or is not made.

Wearing a stubborn player down 2 HP at a time can be worth a little more, and would keep the table waiting for minutes.
"""

from ...rules import PASS
from ...rules.bhakashal.bidding import Stage, members
from ...solver.bidding.leads import sure_win
from ...solver.bidding.turn import Turn
from ...solver.reads import Read
from .advice import Advice, Moves
from .learning import paid_by, price_of_lead

MOST_ANSWERS = 4


def closing_turns(advice: Advice, read: Read, answers: int) -> list[Moves]:
    """The turns left to a side that has made so many `answers`, best first. It is empty if the best turn will do."""
    found, root, rules = advice.bid, advice.bid.root, advice.bid.game.rules
    if answers < MOST_ANSWERS - 1 or root.stage is not Stage.ANSWERING:
        return []
    price = price_of_lead(advice.scenario, advice.turn.after(root, rules))
    if price is None or price > read.limits[-1]:
        return []
    budgets, other = found.game.budgets(root), members(root.turn.other, len(root.hp))
    allowed = max(0, read.limits[-1] - paid_by(root, root.turn.other))
    # As if he had no more HP than his floor and his highest limit let him spend.
    hp = tuple(1 + min(budgets[who], allowed) if who in other else left for who, left in enumerate(root.hp))
    turns = filter(None, (Turn.of(root), sure_win(root._replace(hp=hp), budgets, rules)))
    return [(*turn.moves, PASS) for turn in sorted(turns, key=lambda turn: found.option(turn).gap)]
