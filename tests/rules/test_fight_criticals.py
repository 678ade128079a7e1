"""Each critical changes later play. In `table`, an attack on AC 10 is at +10, so 15 on the die is a critical."""

import pytest
from fights import BOOST, FLEE, GIVE_UP, Table, effect, pay, strike, table

from grapplewise.rules import PASS, Move, Result
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fight.criticals import BY_NUMBER

SWORD = {"weapon": "sword"}


def critical(target=SWORD, victim=(), other=(), **keys):
    """The target's free attack is a critical on the first of two grapplers."""
    return table(target, [victim, other], **keys).play(PASS, strike(0, 1), 19)


def on_grappler(key, *arguments, **keys):
    return critical(*arguments, **keys).play(effect(key), 1)


def on_target(key, target=SWORD, attacker=(), **keys):
    """The second of three grapplers, outside the hold, has a critical on the target; the third is next."""
    fight = table(target, [{}, attacker, {}], holders=(1,), **keys)
    return fight.play(strike(2, 0), 19, effect(key), 1)


def breaks_free(fight):
    fight.until(Step.CONTEST)
    return fight.contest(20, *[1] * (len(fight.bonuses) - 1))


def next_blow(fight, at=1):
    """The target's attack after he next wins a contest."""
    return breaks_free(fight).play(strike(0, at))


def contests_missed(fight, who=1):
    missed = 0
    while who not in fight.until(Step.CONTEST).bonuses:
        missed += 1
        fight.contest(*[1] * len(fight.bonuses))
    return missed


def offered(fight):
    return {move.detail for move in fight.moves if move.verb == "effect"}


def test_a_jammed_weapon_takes_an_action_to_free_and_he_is_easier_to_hit_meanwhile():
    fight = on_grappler("jam", victim=SWORD).play(Move("recover", 1, detail="jammed"))
    assert 1 not in fight.until(Step.CONTEST).bonuses
    assert next_blow(fight).roll.bonus == 12
    assert fight.until(Step.GIVE_UP).conditions(1) == set()


@pytest.mark.parametrize(("key", "condition"), [("jam", "jammed"), ("disarm", "disarmed")])
def test_without_his_weapon_he_has_only_fists_until_he_recovers_it(key, condition):
    fight = breaks_free(on_target(key))
    assert Table(fight.fight, fight.state).play(strike(0, 1), 10, PASS).roll.dice == "d3"
    fight.play(Move("recover", 0, detail=condition), PASS, strike(0, 1), 10, PASS)
    assert fight.roll.dice == "d8"


@pytest.mark.parametrize(("key", "missed"), [("numb", 2), ("disorient", 1), ("wind", 0)])
def test_lost_actions_keep_a_grappler_out_of_the_attempt(key, missed):
    assert contests_missed(on_grappler(key, numbing_blow="actions")) == missed


def test_one_who_has_acted_loses_next_rounds_action():
    fight = next_blow(table()).play(19, effect("disorient"), 1)
    assert contests_missed(fight) == 1


def test_one_who_missed_the_attempt_is_outside_the_hold():
    assert on_grappler("disorient").contest(1, 20).state.holders == (2,)


def test_with_nobody_able_there_is_no_attempt():
    fight = table(SWORD, [{}]).play(PASS, strike(0, 1), 19, effect("disorient"), 1)
    assert fight.play(PASS).state.round == 2


def test_a_held_target_who_loses_his_action_can_neither_boost_nor_strike():
    assert BOOST in on_target("wind", {"str": 1}).play(Move("rejoin", 3), PASS).moves
    fight = on_target("disorient", {"str": 1}).play(Move("rejoin", 3), PASS)
    assert fight.play(20, 1, 1, PASS, PASS).moves == [FLEE, PASS]


@pytest.mark.parametrize(("class_name", "bonus_attack"), [("Spider", True), ("Mercenary", True), ("Seer", False)])
def test_a_snatched_weapon_changes_hands(class_name, bonus_attack):
    fight = on_target("snatch_weapon", attacker={"class": class_name})
    assert (fight.step is Step.ATTACK) == bonus_attack
    if not bonus_attack:
        fight.play(Move("rejoin", 3)).contest(1, 1, 1).play(strike(2, 0))
    assert fight.play(6, PASS).roll.dice == "d8"
    assert next_blow(fight).play(10, PASS).roll.dice == "d3"


def test_a_weapon_can_be_snatched_back():
    fight = next_blow(on_target("snatch_weapon"), at=2).play(19, effect("snatch_weapon"), 1, PASS, PASS)
    assert fight.play(strike(0, 2), 10, PASS).roll.dice == "d8"


def test_a_snatched_object_is_a_potion_then_a_second_weapon_then_one_to_throw():
    target = {**SWORD, "second_weapon": "dagger", "thrown": ["dagger"]}
    fight = on_target("snatch_object", target, encounter={"timed_actions": [{"name": "Potion", "str": 5}]})
    fight.play(strike(3, 0), 19, effect("snatch_object"), 1).contest(1, 1)
    fight.play(strike(2, 0), 19, effect("snatch_object"), 1, strike(3, 0), 19)
    assert "snatch_object" not in offered(fight)
    next_blow(fight).play(19)
    assert "dual_wield" not in offered(fight)
    fight.until(Step.GIVE_UP)
    assert {move.verb for move in Table(fight.fight, fight.state).play(PASS).moves} == {"pass", "strike"}
    assert {move.verb for move in fight.play(GIVE_UP).moves} == {"pass", "strike"}


def test_knocked_down_he_is_worse_at_everything_until_he_gets_up():
    fight = on_grappler("knock_down")
    assert contests_missed(Table(fight.fight, fight.state).play(Move("recover", 1, detail="prone"))) == 1
    assert fight.until(Step.CONTEST).bonuses == {0: 10, 1: 10, 2: 12}
    assert next_blow(fight).roll.bonus == 12
    prone = breaks_free(on_target("knock_down"))
    assert FLEE not in prone.moves
    assert prone.play(strike(0, 1)).roll.bonus == 8


def test_a_dodged_lunge_gives_a_blow_at_his_back():
    assert on_grappler("dodge").roll[:5] == (0, "attack on Brel", 1, 20, 12)


@pytest.mark.parametrize(("key", "weapon"), [("knock_back", "sword"), ("vault_away", "quarterstaff")])
def test_he_may_break_off_with_no_blows_at_his_back(key, weapon):
    fight = on_grappler(key, {"weapon": weapon}, knock_back_clears="everyone" if key == "knock_back" else "victim")
    assert Table(fight.fight, fight.state).play(FLEE).ending.result is Result.ESCAPED
    assert fight.play(PASS).contest(1, 1, 1).play(FLEE).ending.result is Result.ESCAPED


def test_a_grappler_who_knocked_him_back_runs_safely():
    fight = table({"weapon": "sword"}, holders=(), grapplers=[{}, {}], encounter={"melee": True})
    fight.play(PASS, Move("melee"), PASS, strike(1, 0), 19, effect("knock_back"), 1, PASS, PASS, GIVE_UP)
    assert fight.moves == [PASS, strike(0, 2)]


def test_a_wall_does_two_to_four_more():
    fight = on_grappler("slam")
    assert str(fight.roll) == "d3 + 1"
    assert fight.play(3).hp[1] == 40 - 1 - 4


def test_a_weak_spot_takes_his_armour_from_one_attack():
    target = {"weapon": {"kind": "sword", "against": {"mail": -1}}}
    fight = on_grappler("weak_spot", target, {"ac": 7, "dex": 1, "armour": "mail"})
    assert next_blow(fight).roll.bonus == 9
    assert fight.until(Step.FREE_ATTACK).play(strike(0, 1)).roll.bonus == 6


def test_a_blinded_fighters_next_two_attacks_go_anywhere():
    fight = next_blow(on_target("blind"))
    assert fight.roll.faces == ((1, "Brel"), (2, "Corm"), (3, "Dulo"))
    assert fight.play(3, 10, PASS, 5).hp[1:] == (40, 40, 35)
    fight.until(Step.FREE_ATTACK).play(strike(0, 1), 2, 2)
    assert next_blow(fight).step is Step.ATTACK


def test_a_blinded_grappler_can_down_the_last_holder():
    fight = on_grappler("blind", other={"hp": 1}).contest(1, 20, 1).play(PASS, Move("step_out", 1), 10, 2, 10, PASS, 1)
    assert (fight.hp[2], fight.state.holders, fight.step) == (0, (), Step.GIVE_UP)


def test_a_winded_fighters_next_two_attacks_do_half():
    fight = next_blow(on_target("wind")).play(10, PASS, 7)
    assert fight.hp[1] == 36
    assert fight.until(Step.FREE_ATTACK).play(strike(0, 2), 5, PASS, 7).hp[2] == 38
    assert next_blow(fight, at=3).play(10, PASS, 7).hp[3] == 33


def test_a_stunned_fighter_is_ac_10_against_one_attack():
    fight = on_grappler("stun", victim={"ac": 6})
    assert next_blow(fight).roll.bonus == 10
    assert fight.until(Step.FREE_ATTACK).play(strike(0, 1)).roll.bonus == 6


def test_two_who_collide_are_slow_on_one_initiative():
    fight = on_grappler("collide", victim={"dex": 2}, other={"dex": 1})
    assert fight.bonuses[None] == 3
    assert fight.contest(1, 1, 1).until(Step.INITIATIVE).bonuses[None] == -1


def test_an_extra_unarmed_attack_is_with_the_fist():
    assert on_grappler("extra_unarmed").play(10, PASS, 3).hp[1] == 36


def test_setting_up_helps_an_allys_attack_and_not_his_own():
    assert on_target("set_up").play(strike(3, 0)).roll.bonus == 18
    fight = on_target("set_up").play(Move("rejoin", 3)).contest(1, 1, 1)
    assert fight.play(strike(2, 0)).roll.bonus == 14
    assert fight.play(2, PASS, 1, Move("step_out", 3), 10).roll.bonus == 18
    assert fight.play(2).conditions(0) == set()


def test_extra_attacks_run_on_from_one_opponent_to_the_next():
    fight = on_grappler("extra_attack", victim={"hp": 1}, encounter={"morale": 5}).play(5)
    assert fight.moves == [PASS, strike(0, 2)]
    fight.play(strike(0, 2), 19, effect("extra_attack"), 4, strike(0, 2), 10, PASS, 4)
    assert (fight.hp, fight.step) == ((40, 0, 32), Step.INITIATIVE)


def test_extra_damage_doubles_the_dice_before_str():
    fight = critical({"weapon": "war hammer", "str": 3}).play(effect("extra_damage"), 4)
    assert fight.hp[1] == 40 - (2 * (4 + 1) + 3)


def test_the_table_keeps_its_numbers_and_skips_what_cannot_apply():
    assert list(BY_NUMBER) == [1, 2, 3, *range(5, 21)]
    fight = critical().play(Move("roll_effect"))
    assert fight.fight.chances(fight.state) == [(n, 1 / 12) for n in (2, 7, 8, 9, 10, 12, 13, 14, 16, 17, 19, 20)]
    assert fight.play(7, 1).conditions(1) == {"prone"}


def test_a_repeat_renews_a_condition_and_does_not_stack():
    fight = on_target("wind").play(strike(3, 0), 19, effect("wind"), 1)
    assert [mark.left for mark in fight.state.marks] == [2]


@pytest.mark.parametrize("class_name", ["Mercenary", "Justiciar", "Slayer", "Spartan"])
def test_martial_classes_save_against_the_effect_and_the_damage_stands(class_name):
    victim = {"class": class_name, "dex": 1, "int": 2, "str": 3, "con": 4}
    staff = {"weapon": "quarterstaff"}
    assert critical(staff, victim).play(effect("sweep")).roll.bonus == 17
    fight = critical(staff, victim).play(effect("extra_damage"))
    assert fight.roll.bonus == 13
    assert Table(fight.fight, fight.state).play(6, PASS, 5).hp[1] == 30
    assert fight.play(6, pay(1), 5).hp[1] == 34


def test_a_natural_1_damages_the_weapon_and_can_still_hit():
    fight = table({**SWORD, "attack_bonus": 9}).play(PASS, strike(0, 1), 1, PASS, 8)
    assert fight.hp[1] == 32
    assert next_blow(fight).roll.bonus == 18
    assert next_blow(table()).play(1).conditions(0) == set()


def test_a_natural_20_damages_armour_and_can_still_miss():
    fight = table(SWORD, [{"ac": -10}, {}]).play(PASS, strike(0, 1), 20, PASS)
    assert fight.hp[1] == 40
    assert next_blow(fight).roll.bonus == -9
    assert fight.conditions(0) == fight.conditions(2) == set()  # the contest's 20 and 1s did nothing


def test_a_weapon_offers_only_its_own_criticals():
    own = offered(critical({"weapon": "quarterstaff"})) - set(BY_NUMBER.values())
    assert own == {"set_against_charge", "sweep", "vault", "vault_away"}
    assert offered(critical()) <= set(BY_NUMBER.values())


def test_a_charge_needs_a_mount():
    assert "charge" not in offered(critical({"weapon": "lance"}))
    rider = {"weapon": "lance", "mounted": True}
    assert critical(rider, charge_needs="any_charge").play(effect("charge"), 7).hp[1] == 26


def test_a_weapon_is_set_against_their_first_rush_and_each_pursuit():
    fight = critical({"weapon": "spear"}, encounter={"pursuits": 1}).play(effect("set_against_charge"), 5)
    assert fight.hp[1] == 30
    fight.contest(1, 1, 1).play(PASS, PASS, strike(0, 1), 19)
    assert "set_against_charge" not in offered(fight)
    assert "set_against_charge" in offered(breaks_free(fight).play(FLEE, PASS, strike(0, 1), 19))


def test_a_dismounted_rider_falls_and_can_be_caught():
    assert "dismount" not in offered(critical({"weapon": "pole arm"}))
    fight = on_target("dismount", {"mounted": True}, {"weapon": "pole arm"}, encounter={"pursuits": 1})
    breaks_free(fight).play(Move("recover", 0, detail="prone"))
    assert breaks_free(fight).play(FLEE).step is Step.GIVE_UP


def test_a_second_weapon_guards_and_hits_on_a_critical():
    two = {**SWORD, "second_weapon": "dagger"}
    assert table(SWORD, [two]).play(PASS, strike(0, 1)).roll.bonus == 9
    fight = on_grappler("dual_wield", two)
    assert fight.roll.dice == "d4"
    assert fight.play(4).hp[1] == 35


def test_entangling_costs_a_round_and_another_critical_keeps_it_up_or_pulls_him_over():
    assert "pull_over" not in offered(critical({"weapon": "whip"}))
    assert contests_missed(on_grappler("entangle", {"weapon": "whip"})) == 1
    fight = next_blow(on_grappler("entangle", {"weapon": "whip"})).play(19)
    assert contests_missed(Table(fight.fight, fight.state).play(effect("entangle"), 1)) == 1
    assert fight.play(effect("pull_over"), 1).until(Step.CONTEST).bonuses[1] == 10


@pytest.mark.parametrize(("net", "dice", "die", "rounds"), [("large", "d3", 3, 3), ("small", "d2", 1, 1)])
def test_a_net_holds_for_its_dice_less_dex(net, dice, die, rounds):
    fight = on_grappler(f"{net}_net", {"weapon": f"{net} net"}, {"dex": 1})
    assert (fight.roll.dice, fight.roll.bonus) == (dice, 0)
    fight.play(die)
    for _ in range(rounds):
        assert fight.until(Step.CONTEST).bonuses[1] == 11
        fight.contest(1, 1, 1)
    assert fight.until(Step.CONTEST).bonuses[1] == 13
    assert on_grappler(f"{net}_net", {"weapon": f"{net} net"}, {"dex": 2}).play(1).conditions(1) == set()


@pytest.mark.parametrize(("weapon", "dice"), [("sword", "d3"), ("dagger", "d4")])
def test_only_thrusting_weapons_work_in_a_net(weapon, dice):
    fight = on_target("large_net", {"weapon": weapon}, {"weapon": "large net"}).play(3)
    assert fight.play(strike(3, 0)).roll.bonus == 16
    assert next_blow(fight).roll.bonus == 8
    assert fight.play(12, PASS).roll.dice == dice


def test_a_bolt_that_remains_does_its_least_damage_each_round_until_it_is_pulled_out():
    fight = on_grappler("remain", {"weapon": "light crossbow"})
    assert fight.contest(1, 1, 1).play(PASS).hp[1] == 40 - 2 - 2
    fight.play(PASS, PASS, Move("recover", 1, detail="impaled"))
    assert fight.contest(1, 1).play(PASS).hp[1] == 36


def test_a_blade_that_remains_leaves_his_hand_and_its_victim_may_fall_later():
    barbed = {"weapon": {"kind": "dagger", "criticals": ["remain"]}}
    fight = on_grappler("remain", barbed, {"hp": 2}, encounter={"morale": 5}).contest(1, 1, 1).play(PASS)
    assert (fight.hp[1], fight.step) == (0, Step.MORALE)
    assert fight.play(5, PASS).step is Step.INITIATIVE


@pytest.mark.parametrize("key", ["sweep", "vault"])
def test_knocked_flat_he_loses_an_action_and_is_open_to_one_attack(key):
    assert contests_missed(on_grappler(key, {"weapon": "quarterstaff"})) == 1
    fight = next_blow(on_grappler(key, {"weapon": "quarterstaff"}, sweep_leaves_prone=False))
    assert fight.roll.bonus == 14
    assert fight.until(Step.FREE_ATTACK).play(strike(0, 1)).roll.bonus == 10


def test_a_blow_that_trips_him_ends_his_flight():
    fight = table(grapplers=[{"weapon": "quarterstaff"}, {}]).contest(1, 1, 1)
    assert fight.play(FLEE, strike(1, 0), 19, effect("sweep"), 1).step is Step.GIVE_UP


@pytest.mark.parametrize(("die", "conditions"), [(10, {"disarmed"}), (9, set())])
def test_a_disarming_weapon_needs_only_a_full_hit(die, conditions):
    assert table({"weapon": "sai"}, [SWORD]).play(PASS, strike(0, 1), die, PASS, 1).conditions(1) == conditions


@pytest.mark.parametrize(
    ("attacker", "grapplers", "ac"),
    [
        ("sword", [{"weapon": "pole arm"}], 9),
        ("ranseur", [{"weapon": "pole arm"}], 10),
        ("sword", [{"weapon": "pole arm", "second_rank": True}, {}], 3),
        ("sword", [{"weapon": "pole arm", "second_rank": True}], 9),
    ],
)
def test_pole_arms_keep_attackers_off(attacker, grapplers, ac):
    assert table({"weapon": attacker}, grapplers).play(PASS, strike(0, 1)).roll.bonus == ac


def test_the_gms_own_criticals():
    own = [
        {"name": "Trample", "damage": "2d6", "extra_damage": "1d4", "conditions": ["prone", "winded"]},
        {"name": "Headbutt", "unarmed": True, "damage": "1d6"},
        {"name": "Bite", "by": "brel", "damage": "1d6"},
    ]
    fight = critical(encounter={"criticals": own})
    assert {key for key in offered(fight) if key.startswith("own")} == {"own_1"}
    fight.play(effect("own_1"), 12, 4)
    assert (fight.hp[1], fight.conditions(1)) == (24, {"prone", "winded"})
