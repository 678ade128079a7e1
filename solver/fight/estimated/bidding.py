"""A bidding inside an estimated fight, solved as an auction for points.

A fighter's points are his score less the highest miss. A point of excess takes one from each side, so a side that has
more points in all can always come out ahead. What is left to decide is how many HP each side pays.
"""

from typing import Annotated, Final, NamedTuple

from ....rules.bhakashal.fight.grapple import as_it_stands
from ....rules.bhakashal.fight.moves import Verb, code_for
from ....rules.bhakashal.fight.state import TARGET, Outcome, Player, State
from ....rules.compiled import Byte, Long, Real, Record, Short, compiled, copy, linked, new, record
from ...outlook import TOLERANCE
from ..match import Match, in_the_bidding, margin, spare_hp, worth
from ..plans import PASS, Plan, append, hp_paid, lowering, plan_lead
from .endings import MOST_SAMPLES, Aftermath, Payments, pay_point

MOST_PAID: Final = 63  # by one side in one bidding
_DEEPEST: Final = 24  # where both sides could pay more than this beyond the price of the lead, both are given less
_RETAKE = 2  # HP that it takes to win back a lead that was only just bought
_TIE_BREAK = 1e-7  # for an HP: of endings that are worth the same, a side prefers the one in which it pays less


@record
class Purses(Record):
    """What each side can pay. By the grapplers' HP paid: who pays next, their points, and how many are below half."""

    target: Long
    gang: Long
    payer: Annotated[list[Byte], MOST_PAID + 1]
    points: Annotated[list[Short], MOST_PAID + 1]
    dropped: Annotated[list[Byte], MOST_PAID + 1]


class End(NamedTuple):
    """How a bidding ends: its value to each side, and the HP that each has paid. The mover's turn stops at `stop`."""

    to_target: float
    to_gang: float
    target_paid: int
    gang_paid: int
    stop: int


@record
class _Ends(Record):
    """An `End` for each amount that the grapplers have paid."""

    to_target: Annotated[list[Real], MOST_PAID + 1]
    to_gang: Annotated[list[Real], MOST_PAID + 1]
    target_paid: Annotated[list[Long], MOST_PAID + 1]
    gang_paid: Annotated[list[Long], MOST_PAID + 1]
    stop: Annotated[list[Long], MOST_PAID + 1]


@record
class _Paid(Record):
    """An amount that a side pays: the sample below it, its share of the way to the next, and how many drop."""

    sample: Long
    share: Real
    drops: Real


@record
class _Worth(Record):
    """An `Aftermath` for one result, as values to one side."""

    sampled: Annotated[list[Annotated[list[Real], MOST_SAMPLES]], MOST_SAMPLES]
    target_drop: Real
    gang_drop: Real


@record
class _Values(Record):
    target_pays: Annotated[list[_Paid], MOST_PAID + 1]
    gang_pays: Annotated[list[_Paid], MOST_PAID + 1]
    to: Annotated[list[Annotated[list[_Worth], 3]], Player.DICE]  # by side and result


@compiled
def _next_payer(match: Match, state: State) -> int:
    """Whoever adds a point most cheaply, and then has most to spare. It is the target if none of them can."""
    payer, least = TARGET, 1e9
    for who in range(1, state.now.rolled):
        if spare_hp(match, state, who) and in_the_bidding(match, state, who):
            above_half = state.hp[who] - match.facts.fighters[who].half
            price = max(0, -margin(match, state, who))
            cost = price + match.wants[Player.GRAPPLERS].wound * (0 <= above_half <= price) - above_half / 10_000
            payer, least = (who, cost) if cost < least else (payer, least)
    return payer


@linked
def count_purses(match: Match, state: State, purses: Purses) -> None:
    """Fill a blank record with what each side can pay. Of large amounts, only the difference matters."""
    paying, points, gang_reach = new(State), 0, 0
    copy(paying, state)
    for who in range(1, state.now.rolled):
        points += max(0, margin(match, state, who))
        gang_reach += max(0, margin(match, state, who) + spare_hp(match, state, who))
    target_reach, lead = (
        margin(match, state, TARGET) + spare_hp(match, state, TARGET),
        max(points, margin(match, state, TARGET)),
    )
    cut = max(0, min(target_reach, gang_reach) - lead - _DEEPEST)
    purses.target = min(spare_hp(match, state, TARGET) - cut, MOST_PAID) if target_reach > 0 else 0
    purses.points[0] = points
    while purses.gang < MOST_PAID and points < gang_reach - cut:
        paid, who = purses.gang, _next_payer(match, paying)
        drops = pay_point(match, paying, who)
        points += margin(match, paying, who) > 0
        purses.payer[paid], purses.points[paid + 1], purses.dropped[paid + 1] = (
            who,
            points,
            purses.dropped[paid] + drops,
        )
        purses.gang += 1


@compiled
def _verdict(match: Match, state: State, target: int, gang: int) -> int:
    """The result once both sides have spent their excess, from their points."""
    if max(target, 0) != gang:
        return Outcome.ESCAPED if target > gang else Outcome.HELD
    return match.facts.rules.verdicts[int(state.holders != 0)][int(gang > 0)][1]


@linked
def anyone_would_pay(match: Match, state: State, purses: Purses, aftermath: Aftermath) -> bool:
    """Whether a side could change the result for a price that is anywhere near what that is worth to it."""
    target = margin(match, state, TARGET)
    result = _verdict(match, state, target, purses.points[0])
    for side in (Player.TARGET, Player.GRAPPLERS):
        unspent = worth(match, side, aftermath.sampled[result][0][0])
        for paid in range(1, 1 + (purses.target if side == Player.TARGET else purses.gang)):
            if side == Player.TARGET:
                other = _verdict(match, state, target + paid, purses.points[0])
            else:
                other = _verdict(match, state, target, purses.points[paid])
            gain = worth(match, side, aftermath.sampled[other][0][0]) - unspent
            # An HP costs less than 1 to one who expects to lose it anyway.
            if other != result and gain + _RETAKE * max(0.0, match.wants[side].spite) > 0.4 * paid:
                return True
    return not match.facts.rules.open_bidding


@compiled
def _place(payments: Payments, amount: int, drops: int, paid: _Paid) -> None:
    amounts, paid.drops = payments.amounts, drops
    while paid.sample + 2 < payments.count and amounts[paid.sample + 1] < amount:
        paid.sample += 1
    paid.share = (amount - amounts[paid.sample]) / (amounts[paid.sample + 1] - amounts[paid.sample]) if amount else 0.0


@compiled
def _tabulate(match: Match, state: State, purses: Purses, aftermath: Aftermath, values: _Values) -> None:
    target, gang = aftermath.by[Player.TARGET], aftermath.by[Player.GRAPPLERS]
    above_half = state.hp[TARGET] - match.facts.fighters[TARGET].half
    for paid in range(purses.target + 1):
        _place(target, paid, 0 <= above_half < paid, values.target_pays[paid])
    for paid in range(purses.gang + 1):
        _place(gang, paid, purses.dropped[paid], values.gang_pays[paid])
    for side in (Player.TARGET, Player.GRAPPLERS):
        for result in range(3):
            own = values.to[side][result]
            own.target_drop = worth(match, side, target.per_drop[result])
            own.gang_drop = worth(match, side, gang.per_drop[result])
            for x in range(target.count):
                for y in range(gang.count):
                    paid = target.amounts[x] if side == Player.TARGET else gang.amounts[y]
                    own.sampled[x][y] = worth(match, side, aftermath.sampled[result][x][y]) - _TIE_BREAK * paid


@compiled
def _between(own: _Worth, target: _Paid, gang: _Paid) -> float:
    below, above, y = own.sampled[target.sample], own.sampled[target.sample + 1], gang.sample
    low, high = below[y] + gang.share * (below[y + 1] - below[y]), above[y] + gang.share * (above[y + 1] - above[y])
    return low + target.share * (high - low) + target.drops * own.target_drop + gang.drops * own.gang_drop


@compiled
def _end(values: _Values, result: int, target_paid: int, gang_paid: int) -> End:
    target, gang = values.target_pays[target_paid], values.gang_pays[gang_paid]
    to_target = _between(values.to[Player.TARGET][result], target, gang)
    return End(to_target, _between(values.to[Player.GRAPPLERS][result], target, gang), target_paid, gang_paid, 0)


@compiled
def _choice(side: int, stopping: End, paid: int, paying: End) -> End:
    """A side that has paid so much pays more only if that is better."""
    gain = paying.to_target - stopping.to_target if side == Player.TARGET else paying.to_gang - stopping.to_gang
    if gain > TOLERANCE:
        return paying
    return End(stopping.to_target, stopping.to_gang, stopping.target_paid, stopping.gang_paid, paid)


@compiled
def _auction(match: Match, state: State, purses: Purses, values: _Values) -> End:
    """Backward induction over the HP that each side has paid. It gives the end of the mover's best turn."""
    target, mover, row = margin(match, state, TARGET), state.now.turn, new(_Ends)
    # With one turn each, only an opener's stopping gives the other side a turn.
    target_hands_over = match.facts.rules.open_bidding or (mover == Player.TARGET and not state.now.answering)
    gang_hands_over = match.facts.rules.open_bidding or (mover == Player.GRAPPLERS and not state.now.answering)
    target_turn = gang_turn = never = End(-1e18, -1e18, 0, 0, 0)
    for x in range(purses.target, -1, -1):
        gang_turn = never
        for y in range(purses.gang, -1, -1):
            end = _end(values, _verdict(match, state, target + x, purses.points[y]), x, y)
            target_pays = End(row.to_target[y], row.to_gang[y], row.target_paid[y], row.gang_paid[y], row.stop[y])
            target_pays = target_pays if x < purses.target else never
            target_answers, gang_answers = (
                _choice(Player.TARGET, end, x, target_pays),
                _choice(Player.GRAPPLERS, end, y, gang_turn),
            )
            target_turn = _choice(Player.TARGET, gang_answers if target_hands_over else end, x, target_pays)
            gang_turn = _choice(Player.GRAPPLERS, target_answers if gang_hands_over else end, y, gang_turn)
            row.to_target[y], row.to_gang[y], row.target_paid[y], row.gang_paid[y], row.stop[y] = target_turn
            if (
                x + y == 0
                and state.now.answering
                and _verdict(match, state, target, purses.points[0]) == as_it_stands(match.facts, state)
            ):
                return target_answers if mover == Player.TARGET else gang_answers  # there is no excess worth spending
    return target_turn if mover == Player.TARGET else gang_turn


@linked
def plan_turn(match: Match, state: State, purses: Purses, paid: int, plan: Plan) -> None:
    """Pay so many HP, and spend the excess that it takes to stand as well as the points allow."""
    later, side = new(State), state.now.turn
    copy(later, state)
    for number in range(paid):
        who = TARGET if side == Player.TARGET else purses.payer[number]
        pay_point(match, later, who)
        append(plan, code_for(Verb.PAY, who, 0), 1)
    scores, critical = later.now.scores, match.facts.rules.critical
    due = _verdict(match, state, margin(match, later, TARGET), purses.points[paid if side == Player.GRAPPLERS else 0])
    # The target does better as the result falls, and the grapplers as it rises.
    while (as_it_stands(match.facts, later) - due) * (1 if side == Player.TARGET else -1) > 0:
        chosen = TARGET  # he lowers the lowest critical, and they spend from the highest
        for who in range(1, later.now.rolled):
            nearer = scores[who] < scores[chosen] if side == Player.TARGET else scores[who] > scores[chosen]
            if scores[who] >= critical and (chosen == TARGET or nearer):
                chosen = who
        if chosen == TARGET or scores[TARGET if side == Player.TARGET else chosen] <= critical:
            return
        scores[TARGET], scores[chosen] = scores[TARGET] - 1, scores[chosen] - 1
        append(plan, lowering(side, chosen), 1)


@linked
def best_bid(match: Match, state: State, purses: Purses, aftermath: Aftermath, plan: Plan, paid: State) -> int:
    """Plan the best turn, with its closing pass. It gives the bidding's result, and leaves the last HP in `paid`."""
    values, side, standing = new(_Values), state.now.turn, as_it_stands(match.facts, state)
    _tabulate(match, state, purses, aftermath, values)
    end = _auction(match, state, purses, values)
    result = _verdict(match, state, margin(match, state, TARGET) + end.target_paid, purses.points[end.gang_paid])
    passing = _end(values, standing, 0, 0)
    if state.now.answering and _choice(side, passing, -1, end).stop < 0:
        end, result = passing, standing
    else:
        plan_turn(match, state, purses, end.stop, plan)
    # With the last word, two criticals win however many points he has.
    lead = new(Plan)
    last_word = side == Player.GRAPPLERS and state.now.answering and not match.facts.rules.open_bidding
    if last_word and plan_lead(match, state, lead) and hp_paid(lead) <= purses.gang:
        leading = _end(values, Outcome.HELD, 0, hp_paid(lead))
        if leading.to_gang > end.to_gang + TOLERANCE:
            end, result = leading, Outcome.HELD
            copy(plan, lead)
    append(plan, PASS, 1)
    copy(paid, state)
    paid.hp[TARGET] -= end.target_paid
    for number in range(end.gang_paid):
        paid.hp[purses.payer[number]] -= 1
    return result
