import json
from functools import partial
from random import Random
from statistics import fmean

import icepool
import pytest
from icepool import Die, d4, d6, d20
from pytest import approx
from systems_support import swarm

from grapplewise.agents import solve
from grapplewise.agents.advisor.swarm import RuleOfThumb, forcing_never_pays
from grapplewise.reports.swarm import solve_text
from grapplewise.rules import Side
from grapplewise.rules.game import play_out
from grapplewise.rules.swarm.fight import FORCE
from grapplewise.solver import Search
from grapplewise.solver.rounds import graph
from grapplewise.solver.search import TooLarge

KNIGHT = {"ac": 15, "str_score": 12, "str": 1, "armed": True, "bab": 2}
GOBLINS = [{"count": 6, "size": "small"}]
KEEN = {"grapplers": {"stake": 50}}


def a_round(total, goblins=6):
    """The knight and the goblins, who hold back, written afresh in icepool."""
    if total > 12:
        return total
    piling = goblins if total else goblins - 2
    return (total + (d20 + piling >= 15).if_else(piling @ d4, 0) - (2 @ d6 if total else 0)).clip(0, 13)


def test_four_medium_attackers_who_hit_pin_strength_ten():
    answer = solve(swarm({"ac": 1, "str_score": 10}, [{"count": 4}]))
    assert answer.p == approx({"pinned": 1090 / 1296, "grappled": 206 / 1296, "free": 0}, abs=1e-12)
    assert answer.exact
    assert answer.plans[0].attackers_needed == 3  # 3d6 is above 10 exactly half the time


def test_each_round_against_icepool():
    answer, totals, played = solve(swarm(KNIGHT, GOBLINS), rounds=6), Die([0]), 0
    for each in answer.by_round:
        played += 1 - totals.probability(13)
        totals = totals.map(a_round)
        assert (each.p["pinned"], each.p["free"]) == approx((totals.probability(13), totals.probability(0)), abs=1e-12)
    assert answer.p == approx(answer.by_round[-1].p)
    assert answer.expected_rounds == approx(float(played))
    assert answer.value["grapplers"] == approx(3 * answer.p["pinned"] + 1.5 * answer.p["grappled"])


def test_the_attackers_that_a_pin_takes_against_icepool():
    plan = solve(swarm(KNIGHT, GOBLINS, rounds=3)).plans[0]
    chances = [Die([0]).map(partial(a_round, goblins=count), repeat=3).probability(13) for count in range(3, 9)]
    assert plan.pinned_by_attackers == approx([0, 0, *map(float, chances)], abs=1e-12)
    assert plan.attackers_needed == 3 + next(place for place, chance in enumerate(chances) if chance >= 0.5)


def test_no_round_limit_against_icepool():
    plan = solve(swarm(KNIGHT, GOBLINS)).plans[0]
    assert plan.pinned_in_the_end == approx(1)
    assert plan.rounds_to_the_end == approx(float(icepool.mean_time_to_absorb(lambda total: a_round(total), Die([0]))))


def test_no_round_limit_with_deaths_against_play_in_the_engine():
    scenario, rng = swarm(KNIGHT, [{"count": 4, "hp": 5}], rounds=100), Random(4)
    plan, game = solve(scenario, rounds=1).plans[1], scenario.setup.fight()
    ends = [play_out(game, game.start(), dict.fromkeys(Side, RuleOfThumb(game, FORCE)), rng) for _ in range(2000)]
    assert fmean(end.total > 12 for end in ends) == approx(plan.pinned_in_the_end, abs=0.04)
    assert fmean(end.round + (not any(end.hp)) for end in ends) == approx(plan.rounds_to_the_end, rel=0.05)


def test_a_fight_that_cannot_end_or_takes_ages_has_no_mean_length():
    at_bay = solve(swarm(KNIGHT, [{"count": 2}])).plans[0]
    assert (at_bay.pinned_in_the_end, at_bay.rounds_to_the_end) == (0, None)
    hopeless = solve(swarm({"str_score": 18, "str": 3}, [{"count": 2, "size": "small"}])).plans[0]
    assert (hopeless.pinned_in_the_end, hopeless.rounds_to_the_end) == (None, None)


def test_a_keen_swarm_forces_through_and_takes_casualties():
    answer = solve(swarm({"ac": 0, "armed": True, "bab": 1, "str_score": 3}, [{"fixed_damage": 4}], motives=KEEN))
    assert answer.p == approx({"pinned": 0.5, "grappled": 0, "free": 0.5})
    assert (answer.casualties, answer.hp_lost["grapplers"], answer.value["grapplers"]) == approx((0.5, 3, 22))
    assert [(each.words, each.gap) for each in answer.opening[0].options] == [
        ("The swarm: force through", 0),
        ("The swarm: hold back", approx(22)),
    ]


@pytest.mark.parametrize(("stake", "never"), [(1, True), (3.8, True), (3.9, False), (30, False)])
def test_leaving_out_a_force_that_never_pays_changes_nothing(stake, never):
    target, motive = {"ac": 0, "armed": True, "bab": 1, "str_score": 3}, {"stake": stake, "wound": 1}
    scenario = swarm(target, [{"hp": 9, "fixed_damage": 4}], 3, motives={"grapplers": motive})
    assert forcing_never_pays(scenario.setup, scenario.motives) is never
    game = scenario.setup.fight()
    assert solve(scenario).p["pinned"] == approx(Search(game, scenario.motives).outlook(game.start()).held)


def test_too_large_gives_a_labelled_estimate_unless_it_must_be_exact(monkeypatch):
    scenario = swarm(KNIGHT, GOBLINS, rounds=4, motives=KEEN)
    truth = solve(scenario)
    monkeypatch.setattr(graph, "BUDGET", 30_000)
    estimate = solve(scenario)
    assert not estimate.exact
    assert estimate.p == approx(truth.p, abs=0.05)
    assert "An ESTIMATE: it is too large to solve exactly, so the defender keeps" in solve_text(estimate)
    assert "best play" not in solve_text(estimate)
    monkeypatch.setattr(graph, "BUDGET", 1000)
    with pytest.raises(TooLarge, match="`rounds=1`, which fits"):
        solve(scenario, exact=True)


def test_the_answer_in_json_and_in_words():
    answer = solve("swarm")
    plain, text = answer.to_json(), solve_text(answer)
    assert json.loads(json.dumps(plain, allow_nan=False)) == plain
    assert set(plain["p"]) == {"pinned", "grappled", "free"}
    assert plain["motives"]["grapplers"]["stake"] == 50
    assert f"Sir Aldous is pinned {answer.p['pinned']:.1%}" in text
    assert "Round 1. The swarm: hold back." in text
    assert "a win is worth 50 HP" in text


def test_those_who_wait_count_towards_a_pin_where_they_replace_the_dead():
    knight = {"ac": 17, "str_score": 16, "armed": True, "bab": 3}
    answer = solve(swarm(knight, [{"count": 30, "hp": 1, "size": "small"}], rounds=15, motives=KEEN))
    forcing = answer.plans[1]
    assert answer.p["pinned"] > 0.5 > forcing.pinned_by_attackers[7]
    assert 8 < forcing.attackers_needed == len(forcing.pinned_by_attackers) <= 30
    assert f"it takes {forcing.attackers_needed} to reach 50%" in solve_text(answer)
