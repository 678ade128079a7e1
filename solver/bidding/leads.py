"""The cheapest turn that takes the lead, and the cheapest that no reply can undo. These work at any size."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import Bidding, Stage, resolve
from ...rules.game import SIDES, WIN
from .turn import Turn

Scores = tuple[int, ...]
Goal = Callable[[Scores], bool]


def cheapest_lead(state: Bidding, budgets: Scores, rules: bhakashal.HouseRules) -> Turn | None:
    """The turn that leaves the side to move winning for the fewest HP, then the fewest points, then in file order."""
    # Imported here, so that running a trained network never loads Numba.
    from ..kernels.bidding import NO_LEAD, find_lead
    from .endings import verdicts

    miss = rules.critical - 1
    reaches = [max(0, score + budget - miss) for score, budget in zip(state.scores, budgets, strict=True)]
    rows = np.array([reaches, budgets, budgets, budgets], np.int64)
    if find_lead(verdicts(rules, state.held), SIDES.index(state.turn), rows) == NO_LEAD:
        return None
    _, _, pay, lower = rows.tolist()
    return Turn(state.turn, tuple(pay), tuple(lower))


def sure_win(state: Bidding, budgets: Scores, rules: bhakashal.HouseRules) -> Turn | None:
    """The cheapest turn that wins whatever the other side spends, even past its floor, with nothing more to pay."""
    side = state.turn
    replies = tuple(map(rules.may_pay, state.hp, state.spent))
    last_word = rules.bidding == "single" and state.stage is Stage.ANSWERING
    if last_word or (state.stage is Stage.ANSWERING and resolve(state.scores, state.held, rules).result is WIN[side]):
        return cheapest_lead(state, budgets, rules)

    def denies(after: Scores) -> bool:
        return resolve(after, state.held, rules).result is not WIN[side]

    def unanswerable(after: Scores) -> bool:
        return _cheapest(side.other, after, replies, (0,) * len(after), rules.critical, denies, most_payers=2) is None

    return _cheapest(side, state.scores, budgets, replies, rules.critical, unanswerable, most_payers=len(replies))


def _cheapest(
    side: Side, scores: Scores, budgets: Scores, replies: Scores, critical: int, goal: Goal, most_payers: int
) -> Turn | None:
    """Search a few shapes of turn, each of which only gets better with more HP. `replies` are the HP of a reply."""
    nothing = (0,) * len(scores)
    if goal(scores):
        return Turn(side, nothing, nothing)
    if side is Side.TARGET:
        turns = _target_turns(scores, budgets[0], replies, critical, goal)
    else:
        turns = _grappler_turns(
            scores, budgets, max(0, scores[0] + replies[0] - critical + 1), critical, goal, most_payers
        )
    return max(turns, key=lambda turn: (-turn.hp, -turn.points, turn.pay, turn.lower), default=None)


def _least(least: int, most: int, make: Callable[[int], Turn], scores: Scores, goal: Goal) -> int | None:
    if least > most or not goal(make(most).scores(scores)):
        return None
    return least + bisect_left(range(least, most), True, key=lambda amount: goal(make(amount).scores(scores)))


def _target_turns(scores: Scores, budget: int, replies: Scores, critical: int, goal: Goal) -> Iterator[Turn]:
    """Put a critical out of reach for all but one, or for all, and pay what it takes."""
    strips = [0, *(max(0, scores[who] + replies[who] - critical + 1) for who in range(1, len(scores)))]

    def paying(lower: Scores, hp: int) -> Turn:
        return Turn(Side.TARGET, (hp, *(0,) * (len(scores) - 1)), lower)

    for spared in {0, *(who for who, points in enumerate(strips) if points)}:
        lower = tuple([0 if who == spared else points for who, points in enumerate(strips)])
        least = max(0, sum(lower) + critical - scores[0])
        if (hp := _least(least, budget, partial(paying, lower), scores, goal)) is not None:
            yield paying(lower, hp)


def _grappler_turns(
    scores: Scores, budgets: Scores, target_reach: int, critical: int, goal: Goal, most_payers: int
) -> Iterator[Turn]:
    """Bring some of them to a critical, pay on in file order, and spend no more excess than it takes."""
    able = [who for who in range(1, len(scores)) if scores[who] + budgets[who] >= critical]

    def turn(payers: Sequence[int], hp: int, excess: int = target_reach) -> Turn:
        pay = [0] * len(scores)
        for who in payers:
            pay[who] = max(0, critical - scores[who])
        for who in payers:
            pay[who] += min(hp - sum(pay), budgets[who] - pay[who])
        paid = [score + bought for score, bought in zip(scores, pay, strict=True)]
        spare = [max(0, score - critical) for score in paid[1:]]
        return Turn(Side.GRAPPLERS, tuple(pay), (0, *_from_the_top(spare, excess)))

    for count in range(1, most_payers + 1):
        for payers in combinations(able, count):
            least = sum(max(0, critical - scores[who]) for who in payers)
            hp = _least(least, sum(budgets[who] for who in payers), partial(turn, payers), scores, goal)
            if hp is not None:
                yield turn(payers, hp, _least(0, target_reach, partial(turn, payers, hp), scores, goal) or 0)


def _from_the_top(spare: Sequence[int], points: int) -> Sequence[int]:
    """Share out `points` of excess from the highest scores, which the target would be glad to leave alone."""
    if points >= sum(spare):
        return spare
    level = bisect_left(range(max(spare)), True, key=lambda level: sum(max(0, own - level) for own in spare) <= points)
    spent = [max(0, own - level) for own in spare]
    for who in [who for who, own in enumerate(spare) if own >= level][: points - sum(spent)]:
        spent[who] += 1
    return spent
