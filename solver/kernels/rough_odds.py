"""Rough chances in a contest and over a fight. They are inputs to the evaluator, and are never quoted.

A fighter's points are his score less the highest miss. Excess is free to spend, so a contest mostly goes to the side
with more points in all, and the price of the lead is about the difference.
"""

import math
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

from .compiled import Function, compiled

Floats = NDArray[np.float64]

LEAST_POINTS, POINTS = -30, 130  # the range that is followed, and its length
MOST_ROUNDS, MOST_PURSUITS, MOST_HELD = 12, 4, 8
# What is still to come in this round.
CONTEST, TARGET_HAS_WON, NO_CONTEST = range(3)


def part(function: Function) -> Function:
    """A large helper that only compiled code calls and that allocates nothing, which halves the time to compile it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


@part
def chance_above(mean: float, mark: float, spread: float) -> float:
    return 1 / (1 + math.exp(min(30.0, 1.7 * (mark - mean) / spread)))


@compiled
def gang_points(lowest: Floats, faces: int, at_most: Floats, spare: Floats) -> None:
    """Fill `at_most` with the chance that the grapplers have at most each number of points.

    Each has `faces` equally likely points from his `lowest` up. With no critical, the nearest one's points count.
    """
    for place in range(POINTS):
        at_most[place] = 0.0
    at_most[0] = 1.0
    for low in lowest:
        for place in range(POINTS):
            spare[place], at_most[place] = at_most[place] / faces, 0.0
        for place in range(POINTS):
            if spare[place] > 0:
                old = place + LEAST_POINTS
                for new in range(int(low), int(low) + faces):
                    total = old + new if old > 0 and new > 0 else max(old, new)
                    at_most[min(total - LEAST_POINTS, POINTS - 1)] += spare[place]
    for place in range(1, POINTS):
        at_most[place] += at_most[place - 1]


@part
def _up_to(at_most: Floats, points: float) -> float:
    place = min(max(points - LEAST_POINTS, 0.0), POINTS - 1.001)
    whole = int(place)
    return float(at_most[whole] + (place - whole) * (at_most[whole + 1] - at_most[whole]))


@compiled
def contest_chances(
    at_most: Floats, lowest: float, faces: int, target_pays: float, grapplers_pay: float, target_outbids: bool
) -> tuple[float, float]:
    """The chances that each side wins, if it pays up to so many HP for the lead and one of them outbids the other."""
    escaped = held = 0.0
    for face in range(faces):
        points = lowest + face
        reach = points + target_pays
        target_can = min(max(reach, 0.0), 1.0) * _up_to(at_most, max(reach - 1, 0.0))
        grapplers_cannot = _up_to(at_most, max(points, 0.0) - grapplers_pay)
        escaped += target_can if target_outbids else min(target_can, grapplers_cannot)
        held += 1 - (max(target_can, grapplers_cannot) if target_outbids else grapplers_cannot)
    return escaped / faces, held / faces


@part
def fight_chances(
    start: tuple[int, int, int, int, int, int],
    this_round: tuple[float, float],
    later: tuple[float, float, float, float],
    ways_out: tuple[float, float, float, float, float],
    hazards: Floats,
    spare: Floats,
) -> tuple[float, float, float]:
    """The chances of escaped and of held when the fight ends, and the mean number of contests.

    `start` is what is still to come, the rounds and pursuits left, the rounds held (0 if free), the boosts left, and
    the rounds held that bind him. `later` is the chances of escaped and held when free, then of escaped when held
    without and with a boost. `ways_out` is the chance that he runs after a win, that he breaks off after a stand-off
    and that he then falls, that a spell works in time, and that allies pull him free. `hazards[0, n]` is the chance
    that he falls after n more rounds held, and `hazards[1, n]` that the grapplers are beaten in round n.
    """
    coming, rounds, pursuits, held_for, boosts, binds = start
    runs, breaks_off, falls, spell, pulled = ways_out
    escaped = held = contests = 0.0
    for left in range(pursuits + 1):
        for count in range(MOST_HELD + 1):
            spare[0, left, count] = spare[1, left, count] = 0.0
    spare[0, pursuits, held_for] = 1.0
    for number in range(rounds):
        now, then, beaten = number % 2, 1 - number % 2, hazards[1, number]
        for left in range(pursuits + 1):
            for count in range(MOST_HELD + 1):
                mass, spare[now, left, count] = spare[now, left, count], 0.0
                if mass < 1e-5:
                    continue
                if number == 0:
                    wins, holds = this_round if coming == CONTEST else (1.0 * (coming == TARGET_HAS_WON), 0.0)
                elif count:
                    wins = pulled + (1 - pulled) * (later[3] if count - held_for <= boosts else later[2])
                    holds = 1 - wins
                else:
                    wins, holds = later[0], later[1]
                if number or coming == CONTEST:
                    contests += mass
                    ended = beaten + (1 - beaten) * (0.0 if count else spell + (1 - spell) * (1 - holds) * (spell > 0))
                    escaped += mass * ended
                    mass *= 1 - ended
                    if spell > 0 and not count:
                        wins, holds = 0.0, 1.0
                apart = mass * (1 - wins - holds)
                running = mass * wins * runs + apart * breaks_off * (1 - falls)
                if left:
                    spare[then, left - 1, 0] += running
                else:
                    escaped += running
                spare[then, left, 0] += mass * wins * (1 - runs) + apart * (1 - breaks_off)
                lost = 1.0 if count + 1 >= binds else hazards[0, max(0, count - held_for)]
                held += apart * breaks_off * falls + mass * holds * lost
                spare[then, left, min(count + 1, MOST_HELD)] += mass * holds * (1 - lost)
    for left in range(pursuits + 1):
        for count in range(1, MOST_HELD + 1):
            held += spare[rounds % 2, left, count]
    return escaped, held, contests
