"""A fight as a player would sum it up: bonuses, chances to hit, prices, and what is at stake. It asks no evaluator.

Trained networks depend on every number here and on their order. A change needs a new version in
`solver/play/summary.py`.
"""

import ctypes
import math
from typing import Annotated, Final, NamedTuple

from ....rules.bhakashal.extras import MOST_EXTRAS
from ....rules.bhakashal.fight import attacks, sheet
from ....rules.bhakashal.fight.blows import next_goal
from ....rules.bhakashal.fight.conditions import COSTS_AN_ACTION, RECOVERABLE, Condition, able, stuck, uses_left
from ....rules.bhakashal.fight.facts import NONE
from ....rules.bhakashal.fight.flight import would_be_caught
from ....rules.bhakashal.fight.grapple import as_it_stands
from ....rules.bhakashal.fight.moves import Verb, act_of
from ....rules.bhakashal.fight.state import (
    TARGET,
    TOP_UPS,
    Blow,
    Outcome,
    Player,
    State,
    Step,
    Timed,
    Why,
    holds,
    is_grappler,
    other_side,
    timed_action,
)
from ....rules.bhakashal.groups import among, only, size
from ....rules.compiled import Int, Record, Short, Single, clear, compiled, linked, new, record, view
from ...fight.estimated.lookahead import Search, best_turn
from ...fight.estimated.threats import makes, mean_roll
from ...fight.match import Match, margin, spare_hp
from ...fight.plans import Plan
from .episodes import ROW, EpisodeState, Row
from .seen import BoutFacts, Numbering
from .summary_moves import ACTIONS, NO_MOVE, PLACES, LineUp, ShortList, action_for, line_up, list_actions

SIZE: Final = 344
_STEPS = int(Step.CONTEST)  # that have a number of their own: the choices, and the rolls that follow a blow
_FIGHTER, _BID, _TOP_UP, _TIMED = 24, 24, 16, 8  # how many numbers each part has


@record
class Summary(Record):
    """What a network sees. `actions` has the bout's own number for each action of the short list, or `NO_MOVE`."""

    numbers: Annotated[list[Single], SIZE]
    actions: Annotated[list[Short], ACTIONS]
    written: Int


_BYTES = ctypes.sizeof(Summary)


class _Attack(NamedTuple):
    damage: float  # on average, with misses
    critical: float  # its chance


@compiled
def _say(summary: Summary, a: float, b: float, c: float, d: float) -> None:
    for number in (a, b, c, d):
        summary.numbers[summary.written] = min(max(number, -8.0), 8.0)
        summary.written += 1


@compiled
def _squashed(number: float, half: float) -> float:
    """From −1 to 1. It is ½ at `half`."""
    return number / (abs(number) + half)


@compiled
def _d20_points(bonus: int) -> float:
    """By how much a d20 and this bonus come to more than 0, on average."""
    faces = min(max(20 + bonus, 0), 20)
    return faces * (20 + bonus - (faces - 1) / 2) / 20


@linked
def _full_hit(match: Match, state: State, blow: Blow) -> float:
    dice = attacks.struck_with(match.facts, state, blow.by, blow.arm).dice
    return max(1.0, mean_roll(dice) + attacks.damage_modifiers(match.facts, state, blow.by))


@compiled
def _attack(match: Match, state: State, by: int, at: int) -> _Attack:
    blow = new(Blow)
    blow.by, blow.at = by, at
    bonus, critical = attacks.aim(match.facts, state, blow)
    halves = makes(attacks.HALF_HIT - bonus) + makes(attacks.FULL_HIT - bonus)
    chance = makes(critical - bonus)
    return _Attack((halves + chance) * _full_hit(match, state, blow) / 2, chance)


@compiled
def _par(match: Match, state: State, line: LineUp, who: int) -> int:
    """His grapple bonus, less the highest score that misses."""
    rolling = size(line.rolling) if is_grappler(state, who) else 0
    return sheet.grapple_bonus(match.facts, state, who, rolling) + 1 - match.facts.rules.critical


@linked
def _say_fighter(match: Match, state: State, line: LineUp, who: int, summary: Summary) -> None:
    """A grappler is measured against the target, or an ally whose turn it is. The others, against the first place."""
    fight, hp, conditions = match.facts, state.hp[who], state.conditions[who]
    friend = state.now.who if state.first_ally <= state.now.who < state.fighters else TARGET
    foe = friend if is_grappler(state, who) else line.at[0]
    own, theirs = _attack(match, state, who, foe), _attack(match, state, foe, who)
    weapon = sheet.weapon(fight, state, who)
    room, rolls = hp + 1 - fight.fighters[who].half, among(who, line.rolling)
    bids = state.now.step == Step.BIDDING and (rolls or who == TARGET)
    hampered = uses_left(state, who, Condition.BLINDED) + uses_left(state, who, Condition.WINDED)
    hampered += 2 * uses_left(state, who, Condition.NUMB_ARM)
    _say(summary, 1, hp / 30, 3 / (2 + hp), room <= 0)
    _say(summary, 2 / (1 + room) if room > 0 else 0, _par(match, state, line, who) / 10 + 1, holds(state, who), rolls)
    _say(summary, not able(state, who), size(conditions & COSTS_AN_ACTION), hampered / 2, stuck(state, who))
    saves = makes(sheet.SAVE - sheet.save_bonus(fight, state, who, False))
    _say(summary, weapon.present, weapon.small, saves, attacks.resists(fight, foe, who))
    _say(summary, own.damage / 4, 2 * own.critical, theirs.damage / 4, min(2 * theirs.damage / max(hp, 1), 2.0))
    points = margin(match, state, who) / 10 if bids else 0
    coils = mean_roll(fight.fighters[who].coils)
    _say(summary, conditions & RECOVERABLE != 0, coils / 4, points, spare_hp(match, state, who) / 30)


@linked
def _say_motives(match: Match, summary: Summary) -> None:
    for side in (Player.TARGET, Player.GRAPPLERS):
        wants = match.wants[side]
        _say(summary, wants.stake / 30, math.log1p(wants.stake) / 2 - 1, wants.standoff - 0.5, wants.wound / 4)
        _say(summary, wants.spite, wants.retreats, 1 - wants.hurt, 2 / (2 + wants.stake))


@linked
def _say_course(match: Match, state: State, summary: Summary) -> None:
    """The step, the step that it has interrupted, and how long the fight can last."""
    fight, rules, now = match.facts, match.facts.rules, state.now
    for step in (now.step, state.then.step):
        if Step.NONE < step <= _STEPS:
            summary.numbers[summary.written + step - 1] = 1
        summary.written += _STEPS
    left, boosts = fight.rounds - state.round, fight.boost_tries - state.boosts
    to_bind = 0 if fight.secure == NONE else 2 / (1 + max(1, fight.secure + 1 - state.held_for))
    caught, ties = would_be_caught(fight, state), rules.verdicts[0][1][1] - Outcome.STANDOFF
    _say(summary, state.waiting.mover == Player.TARGET, state.waiting.mover == Player.GRAPPLERS, left / 4, left == 0)
    _say(summary, left == 1, state.holders != 0, size(state.holders) / 4, to_bind)
    _say(summary, caught, caught * state.pursuits / 2, min(boosts, 3) / 2, state.boosted)
    _say(summary, fight.melee, state.melee, size(state.queue) / 4, fight.morale / 10)
    _say(summary, state.first == Player.TARGET, state.first == Player.GRAPPLERS, now.answering, ties)
    capped = 0 if rules.hp_cap == NONE else 2 / (2 + rules.hp_cap)
    _say(summary, not rules.full_effects, not rules.open_bidding, capped, state.then.why == Why.ROUTED)


@linked
def _say_timed_action(match: Match, state: State, summary: Summary) -> None:
    """The one that he has begun, or else the one that he would begin."""
    fight, begun = match.facts, timed_action(state, Timed.BEGUN)
    place = begun if begun >= 0 else timed_action(state, Timed.READY)
    for other in range(MOST_EXTRAS if begun < 0 else 0):
        if state.timed[other] == Timed.READY and fight.timed[other].wins and not fight.timed[place].wins:
            place = other
    if place < 0:
        summary.written += _TIMED
        return
    action, lost = fight.timed[place], fight.fighters[TARGET].max_hp - state.hp[TARGET]
    gain = fight.forms[only(place)].grapple[0] - fight.forms[0].grapple[0]
    _say(summary, 1, begun >= 0, action.wins, action.wins and begun >= 0)
    _say(summary, action.delay / 2, action.spell, gain / 5, min(mean_roll(action.heals), lost) / 5)


@linked
def _say_sides(match: Match, state: State, line: LineUp, summary: Summary) -> None:
    """Each side in all, and how a fresh contest would go."""
    gang_hp = gang_damage = ally_hp = ally_damage = hauls = points = reach = 0.0
    for who in range(1, state.fighters):
        par = _par(match, state, line, who)
        if among(who, state.standing):
            gang_hp, gang_damage = gang_hp + state.hp[who], gang_damage + _attack(match, state, who, TARGET).damage
        elif state.hp[who] and who >= state.first_ally:
            ally_hp, ally_damage = ally_hp + state.hp[who], ally_damage + _attack(match, state, who, line.at[0]).damage
            hauls += makes(1 - par)
        if among(who, line.rolling):
            points, reach = points + _d20_points(par), reach + _d20_points(par + spare_hp(match, state, who))
    par = _par(match, state, line, TARGET)
    lead, longer = _d20_points(par) - points, _d20_points(par + spare_hp(match, state, TARGET)) - reach
    _say(summary, size(state.standing) / 4, size(line.rolling) / 4, gang_hp / 50, gang_damage / 8)
    _say(summary, ally_hp / 30, ally_damage / 4, hauls, min(gang_damage / max(state.hp[TARGET], 1), 2.0))
    _say(summary, points / 10, lead / 10, longer / 20, _squashed(longer, 5))


@linked
def _say_bidding(match: Match, state: State, line: LineUp, payer: int, summary: Summary) -> None:
    """As the mover sees it. Points are scores above a miss, and a reach is the points that spare HP could make."""
    gang = gang_reach = gang_paid = criticals = 0
    for who in range(1, state.now.rolled):
        if among(who, line.rolling):
            own = margin(match, state, who)
            gang, gang_reach = gang + max(0, own), gang_reach + max(0, own + spare_hp(match, state, who))
            gang_paid, criticals = gang_paid + state.now.spent[who], criticals + (own > 0)
    target, target_paid = max(0, margin(match, state, TARGET)), state.now.spent[TARGET]
    target_reach = max(0, margin(match, state, TARGET) + spare_hp(match, state, TARGET))
    sign, stake = 1 if state.now.turn == Player.TARGET else -1, 1 + match.wants[state.now.turn].stake
    lead, longer = sign * (target - gang), sign * (target_reach - gang_reach)
    standing = sign * (Outcome.STANDOFF - as_it_stands(match.facts, state))
    short = max(0, -margin(match, state, payer))
    price = 0 if lead > 0 else 1 - lead + short
    their_spare = gang_reach - gang if sign > 0 else target_reach - target
    wounds = 0 <= state.hp[payer] - match.facts.fighters[payer].half < price
    _say(summary, standing > 0, standing < 0, lead > 0, lead == 0)
    _say(summary, lead == -1, _squashed(lead, 2), lead / 8, price / 6)
    _say(summary, min(4 * price / stake, 4.0), short / 4, wounds, criticals / 2)
    _say(summary, longer > 0, longer == 0, _squashed(longer, 4), longer / 20)
    _say(summary, their_spare / 30, min(their_spare / stake, 2.0), target / 10, gang / 10)
    paid, their_paid = (target_paid, gang_paid) if sign > 0 else (gang_paid, target_paid)
    _say(summary, _squashed(paid, 3), _squashed(their_paid, 3), their_spare + lead < 0, their_spare < lead)


@linked
def _say_top_up(match: Match, state: State, summary: Summary) -> None:
    """The price of the next better result and of the best one, and what the roll is for."""
    now, blow = state.now, state.now.blow
    price, most = next_goal(state, now.total) - now.total, now.need - now.total
    attack, effect = now.step == Step.ATTACK_TOP_UP, match.facts.effects[blow.effect]
    wounds = 0 <= state.hp[now.who] - match.facts.fighters[now.who].half < price
    damage = _full_hit(match, state, blow) if now.has_blow else 0.0
    _say(summary, 2 / (1 + max(price, 1)), price / 4, most / 8, price == most)
    _say(summary, wounds, attack and now.total >= attacks.HALF_HIT, damage / 5, attack * damage / max(price, 1) / 2)
    deadly = min(damage / max(state.hp[blow.at], 1), 2.0)
    _say(summary, deadly, blow.fleeing, now.why == Why.BOOST, now.why == Why.RESIST)
    _say(summary, effect.times > 1, effect.victim & COSTS_AN_ACTION != 0, effect.victim != 0, effect.follows != 0)


@compiled
def _say_race(state: State, summary: Summary) -> None:
    now = state.now
    own, theirs = now.race[now.turn], now.race[other_side(now.turn)]
    least = now.least[other_side(now.turn)] - now.least[now.turn]
    _say(summary, (own - theirs) / 2, own < theirs, (own - now.least[now.turn]) / 3, _squashed(least, 1))


@linked
def summarise(bout: BoutFacts, state: State, summary: Summary) -> None:
    """Fill a blank record, for a state in which a side is to choose."""
    match, now, line, short = bout.match, state.now, new(LineUp), new(ShortList)
    line_up(match, state, line)
    list_actions(match, state, line, short)
    for action in range(ACTIONS):
        move, numbering = act_of(max(short.move[action], 0)), view(Numbering, bout.numbering).action
        summary.actions[action] = NO_MOVE if short.move[action] == NO_MOVE else numbering[move.verb][move.by][move.at]
    pays = short.move[Verb.PAY] != NO_MOVE
    actor = act_of(short.move[Verb.PAY]).by if pays else min(now.who, state.fighters - 1)
    _say_motives(match, summary)
    _say_course(match, state, summary)
    _say_timed_action(match, state, summary)
    _say_sides(match, state, line, summary)
    _say_fighter(match, state, line, TARGET, summary)
    _say_fighter(match, state, line, actor, summary)
    end = summary.written + (1 + PLACES) * _FIGHTER
    if now.has_blow:
        _say_fighter(match, state, line, now.blow.at, summary)
    for place in range(PLACES):
        summary.written = end - (PLACES - place) * _FIGHTER
        if line.at[place]:
            _say_fighter(match, state, line, line.at[place], summary)
    summary.written = end
    if now.step == Step.BIDDING:
        _say_bidding(match, state, line, actor, summary)
    elif now.step in TOP_UPS:
        summary.written += _BID
        _say_top_up(match, state, summary)
    elif now.step == Step.RACE:
        summary.written += _BID + _TOP_UP
        _say_race(state, summary)


@linked
def summarise_all(rows: int, count: int, summaries: int) -> None:
    """`summarise` each of so many rows, into an array of blank records."""
    for place in range(count):
        row, summary = view(Row, rows + place * ROW), view(Summary, summaries + place * _BYTES)
        summarise(view(BoutFacts, row.seen_as), view(EpisodeState, row.episode).play.state, summary)


@linked
def advise_all(rows: int, count: int, search: int) -> None:
    """Set each row's number to the action that stands for the move that the evaluator's search would make."""
    line, plan = new(LineUp), new(Plan)
    for place in range(count):
        row = view(Row, rows + place * ROW)
        match, state = view(BoutFacts, row.bout).match, view(EpisodeState, row.episode).play.state
        clear(line)
        clear(plan)
        line_up(match, state, line)
        best_turn(view(Search, search), match, state, plan)
        row.number = action_for(state, line, plan.move[0])
