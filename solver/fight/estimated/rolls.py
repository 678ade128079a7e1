"""Rolls that lead to much the same thing, grouped so that one of each group is searched for all of it."""

from typing import Annotated

from ....rules.bhakashal.fight import attacks, sheet
from ....rules.bhakashal.fight.blows import in_reach
from ....rules.bhakashal.fight.facts import Facts
from ....rules.bhakashal.fight.state import TARGET, State, Step, side_of
from ....rules.bhakashal.groups import among, nth, size
from ....rules.compiled import Byte, Real, Record, Short, compiled, linked, record

_NEAR, _FAR = 2, 5  # how far short a roll falls, where HP may make it up
_MOST_GROUPS = 20


@record
class Groups(Record):
    """Runs of rolls, lowest first. Each has the roll to search, its highest roll, and the chance of all its rolls."""

    count: Byte
    roll: Annotated[list[Short], _MOST_GROUPS]
    highest: Annotated[list[Short], _MOST_GROUPS]
    chance: Annotated[list[Real], _MOST_GROUPS]


@compiled
def _ways(count: int, sides: int, total: int) -> float:
    """The chance that so many dice come to this total, by inclusion and exclusion from the nearer end."""
    above, chance, sign = min(total - count, count * sides - total), 0.0, 1.0
    for over in range(above // sides + 1):
        ways = sign / sides
        for die in range(1, count):
            ways *= (above - over * sides + die) / (die * sides)
        chance, sign = chance + ways, -sign * (count - over) / (over + 1)
    return max(0.0, chance)


@compiled
def chance_of(state: State, roll: int) -> float:
    """The chance that the dice that a fight is waiting for show this roll."""
    waiting = state.waiting
    if state.now.step == Step.TIE:
        return (waiting.sides - waiting.target_ways if roll else waiting.target_ways) / waiting.sides
    if waiting.faces:
        return among(roll, waiting.faces) / size(waiting.faces)
    return 1 / waiting.sides if waiting.count == 1 else _ways(waiting.count, waiting.sides, roll)


@compiled
def _shortfall(short: int, may_buy: bool) -> int:
    return int(short > 0) + (int(short > _NEAR) + int(short > _FAR) if may_buy else 0)


@compiled
def _harm_done(fight: Facts, state: State, who: int, damage: int, low: bool) -> int:
    """Whether it puts him down, or takes him below half. Other damage is split in two, so that its mean is kept."""
    hp, half = state.hp[who], fight.fighters[who].half
    return 3 if damage >= hp else 2 if hp >= half > hp - damage else int(low)


@linked
def group_rolls(fight: Facts, state: State, groups: Groups) -> None:
    """Fill a blank record with runs of one kind, each stood for by its mean."""
    now, waiting, step = state.now, state.waiting, state.now.step
    aim, harm = attacks.aim(fight, state, now.blow), attacks.harm(fight, state, now.blow)
    need, low = fight.morale, waiting.count * (waiting.sides + 1) / 2
    if step == Step.SAVE:
        need = sheet.SAVE - sheet.pending_save_bonus(fight, state)
    elif step == Step.HAUL:
        need = fight.rules.critical - sheet.contest_bonus(fight, state, now.who)
    last, mean = -1, 0.0
    for roll in range(2) if step == Step.TIE else range(waiting.count, waiting.count * waiting.sides + 1):
        chance = chance_of(state, roll)
        if not chance:
            continue
        match step:
            case Step.ATTACK:
                kind = attacks.grade(roll + aim.bonus, aim.critical)
            case Step.DAMAGE:
                kind = _harm_done(fight, state, now.blow.at, attacks.dealt(harm, roll), roll < low)
            case Step.COILS:
                kind = _harm_done(fight, state, TARGET, roll + fight.fighters[now.who].coils.plus, roll < low)
            case Step.SAVE | Step.HAUL | Step.MORALE:
                kind = _shortfall(need - roll, step != Step.MORALE)
            case Step.STRAY:
                kind = side_of(state, nth(in_reach(state), roll - 1))
            case Step.CONTEST:  # only when some of its dice are down
                kind = (roll - 1) // (1, 1, 5, 10, 10)[size(sheet.rollers(fight, state) >> now.rolled)]
            case Step.HEALING | Step.EFFECT_DICE:
                kind = int(roll < low)
            case _:
                kind = roll
        if kind != last:
            groups.count, last, mean = groups.count + 1, kind, 0.0
        group = groups.count - 1
        groups.chance[group], groups.highest[group], mean = groups.chance[group] + chance, roll, mean + roll * chance
        groups.roll[group] = int(mean / groups.chance[group] + (0.49 if roll < low else 0.51))
