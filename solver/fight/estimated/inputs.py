"""What the evaluator sees of a position. Every number about a fighter comes from the engine.

Trained weights depend on every number here and on their order. A change needs a new `VERSION`, and new weights.
"""

import math
from typing import Annotated, Final

from ....rules.bhakashal.bidding import MOST_ROLLING
from ....rules.bhakashal.extras import MOST_EXTRAS
from ....rules.bhakashal.fight import attacks, sheet
from ....rules.bhakashal.fight.conditions import RECOVERABLE, Condition, Modifier, has, modifier, stuck, value
from ....rules.bhakashal.fight.flight import would_be_caught
from ....rules.bhakashal.fight.state import TARGET, Outcome, Player, State, Step, Timed, holds
from ....rules.bhakashal.groups import among, only, size
from ....rules.compiled import Long, Record, Single, compiled, linked, new, record
from ..match import Match
from .rough_odds import (
    MOST_HELD,
    MOST_PURSUITS,
    MOST_ROUNDS,
    Course,
    GangPoints,
    KnownPoints,
    contest_chances,
    fight_chances,
    gang_points,
    has_more,
    lowest_points,
)
from .threats import (
    PHASES,
    Threats,
    fells,
    impaired,
    mean_roll,
    owed,
    purse,
    purse_above_half,
    saves,
    still_to_act,
    weigh_threats,
)

VERSION: Final = "fight-inputs-v3"
SIZE: Final = 253
ROUGH_LOGITS: Final = SIZE - 3  # where the last rough chances of the three results are, as logarithms
_SEAT = 17  # numbers for a grappler in the front
# Guesses at how a bidding goes: the share of its stake that a side would pay, and whether the target outbids them.
_SHARES, _OUTBIDS, _BY_PURSE = (0.0, 0.6, 0.6, 0.25), 1, 3
_FOR_INITIATIVE = 0.3  # the share that it would pay to go before a timed action


@record
class Inputs(Record):
    """The numbers that the evaluator is given for a state, and how many are written so far."""

    at: Annotated[list[Single], SIZE]
    count: Long


@compiled
def put(inputs: Inputs, first: float, second: float, third: float, fourth: float) -> None:
    """Add four numbers to the inputs."""
    at, count = inputs.at, inputs.count
    at[count], at[count + 1], at[count + 2], at[count + 3], inputs.count = first, second, third, fourth, count + 4


@compiled
def _log(number: float) -> float:
    return math.log(1 + max(number, 0.0))


@compiled
def _share(part: float, other: float) -> float:
    """From −1 to 1, by which is the larger."""
    return (part - other) / (part + other + 1)


@linked
def _put_fixed(match: Match, inputs: Inputs) -> None:
    """The motives, the encounter and the house rules."""
    fight, rules = match.facts, match.facts.rules
    for side in (Player.TARGET, Player.GRAPPLERS):
        wants = match.wants[side]
        root = math.sqrt(1 + wants.stake)
        put(inputs, _log(wants.stake), 1 / (1 + wants.stake), wants.standoff - 0.5, min(wants.wound / root**2, 2.0))
        put(inputs, wants.retreats, wants.hurt, wants.hurt / root, wants.spite / root)
    target, grapplers = match.wants[Player.TARGET], match.wants[Player.GRAPPLERS]
    put(inputs, target.spite, grapplers.spite, _share(target.stake, grapplers.stake), not rules.full_effects)
    cap, secure = 1 / (1 + rules.hp_cap) if rules.hp_cap >= 0 else 0, 1 / (1 + fight.secure) if fight.secure >= 0 else 0
    put(inputs, fight.melee, cap, secure, not rules.open_bidding)
    free, held = rules.verdicts[0], rules.verdicts[1]
    put(
        inputs,
        free[1][1] - Outcome.STANDOFF,
        held[0][0] != Outcome.HELD,
        held[1][1] != Outcome.HELD,
        rules.leaver_rolls,
    )
    put(inputs, not rules.hp_on_initiative, rules.keeps_initiative, rules.natural_criticals, rules.hp_lowers_delay)


@linked
def _put_grappler(match: Match, state: State, threats: Threats, who: int, inputs: Inputs) -> None:
    fight, hp, own = match.facts, state.hp[who], threats.of[who]
    budget, above_half = purse(match, state, only(who)), hp - fight.fighters[who].half + 1
    put(inputs, lowest_points(fight, state, who, size(threats.front)) / 10, _log(hp), _log(budget), min(budget, 6) / 3)
    put(
        inputs,
        own.at_held / 5,
        min(own.taken / hp, 2.0),
        fells(own.taken, above_half) * (above_half > 0),
        own.effect_taken,
    )
    put(inputs, holds(state, who), among(who, threats.front & ~threats.rolling), own.acts, _log(above_half))
    troubles = (state.conditions[who] & RECOVERABLE != 0) + impaired(state, who) / 2
    put(inputs, sheet.weapon(fight, state, who).small, saves(fight, state, who), owed(state, who), troubles)
    inputs.at[inputs.count] = 1
    inputs.count += 1


@compiled
def _put_front(match: Match, state: State, threats: Threats, inputs: Inputs) -> None:
    """The grapplers who roll, strongest first."""
    left, end = threats.front, inputs.count + MOST_ROLLING * _SEAT
    while left:
        strongest, most = 0, -(1 << 30)
        for who in range(1, state.first_ally):
            strength = 2000 * lowest_points(match.facts, state, who, 1) + state.hp[who] if among(who, left) else most
            strongest, most = (who, strength) if strength > most else (strongest, most)
        _put_grappler(match, state, threats, strongest, inputs)
        left &= ~only(strongest)
    inputs.count = end


@linked
def _put_target(match: Match, state: State, inputs: Inputs) -> None:
    fight, hp = match.facts, state.hp[TARGET]
    budget, above_half = purse(match, state, only(TARGET)), hp - fight.fighters[TARGET].half + 1
    weapon, own = sheet.weapon(fight, state, TARGET), sheet.form(fight, state, TARGET)
    put(inputs, lowest_points(fight, state, TARGET, 0) / 10, (own.boosted - own.grapple[0]) / 5, _log(hp), hp / 30)
    put(inputs, _log(budget), min(budget, 6) / 3, _log(above_half), above_half <= 0)
    put(
        inputs, weapon.present, weapon.has_criticals or weapon.disarms, saves(fight, state, TARGET), owed(state, TARGET)
    )
    busy, prone = has(state, TARGET, Condition.BUSY), has(state, TARGET, Condition.PRONE)
    put(inputs, busy, stuck(state, TARGET), prone, modifier(state, TARGET, Modifier.EXPOSED) / 4)
    slower = sheet.initiative_modifier(fight, state, Player.TARGET) - sheet.initiative_modifier(
        fight, state, Player.GRAPPLERS
    )
    troubled, bleeds = state.conditions[TARGET] & RECOVERABLE != 0, value(state, TARGET, Condition.IMPALED)
    put(inputs, impaired(state, TARGET), troubled, slower / 2, bleeds / 2)


@linked
def _put_threats(state: State, threats: Threats, rounds: int, inputs: Inputs) -> None:
    hp, ours, in_hold = state.hp[TARGET], threats.strikes + threats.helping, threats.in_hold
    put(inputs, threats.longer / 2, threats.strikes / 5, fells(threats.strikes, threats.weakest), threats.effects)
    put(inputs, threats.others / 2, _log(threats.others_hp), threats.others_points / 10, _log(threats.gang_hp))
    put(inputs, size(state.standing) / 4, threats.allies, _log(threats.allies_hp), _log(threats.allies_spare))
    put(inputs, threats.allies_frail, threats.hauls, threats.hauls_now, threats.helping / 8)
    now = threats.helping_now
    put(inputs, now / 8, fells(now, threats.weakest), fells(now, threats.gang_hp), _log(threats.weakest))
    put(
        inputs,
        _share(threats.gang_hp, 5 * ours),
        _share(hp, 3 * threats.in_melee),
        threats.in_melee / 10,
        threats.at_back / 10,
    )
    put(
        inputs, _share(hp, 3 * in_hold), _share(hp, 3 * (in_hold + threats.holder_blow)), threats.coils / 5, in_hold / 8
    )
    in_melee, at_back = threats.in_melee_now, threats.at_back
    put(inputs, fells(in_melee, hp), fells(at_back, hp), fells(in_melee + at_back, hp), fells(threats.others_now, hp))
    worn_down = fells((in_hold + threats.holder_blow) * rounds, hp)
    put(inputs, fells(threats.in_melee * rounds, hp), fells(ours * rounds, threats.gang_hp), worn_down, threats.routs)


@compiled
def _best_action(match: Match, state: State) -> int:
    """The timed action that he has begun, or else the first that would win, or else the first that he has. Or −1."""
    best, most = -1, 0
    for place in range(MOST_EXTRAS):
        rank = 4 * (state.timed[place] == Timed.BEGUN) + (state.timed[place] == Timed.READY) * (
            1 + match.facts.timed[place].wins
        )
        best, most = (place, rank) if rank > most else (best, most)
    return best


@compiled
def _in_time(match: Match, state: State, racers: int, delay: int, share: float) -> float:
    """Roughly, the chance that a timed action is not beaten, if each side pays up to this `share` of its stake."""
    rules, chance = match.facts.rules, 0.0
    pays = min(purse(match, state, only(TARGET)), round(share * match.wants[Player.TARGET].stake))
    pay = min(purse(match, state, racers), round(share * match.wants[Player.GRAPPLERS].stake))
    for die in range(1, 7):
        to_beat = (die - pays if rules.hp_lowers_delay else max(1, die - pays)) + delay - 1
        unbeaten = to_beat <= 1 - rules.hp_lowers_delay
        chance += 1.0 if unbeaten else min(max(7 - to_beat - pay, 0) / 6, 1.0) ** size(racers)
    return chance / 6


@linked
def _put_timed_action(match: Match, state: State, racers: int, inputs: Inputs) -> float:
    """It gives the chance that one which wins the fight is in time."""
    fight, place = match.facts, _best_action(match, state)
    if place < 0:
        inputs.count += 12
        return 0.0
    action, now, later, begun = (
        fight.timed[place],
        sheet.form(fight, state, TARGET),
        fight.forms[only(place)],
        state.timed[place] == Timed.BEGUN,
    )
    delay, racing = action.delay + sheet.jack(fight, state, TARGET), not (begun and state.now.step == Step.CONTEST)
    in_time = racing * _in_time(match, state, racers, delay, 0.0)
    paid_for = racing * _in_time(match, state, racers, delay, _FOR_INITIATIVE * fight.rules.hp_on_initiative)
    heals = mean_roll(action.heals)
    put(inputs, action.wins, action.delay / 2, begun, max(0, later.grapple[0] - now.grapple[0]) / 5)
    put(
        inputs,
        min(heals, fight.fighters[TARGET].max_hp - state.hp[TARGET]) / 8,
        max(0, now.ac - later.ac) / 4,
        action.spell,
        1,
    )
    put(inputs, in_time, in_time * action.wins, paid_for, paid_for * action.wins)
    return max(paid_for, 0.01) if action.wins else 0.0


@compiled
def _add_hazard(course: Course, to_target: bool, damage: float, hp: float, chance: float) -> None:
    """Add, for each round, the `chance` that follows once so much damage a round has taken `hp`."""
    hazards, before = course.crushed if to_target else course.beaten, 0.0
    for number in range(course.rounds if damage > 0 and chance > 0 else 0):
        after = fells(damage * (number + 1), hp) * chance
        hazards[number] = min(1.0, hazards[number] + max(after - before, 0.0) / (1.001 - before))
        before = after


@linked
def _chart_course(match: Match, state: State, threats: Threats, course: Course) -> None:
    fight, step, retreats = match.facts, state.now.step, match.wants[Player.TARGET].retreats
    course.rounds = min(fight.rounds - state.round + 1, MOST_ROUNDS)
    course.pursuits = min(state.pursuits, MOST_PURSUITS, course.rounds) if would_be_caught(fight, state) else 0
    course.held_for = min(max(state.held_for, 1), MOST_HELD) if state.holders else 0
    course.boosts = min(fight.boost_tries - state.boosts, course.rounds)
    course.binds = fight.secure + 1 if fight.secure >= 0 else 1000
    course.contest_to_come = not state.melee and step not in (Step.ESCAPE, Step.BREAK_OFF, Step.OPPORTUNITY)
    course.runs, course.falls = retreats, fells(threats.at_back, state.hp[TARGET])
    if retreats and fight.rules.full_effects and not stuck(state, TARGET):
        course.breaks_off = 1.0 if step == Step.OPPORTUNITY else 1 - course.falls
    if threats.front and threats.hauls:
        course.pulled = min(0.95, threats.hauls / size(threats.front)) ** size(threats.front)
    armed = sheet.weapon(fight, state, TARGET).present
    damage = threats.helping + threats.strikes * (0.5 * armed + 0.7 * (not retreats))
    _add_hazard(course, True, threats.in_hold, state.hp[TARGET], 1.0)
    _add_hazard(course, False, damage, threats.gang_hp, 1.0)
    _add_hazard(course, False, damage, threats.weakest, threats.routs)


@linked
def _put_course(state: State, threats: Threats, course: Course, inputs: Inputs) -> None:
    rounds, pursuits, boosts = course.rounds, course.pursuits, course.boosts
    for place in range(len(PHASES)):
        inputs.at[inputs.count + place] = state.now.step == PHASES[place]
    inputs.count += len(PHASES)
    put(inputs, state.holders != 0, _log(rounds), rounds == 1, rounds == 2)
    put(inputs, pursuits / 2, pursuits > 0, pursuits >= rounds, 1 / max(course.binds - state.held_for, 1))
    put(
        inputs,
        boosts / 2,
        boosts > 0,
        state.boosted,
        (state.first == Player.TARGET) - (state.first == Player.GRAPPLERS),
    )
    put(inputs, state.melee, state.met, size(state.attackers[TARGET]) / 4, size(threats.rolling) / 4)


@compiled
def _in_tens(hp: float) -> float:
    return min(hp, 40.0) / 10


@linked
def _put_bidding_war(
    match: Match, state: State, threats: Threats, now: GangPoints, later: GangPoints, inputs: Inputs
) -> None:
    """What decides a bidding war: purses and stakes on one scale, and the chance that the target can go the further."""
    budget, front = purse(match, state, only(TARGET)), purse(match, state, threats.front)
    rolling, lowest = purse(match, state, threats.rolling), lowest_points(match.facts, state, TARGET, 0)
    stake, gang_stake = match.wants[Player.TARGET].stake, match.wants[Player.GRAPPLERS].stake
    put(inputs, _in_tens(budget), _in_tens(front), _in_tens(stake), _in_tens(gang_stake))
    unhurt, gang_unhurt = purse_above_half(match, state, only(TARGET)), purse_above_half(match, state, threats.front)
    put(inputs, _in_tens(unhurt), _in_tens(gang_unhurt), _in_tens(rolling), (match.facts.rounds - state.round) / 4)
    put(
        inputs,
        has_more(now, lowest, budget - rolling),
        has_more(later, lowest, budget - front),
        has_more(later, lowest, min(budget, round(stake)) - min(front, round(gang_stake))),
        has_more(later, lowest, min(budget, round(stake / 2)) - min(front, round(gang_stake / 2))),
    )


@linked
def _put_rough_chances(
    match: Match, state: State, threats: Threats, course: Course, known: KnownPoints, inputs: Inputs
) -> None:
    """The odds of this contest, of later ones and of the fight, under each guess at who pays how much."""
    fight, now, later = match.facts, new(GangPoints), new(GangPoints)
    gang_points(fight, state, threats.rolling, known, now)
    gang_points(fight, state, threats.front, known, later)
    _put_bidding_war(match, state, threats, now, later, inputs)
    budget, front, rolling = (
        purse(match, state, only(TARGET)),
        purse(match, state, threats.front),
        purse(match, state, threats.rolling),
    )
    target_stake, gang_stake = match.wants[Player.TARGET].stake, match.wants[Player.GRAPPLERS].stake
    put(inputs, _log(rolling), _log(front), _share(budget, front), min(max(budget - front, -6), 6) / 4)
    strikes = still_to_act(state, TARGET) and state.now.step == Step.MELEE
    put(inputs, _share(budget, target_stake), _share(front, gang_stake), strikes, attacks.resists(fight, 1, TARGET))
    own, save = sheet.form(fight, state, TARGET), saves(fight, state, TARGET)
    boost = own.boosted - own.grapple[0]
    plain = lowest_points(fight, state, TARGET, 0) - boost * state.boosted
    may_boost = state.holders != 0 and state.now.step != Step.CONTEST and course.boosts > 0 and not owed(state, TARGET)
    boosted = 1.0 if state.boosted else save * (may_boost and not has(state, TARGET, Condition.BUSY))
    for guess in range(len(_SHARES)):
        pays, pay = min(budget, round(_SHARES[guess] * target_stake)), min(front, round(_SHARES[guess] * gang_stake))
        outbids = guess == _OUTBIDS or (guess == _BY_PURSE and budget * target_stake >= front * gang_stake)
        course.escapes, course.held = contest_chances(later, plain, pays, pay, outbids)
        with_boost = contest_chances(later, plain + boost, pays, pay, outbids).escaped
        course.escapes_boosted = course.escapes + save * (with_boost - course.escapes)
        wins, held = contest_chances(now, plain, pays, min(pay, rolling), outbids)
        wins += boosted * (contest_chances(now, plain + boost, pays, min(pay, rolling), outbids).escaped - wins)
        course.escapes_now, course.held_now = wins, 1 - wins if state.holders else held
        if not course.contest_to_come:
            course.escapes_now, course.held_now = state.now.step == Step.ESCAPE, 0
        fight_chances(course)
        put(inputs, course.escapes_now, course.held_now, course.escapes, course.held)
        put(inputs, course.escapes_boosted - course.escapes, course.contests / 3, course.ends_escaped, course.ends_held)
    neither = max(0.0, 1 - course.ends_escaped - course.ends_held)
    put(
        inputs,
        neither,
        math.log(course.ends_escaped + 0.01),
        math.log(neither + 0.01),
        math.log(course.ends_held + 0.01),
    )


@linked
def write_inputs(match: Match, state: State, known: KnownPoints, inputs: Inputs) -> None:
    """Fill a blank record with the evaluator's inputs, for a state at one of the `PHASES`."""
    threats, course = new(Threats), new(Course)
    weigh_threats(match, state, threats)
    _chart_course(match, state, threats, course)
    _put_fixed(match, inputs)
    _put_target(match, state, inputs)
    _put_front(match, state, threats, inputs)
    _put_threats(state, threats, course.rounds, inputs)
    _put_course(state, threats, course, inputs)
    course.spell = _put_timed_action(match, state, threats.front, inputs)
    _put_rough_chances(match, state, threats, course, known, inputs)
