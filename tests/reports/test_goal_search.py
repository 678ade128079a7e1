"""The search for a goal, on made-up figures whose truth is known."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from grapplewise.files import load_scenario
from grapplewise.files.sweep import Cell, Figures, Goal, Question, Results
from grapplewise.reports.designer.contenders import BEST, FIGHTS, search
from grapplewise.reports.sweep.goal import goal_table, verdict

STEPS, IN_FULL = 5, 600


def figures(held, margin=None):
    nothing = {"target": 0.0, "grapplers": 0.0}
    p = {"escaped": 1 - held, "standoff": 0.0, "held": held}
    return Figures(p, nothing, nothing, margin is None, margin and "made up", margin)


def grid(combinations, chance=None):
    cells = (
        Cell({"critical": one, "grapplers.level": step}, chance and chance(one, step))
        for one in range(combinations)
        for step in range(STEPS)
    )
    question, across = Question("fight"), ("grapplers.level",)
    return Results("sweep", load_scenario("alley"), question, tuple(cells), (), across, Goal("held", 0.6))


def searched(combinations, chance):
    """The results, and the fights that each combination was given."""
    cells, played = list((unsolved := grid(combinations)).cells), Counter()

    def solve(fights, _):
        for place, count in fights.items():
            one, step = cells[place].changes.values()
            played[one] += count or IN_FULL
            cells[place] = replace(cells[place], figures=chance(one, step, count or IN_FULL))
        return replace(unsolved, cells=tuple(cells))

    return search(unsolved, solve), played


def best(results):
    return [each.changes["critical"] for each in results.ranked()[:BEST]]


@pytest.mark.parametrize("seed", range(5))
def test_it_finds_the_best_with_a_fraction_of_the_fights(seed):
    rng, offsets = Random(seed), {17: 0.0, 40: 0.03, 77: -0.06}

    def chance(one, step, fights):
        error = 0.25 / fights**0.5
        return figures(0.6 + offsets.get(one, -0.12 - 0.004 * one) + rng.gauss(0, error), 1.96 * error)

    results, played = searched(100, chance)
    assert set(best(results)) == set(offsets)
    assert all(each.margin < 0.021 for each in results.ranked()[:BEST])
    assert played.total() < 0.3 * 100 * STEPS * IN_FULL
    assert played[99] == STEPS * FIGHTS[0]


def test_those_that_only_looked_good_give_way_to_one_that_was_passed_over():
    def chance(one, step, fights):
        flattered = 0.6 if fights == FIGHTS[0] else 0.1
        return figures(0.5 if one >= 37 else flattered, 1 / fights)

    results, _ = searched(40, chance)
    assert best(results) == [37, 38, 39]
    assert [each.margin for each in results.ranked()[:BEST]] == [1 / IN_FULL] * BEST


def test_exact_and_failed_cells_are_tried_once_and_a_failure_ranks_last():
    results, played = searched(8, lambda one, step, _: None if (one, step) == (0, 2) else figures(0.6 + 0.01 * one))
    assert set(played.values()) == {STEPS * FIGHTS[0]}
    assert [(each.changes["critical"], each.miss) for each in results.ranked()] == [
        *((one, pytest.approx(0.01 * one)) for one in range(1, 8)),
        (0, None),
    ]


@pytest.mark.parametrize(
    ("held", "margin", "words"),
    [
        (0.65, None, "The goal can be met to within 5 points throughout. The best of 2 misses by 5 points at worst."),
        (0.548, None, "No combination comes close: none is within 5 points throughout. The best of 2 misses by 5.2"),
        (0.64, 0.02, "an estimated 4 points (±2) at worst, so it could be on either side of that line."),
    ],
)
def test_the_verdict_says_whether_any_comes_close(held, margin, words):
    assert words in verdict(grid(2, lambda one, step: figures(held if step == 3 else 0.6, margin)))


def test_it_says_why_none_comes_close():
    steep = goal_table(grid(3, lambda one, step: figures(0.2 * step + 0.01 * one)))
    assert "Even the steadiest changes by about 80 points across the range." in steep
    short = goal_table(grid(3, lambda one, step: figures(0.1 * one)))
    assert "Its critical=2 is at the end of the values tried" in short
    assert "████········|········" in short
    assert "No combination could be worked out" in goal_table(grid(3))
