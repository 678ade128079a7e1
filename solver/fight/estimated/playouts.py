"""Fights played to their end by the evaluator, with most of the luck taken out.

After each roll, the evaluator's outlook for what came up, less its mean over all that could have, is taken off the
fight's ending. That averages to nothing however good the evaluator is, so it narrows the estimate without moving it.
"""

from typing import Annotated, Final

from ....rules.bhakashal.fight.grapple import bidders
from ....rules.bhakashal.fight.state import BY_POINTS, SEATS, TARGET, Outcome, Player, State, Step
from ....rules.bhakashal.groups import among, only
from ....rules.compiled import Byte, Long, Real, Record, clear, compiled, copy, linked, new, record
from ..dice import Rng, below, scrambled, throw, uniform
from ..match import Forecast, Match, Moves, add, as_it_is, list_moves, margin, take_step, worth
from ..plans import Plan
from .endings import Aftermath
from .inputs import Inputs, write_inputs
from .lookahead import Search, best_turn, is_judged, look, look_after, sample_results
from .rolls import Groups, group_rolls
from .rough_odds import GangPoints, contest_chances, contest_won, gang_points, lowest_points, pooled
from .threats import purse

MOST_SEEN: Final = 256
_PAYS = 0.6  # of what the contest is worth: a guess, which only has to follow the dice
_STEPS = len(Step)


@record
class Seen(Record):
    """A state that the evaluator judges, and what to add to the next one's outlook to have its own."""

    inputs: Inputs
    health: Forecast
    addition: Forecast


@record
class Lesson(Record):
    """What a playout records for training. It `explores` with this chance at each decision."""

    explores: Real
    room: Long
    count: Long
    seen: Annotated[list[Seen], MOST_SEEN]


@record
class _Dice(Record):
    """A roll's numbers depend on the seed and on which roll it is, so that like fights share their luck."""

    seed: Long
    round: Long
    made: Annotated[list[Annotated[list[Byte], SEATS]], _STEPS]


@compiled
def _roll(state: State, dice: _Dice) -> int:
    seed, now, rng = dice.seed, state.now, new(Rng)
    if dice.round != state.round:
        clear(dice)
        dice.seed, dice.round = seed, state.round
    whose = now.who + now.rolled
    dice.made[now.step][whose] = (dice.made[now.step][whose] + 1) % 128
    rng.counter = scrambled(
        seed ^ scrambled(state.round << 24 | now.step << 16 | whose << 8 | dice.made[now.step][whose])
    )
    return throw(state, rng)


@linked
def _take_out_luck(search: Search, match: Match, state: State, roll: int, total: Forecast) -> None:
    groups, part, found = new(Groups), new(Forecast), False
    group_rolls(match.facts, state, groups)
    for group in range(groups.count if groups.count > 1 else 0):
        look_after(search, match, state, groups.roll[group], 1, part)
        came_up = not found and roll <= groups.highest[group]
        add(total, part, groups.chance[group] - came_up)
        found |= came_up


@linked
def _take_out_contest_luck(search: Search, match: Match, before: State, state: State, total: Forecast) -> None:
    """By who would win if each side paid up to a fixed amount, since those odds are known `before` the dice."""
    aftermath, points, rollers, gang = new(Aftermath), new(GangPoints), bidders(state), -1000
    sample_results(search, match, state, aftermath)
    gang_points(match.facts, before, rollers, search.known_points, points)
    for who in range(1, state.now.rolled):
        gang = pooled(gang, margin(match, state, who)) if among(who, rollers) else gang
    escaped, held = aftermath.unspent[Outcome.ESCAPED], aftermath.unspent[Outcome.HELD]
    target_gain = max(0.0, worth(match, Player.TARGET, escaped) - worth(match, Player.TARGET, held))
    gang_gain = max(0.0, worth(match, Player.GRAPPLERS, held) - worth(match, Player.GRAPPLERS, escaped))
    target_purse, gang_purse = purse(match, state, only(TARGET)), purse(match, state, rollers)
    target_pays, gang_pays = min(target_purse, round(_PAYS * target_gain)), min(gang_purse, round(_PAYS * gang_gain))
    target_strength, gang_strength = (target_purse * target_gain) ** 2 + 1e-9, (gang_purse * gang_gain) ** 2 + 1e-9
    lowest = lowest_points(match.facts, before, TARGET, 0)
    for outbids in (True, False):
        weight = (target_strength if outbids else gang_strength) / (target_strength + gang_strength)
        won = contest_won(margin(match, state, TARGET), gang, target_pays, gang_pays, outbids)
        expected = contest_chances(points, lowest, target_pays, gang_pays, outbids)
        add(total, escaped, weight * (expected.escaped - won.escaped))
        add(total, held, weight * (expected.held - won.held))
        add(
            total,
            aftermath.unspent[Outcome.STANDOFF],
            weight * (won.escaped + won.held - expected.escaped - expected.held),
        )


@compiled
def _explore(search: Search, match: Match, state: State, rng: Rng, total: Forecast) -> None:
    """Make a random move. What it is thought to give away is taken out like luck."""
    moves, forecast = new(Moves), new(Forecast)
    list_moves(match, state, moves)
    move = moves.at[below(rng, moves.count)]
    look(search, match, state, forecast)
    add(total, forecast, 1)
    look_after(search, match, state, move, 1, forecast)
    add(total, forecast, -1)
    take_step(match, state, move, total)


@linked
def see(search: Search, match: Match, state: State, lesson: Lesson) -> None:
    """Add a state to a lesson."""
    seen = lesson.seen[lesson.count]
    clear(seen)
    write_inputs(match, state, search.known_points, seen.inputs)
    as_it_is(match, state, seen.health)
    lesson.count += 1


@linked
def play_out(search: Search, match: Match, start: State, seed: int, lesson: Lesson, outlook: Forecast) -> None:
    """Play one fight, and give its ending less its luck. A `lesson` with room is given the states on the way."""
    state, contest, dice, rng, ending = new(State), new(State), new(_Dice), new(Rng), new(Forecast)
    copy(state, start)
    clear(outlook)
    dice.seed, rng.counter, lesson.count, total = scrambled(seed), seed, 0, outlook
    while state.now.step != Step.OVER:
        step = state.now.step
        if lesson.count < lesson.room and not state.now.rolled and is_judged(match, state):
            see(search, match, state, lesson)
            total = lesson.seen[lesson.count - 1].addition
        if state.waiting.mover == Player.DICE:
            roll = _roll(state, dice)
            if step == Step.CONTEST and not state.now.rolled:
                copy(contest, state)
            if step not in (Step.CONTEST, Step.INITIATIVE):
                _take_out_luck(search, match, state, roll, total)
            take_step(match, state, roll, total)
            if state.now.step == Step.BIDDING and contest.round:
                _take_out_contest_luck(search, match, contest, state, total)
        elif lesson.explores and step not in BY_POINTS and uniform(rng) < lesson.explores:
            _explore(search, match, state, rng, total)
        else:
            plan = new(Plan)
            best_turn(search, match, state, plan)
            for run in range(plan.count):
                for _ in range(plan.times[run]):
                    take_step(match, state, plan.move[run], total)
    as_it_is(match, state, ending)
    add(total, ending, 1)
    for place in range(lesson.count):
        add(outlook, lesson.seen[place].addition, 1)
