"""What the evaluator sees of a position, from numbers that the engine has worked out for each fighter.

Trained weights depend on every number here and on their order. A change needs a new `VERSION`, and new weights.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import rough_odds
from .compiled import compiled
from .rough_odds import MOST_HELD, MOST_PURSUITS, MOST_ROUNDS, POINTS, Floats, chance_above, part

Ints = NDArray[np.int64]

VERSION = "fight-inputs-v1"
SIZE = 268
ROUGH_LOGITS = SIZE - 3  # where the last rough chances of the three results are, as logarithms

# A fighter's row. POINTS_ALONE is his points on a die of 1, and is followed by those with two, three and four rolling;
# for the target, by those with his boost.
HALF, FLOOR, POINTS_ALONE = 0, 1, 2
TO_HIT, TO_BE_HIT, DICE, ADDED, ARMED, SMALL, REACH, RESISTS, SAVES, INITIATIVE, OWED, BUSY, STUCK = range(6, 19)
COILS, BEHIND, CATCHES, BLEEDS, IMPAIRED, RECOVERS, SAFE, HAULED, TRICKS, OPEN, PRONE, FIGHTER_COLUMNS = range(19, 31)
# A position's row, which goes on with each fighter's HP and then with the number of each one's row.
PHASE, WHO, ROUNDS, BOOSTS, PURSUITS, HELD_FOR, IN_MELEE, MET, BOOSTED, FIRST, HOLDERS, QUEUE, TIMED = range(13)
ROOM, POSITION_COLUMNS = 13, 14
# The phases of a round, in order.
GIVE_UP, ALLY, APPROACH, FREE_ATTACK, OUTSIDER, INITIATIVE_ROLL, HOLDER, BOOST, CONTEST, MELEE = range(10)
ESCAPE, BREAK_OFF, OPPORTUNITY, PHASES = range(10, 14)
# The first of the numbers that are fixed for a fight, and of those for the target's timed actions.
TARGET_STAKE, GRAPPLERS_STAKE, TARGET_RETREATS, HP_CAP, SECURE, FULL, MELEE_ALLOWED, ROUTS, NAMED_FIXED = range(9)
WINS, DELAY, BEGUN = range(3)

_FRONT = 4
_HELD, _FLEEING = 4.0, 6.0


@part
def _put(out: Any, at: int, numbers: Any) -> int:
    for place in range(len(numbers)):
        out[at + place] = numbers[place]
    return at + len(numbers)


@part
def _makes(need: float) -> float:
    return min(max((21 - need) / 20, 0.0), 1.0)


@part
def _blow(by: Floats, at: Floats, bonus: float) -> tuple[float, float]:
    """The mean damage of an attack, and its chance of a critical effect."""
    added = by[TO_HIT] + at[TO_BE_HIT] + bonus
    damage, effect = max(1.0, by[DICE] + by[ADDED]), _makes(25 - added) * (1 - at[RESISTS])
    mean = (_makes(15 - added) + _makes(20 - added)) * damage / 2 + effect * by[DICE]
    return mean * (1 - by[IMPAIRED] / 4), effect


@part
def _fells(damage: float, hp: float) -> float:
    return chance_above(damage, hp - 0.5, 0.3 + 1.2 * math.sqrt(damage))


@part
def _budget(row: Floats, hp: float, cap: float) -> float:
    return float(min(max(hp - row[FLOOR], 0.0), cap))


@part
def _choose_rollers(position: Ints, hp: Floats, own: Floats, gang: int, now: bool, chosen: Ints) -> int:
    """List who will roll in this round's contest, or in a later one. Gives how many."""
    count, holders, phase = 0, position[HOLDERS], position[PHASE]
    for who in range(1, gang + 1):
        if holders >> who & 1:
            chosen[count], count = who, count + 1
    in_front = False
    for who in range(1, gang + 1):
        in_front |= hp[who] > 0 and not own[who, BEHIND]
    for who in range(1, gang + 1):
        if count < _FRONT and hp[who] and not holders >> who & 1 and not (in_front and own[who, BEHIND]):
            passed = phase > OUTSIDER or (phase == OUTSIDER and who < position[WHO])
            kept_out = own[who, BUSY] or (own[who, OWED] and not passed) or (holders and (passed or own[who, HAULED]))
            if not (kept_out if now else own[who, OWED] > (0 if passed else 1)):
                chosen[count], count = who, count + 1
    return count


@part
def _still_to_act(position: Ints, who: int, gang: int) -> float:
    phase, turn = position[PHASE], position[WHO]
    if phase == MELEE:
        acts = who == turn or position[QUEUE] >> who & 1 > 0
    elif who > gang:
        acts = phase < ALLY or (phase == ALLY and who >= turn)
    elif phase == OUTSIDER or phase == OPPORTUNITY:  # noqa: SIM109 (a tuple takes longer to compile)
        acts = who >= turn
    else:
        acts = phase < OUTSIDER or (position[IN_MELEE] > 0 and phase < MELEE) or phase == BREAK_OFF
    return 1.0 if acts else 0.0


@part
def _fighters(
    position: Ints, hp: Floats, own: Floats, gang: int, cap: float, front: Ints, rolling: Ints, out: Any, at: int
) -> tuple[int, float, float, float, float, float, float]:
    """Write each side's numbers. Gives the next place, then the sums that the rough chances need."""
    target, holders = own[0], position[HOLDERS]
    weakest = total = standing = 0.0
    in_melee = in_melee_now = at_back = in_hold = crushing = holder_blow = effects = catches = longer = slowest = 0.0
    others = others_hp = others_points = others_now = 0.0
    victim = 0
    for who in range(1, gang + 1):
        if not hp[who]:
            continue
        row, acts = own[who], _still_to_act(position, who, gang) * (not (own[who, BUSY] or own[who, OWED]))
        if not victim or hp[who] < weakest:
            victim, weakest = who, hp[who]
        slowest = row[INITIATIVE] if not standing else max(slowest, row[INITIATIVE])
        total, standing, catches = total + hp[who], standing + 1, max(catches, row[CATCHES])
        if standing <= _FRONT:
            damage, effect = _blow(row, target, 0.0)
            in_melee, in_melee_now, effects = in_melee + damage, in_melee_now + damage * acts, effects + effect
            longer += (row[REACH] > target[REACH]) - (row[REACH] < target[REACH])
            turn = position[PHASE] != OPPORTUNITY or who >= position[WHO]
            at_back += (
                _blow(row, target, _FLEEING)[0] * turn * (not (row[BUSY] or row[OWED] or row[SAFE] or target[SAFE]))
            )
        if not _listed(front, who):
            others, others_hp, others_points = others + 1, others_hp + hp[who], others_points + row[POINTS_ALONE + 3]
            damage = _blow(row, target, _HELD)[0] * (others <= _FRONT)
            in_hold, others_now = in_hold + damage, others_now + damage * acts
    for place in range(_FRONT):
        if place >= len(front):
            for blank in range(19):
                out[at + blank] = 0.0
            at += 19
            continue
        who = front[place]
        row, left = own[who], hp[who]
        damage, (taken, effect) = _blow(row, target, _HELD)[0], _blow(target, row, 0.0)
        crushing += row[COILS]
        holder_blow = max(holder_blow, damage * row[SAVES] * (row[SMALL] > 0 or len(front) > 1))
        budget, spare = _budget(row, left, cap), left - row[HALF] + 1
        body = row[POINTS_ALONE + len(front) - 1] / 10, math.log(left), math.log(1 + budget), min(budget, 6.0)
        blows = damage / 5, min(taken / left, 2.0), _fells(taken, spare) * (spare > 0), effect, row[SMALL], row[SAVES]
        at = _put(out, _put(out, at, body), blows)
        doing = 1.0 * (holders >> who & 1), 1.0 * _listed(rolling, who), _still_to_act(position, who, gang)
        at = _put(out, _put(out, at, doing), (1.0, math.log(max(spare, 0.5)), row[OWED], row[OPEN] / 4))
        at = _put(out, at, (row[PRONE], row[RECOVERS] + row[IMPAIRED] / 2))
    strikes = _blow(target, own[victim], 0.0)[0]
    allies = allies_hp = helping = helping_now = hauls = hauls_now = allies_frail = allies_spare = 0.0
    for who in range(gang + 1, len(hp)):
        if hp[who]:
            row = own[who]
            acts = _still_to_act(position, who, gang) * (not (row[BUSY] or row[OWED]))
            damage, spare = _blow(row, own[victim], 0.0)[0], _budget(row, hp[who], cap)
            haul = _makes(2 - row[POINTS_ALONE] - min(spare, 2.0))
            allies, allies_hp, allies_spare = allies + 1, allies_hp + hp[who], allies_spare + spare
            helping, helping_now = helping + damage, helping_now + damage * acts
            hauls, hauls_now = hauls + haul, hauls_now + haul * acts
            allies_frail += _fells(_blow(own[victim], row, 0.0)[0] * 2, hp[who]) + row[OWED] / 2
    left, in_hold = hp[0], in_hold + crushing + target[BLEEDS]
    budget, spare, rounds = _budget(target, left, cap), left - target[HALF] + 1, position[ROUNDS]
    at = _put(out, at, (target[POINTS_ALONE] / 10, target[POINTS_ALONE + 1] / 10, math.log(left), left / 30))
    at = _put(out, at, (math.log(1 + budget), min(budget, 6.0), math.log(max(spare, 0.5)), 1.0 * (spare <= 0)))
    at = _put(out, at, (target[ARMED], target[RESISTS], target[SAVES], target[OWED], target[BUSY], target[STUCK]))
    at = _put(out, at, (target[PRONE], target[OPEN] / 4, target[IMPAIRED], target[RECOVERS], target[TRICKS], catches))
    at = _put(out, at, (target[INITIATIVE] - slowest, longer, strikes / 5, _fells(strikes, weakest), effects, others))
    at = _put(out, at, (math.log(1 + others_hp), others_points / max(others, 1.0) / 10, math.log(total), standing / 4))
    at = _put(out, at, (allies, math.log(1 + allies_hp), math.log(1 + allies_spare), allies_frail, hauls, hauls_now))
    at = _put(out, at, (helping / 8, helping_now / 8, _fells(helping_now, weakest), _fells(helping_now, total)))
    ours = strikes + helping
    at = _put(out, at, (math.log(total / (ours + 0.2)), math.log(left / (in_melee + 0.2)), in_melee / 10, at_back / 10))
    at = _put(out, at, (math.log(left / (in_hold + 0.2)), math.log(left / (in_hold + holder_blow + 0.2)), crushing / 5))
    at = _put(out, at, (_fells(in_melee_now, left), _fells(at_back, left), _fells(in_melee_now + at_back, left)))
    at = _put(out, at, (_fells(others_now, left), _fells(in_melee * rounds, left), _fells(ours * rounds, total)))
    at = _put(
        out, at, (_fells(at_back, spare) * (spare > 0), _fells((in_hold + holder_blow) * rounds, left), in_hold / 8)
    )
    at = _put(out, at, (_still_to_act(position, 0, gang) * (position[PHASE] == MELEE), math.log(weakest), catches))
    return at, in_hold, at_back, helping, strikes, hauls, catches


@part
def _listed(fighters: Ints, who: int) -> bool:
    found = False
    for each in fighters:
        found |= each == who
    return found


@part
def _points_of(own: Floats, rollers: Ints, last: Floats, at_most: Floats, spare: Floats) -> None:
    """The grapplers' points. Neighbouring positions mostly share them, so `last` keeps what they were worked from."""
    changed = last[_FRONT] != len(rollers)
    for place in range(len(rollers)):
        lowest = own[rollers[place], POINTS_ALONE + len(rollers) - 1]
        changed, last[place] = changed or last[place] != lowest, lowest
    if changed:
        last[_FRONT] = len(rollers)
        rough_odds.gang_points(last[: len(rollers)], 20, at_most, spare)


@part
def _fill_hazards(hazards: Floats, damage: float, hp: float, chance: float) -> None:
    """Add, for each round, the `chance` that follows once so much damage a round has taken `hp`."""
    before = 0.0
    for number in range(len(hazards) if damage > 0 else 0):
        after = _fells(damage * (number + 1), hp) * chance
        hazards[number] = min(1.0, hazards[number] + max(after - before, 0.0) / (1.001 - before))
        before = after


@compiled
def write_inputs(positions: Ints, rows: Floats, fixed: Floats, timed: Floats, gang: int, inputs: Any) -> int:
    """Fill a row of `inputs` for each position. It gives how many numbers a row took, which must be `SIZE`."""
    fighters = (positions.shape[1] - POSITION_COLUMNS) // 2
    own, hp, chosen = np.empty((fighters, FIGHTER_COLUMNS)), np.empty(fighters), np.empty((2, _FRONT), np.int64)
    last, at_most, spare = np.full((2, _FRONT + 1), -1.0), np.empty((2, POINTS)), np.empty(POINTS)
    hazards, masses = np.empty((2, MOST_ROUNDS)), np.empty((2, MOST_PURSUITS + 1, MOST_HELD + 1))
    at = 0
    for number in range(len(positions)):
        position, out, cap = positions[number], inputs[number], fixed[HP_CAP]
        total, weakest = 0.0, 1e9
        for who in range(fighters):
            hp[who] = position[POSITION_COLUMNS + who]
            for column in range(FIGHTER_COLUMNS):
                own[who, column] = rows[position[POSITION_COLUMNS + fighters + who], column]
            if 0 < who <= gang and hp[who]:
                total, weakest = total + hp[who], min(weakest, hp[who])
        rolling = chosen[0, : _choose_rollers(position, hp, own, gang, True, chosen[0])]
        front = chosen[1, : _choose_rollers(position, hp, own, gang, False, chosen[1])]
        for later in range(1, len(front)):  # the strongest first
            for place in range(later, 0, -1):
                one, other = front[place - 1], front[place]
                if own[one, POINTS_ALONE] * 1000 + hp[one] < own[other, POINTS_ALONE] * 1000 + hp[other]:
                    front[place - 1], front[place] = other, one
        _points_of(own, rolling, last[0], at_most[0], spare)
        _points_of(own, front, last[1], at_most[1], spare)
        at, in_hold, at_back, helping, strikes, hauls, catches = _fighters(
            position, hp, own, gang, cap, front, rolling, out, 0
        )
        target, phase, action = own[0], position[PHASE], timed[position[TIMED]]
        for place in range(PHASES):
            out[at + place] = place == phase
        at = _put(out, _put(out, at + PHASES, fixed[NAMED_FIXED:]), action)
        is_held, runs, rounds = position[HOLDERS] > 0, fixed[TARGET_RETREATS], min(position[ROUNDS], MOST_ROUNDS)
        pursuits = min(position[PURSUITS], MOST_PURSUITS, rounds) if catches else 0
        held_for, boosts = min(max(position[HELD_FOR], 1), MOST_HELD) if is_held else 0, min(position[BOOSTS], rounds)
        binds = int(fixed[SECURE]) + 1
        at = _put(out, at, (1.0 * is_held, math.log(rounds), 1.0 * (rounds == 1), 1.0 * (rounds == 2), pursuits / 2))
        at = _put(out, at, (1.0 * (pursuits > 0), 1.0 * (pursuits >= rounds), boosts / 2, 1.0 * (boosts > 0)))
        at = _put(out, at, (1 / max(binds - position[HELD_FOR], 1), 1.0 * position[IN_MELEE], 1.0 * position[MET]))
        at = _put(out, at, (1.0 * position[BOOSTED], 1.0 * position[FIRST], position[ROOM] / 4, len(rolling) / 4))
        purse, purse_now, budget = 0.0, 0.0, _budget(target, hp[0], cap)
        for who in front:
            purse += _budget(own[who], hp[who], cap)
        for who in rolling:
            purse_now += _budget(own[who], hp[who], cap)
        stakes = fixed[TARGET_STAKE], fixed[GRAPPLERS_STAKE]
        at = _put(
            out, at, (math.log(1 + purse_now), math.tanh((budget - purse) / 6), math.log((1 + budget) / (1 + purse)))
        )
        at = _put(
            out, at, (math.tanh(budget / (stakes[0] + 1)), math.tanh(purse / (stakes[1] + 1)), math.log(1 + purse))
        )
        for place in range(MOST_ROUNDS):
            hazards[0, place] = hazards[1, place] = 0.0
        _fill_hazards(hazards[0], in_hold, hp[0], 1.0)
        damage = helping + strikes * (0.3 * target[ARMED] + 0.7 * (1 - runs))
        _fill_hazards(hazards[1], damage, total, 1.0)
        _fill_hazards(hazards[1], damage, weakest, fixed[ROUTS])
        spell = action[WINS] * max(0.02, (1 - (action[DELAY] + 2) / 6)) ** (0.5 + len(front) / 4)
        if phase == CONTEST and action[BEGUN] and action[WINS]:
            spell = 0.01
        pulled = min(0.95, hauls / len(front)) ** len(front) if len(front) else 0.0
        breaks_off = runs * fixed[FULL] * (1 - target[STUCK])
        falls = _fells(at_back, hp[0])
        ways_out = runs, breaks_off * (1 - falls) if phase != OPPORTUNITY else 1.0, falls, spell, pulled
        coming = rough_odds.CONTEST if phase < MELEE and not position[IN_MELEE] else rough_odds.NO_CONTEST
        start = rough_odds.TARGET_HAS_WON if phase == ESCAPE else coming, rounds, pursuits, held_for, boosts, binds
        may_boost = 1.0 if position[BOOSTED] else 0.0
        if is_held and phase <= BOOST and boosts and not (target[OWED] or target[BUSY]):
            may_boost = target[SAVES]
        at = _rough_chances(
            at_most, target, budget, purse, purse_now, stakes, may_boost, start, ways_out, hazards, masses, out, at
        )
    return at


@part
def _rough_chances(
    at_most: Floats,
    target: Floats,
    budget: float,
    purse: float,
    purse_now: float,
    stakes: tuple[float, float],
    may_boost: float,
    start: Any,
    ways_out: Any,
    hazards: Floats,
    masses: Floats,
    out: Any,
    at: int,
) -> int:
    """The odds of this contest, of later ones and of the fight, under each of five guesses at who pays how much."""
    plain, boosted, is_held = target[POINTS_ALONE], target[POINTS_ALONE + 1], start[3] > 0
    for guess in range(5):
        share = (0.0, 0.7, 0.6, 0.7, 0.25)[guess]
        pays, pay, outbids = min(budget, share * stakes[0]), min(purse, share * stakes[1]), guess != 2
        if guess == 3:  # the deeper purse decides
            pays, pay = min(pays, max(budget - purse, 0.0)), min(pay, max(purse - budget, 0.0))
        elif guess == 4:
            outbids = budget * stakes[0] >= purse * stakes[1]
        free = rough_odds.contest_chances(at_most[1], plain, 20, pays, pay, outbids)
        with_boost = rough_odds.contest_chances(at_most[1], boosted, 20, pays, pay, outbids)[0]
        wins, holds = rough_odds.contest_chances(at_most[0], plain, 20, pays, min(pay, purse_now), outbids)
        if may_boost:
            wins += may_boost * (
                rough_odds.contest_chances(at_most[0], boosted, 20, pays, min(pay, purse_now), outbids)[0] - wins
            )
        now = wins, 1 - wins if is_held else holds
        later = free[0], free[1], free[0], free[0] + target[SAVES] * (with_boost - free[0])
        escaped, held, contests = rough_odds.fight_chances(start, now, later, ways_out, hazards, masses)
        neither = max(0.0, 1 - escaped - held)
        at = _put(out, at, (now[0], now[1], free[0], free[1], later[3] - free[0], contests / 3))
        at = _put(out, at, (escaped, held, math.log(escaped + 0.01), math.log(neither + 0.01), math.log(held + 0.01)))
    return at
