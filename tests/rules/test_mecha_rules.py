import pytest
from icepool import d20
from pytest import approx
from systems_support import Walk, mecha

from grapplewise.rules import BadInput, Result, Side
from grapplewise.rules.mecha import attacks

RIFLE = {"name": "rifle", "damage": 5}
VULCAN = {"name": "vulcan", "damage": 2, "mount": "body"}
HOLDING = {"grappling": True}
GEAR = {"gear": {}}


def edge(points):
    return approx(float((d20 + points > d20).probability(True)))


def evasion(walk, number=0):
    return attacks.evasion(walk.game.setup, walk.state, number)


def hp(walk):
    return [walk.state.hp, *(unit.hp for unit in walk.state.units)]


@pytest.mark.parametrize(
    ("own", "other", "points"),
    [
        ("light", "medium", -2),
        ("light", "heavy", -4),
        ("medium", "light", 2),
        ("medium", "heavy", -2),
        ("heavy", "medium", 2),
        ("heavy", "light", 4),
        ("heavy", "heavy", 0),
    ],
)
@pytest.mark.parametrize(("switch", "times"), [("both", 2), ("once", 1)])
def test_armour_classes(own, other, points, switch, times):
    scenario = mecha({"armour": other}, [{"armour": own, **GEAR}], house_rules={"armour_modifier": switch})
    assert Walk(scenario, "grapple").success == edge(points * times)
    assert Walk(scenario, "restrain the right arm").success == edge(points * times)


def test_the_target_wins_a_tie_on_any_die():
    assert Walk(mecha(house_rules={"die": 6}), "grapple").success == approx(15 / 36)


@pytest.mark.parametrize(("pairs", "points"), [(1, 1), (2, 2), (3, 2)])
def test_extra_arms_help_to_start_and_keep_a_grapple_but_not_to_resist(pairs, points):
    walk = Walk(mecha({"extra_arm_pairs": 2, "melee": 1}, [{"extra_arm_pairs": pairs, "melee": 4}]), "grapple")
    assert walk.success == edge(3 + points)
    assert walk.then(1, "hold on").success == edge(3 + points)


def test_distance_must_be_closed_first_and_the_turn_then_goes_on():
    scenario = mecha({}, [{"close_distance": 8, "punch": 1, "gear": {"reach": "melee"}}])
    assert list(Walk(scenario).moves) == ["wait", "close distance"]
    assert Walk(scenario, "close distance").success == approx(0.65)
    assert Walk(scenario, "close distance", 0).state.round == 1
    closed = Walk(scenario, "close distance", 1)
    assert closed.state.round == 0
    assert {"grapple", "punch Kite", "restrain the right arm"} < set(closed.moves)


@pytest.mark.parametrize(
    ("move", "other"), [("grapple", "restrain the right arm"), ("restrain the right arm", "grapple")]
)
@pytest.mark.parametrize(("steps", "rounds"), [([0], 1), ([1, "hold on", 0], 2)])
def test_cooldowns_are_one_round_or_two_after_a_break_and_separate(move, other, steps, rounds):
    walk = Walk(mecha({}, [GEAR]), move, *steps)
    for _ in range(rounds):
        assert move not in walk.moves
        assert other in walk.moves
        walk.then("wait")
    assert move in walk.moves


def test_cooldowns_are_per_attacker():
    assert "grapple" in Walk(mecha({}, [{}, {"melee": 1}]), "grapple", 0).moves


def test_the_grab_is_that_rounds_contest():
    assert Walk(mecha(rounds=1), "grapple", 1).ending.result is Result.HELD


def test_a_punch_and_damage_each_loosen_the_grapple_for_one_roll():
    scenario = mecha({"weapons": [VULCAN]}, [{**HOLDING, "punch": 3}])
    shoot, resist = "shoot Ox with vulcan, then resist", "resist before any attack"
    assert Walk(scenario, "punch Kite", 0, resist).success == edge(-1)
    assert Walk(scenario, "hold on", shoot, 1).success == edge(-1)
    assert Walk(scenario, "hold on", shoot, 0).success == edge(0)
    both = Walk(scenario, "punch Kite", 1, shoot, 1)
    assert both.success == edge(-2)
    assert hp(both) == [17, 18]
    assert both.then(1, "hold on", resist).success == edge(0)


def test_the_target_may_resist_first_and_then_use_its_hands():
    walk = Walk(mecha({"weapons": [RIFLE, VULCAN], "punch": 1}, [HOLDING]), "hold on")
    assert list(walk.moves) == ["resist before any attack", "shoot Ox with vulcan, then resist"]
    assert list(walk.then("resist before any attack", 0).moves) == [
        "wait",
        "punch Ox",
        "shoot Ox with rifle",
        "shoot Ox with vulcan",
    ]


def test_the_target_has_one_attack_a_round():
    walk = Walk(mecha({"weapons": [VULCAN]}, [HOLDING]), "hold on", "shoot Ox with vulcan, then resist", 0, 0)
    assert walk.state.round == 1


def test_a_holder_must_let_go_to_use_a_hand_held_weapon():
    walk = Walk(mecha({}, [{**HOLDING, "weapons": [RIFLE, VULCAN]}]))
    assert list(walk.moves) == ["hold on", "shoot Kite with vulcan", "let go"]
    assert list(walk.then("let go").moves) == ["wait", "shoot Kite with rifle", "shoot Kite with vulcan"]
    assert "grapple" in walk.then("wait").moves


def test_a_grapple_negates_both_machines_bonuses_and_a_second_halves_the_targets_evasion():
    nimble = {"evasion": 13, "evasion_bonus": 4}
    walk = Walk(mecha(nimble, [nimble] * 3))
    assert [evasion(walk, number) for number in range(3)] == [17, 17, 17]
    assert [evasion(walk.then("grapple", 1)), evasion(walk, 1), evasion(walk, 2)] == [13, 13, 17]
    assert [evasion(walk.then("grapple", 1)), evasion(walk, 1), evasion(walk, 2)] == [6, 13, 13]
    assert "grapple" not in walk.moves


def test_each_grappler_has_its_own_contest():
    walk = Walk(mecha({}, [HOLDING, {**HOLDING, "melee": 3}], rounds=1), "hold on", "hold on")
    assert walk.success == edge(0)
    assert walk.then(0).success == edge(3)
    assert walk.then(1).ending.result is Result.HELD


@pytest.mark.parametrize(("holder", "grounded"), [({}, False), ({**HOLDING, "flies": True}, False), (HOLDING, True)])
def test_a_flyer_is_grounded_unless_both_fly(holder, grounded):
    mortar = {"name": "mortar", "damage": 1, "ground_only": True, "mount": "body"}
    walk = Walk(mecha({"flies": True}, [{**holder, "weapons": [mortar]}]))
    assert ("shoot Kite with mortar" in walk.moves) is grounded
    assert ("grounded" in walk.game.describe(walk.state).splitlines()[1]) is grounded


def test_fire_from_outside_hits_both_machines_in_full_and_loosens_the_hold():
    walk = Walk(mecha({}, [HOLDING, {"weapons": [RIFLE]}]), "hold on", "shoot Kite with rifle, into the grapple", 1)
    assert hp(walk) == [15, 15, 20]
    assert walk.success == edge(-1)


def test_an_attack_adds_accuracy_and_the_skill_for_its_reach():
    sword = {"name": "sword", "damage": 1, "reach": "melee", "accuracy": 1}
    scenario = mecha({"evasion": 15}, [{"melee": 5, "ranged": 2, "weapons": [RIFLE, sword]}])
    assert Walk(scenario, "shoot Kite with rifle").success == approx(0.4)
    assert Walk(scenario, "strike Kite with sword").success == approx(0.6)


@pytest.mark.parametrize(("reach", "points"), [("melee", 5), ("ranged", 2)])
def test_gear_uses_its_own_stats_against_melee(reach, points):
    holder = {"melee": 5, "ranged": 2, "extra_arm_pairs": 2, "gear": {"reach": reach, "accuracy": 3}}
    walk = Walk(mecha({"melee": 1, "ranged": 9}, [holder]), "restrain the right leg")
    assert walk.success == edge(points + 2)
    assert walk.then(1, "hold on").success == edge(points + 2)


def test_two_limbs_need_two_sets_and_take_two_off_each_roll():
    both = "restrain the right arm and the right leg"
    assert both not in Walk(mecha({}, [GEAR])).moves
    walk, p = Walk(mecha({}, [{"gear": {"sets": 2}}]), both), edge(-2).expected
    assert walk.chances == approx({0: (1 - p) ** 2, 1: p * (1 - p), 2: p * (1 - p), 3: p * p})
    assert walk.then(3, "hold on").success == edge(-2)
    assert walk.then(0).success == edge(-2)
    assert walk.then(1, "hold on").success == edge(0)


def test_four_machines_take_a_limb_each_and_each_leg_costs_two_evasion():
    walk = Walk(mecha({}, [GEAR] * 4, rounds=1, house_rules={"limbs_to_hold": 4}))
    for limb, rating in [("right arm", 10), ("right leg", 8), ("left leg", 6)]:
        assert evasion(walk.then(f"restrain the {limb}", 1)) == rating
    assert [move for move in walk.moves if "restrain" in move] == ["restrain the left arm"]
    three = walk.state
    assert walk.then("restrain the left arm", 1).ending.result is Result.HELD
    assert walk.game.ending(three).result is Result.STANDOFF


def test_a_restrained_arm_is_at_minus_two_and_its_integrated_weapons_are_useless():
    arms = [RIFLE, {**VULCAN, "mount": "right_arm"}, {**RIFLE, "name": "pistol", "mount": "left_hand"}]
    steps = mecha({"weapons": arms, "punch": 1}, [GEAR]), "restrain the right arm", 1
    assert "shoot Ox with vulcan" not in Walk(*steps).moves
    moves = ["shoot Ox with rifle", "shoot Ox with pistol", "punch Ox"]
    assert [Walk(*steps, move).success for move in moves] == approx([0.45, 0.55, 0.55])


def test_restrained_arms_hinder_a_punch_and_not_a_kick():
    arms = "restrain the right arm and the left arm", 3
    assert Walk(mecha({"punch": 1}, [{"gear": {"sets": 2}}]), *arms, "kick Ox").success == approx(0.55)
    no_kicks = mecha({"punch": 1}, [{"gear": {"sets": 2}}], house_rules={"kicks": False})
    assert Walk(no_kicks, *arms, "punch Ox").success == approx(0.45)
    legs = "restrain the right leg and the left leg", 3
    assert Walk(mecha({"punch": 1}, [{"gear": {"sets": 2}}] * 2), *arms, *legs, "punch Ox").success == approx(0.45)


def test_sunder_gains_two_and_wrecks_the_restrained_limb():
    scenario = mecha({"weapons": [RIFLE]}, [GEAR, {"weapons": [VULCAN]}])
    assert not any("sunder" in move for move in Walk(scenario, "wait").moves)
    walk = Walk(scenario, "restrain the right arm", 1, "sunder the right arm with vulcan")
    assert walk.success == approx(0.65)
    assert walk.then(1).state.round == 1  # it has nothing left to shoot with
    assert (walk.state.hp, walk.state.restrained) == (18, [])


def test_a_side_wins_by_destroying_the_other():
    assert Walk(mecha({"hp": 5}, [{"weapons": [RIFLE]}]), "shoot Kite with rifle", 1).ending.result is Result.HELD
    walk = Walk(mecha({"weapons": [VULCAN]}, [{**HOLDING, "hp": 1}]), "hold on", "shoot Ox with vulcan, then resist", 1)
    assert walk.ending.result is Result.ESCAPED
    assert walk.game.health(walk.state, Side.GRAPPLERS) == (0, 1)


def test_a_destroyed_machine_holds_nothing():
    scenario = mecha({"weapons": [VULCAN]}, [{**GEAR, "hp": 2}, {}], rounds=1)
    walk = Walk(scenario, "restrain the right leg", 1, "wait", "shoot Ox with vulcan", 1)
    assert walk.ending.result is Result.STANDOFF


def test_alike_machines_are_told_apart_only_by_their_condition():
    scenario, grab = mecha({}, [GEAR, GEAR]), ("restrain the right leg", 1)
    assert Walk(scenario, "wait", *grab).state == Walk(scenario, *grab, "wait").state
    unlike = mecha({}, [GEAR, {**GEAR, "melee": 1}])
    assert Walk(unlike, "wait", *grab).state != Walk(unlike, *grab, "wait").state


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"target": {"armor": "light"}}, "Did you mean 'armour'"),
        ({"target": {"name": "ox"}}, "two machines are named"),
        ({"target": {"weapons": [{"name": "rifle"}]}}, "weapons: number 1 .'rifle'.: damage is missing"),
        ({"target": {"weapons": [{**RIFLE, "mount": "head"}]}}, "mount: unknown value 'head'"),
        ({"grapplers": [{"count": 5}]}, "there are 5, and there must be from 1 to 4"),
        ({"grapplers": [HOLDING] * 3}, "at most 2 can grapple"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    with pytest.raises(BadInput, match=cause):
        mecha(**keys)
