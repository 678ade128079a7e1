"""Bonuses, initiative, bids and resolution, each against the rulings."""

import pytest
from support import bidding, scenario

from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Move, Side
from grapplewise.rules.bhakashal import Contest, HouseRules, initiative
from grapplewise.rules.bhakashal.bidding import NO_ROLL, resolve
from grapplewise.rules.bhakashal.bonus import grapple_bonus
from grapplewise.solver import solved_game


def test_the_alleys_bonuses():
    setup = load_scenario("alley").setup
    assert setup.bonuses(setup.hp) == (11, 7, 6, 8)
    assert setup.bonuses((5, 8, 2, 0)) == (10, 6, 4, 6)
    assert setup.bonuses(setup.hp, rolling=1) == (11, 4, 3, 5)


@pytest.mark.parametrize(
    ("keys", "bonus"),
    [
        ({"level": 7}, 7),
        ({"level": 7, "class": "Warlock"}, 7),
        ({"level": 7, "class": "vox"}, 11),
        ({"level": 11, "class": "Mercenary"}, 17),
        ({"level": 7, "people": "Chitin"}, 11),
        ({"level": 7, "people": "Saan"}, 7),
        ({"level": 7, "proficient": True}, 11),
        ({"level": 7, "class": "Cavaral", "people": "Yalan"}, 11),
        ({"level": 7, "class": "Spider", "people": "Yalan", "proficient": True}, 14),
        ({"level": 7, "class": "Spartan", "proficient": True}, 21),
        ({"str": -2, "dex": -1, "class": "Spartan"}, -3),
        ({"str": 1, "dex": 1, "situational": 2, "class": "Spartan"}, 12),
        ({"level": 2, "class": "Spartan", "hp": 3, "max_hp": 7}, 5),
        ({"level": 2, "class": "Spartan", "hp": 3, "max_hp": 6}, 6),
        ({"template": "low-level mercenary"}, 5),
        ({"template": "low-level mercenary", "str": 2}, 6),
    ],
)
def test_bonus(keys, bonus):
    assert Contest(scenario(keys).setup).bonuses[0] == bonus


def test_multipliers_are_data():
    rules = {"multipliers": {"spartan": 2, "Gladiator": 1.1}}
    setup = scenario({"class": "Spartan", "level": 4}, [{"class": "gladiator", "level": 10}], house_rules=rules).setup
    assert setup.bonuses(setup.hp) == (8, 11)


@pytest.mark.parametrize(("boost", "bonus"), [("step", 14), ("example", 17), ("stacked", 22)])
def test_byams_boost(boost, bonus):
    assert grapple_bonus(load_scenario("alley").setup.target, HouseRules(boost=boost), 12, boosted=True) == bonus


@pytest.mark.parametrize(
    ("scores", "held", "rules", "result"),
    [
        ([40, 25, 25], False, {}, "held"),
        ([25, 24, 24], True, {}, "escaped"),
        ([24, 25], False, {}, "held"),
        ([27, 26, 3], False, {}, "escaped"),
        ([26, 27], False, {}, "held"),
        ([24, 20], False, {"tie": "target"}, "standoff"),
        ([24, 24], True, {}, "held"),
        ([24, 24], True, {"no_critical_while_held": "release"}, "standoff"),
        ([26, 26], False, {}, "standoff"),
        ([26, 26], True, {"no_critical_while_held": "release"}, "held"),
        ([26, 26], True, {"tie": "target"}, "escaped"),
        ([26, 26], False, {"tie": "grapplers"}, "held"),
        ([25, 30], True, {"one_critical_each": "held_target"}, "escaped"),
        ([25, 30], False, {"one_critical_each": "held_target"}, "held"),
        ([20, 19], False, {"critical": 20}, "escaped"),
    ],
)
def test_resolution(scores, held, rules, result):
    assert resolve(scores, held, HouseRules(**rules)).result == result


def test_excess_lowers_both_scores_and_bought_points_count():
    game = Contest(scenario().setup)
    state = bidding(game.setup, [25, 27], "target")
    assert game.moves(state) == [PASS, Move("pay", 0)]
    state = game.after(game.after(state, Move("pay", 0)), Move("lower", 0, 1))
    assert (state.scores, state.hp, state.spent) == ((25, 26), (5, 6), (1, 0))


def test_the_last_hp_the_cap_and_those_outside_are_kept_out():
    game = Contest(scenario({}, [{"hp": 1}, {}, {}, {}], house_rules={"hp_cap": 2}).setup)
    state = bidding(game.setup, [26, 24, 24, 24, NO_ROLL], "grapplers", spent=[0, 0, 2, 1, 0])
    assert game.moves(state) == [PASS, Move("pay", 3)]
    assert Move("lower", 0, 4) not in game.moves(game.after(state, PASS))


@pytest.mark.parametrize(
    ("rule", "movers"),
    [("open", ["grapplers", "grapplers", "target", None]), ("single", ["grapplers", "grapplers", None])],
)
def test_whose_turn(rule, movers):
    game = Contest(scenario(house_rules={"bidding": rule}).setup)
    state = bidding(game.setup, [24, 24], "target")
    for move, mover in zip([PASS, Move("pay", 1), PASS, PASS], movers, strict=False):
        state = game.after(state, move)
        assert game.mover(state) == mover


def test_the_solved_game_only_removes_moves():
    found = scenario({}, [{"hp": 8}, {"hp": 4, "max_hp": 8}, {"hp": 8}])
    game = solved_game(Contest(found.setup), found.motives)
    state = bidding(found.setup, [26, 21, 25, 20], "grapplers")
    assert game.engine.moves(state) == [PASS, Move("pay", 1), Move("pay", 2), Move("pay", 3)]
    assert game.moves(state) == [PASS, Move("pay", 1)]
    assert game.moves(game.after(state, PASS)) == [PASS, Move("pay", 0), Move("lower", 0, 1), Move("lower", 0, 2)]


def test_initiative():
    setup = load_scenario("alley").setup
    assert [setup.initiative_modifier(setup.hp, side) for side in Side] == [-2, -1]
    assert setup.initiative_modifier((12, 3, 0, 0), Side.GRAPPLERS) == -1
    assert setup.initiative_modifier((12, 8, 2, 12), Side.GRAPPLERS) == 0
    assert setup.target_first(setup.hp) == pytest.approx(18 / 27)
    assert initiative.target_first(-5, -6) == 0.5
    assert Contest(setup, held=True).target_opens == 0
