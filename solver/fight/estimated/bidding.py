"""A bidding inside an estimated fight, solved as an auction for points.

A fighter's points are his score less the highest miss. A point of excess takes one from each side, so a side that has
more points in all can always come out ahead. What is left to decide is how many HP each side pays.
"""

from typing import Annotated, Final, NamedTuple

from ....rules.bhakashal.fight.grapple import as_it_stands
from ....rules.bhakashal.fight.moves import Verb, code_for
from ....rules.bhakashal.fight.state import TARGET, Outcome, Player, State
from ....rules.compiled import Byte, Long, Real, Record, Short, compiled, copy, linked, new, record
from ..match import Forecast, Match, in_the_bidding, margin, spare_hp, worth
from ..plans import PASS, Plan, append, hp_paid, lowering, plan_lead
from .endings import MOST_PAID, Aftermath, ending_after

_DEEPEST: Final = 24  # where both sides could pay more than this beyond the price of the lead, both are given less
_LEAST_COST = 0.1  # of an HP, whatever the evaluator says: it must never look free
_RETAKE = 2  # HP that it takes to win back a lead that was only just bought
_TOLERANCE = 1e-9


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
class _Values(Record):
    """By side, result and HP paid: the value when only the target pays, and what the grapplers' paying adds."""

    target_pays: Annotated[list[Annotated[list[Annotated[list[Real], MOST_PAID + 1]], 3]], 3]
    gang_pays: Annotated[list[Annotated[list[Annotated[list[Real], MOST_PAID + 1]], 3]], 3]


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


@compiled
def _pay(state: State, who: int) -> None:
    state.hp[who], state.now.spent[who], state.now.scores[who] = (
        state.hp[who] - 1,
        state.now.spent[who] + 1,
        state.now.scores[who] + 1,
    )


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
        _pay(paying, who)
        points += margin(match, paying, who) > 0
        drops = paying.hp[who] == match.facts.fighters[who].half - 1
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
        unspent = worth(match, side, aftermath.unspent[result])
        for paid in range(1, 1 + (purses.target if side == Player.TARGET else purses.gang)):
            if side == Player.TARGET:
                other = _verdict(match, state, target + paid, purses.points[0])
            else:
                other = _verdict(match, state, target, purses.points[paid])
            gain = worth(match, side, aftermath.unspent[other]) - unspent
            # An HP costs less than 1 to one who expects to lose it anyway.
            if other != result and gain + _RETAKE * max(0.0, match.wants[side].spite) > 0.4 * paid:
                return True
    return not match.facts.rules.open_bidding


@compiled
def _tabulate(match: Match, purses: Purses, aftermath: Aftermath, values: _Values) -> None:
    ending = new(Forecast)
    for result in range(3):
        for side in (Player.TARGET, Player.GRAPPLERS):
            target_pays, gang_pays = values.target_pays[side][result], values.gang_pays[side][result]
            for paid in range(purses.target + 1):
                ending_after(aftermath, result, paid, 0, 0, ending)
                target_pays[paid] = worth(match, side, ending)
                if paid and side == Player.TARGET:
                    target_pays[paid] = min(target_pays[paid], target_pays[paid - 1] - _LEAST_COST)
            per_hp, per_drop = (
                worth(match, side, aftermath.per_hp[result]),
                worth(match, side, aftermath.per_drop[result]),
            )
            if side == Player.GRAPPLERS:
                per_hp, per_drop = min(per_hp, -_LEAST_COST), min(per_drop, 0.0)
            for paid in range(purses.gang + 1):
                gang_pays[paid] = paid * per_hp + purses.dropped[paid] * per_drop


@compiled
def _end(values: _Values, result: int, target_paid: int, gang_paid: int) -> End:
    to_target = (
        values.target_pays[Player.TARGET][result][target_paid] + values.gang_pays[Player.TARGET][result][gang_paid]
    )
    to_gang = (
        values.target_pays[Player.GRAPPLERS][result][target_paid]
        + values.gang_pays[Player.GRAPPLERS][result][gang_paid]
    )
    return End(to_target, to_gang, target_paid, gang_paid, 0)


@compiled
def _choice(side: int, stopping: End, paid: int, paying: End) -> End:
    """A side that has paid so much pays more only if that is better."""
    gain = paying.to_target - stopping.to_target if side == Player.TARGET else paying.to_gang - stopping.to_gang
    if gain > _TOLERANCE:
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
        _pay(later, who)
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
def best_bid(match: Match, state: State, purses: Purses, aftermath: Aftermath, plan: Plan, forecast: Forecast) -> None:
    """The best turn for the side that is to bid, with its closing pass, and how the fight then ends."""
    values, side, standing = new(_Values), state.now.turn, as_it_stands(match.facts, state)
    _tabulate(match, purses, aftermath, values)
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
        if leading.to_gang > end.to_gang + _TOLERANCE:
            end, result = leading, Outcome.HELD
            copy(plan, lead)
    append(plan, PASS, 1)
    ending_after(aftermath, result, end.target_paid, end.gang_paid, purses.dropped[end.gang_paid], forecast)
