import pytest
from icepool import Die, d4, d6, d20
from pytest import approx
from systems_support import Walk, swarm

from grapplewise.rules import BadInput, Result, Side
from grapplewise.rules.swarm import Attacker, HouseRules, rolls

SURE = {"ac": 0, "str_score": 100, "str": 0}  # always hit, and never pinned
ARMED = {**SURE, "armed": True, "bab": 2}
POINT = {"size": "tiny"}


def chances(die):
    return approx({outcome: float(die.probability(outcome)) for outcome in die.outcomes() if die.quantity(outcome)})


@pytest.mark.parametrize(
    ("keys", "die"),
    [
        ({"size": "tiny"}, Die([1])),
        ({"size": "small"}, d4),
        ({}, d6),
        ({"size": "large"}, 2 @ d6),
        ({"size": "huge"}, 4 @ d6),
        ({"size": "huge", "fixed_damage": 5}, Die([5])),
    ],
)
def test_size_dice(keys, die):
    assert Walk(swarm(SURE, [keys])).chances == chances(die)


@pytest.mark.parametrize(("count", "rules", "grappling"), [(8, {}, 8), (12, {}, 8), (12, {"normal_attackers": 3}, 6)])
def test_twice_the_normal_number_may_grapple(count, rules, grappling):
    assert Walk(swarm(SURE, [{**POINT, "count": count}], house_rules=rules)).chances == {grappling: 1}


def test_those_who_wait_take_the_place_of_the_dead():
    walk = Walk(swarm(ARMED, [{**POINT, "count": 9, "hp": 1}]), "force through", 1, 1)
    assert walk.chances == {7: 1}


@pytest.mark.parametrize(("ac", "hit"), [(15, 0.45), (4, 1), (23, 0.05), (24, 0)])
def test_one_attack_at_plus_one_each_with_no_automatic_result(ac, hit):
    assert Walk(swarm({"ac": ac}, [{**POINT, "count": 3, "to_hit": 9}])).chances.get(3, 0) == approx(hit)


@pytest.mark.parametrize(("switch", "bonus"), [("average", 2), ("highest", 5), ("lowest", 0)])
def test_only_the_trained_bring_a_to_hit_bonus(switch, bonus):
    attackers = [Attacker("a", 1, trained=True, to_hit=5), Attacker("b", 1, trained=True, to_hit=3)]
    assert rolls.attack_bonus([*attackers, Attacker("c", 1, to_hit=9)], HouseRules(to_hit=switch)) == 3 + bonus


def test_those_at_bay_add_nothing_until_he_is_grappled():
    scenario = swarm({**ARMED, "ac": 14, "fixed_damage": 0}, [{**POINT, "count": 5}], rounds=2)
    walk = Walk(scenario, "hold back")
    assert walk.chances == approx({0: 0.5, 3: 0.5})
    assert walk.then(3).chances == approx({3: 0.4, 8: 0.6})


def test_nothing_happens_if_all_are_at_bay():
    assert Walk(swarm(ARMED, [{"count": 2}]), "hold back").chances == {0: 1}


def test_an_unarmed_defender_keeps_nobody_at_bay():
    assert Walk(swarm({**ARMED, "armed": False}, [{**POINT, "count": 3}])).chances == {3: 1}


def test_the_defender_chooses_whom_to_keep_at_bay():
    scenario = swarm({**ARMED, "bab": 1}, [POINT, {"fixed_damage": 7}])
    assert Walk(scenario, "hold back", "keep Kind0 at bay").chances == {7: 1}
    assert Walk(scenario, "hold back", "keep Kind1 at bay").chances == {1: 1}


def test_forcing_through_wounds_bab_different_attackers_and_the_dead_drop_out():
    scenario = swarm(ARMED, [{**POINT, "hp": 9}, {"fixed_damage": 10, "hp": 3}, {"fixed_damage": 20}])
    walk = Walk(scenario, "force through", "wound Kind0 (9 HP)")
    assert list(walk.moves) == ["wound Kind1 (3 HP)", "wound Kind2 (4 HP)"]
    assert walk.then("wound Kind1 (3 HP)").chances == chances(d6)
    assert walk.then(2).chances == approx({1: 1 / 6, 2: 1 / 6, 3: 4 / 6})
    assert walk.then(3).chances == {21: 1}
    assert walk.game.health(walk.state, Side.GRAPPLERS) == (11, 1)


def test_alike_attackers_are_told_apart_only_by_hp():
    scenario = swarm({**ARMED, "ac": 99}, [{"count": 4}], rounds=2)
    first, second = (Walk(scenario, "force through", *damage, 0) for damage in [(1, 3), (3, 1)])
    assert first.state == second.state
    assert list(first.then("force through").moves) == [f"wound Kind0 ({hp} HP)" for hp in (1, 3, 4)]


def test_he_is_free_when_all_are_dead():
    walk = Walk(swarm(ARMED, [{"count": 2, "hp": 1}], rounds=5), "force through", 1, 1)
    assert walk.ending == (Result.ESCAPED, "every attacker is dead")


@pytest.mark.parametrize(("strength", "die"), [(3, 4 @ d6), (0, d6), (-2, d6)])
def test_he_struggles_with_a_die_more_for_each_point_of_strength(strength, die):
    walk = Walk(swarm({**SURE, "ac": 99, "str": strength}, encounter={"pin_total": 30}))
    assert walk.chances == chances(30 - die)


def test_he_struggles_in_the_first_round_only_by_the_switch():
    assert Walk(swarm(SURE, [{"fixed_damage": 4}])).chances == {4: 1}
    walk = Walk(swarm(SURE, [{"fixed_damage": 4}], house_rules={"struggle": "first_round"}))
    assert walk.chances == chances((4 - d6).clip(0, None))


def test_the_total_is_read_at_the_rounds_end_and_reset_when_he_is_free():
    walk = Walk(swarm({"ac": 14, "str": 1}, [{"count": 3}], encounter={"pin_total": 5}))
    assert walk.chances == chances((5 + (d20 + 3 >= 14).if_else(3 @ d6, 0) - 2 @ d6).clip(0, 11))


@pytest.mark.parametrize(("total", "result"), [(0, Result.ESCAPED), (10, Result.STANDOFF), (11, Result.HELD)])
def test_a_pin_needs_more_than_the_strength_score(total, result):
    assert Walk(swarm({}, [{"count": 3}]), total).ending.result is result


def test_a_pin_is_final():
    assert Walk(swarm({}, [{"count": 3}], rounds=9), 11).ending.result is Result.HELD


def test_an_ally_dives_in_with_his_size_dice_once_the_defender_is_grappled():
    keys = {"target": {**SURE, "ac": 99, "fixed_damage": 1}, "allies": [{"name": "Bo", "size": "large"}]}
    assert "dive in" not in Walk(swarm(**keys)).moves
    assert Walk(swarm(**keys, encounter={"pin_total": 20}), "dive in").chances == chances(19 - 2 @ d6)


def test_an_ally_attacks_the_swarm():
    scenario = swarm(SURE, [{**POINT, "count": 2, "hp": 6, "ac": 13}], allies=[{"name": "Bo", "to_hit": 2}])
    walk = Walk(scenario, "attack Kind0 (6 HP)")
    assert walk.chances == chances((d20 + 2 >= 13).if_else(d6, 0))
    assert walk.then(6).chances == {1: 1}


def test_a_grappled_defender_makes_no_normal_attack():
    walk = Walk(swarm({**SURE, "attacks": True, "bab": 3, "str": 1}, [POINT], rounds=2), "attack Kind0 (4 HP)")
    assert walk.chances[0] == approx(0.25)
    assert walk.then(0, 1).chances == {0: approx(1)}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"target": {"size": "larg"}}, "target: size: unknown value 'larg'. Did you mean 'large'"),
        ({"target": {"dex": 1}}, "unknown key 'dex'"),
        ({"encounter": {"pin_total": 11}}, "pinned already"),
        ({"house_rules": {"bidding": "single"}}, "unknown key 'bidding'"),
        ({"rounds": 0}, "rounds: 0 is outside"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    with pytest.raises(BadInput, match=cause):
        swarm(**keys)


def test_a_str_score_alone_gives_the_modifier_by_the_classic_table():
    def struggle(format=3, **strength):
        scenario = swarm({"str_score": 18, **strength}, [{"count": 4}], encounter={"pin_total": 9}, format=format)
        return Walk(scenario).chances

    assert struggle() == struggle(str=3) != struggle(str=0) == struggle(format=1)
    assert "STR 18 gives +3" in swarm({"str_score": 18}).notes[0]
