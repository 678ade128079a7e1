"""A short search of the engine, down to the next states that the evaluator judges."""

from typing import Annotated, Final

from ....rules.bhakashal.fight.engine import settle
from ....rules.bhakashal.fight.grapple import bidders, end_contest
from ....rules.bhakashal.fight.race import settled
from ....rules.bhakashal.fight.sheet import is_ordinary
from ....rules.bhakashal.fight.state import TARGET, TOP_UPS, Outcome, Player, State, Step, other_side
from ....rules.bhakashal.groups import among
from ....rules.compiled import Long, Record, clear, compiled, copy, digest, linked, new, record
from ..dice import scrambled
from ..match import HP, Forecast, Match, add, as_it_is, count_blows, take_step, worth
from ..plans import PASS, Plan, append
from .bidding import Purses, anyone_would_pay, best_bid, count_purses
from .endings import Aftermath
from .inputs import Inputs, write_inputs
from .network import Network, judge
from .options import Options, behind_in_race, gets_away, list_options
from .rolls import Groups, group_rolls
from .rough_odds import KnownPoints
from .threats import PHASES

# The evaluator can't tell apart values closer than this share of the stake, so the plainer move is taken.
_NOISE = 0.002
_GIVING_UP = 0.15  # it ends the fight, and its value is compared with one that is only estimated
_REMEMBERED: Final = 1 << 16
_NEAR = 3  # HP: most bids are about this small, so such a payment is sampled


@record
class _Searched(Record):
    key: Long
    forecast: Forecast


@record
class Search(Record):
    """One thread's evaluator, and the states that it has searched lately, in any fight. `judged` counts its work."""

    network: Network
    known_points: KnownPoints
    searched: Annotated[list[_Searched], _REMEMBERED]
    judged: Long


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
        search.judged += 1
    elif state.waiting.mover == Player.DICE:
        groups, part = new(Groups), new(Forecast)
        group_rolls(match.facts, state, groups)
        clear(forecast)
        for group in range(groups.count):
            look_after(search, match, state, groups.roll[group], 1, part)
            add(forecast, part, groups.chance[group])
    else:
        options = new(Options)
        list_options(match, state, True, options)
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
    """The place of the best option, with its outlook."""
    side, offer = state.waiting.mover, new(Forecast)
    look_after(search, match, state, options.move[0], options.times[0], forecast)
    doubt = (_GIVING_UP if state.now.step == Step.GIVE_UP else _NOISE) * match.wants[side].stake + 1e-9
    best, most = 0, worth(match, side, forecast) + doubt
    for place in range(1, options.count):
        look_after(search, match, state, options.move[place], options.times[place], offer)
        if worth(match, side, offer) > most:
            best, most = place, worth(match, side, offer)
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
def _options_at_hand(search: Search, match: Match, state: State, options: Options) -> None:
    """A race is searched only if going first could be worth its price."""
    list_options(match, state, False, options)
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
        _options_at_hand(search, match, state, options)
        _choose(search, match, state, options, forecast)


@linked
def best_turn(search: Search, match: Match, state: State, plan: Plan) -> None:
    """Fill a blank plan with the best move, or with every point of a turn and the pass that closes it."""
    forecast, later = new(Forecast), new(State)
    if state.now.step == Step.BIDDING:
        bid(search, match, state, plan, forecast)
        return
    options = new(Options)
    _options_at_hand(search, match, state, options)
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
def sample_results(search: Search, match: Match, state: State, aftermath: Aftermath) -> None:
    """Fill a blank record with the outlook after each result of a bidding in which no more is paid."""
    for result in range(3):
        look_after_result(search, match, state, _possible(match, state, result), aftermath.unspent[result])
        copy(aftermath.target_pays[result][0], aftermath.unspent[result])
        aftermath.per_hp[result].at[HP + Player.GRAPPLERS] = -1
    aftermath.samples = 1


@linked
def sample_payments(
    search: Search, match: Match, state: State, target_most: int, gang_floor: int, aftermath: Aftermath
) -> None:
    """Add what it changes if the target pays up to so many HP, and the grapplers down to `gang_floor` or their own."""
    paid, forecast = new(State), new(Forecast)
    copy(paid, state)
    above_half = state.hp[TARGET] - match.facts.fighters[TARGET].half
    for wanted in (min(_NEAR, above_half) if above_half >= 0 else _NEAR, above_half, above_half + 1, target_most):
        amount, sample = min(wanted, target_most), aftermath.samples
        if amount > aftermath.amounts[sample - 1]:
            aftermath.amounts[sample], aftermath.samples, paid.hp[TARGET] = (
                amount,
                sample + 1,
                state.hp[TARGET] - amount,
            )
            for result in range(3):
                look_after_result(
                    search, match, paid, _possible(match, state, result), aftermath.target_pays[result][sample]
                )
    copy(paid, state)
    total, dropper = 0, TARGET
    for who in range(1, state.now.rolled):
        spare = state.hp[who] - (gang_floor or match.floors[who]) if among(who, bidders(state)) else 0
        above_half = state.hp[who] - match.facts.fighters[who].half
        dropper = who if dropper == TARGET and 0 <= above_half < spare else dropper
        amount = max(0, min(spare, _NEAR, above_half if above_half >= 0 else spare))
        paid.hp[who], total = state.hp[who] - amount, total + amount
    for result in range(3 if total else 0):
        look_after_result(search, match, paid, _possible(match, state, result), forecast)
        clear(aftermath.per_hp[result])
        add(aftermath.per_hp[result], forecast, 1 / total)
        add(aftermath.per_hp[result], aftermath.unspent[result], -1 / total)
    copy(paid, state)
    paid.hp[dropper] = match.facts.fighters[dropper].half - 1
    for result in range(3 if dropper != TARGET else 0):
        look_after_result(search, match, paid, _possible(match, state, result), aftermath.per_drop[result])
        add(aftermath.per_drop[result], aftermath.unspent[result], -1)
        add(aftermath.per_drop[result], aftermath.per_hp[result], paid.hp[dropper] - state.hp[dropper])


@linked
def bid(search: Search, match: Match, state: State, plan: Plan, forecast: Forecast) -> None:
    """The best turn in a bidding, and how the fight then ends."""
    purses, aftermath = new(Purses), new(Aftermath)
    count_purses(match, state, purses)
    sample_results(search, match, state, aftermath)
    if anyone_would_pay(match, state, purses, aftermath):
        sample_payments(search, match, state, purses.target, 0, aftermath)
    else:
        purses.target = purses.gang = 0
    best_bid(match, state, purses, aftermath, plan, forecast)
    total = 0.0
    for result in range(3):  # adding up each side's part can overshoot
        forecast.at[result] = max(0.0, forecast.at[result])
        total += forecast.at[result]
    for result in range(3):
        forecast.at[result] /= total
