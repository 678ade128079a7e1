import json
from random import Random
from statistics import fmean

import icepool
import pytest
from icepool import Die, d20
from pytest import approx
from systems_support import mecha

from grapplewise.agents import odds, solve
from grapplewise.reports.mecha import odds_text, solve_text
from grapplewise.rules import CHANCE
from grapplewise.rules.game import draw

LIGHT, HEAVY = {"armour": "light", "melee": 3}, {"armour": "heavy", "melee": 3}
RIFLE = {"name": "rifle", "damage": 10}


@pytest.mark.parametrize(
    ("target", "rules", "held"), [(LIGHT, {}, 0.805), (LIGHT, {"armour_modifier": "once"}, 0.66), (HEAVY, {}, 0.475)]
)
def test_the_chance_to_grab(target, rules, held):
    scenario = mecha(target, [HEAVY], house_rules=rules)
    assert odds(scenario).p == approx({"held": held, "free": 1 - held})
    assert solve(scenario, rounds=1).p == approx({"held": held, "free": 1 - held, "victorious": 0})


def test_odds_start_in_close_range_and_solve_does_not():
    scenario = mecha(LIGHT, [{**HEAVY, "close_distance": 11}], rounds=1)
    assert (odds(scenario).p["held"], solve(scenario).p["held"]) == approx((0.805, 0.805 / 2))


@pytest.mark.parametrize("loosened", [0, 1, 2])
def test_the_length_of_a_hold_against_icepool(loosened):
    def a_round(held):
        return (d20 + 4 > d20 - 4 + loosened).if_else(1, 0) if held else 0

    hold = odds(mecha(LIGHT, [HEAVY])).holds[loosened]
    assert hold.mean_rounds == approx(float(icepool.mean_time_to_absorb(a_round, Die([1]))))
    assert hold.lasts[4] == approx(float(Die([1]).map(a_round, repeat=4).probability(1)))


@pytest.mark.parametrize(("verb", "place"), [("pass", 0), ("punch", 1)])
def test_the_length_of_a_hold_against_play_in_the_engine(verb, place):
    scenario, rng = mecha({"hp": 999}, [{"grappling": True, "punch": 1, "melee": 3}], rounds=100), Random(5)
    game = scenario.setup.fight()

    def length():
        state = game.start()
        while state.grappled:
            if game.mover(state) is CHANCE:
                state = game.after_roll(state, draw(game.chances(state), rng))
            else:
                state = game.after(state, next(move for move in game.moves(state) if move.verb == verb))
        return state.round

    assert fmean(length() for _ in range(4000)) == approx(odds(scenario).holds[place].mean_rounds, rel=0.04)


def test_a_hold_that_cannot_be_broken():
    answer = odds(mecha({}, [{"melee": 20, "gear": {"sets": 2}}]))
    assert json.loads(json.dumps(answer.to_json(), allow_nan=False))["holds"][0]["mean_rounds"] is None
    assert "for ever" in odds_text(answer)
    assert answer.holds[-1].keep == approx(float((d20 - 2 > d20).probability(True)) ** 2)


def test_two_machines_each_get_a_try():
    assert solve(mecha({}, [{"count": 2}], rounds=1)).p["free"] == approx(0.525**2)


@pytest.mark.parametrize(
    ("target", "grappler", "best"),
    [
        ({}, {"gear": {"accuracy": -1}}, "Ox: grapple"),
        ({}, {"gear": {"accuracy": 1}}, "Ox: restrain the right arm"),
        ({"hp": 10, "evasion": 5}, {"weapons": [RIFLE]}, "Ox: shoot Kite with rifle"),
        ({"hp": 10}, {"grappling": True, "punch": 10}, "Ox, grappling: punch Kite"),
        ({}, {"grappling": True, "punch": 10}, "Ox, grappling: hold on"),
        ({"hp": 10, "evasion": 5}, {"grappling": True, "weapons": [RIFLE]}, "Ox, grappling: let go"),
    ],
)
def test_the_best_choice_follows_the_figures(target, grappler, best):
    assert solve(mecha(target, [grappler], rounds=1)).opening[0].options[0].words == best


def test_the_best_choice_follows_the_motives():
    scenario = mecha({}, [{"weapons": [RIFLE]}], rounds=1)
    spiteful = mecha({}, [{"weapons": [RIFLE]}], rounds=1, motives={"grapplers": "ruthless"})
    best = [solve(each).opening[0].options[0].words for each in (scenario, spiteful)]
    assert best == ["Ox: grapple", "Ox: shoot Kite with rifle"]


def test_the_answers_in_json_and_in_words():
    scenario = mecha(LIGHT, [HEAVY], rounds=2, house_rules={"armour_modifier": "once"})
    answer = solve(scenario)
    assert json.loads(json.dumps(answer.to_json(), allow_nan=False)) == answer.to_json()
    for text in (solve_text(answer), odds_text(odds(scenario))):
        assert "66.0%" in text
        assert "armour_modifier=once" in text
        assert "hired" in text
    assert "No machine has a punch or a weapon" in solve_text(answer)
