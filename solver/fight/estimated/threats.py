"""What the fighters can do to one another in a position, on average. The evaluator's inputs are made from these."""

import math
from typing import Annotated, Final, NamedTuple

from ....rules.bhakashal.bidding import MOST_ROLLING
from ....rules.bhakashal.fight import attacks, sheet
from ....rules.bhakashal.fight.conditions import COSTS_AN_ACTION, Condition, able, has, uses_left, value
from ....rules.bhakashal.fight.facts import DiceFacts, Facts
from ....rules.bhakashal.fight.flight import safe_from
from ....rules.bhakashal.fight.state import SEATS, TARGET, Arm, State, Step, is_grappler
from ....rules.bhakashal.groups import among, first, only, rest, size
from ....rules.bhakashal.house_rules import may_pay
from ....rules.compiled import Flag, Long, Real, Record, any_of, compiled, linked, record
from ..match import Match
from .rough_odds import lowest_points

# The steps at which the evaluator judges a fight, when no blow or save is under way and no die has been rolled.
_BEFORE_OUTSIDERS = any_of(Step.GIVE_UP, Step.ALLY, Step.APPROACH, Step.FREE_ATTACK)
PHASES: Final = any_of(
    *_BEFORE_OUTSIDERS,
    *(Step.OUTSIDER, Step.INITIATIVE, Step.HOLDER, Step.BOOST, Step.CONTEST),
    *(Step.MELEE, Step.ESCAPE, Step.BREAK_OFF, Step.OPPORTUNITY),
)


class _Blow(NamedTuple):
    """`bonus` leaves out the +4 at a held target. `lands` is the chance that a critical's effect is not resisted."""

    bonus: int
    dice: float
    damage: float
    lands: float


@record
class _Grappler(Record):
    acts: Flag  # he is still to act this round
    at_held: Real  # his mean damage
    taken: Real  # from a blow of the target's
    effect_taken: Real


@record
class Threats(Record):
    """What the fighters can do to one another in a position.

    Mean damage in a round, unless it says otherwise. What is `now` counts only those who are still to act.
    """

    rolling: Long  # the group who will roll in this round's contest
    front: Long  # and in a later one
    of: Annotated[list[_Grappler], SEATS]
    gang_hp: Real
    weakest: Real  # the fewest HP of a standing grappler
    longer: Real  # how many more of them outreach the target than he outreaches
    effects: Real  # how many criticals' effects they would land in a melee
    routs: Real  # the chance that they run when one goes down
    in_melee: Real
    in_melee_now: Real
    at_back: Real
    in_hold: Real
    holder_blow: Real
    coils: Real
    others: Real  # how many are not in the front
    others_hp: Real
    others_points: Real
    others_now: Real
    strikes: Real  # the target's own blow
    allies: Real
    allies_hp: Real
    allies_spare: Real
    allies_frail: Real
    helping: Real
    helping_now: Real
    hauls: Real  # how many would succeed
    hauls_now: Real


@compiled
def makes(need: int) -> float:
    """The chance that a d20 shows this or more."""
    return min(max(21 - need, 0), 20) / 20


@compiled
def fells(damage: float, hp: float) -> float:
    """Roughly, the chance that blows of this mean damage take so many HP."""
    ahead = min(max((damage - hp + 0.5) / (0.7 + 3 * math.sqrt(damage)), -1.0), 1.0)
    return 0.5 + 0.75 * ahead - 0.25 * ahead * ahead * ahead


@compiled
def saves(fight: Facts, state: State, who: int) -> float:
    """The chance of a save against paralyzation, with 1 HP."""
    return makes(sheet.SAVE - 1 - sheet.save_bonus(fight, state, who, False))


@compiled
def owed(state: State, who: int) -> int:
    """How many actions a fighter's conditions will cost him."""
    conditions = state.conditions[who]
    return size(conditions & COSTS_AN_ACTION) + max(0, uses_left(state, who, Condition.NUMBED) - 1) if conditions else 0


@compiled
def impaired(state: State, who: int) -> int:
    """How many of a fighter's next attacks will be lost, astray or weak."""
    blind, winded = uses_left(state, who, Condition.BLINDED), uses_left(state, who, Condition.WINDED)
    return min(3, blind + winded + 2 * uses_left(state, who, Condition.NUMB_ARM))


@compiled
def purse(match: Match, state: State, group: int) -> int:
    """The HP that a group could put on a fresh roll."""
    total = 0
    while group:
        who, group = first(group), rest(group)
        total += may_pay(state.hp[who], 0, match.floors[who], match.facts.rules.hp_cap)
    return total


@compiled
def purse_above_half(match: Match, state: State, group: int) -> int:
    """The same, with nobody dropping below half."""
    total = 0
    while group:
        who, group = first(group), rest(group)
        spare, above_half = purse(match, state, only(who)), state.hp[who] - match.facts.fighters[who].half
        total += min(spare, above_half) if above_half >= 0 else spare
    return total


@compiled
def still_to_act(state: State, who: int) -> bool:
    """Whether a grappler's or an ally's turn in this round is yet to come."""
    step, turn = state.now.step, state.now.who
    if step == Step.MELEE:
        return who == turn or among(who, state.queue)
    if who >= state.first_ally:
        return step == Step.GIVE_UP or (step == Step.ALLY and who >= turn)
    if step in (Step.OUTSIDER, Step.OPPORTUNITY):
        return who >= turn
    return step in _BEFORE_OUTSIDERS or step == Step.BREAK_OFF or (state.melee and step == Step.INITIATIVE)


@compiled
def mean_roll(dice: DiceFacts) -> float:
    """What these dice come to on average."""
    return dice.count * (dice.sides + 1) / 2 + dice.plus


@linked
def _to_hit(fight: Facts, state: State, by: int, at: int) -> int:
    bonus = attacks.armour_class(fight, state, by, at, Arm.IN_HAND, False) + fight.fighters[by].to_hit
    bonus += attacks.attack_modifiers(fight, state, by, at, Arm.IN_HAND)
    return bonus - (attacks.AT_HELD if state.holders and at == TARGET else 0)


@compiled
def _blow(fight: Facts, state: State, by: int, at: int) -> _Blow:
    dice, weak = mean_roll(attacks.struck_with(fight, state, by, Arm.IN_HAND).dice), 1 - impaired(state, by) / 4
    resists = fight.rules.full_effects and attacks.resists(fight, by, at)
    lands = 1 - makes(sheet.SAVE - sheet.save_bonus(fight, state, at, True)) if resists else 1.0
    damage = max(1.0, dice + attacks.damage_modifiers(fight, state, by))
    return _Blow(_to_hit(fight, state, by, at), dice * weak, damage * weak, lands)


@compiled
def _effect(blow: _Blow, more: int) -> float:
    return makes(attacks.CRITICAL_HIT - blow.bonus - more) * blow.lands


@compiled
def _damage(blow: _Blow, more: int) -> float:
    """With `more` to hit."""
    hits = makes(attacks.HALF_HIT - blow.bonus - more) + makes(attacks.FULL_HIT - blow.bonus - more)
    return hits * blow.damage / 2 + _effect(blow, more) * blow.dice


@compiled
def _choose_rollers(fight: Facts, state: State, threats: Threats) -> None:
    """The holders roll, and as many others as have room and an action."""
    step = state.now.step
    threats.rolling = threats.front = state.standing & (state.holders | only(state.leaver))
    others = state.standing & ~threats.front & ~sheet.behind(fight, state)
    while others:
        who, others = first(others), rest(others)
        passed = step not in _BEFORE_OUTSIDERS and (step != Step.OUTSIDER or who < state.now.who)
        kept_out = not able(state, who) or (state.holders != 0 and (passed or has(state, who, Condition.HAULED)))
        if size(threats.rolling) < MOST_ROLLING and not kept_out:
            threats.rolling |= only(who)
        if size(threats.front) < MOST_ROLLING and owed(state, who) <= int(not passed):
            threats.front |= only(who)


@linked
def _weigh_grappler(match: Match, state: State, who: int, counted: int, threats: Threats) -> None:
    """`counted` grapplers have been weighed before him."""
    fight, own, blow = match.facts, threats.of[who], _blow(match.facts, state, who, TARGET)
    own.acts, own.at_held = still_to_act(state, who) and able(state, who), _damage(blow, attacks.AT_HELD)
    if counted < MOST_ROLLING:
        threats.in_melee += _damage(blow, 0)
        threats.in_melee_now += _damage(blow, 0) * own.acts
        threats.effects += _effect(blow, 0)
        threats.longer += min(
            max(sheet.weapon(fight, state, who).reach - sheet.weapon(fight, state, TARGET).reach, -1), 1
        )
        struck = state.now.step == Step.OPPORTUNITY and who < state.now.who
        if able(state, who) and not struck and not safe_from(state, TARGET, who):
            threats.at_back += _damage(blow, attacks.AT_FLEEING + attacks.FROM_BEHIND)
    if among(who, threats.front):
        threats.coils += mean_roll(fight.fighters[who].coils)
        if sheet.weapon(fight, state, who).small or size(threats.front) > 1:
            threats.holder_blow = max(threats.holder_blow, own.at_held * saves(fight, state, who))
    else:
        threats.others, threats.others_hp = threats.others + 1, threats.others_hp + state.hp[who]
        threats.others_points += (
            lowest_points(fight, state, who, MOST_ROLLING) - threats.others_points
        ) / threats.others
        if threats.others <= MOST_ROLLING:
            threats.in_hold, threats.others_now = (
                threats.in_hold + own.at_held,
                threats.others_now + own.at_held * own.acts,
            )


@compiled
def _weigh_ally(match: Match, state: State, who: int, victim: int, threats: Threats) -> None:
    fight, acts, spare = match.facts, still_to_act(state, who) and able(state, who), purse(match, state, only(who))
    damage, haul = (
        _damage(_blow(fight, state, who, victim), 0),
        makes(2 - lowest_points(fight, state, who, 0) - min(spare, 2)),
    )
    threats.allies, threats.allies_hp = threats.allies + 1, threats.allies_hp + state.hp[who]
    threats.helping, threats.helping_now = threats.helping + damage, threats.helping_now + damage * acts
    threats.hauls, threats.hauls_now = threats.hauls + haul, threats.hauls_now + haul * acts
    threats.allies_frail += (
        fells(2 * _damage(_blow(fight, state, victim, who), 0), state.hp[who]) + owed(state, who) / 2
    )
    threats.allies_spare += spare


@linked
def weigh_threats(match: Match, state: State, threats: Threats) -> None:
    """Fill a blank record with the threats. The target's side is taken to strike the weakest grappler."""
    fight, group, victim = match.facts, state.standing, first(state.standing)
    _choose_rollers(fight, state, threats)
    for counted in range(size(group)):
        who, group = first(group), rest(group)
        victim = who if state.hp[who] < state.hp[victim] else victim
        threats.gang_hp += state.hp[who]
        _weigh_grappler(match, state, who, counted, threats)
    for who in range(state.fighters):
        if who == victim or among(who, threats.front):
            blow = _blow(fight, state, TARGET, who)
            threats.of[who].taken, threats.of[who].effect_taken = _damage(blow, 0), _effect(blow, 0)
        elif who != TARGET and state.hp[who] and not is_grappler(state, who):
            _weigh_ally(match, state, who, victim, threats)
    threats.weakest, threats.strikes = state.hp[victim], threats.of[victim].taken
    threats.in_hold += threats.coils + value(state, TARGET, Condition.IMPALED)
    threats.routs = 1 - makes(fight.morale) if fight.rules.full_effects and size(state.standing) > 1 else 0.0
