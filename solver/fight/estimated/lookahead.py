"""A short search of the engine, down to the next states that the evaluator judges."""

from typing import Annotated, Final

from ....rules.bhakashal.fight.engine import settle
from ....rules.bhakashal.fight.grapple import bidders, end_contest
from ....rules.bhakashal.fight.moves import Verb, act_of
from ....rules.bhakashal.fight.race import settled
from ....rules.bhakashal.fight.sheet import is_ordinary
from ....rules.bhakashal.fight.state import TARGET, TOP_UPS, Outcome, Player, State, Step, other_side
from ....rules.bhakashal.groups import only
from ....rules.compiled import Long, Record, clear, compiled, copy, digest, linked, new, record
from ...outlook import TOLERANCE
from ..dice import scrambled
from ..match import HP, Forecast, Match, add, as_it_is, count_blows, take_step, worth
from ..plans import PASS, Plan, append
from .bidding import Purses, anyone_would_pay, best_bid, count_purses
from .endings import MOST_SAMPLED, Aftermath, choose_amounts, make_paying_cost, next_to_pay, pay_point
from .inputs import Inputs, write_inputs
from .network import Network, judge
from .options import Options, behind_in_race, gets_away, list_options
from .rolls import Groups, group_rolls
from .rough_odds import KnownPoints
from .threats import PHASES

# The evaluator can't tell apart values closer than this share of the stake, so the plainer move is taken.
_NOISE = 0.002
_GIVING_UP = 0.1  # it ends the fight, and its value is compared with one that is only estimated
_REMEMBERED: Final = 1 << 16


@record
class _Searched(Record):
    key: Long
    forecast: Forecast


@record
class Search(Record):
    """One thread's evaluator, and the states that it has searched lately, in any fight."""

    network: Network
    known_points: KnownPoints
    aftermath: Aftermath  # of the latest bidding, which all rolls of a contest share
    searched: Annotated[list[_Searched], _REMEMBERED]


@compiled
def is_judged(match: Match, state: State) -> bool:
    """Whether the search stops here, and asks the evaluator."""
    step = state.now.step
    if state.then.step or step not in PHASES:
        return False
    if state.now.rolled:  # only the many dice of ordinary initiative are too many to search
        return step == Step.INITIATIVE and is_ordinary(state)
    if step in (Step.GIVE_UP, Step.BREAK_OFF):
        return match.wants[state.waiting.mover].retreats
    if step == Step.ESCAPE and state.round == match.facts.rounds:  # so little is left that it can be searched
        return False
    return not gets_away(match, state)


@linked
def look_ahead(search: Search, match: Match, state: State, forecast: Forecast) -> None:
    """How the fight ends from a state that is further ahead than the decision at hand."""
    if state.now.step == Step.OVER:
        as_it_is(match, state, forecast)
        return
    key = scrambled(digest(state) ^ match.key)
    searched = search.searched[key % _REMEMBERED]
    if searched.key == key:
        copy(forecast, searched.forecast)
        return
    if state.now.step == Step.BIDDING:
        bid(search, match, state, new(Plan), forecast)
    elif is_judged(match, state):
        inputs = new(Inputs)
        write_inputs(match, state, search.known_points, inputs)
        judge(search.network, match, state, inputs, forecast)
    elif state.waiting.mover == Player.DICE:
        groups, part = new(Groups), new(Forecast)
        group_rolls(match.facts, state, groups)
        clear(forecast)
        for group in range(groups.count):
            look_after(search, match, state, groups.roll[group], 1, part)
            add(forecast, part, groups.chance[group])
    else:
        options = new(Options)
        _options_to_search(search, match, state, True, options)
        _choose(search, match, state, options, forecast)
    searched.key = key
    copy(searched.forecast, forecast)


@linked
def _take(match: Match, state: State, entry: int, times: int, blows: Forecast) -> bool:
    """Make an option's moves, and say whether it took a pass to close them."""
    step = state.now.step
    for _ in range(times):
        take_step(match, state, entry, blows)
    closes = step in TOP_UPS and state.now.step == step and entry != PASS
    if closes:
        take_step(match, state, PASS, blows)
    return closes


@linked
def look_after(search: Search, match: Match, state: State, entry: int, times: int, forecast: Forecast) -> None:
    """How the fight ends after a roll or an option, seen from before it."""
    later, blows = new(State), new(Forecast)
    copy(later, state)
    _take(match, later, entry, times, blows)
    look_ahead(search, match, later, forecast)
    add(forecast, blows, 1)


@linked
def _choose(search: Search, match: Match, state: State, options: Options, forecast: Forecast) -> int:
    """The place of the best option, with its outlook. Of exactly equal ones, it is the worst for the other side."""
    side, offer = state.waiting.mover, new(Forecast)
    look_after(search, match, state, options.move[0], options.times[0], forecast)
    doubt = (_GIVING_UP if state.now.step == Step.GIVE_UP else _NOISE) * match.wants[side].stake + TOLERANCE
    best, most = 0, worth(match, side, forecast) + doubt
    for place in range(1, options.count):
        look_after(search, match, state, options.move[place], options.times[place], offer)
        own, theirs = worth(match, side, offer), worth(match, other_side(side), offer)
        equal = abs(own - worth(match, side, forecast)) < TOLERANCE and act_of(options.move[place]).verb != Verb.PAY
        if own > most or (equal and theirs < worth(match, other_side(side), forecast) - TOLERANCE):
            best, most = place, max(most, own)
            copy(forecast, offer)
    return best


@linked
def _worth_of_initiative(search: Search, match: Match, state: State, first: int) -> float:
    """To the mover in a race, if the side `first` has it."""
    later, forecast = new(State), new(Forecast)
    copy(later, state)
    settled(match.facts, later, first)
    settle(match.facts, later)
    look_ahead(search, match, later, forecast)
    return worth(match, state.now.turn, forecast)


@compiled
def _options_to_search(search: Search, match: Match, state: State, ahead: bool, options: Options) -> None:
    """A race is searched only if going first could be worth its price."""
    list_options(match, state, ahead, options)
    if state.now.step == Step.RACE and options.count > 1:
        side = state.now.turn
        gain = _worth_of_initiative(search, match, state, side) - _worth_of_initiative(
            search, match, state, other_side(side)
        )
        options.count = 1 if gain <= max(behind_in_race(state), 1) else options.count


@linked
def look(search: Search, match: Match, state: State, forecast: Forecast) -> None:
    """How the fight ends from any state, with all the options of the decision at hand."""
    if state.now.step == Step.BIDDING or state.waiting.mover in (Player.NOBODY, Player.DICE):
        look_ahead(search, match, state, forecast)
    else:
        options = new(Options)
        _options_to_search(search, match, state, False, options)
        _choose(search, match, state, options, forecast)


@linked
def best_turn(search: Search, match: Match, state: State, plan: Plan) -> None:
    """Fill a blank plan with the best move, or with every point of a turn and the pass that closes it."""
    forecast, later = new(Forecast), new(State)
    if state.now.step == Step.BIDDING:
        bid(search, match, state, plan, forecast)
        return
    options = new(Options)
    _options_to_search(search, match, state, False, options)
    best = _choose(search, match, state, options, forecast) if options.count > 1 else 0
    move, times = options.move[best], options.times[best]
    append(plan, move, times)
    if move != PASS and (state.now.step == Step.RACE or state.now.step in TOP_UPS):
        copy(later, state)
        if _take(match, later, move, times, forecast):
            append(plan, PASS, 1)
        elif later.now.step == Step.RACE == state.now.step and later.now.turn == state.now.turn:
            best_turn(search, match, later, plan)


@linked
def look_after_result(search: Search, match: Match, state: State, result: int, forecast: Forecast) -> None:
    """How the fight ends if its bidding ends now, with this result."""
    later, before = new(State), new(Forecast)
    copy(later, state)
    as_it_is(match, state, before)
    end_contest(match.facts, later, result)
    settle(match.facts, later)
    look_ahead(search, match, later, forecast)
    count_blows(match, before, later, Player.NOBODY, forecast)


@compiled
def _possible(match: Match, state: State, result: int) -> int:
    """The result, or the one that stands for it where there can be no stand-off."""
    stays_held = match.facts.rules.verdicts[int(state.holders != 0)][0][0] == Outcome.HELD
    return Outcome.HELD if result == Outcome.STANDOFF and stays_held else result


@linked
def sample_results(search: Search, match: Match, state: State, floor: int) -> None:
    """Begin the search's `aftermath` with each result of a bidding in which no more is paid, unless it has those.

    Its payments will go down to `floor`, or with 0 to each fighter's own.
    """
    aftermath, unrolled = search.aftermath, new(State)
    copy(unrolled, state)
    clear(unrolled.waiting)
    unrolled.now.turn, unrolled.now.answering = Player.NOBODY, False
    for who in range(state.now.rolled):
        unrolled.now.scores[who] = bidders(state)
    key = digest(unrolled) ^ match.key ^ floor
    if aftermath.key != key:
        clear(aftermath)
        aftermath.key, aftermath.by[Player.TARGET].count, aftermath.by[Player.GRAPPLERS].count = key, 1, 1
        for result in range(3):
            look_after_result(search, match, state, _possible(match, state, result), aftermath.sampled[result][0][0])


@compiled
def _payers(state: State, side: int) -> int:
    return only(TARGET) if side == Player.TARGET else bidders(state)


@compiled
def _pay_evenly(match: Match, state: State, side: int, floor: int, amount: int) -> int:
    """It gives how many drop below half."""
    drops = 0
    for _ in range(amount):
        drops += pay_point(match, state, next_to_pay(match, state, _payers(state, side), floor))
    return drops


@linked
def _sample_a_side(search: Search, match: Match, state: State, side: int, floor: int) -> None:
    """Choose its amounts, and sample the first drop below half that paying would bring."""
    payments, paid, before, forecast = search.aftermath.by[side], new(State), new(State), new(Forecast)
    copy(paid, state)
    most, sampled = 0, False
    for _ in range(MOST_SAMPLED):
        who = next_to_pay(match, paid, _payers(state, side), floor)
        if who < 0:
            break
        most += 1
        if pay_point(match, paid, who) and not sampled:
            copy(before, paid)
            before.hp[who], sampled = paid.hp[who] + 1, True
            for result in range(3):
                drop = payments.per_drop[result]
                look_after_result(search, match, paid, _possible(match, state, result), drop)
                look_after_result(search, match, before, _possible(match, state, result), forecast)
                add(drop, forecast, -1)
                drop.at[HP + side] += 1  # that HP is counted with the others that are paid
    choose_amounts(most, payments)


@linked
def sample_payments(search: Search, match: Match, state: State, floor: int) -> None:
    """Add to the search's `aftermath` what it changes if each side pays, unless it has that."""
    aftermath, paid = search.aftermath, new(State)
    if aftermath.has_payments:
        return
    target, gang = aftermath.by[Player.TARGET], aftermath.by[Player.GRAPPLERS]
    _sample_a_side(search, match, state, Player.TARGET, floor)
    _sample_a_side(search, match, state, Player.GRAPPLERS, floor)
    for x in range(target.count):
        copy(paid, state)
        target_drops, gang_drops = _pay_evenly(match, paid, Player.TARGET, floor, target.amounts[x]), 0
        for y in range(gang.count):
            more = gang.amounts[y] - gang.amounts[max(0, y - 1)]
            gang_drops += _pay_evenly(match, paid, Player.GRAPPLERS, floor, more)
            for result in range(3):
                outlook = aftermath.sampled[result][x][y]
                look_after_result(search, match, paid, _possible(match, state, result), outlook)
                add(outlook, target.per_drop[result], -target_drops)
                add(outlook, gang.per_drop[result], -gang_drops)
    make_paying_cost(match, aftermath)
    aftermath.has_payments = True


@linked
def bid(search: Search, match: Match, state: State, plan: Plan, forecast: Forecast) -> None:
    """The best turn in a bidding, and how the fight then ends."""
    purses, paid = new(Purses), new(State)
    count_purses(match, state, purses)
    sample_results(search, match, state, 0)
    if anyone_would_pay(match, state, purses, search.aftermath):
        sample_payments(search, match, state, 0)
    else:
        purses.target = purses.gang = 0
    result = best_bid(match, state, purses, search.aftermath, plan, paid)
    look_after_result(search, match, paid, result, forecast)
