"""Rough chances in a contest and over a fight. They are inputs to the evaluator, and are never quoted.

A fighter's points are his score less the highest miss. Excess is free to spend, so a contest goes to the side with more
points in all, and the price of the lead is about the difference.
"""

from typing import Annotated, Final, NamedTuple

from ....rules.bhakashal.fight import sheet
from ....rules.bhakashal.fight.facts import Facts
from ....rules.bhakashal.fight.state import State
from ....rules.bhakashal.groups import first, rest, size
from ....rules.compiled import Flag, Long, Real, Record, compiled, linked, new, record
from ..dice import scrambled

MOST_ROUNDS, MOST_PURSUITS, MOST_HELD = 12, 4, 6
_LEAST, _POINTS = -30, 130  # the range of the grapplers' points that is followed, and its length
_KEPT: Final = 512


@record
class GangPoints(Record):
    """The spread of the grapplers' points in a contest.

    `sums[n]` adds up, over the first n numbers of points, the chance that the grapplers have at most so many.
    """

    key: Long
    sums: Annotated[list[Real], _POINTS + 1]


@record
class KnownPoints(Record):
    """The `GangPoints` that were worked out lately, since neighbouring positions mostly share them."""

    at: Annotated[list[GangPoints], _KEPT]


class Chances(NamedTuple):
    """The chance that the target escapes, and the chance that he is held."""

    escaped: float
    held: float


@compiled
def lowest_points(fight: Facts, state: State, who: int, rolling: int) -> int:
    """A fighter's points in a contest on a die of 1."""
    return 2 + sheet.grapple_bonus(fight, state, who, rolling) - fight.rules.critical


@compiled
def _pooled(points: int, more: int) -> int:
    """Two grapplers' points together. With no critical, those of the nearer count."""
    return points + more if points > 0 and more > 0 else max(points, more)


@linked
def gang_points(fight: Facts, state: State, rollers: int, known: KnownPoints, points: GangPoints) -> None:
    """Fill in `points` for this group of grapplers, each with a d20."""
    key, group = 1, rollers
    while group:
        key, group = key << 12 | lowest_points(fight, state, first(group), size(rollers)) + 2048 & 4095, rest(group)
    kept = known.at[scrambled(key) % _KEPT]
    if kept.key != key:
        kept.key = key
        _add_up(fight, state, rollers, kept)
    for place in range(_POINTS + 1):
        points.sums[place] = kept.sums[place]


@compiled
def _add_up(fight: Facts, state: State, rollers: int, points: GangPoints) -> None:
    chances, before, group = new(GangPoints).sums, new(GangPoints).sums, rollers
    chances[0] = 1
    while group:
        lowest, group = lowest_points(fight, state, first(group), size(rollers)), rest(group)
        for place in range(_POINTS):
            before[place], chances[place] = chances[place] / 20, 0
        for place in range(_POINTS):
            for own in range(lowest, lowest + 20 if before[place] else lowest):
                chances[min(_pooled(place + _LEAST, own) - _LEAST, _POINTS - 1)] += before[place]
    at_most = 0.0
    for place in range(_POINTS):
        at_most += chances[place]
        points.sums[place + 1] = points.sums[place] + at_most


@compiled
def _sum_below(points: GangPoints, end: int) -> float:
    place = max(0, end - _LEAST)
    return points.sums[min(place, _POINTS)] + max(0, place - _POINTS)


@compiled
def _at_most(points: GangPoints, start: int, end: int, shift: int) -> float:
    """For each of the target's points from `start` up to `end`: the chance that they have at most that plus `shift`."""
    return _sum_below(points, end + shift) - _sum_below(points, start + shift) if end > start else 0.0


@compiled
def contest_chances(points: GangPoints, lowest: int, target_pays: int, gang_pays: int, target_outbids: bool) -> Chances:
    """The chance that each side wins, if it pays up to so many HP for the lead, and one outbids the other."""
    end = lowest + 20
    critical, bought = (
        min(max(lowest, 1), end),
        min(max(lowest, 1 - target_pays), end),
    )  # where each kind of roll starts
    none_in_reach = _at_most(points, 0, 1, -gang_pays)
    if target_outbids:
        escaped = _at_most(points, bought, end, target_pays - 1)
        safe = _at_most(points, bought, critical, target_pays - 1) + (bought - lowest) * none_in_reach
        safe += _at_most(points, critical, end, max(target_pays - 1, -gang_pays))
    else:
        escaped = (critical - bought) * none_in_reach + _at_most(
            points, critical, end, min(target_pays - 1, -gang_pays)
        )
        safe = (critical - lowest) * none_in_reach + _at_most(points, critical, end, -gang_pays)
    return Chances(escaped / 20, 1 - safe / 20)


@compiled
def has_more(points: GangPoints, lowest: int, extra: int) -> float:
    """The chance that the target has more points than the grapplers, if he is given so many more."""
    return _at_most(points, lowest, lowest + 20, extra - 1) / 20


@record
class Course(Record):
    """How a fight may go on, and the chances that it does."""

    rounds: Long
    pursuits: Long
    held_for: Long  # 0 if he is free
    boosts: Long
    binds: Long  # the rounds held that end it
    contest_to_come: Flag  # in this round
    runs: Real  # after a win
    breaks_off: Real  # after a stand-off
    falls: Real  # as he does
    spell: Real  # that one that wins works in time
    pulled: Real  # that allies pull him free in a round
    crushed: Annotated[list[Real], MOST_ROUNDS]  # that he goes down, after so many more rounds held
    beaten: Annotated[list[Real], MOST_ROUNDS]  # that the grapplers are, in that round
    escapes_now: Real
    held_now: Real
    escapes: Real  # in a later contest
    escapes_boosted: Real
    held: Real
    # What `fight_chances` finds.
    contests: Real  # their mean number
    ends_escaped: Real
    ends_held: Real


@record
class _Spread(Record):
    """The chance that the fight is still going, by pursuits left and rounds held."""

    at: Annotated[list[Annotated[list[Real], MOST_HELD + 1]], MOST_PURSUITS + 1]


@linked
def fight_chances(course: Course) -> None:
    """Follow the fight round by round. Each row is updated from the longest hold down, so that nothing moves twice."""
    spread, escaped, held, longest = new(_Spread).at, 0.0, 0.0, min(course.binds - 1, MOST_HELD)
    spread[course.pursuits][course.held_for], course.contests = 1, 0
    for number in range(course.rounds):
        for left in range(course.pursuits + 1):
            row, free = spread[left], 0.0
            for count in range(max(longest, course.held_for), -1, -1):
                mass, row[count] = row[count], 0
                if mass < 1e-4:
                    continue
                wins, holds = (course.escapes, course.held) if number else (course.escapes_now, course.held_now)
                if number and count:
                    wins = course.escapes_boosted if count - course.held_for <= course.boosts else course.escapes
                    wins += course.pulled * (1 - wins)
                    holds = 1 - wins
                if number or course.contest_to_come:
                    cast = course.spell > 0 and not count
                    ended = course.spell + (1 - course.spell) * (1 - holds) if cast else 0.0
                    ended += course.beaten[number] * (1 - ended)
                    course.contests, escaped, mass = course.contests + mass, escaped + mass * ended, mass * (1 - ended)
                    wins, holds = (0.0, 1.0) if cast else (wins, holds)
                apart = mass * (1 - wins - holds)
                running = mass * wins * course.runs + apart * course.breaks_off * (1 - course.falls)
                if left:
                    spread[left - 1][0] += running
                else:
                    escaped += running
                free += mass * wins * (1 - course.runs) + apart * (1 - course.breaks_off)
                lost = 1.0 if count + 1 >= course.binds else course.crushed[max(0, count - course.held_for)]
                held += apart * course.breaks_off * course.falls + mass * holds * lost
                row[min(count + 1, MOST_HELD)] += mass * holds * (1 - lost)
            row[0] += free
    for left in range(course.pursuits + 1):
        for count in range(1, MOST_HELD + 1):
            held += spread[left][count]
    course.ends_escaped, course.ends_held = escaped, held
