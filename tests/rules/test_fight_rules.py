"""Each rule of a fight but the criticals. In `table`, an attack on AC 10 is at +10, and so is a save."""

import pytest
from fights import BOOST, FLEE, GIVE_UP, Table, pay, strike, table

from grapplewise.rules import PASS, BadInput, Move, Result, Side
from grapplewise.rules.bhakashal.bidding import NO_ROLL, Bidding, Stage
from grapplewise.rules.bhakashal.fight import Step

DAGGER = {"weapon": "dagger"}
POTION = {"name": "Potion", "delay": 2, "str": 5}
USE = Move("use", 0, detail="1")


def simple(*arguments, **keys):
    return table(*arguments, effects="simple", **keys)


def test_the_grapplers_may_give_up():
    assert table().play(GIVE_UP).ending == (Result.ESCAPED, "the grapplers give up")


def test_only_an_armed_target_has_a_free_attack_and_he_has_one_before_each_attempt():
    assert simple().play(PASS).step is Step.INITIATIVE
    armed = simple(DAGGER).play(PASS)
    assert armed.moves == [PASS, strike(0, 1), strike(0, 2)]
    armed.play(strike(0, 2), 10, PASS, 4)
    assert (armed.hp, armed.step) == ((40, 40, 36), Step.INITIATIVE)
    assert armed.contest(1, 1, 1).play(PASS).step is Step.FREE_ATTACK


def test_initiative_takes_dex_and_the_jack_and_a_group_uses_its_worst():
    fight = simple({"dex": 2}, [{"dex": 3}, {"dex": 1}, {"dex": 1, "hp": 3, "max_hp": 9}]).play(PASS)
    assert fight.bonuses == {0: -2, None: 0}
    assert fight.play(1, 4).state.race.scores == (1, 4)


def test_the_side_behind_opens_on_initiative_and_any_member_pays():
    fight = simple().play(PASS, 3, 4)
    assert fight.fight.mover(fight.state) is Side.GRAPPLERS
    fight.play(pay(1), pay(2), PASS, PASS)
    assert (fight.hp, fight.state.first) == ((40, 39, 39), Side.GRAPPLERS)


def test_a_tie_on_initiative_is_one_roll_that_counts_a_new_jack():
    fight = simple({"hp": 20, "max_hp": 40}).play(PASS, 4, 3, pay(0), PASS, PASS)
    assert dict(fight.fight.chances(fight.state)) == pytest.approx({0: 10 / 31, 1: 21 / 31})
    assert fight.play(1).state.first is Side.GRAPPLERS


def test_hp_on_initiative_can_be_switched_off():
    assert simple(hp_on_initiative=False).play(PASS, 4, 3).step is Step.CONTEST


@pytest.mark.parametrize(
    ("dice", "step", "holders"),
    [((15, 1, 1), Step.ESCAPE, ()), ((1, 13, 1), Step.HOLDER, (1, 2)), ((1, 1, 1), Step.GIVE_UP, ())],
)
def test_what_follows_a_contest(dice, step, holders):
    fight = simple().contest(*dice)
    assert (fight.step, fight.state.holders) == (step, holders)


@pytest.mark.parametrize(("dice", "result"), [((1, 13, 1), Result.HELD), ((1, 1, 1), Result.STANDOFF)])
def test_the_last_round_ends_the_fight(dice, result):
    assert simple(encounter={"rounds": 1}).contest(*dice).ending.result is result


def test_flight_uses_up_pursuits_and_the_chase_takes_no_round():
    fight = simple(encounter={"pursuits": 1}).contest(15, 1, 1).play(FLEE)
    assert (fight.state.round, fight.state.state.pursuits, fight.step) == (2, 0, Step.GIVE_UP)
    assert fight.contest(15, 1, 1).play(FLEE).ending == (Result.ESCAPED, "Ansa gets away")


@pytest.mark.parametrize(
    ("target", "grappler", "caught"),
    [
        ({"speed": 12}, {"speed": 15}, True),
        ({"speed": 12}, {"speed": 12}, False),
        ({"speed": 12}, {}, False),
        ({"speed": 11}, {}, True),
        ({}, {"speed": 12}, False),
        ({}, {"speed": 13}, True),
        ({}, {}, True),
        ({"mounted": True}, {}, False),
        ({"mounted": True}, {"mounted": True}, True),
    ],
)
def test_only_the_faster_catch_him(target, grappler, caught):
    fight = table(target, [grappler], encounter={"pursuits": 1}).contest(15, 1).play(FLEE)
    assert (fight.step is Step.GIVE_UP) == caught


def test_a_winning_target_may_attack_instead_and_win_by_downing_them_all():
    fight = simple(grapplers=[{"hp": 2}]).contest(15, 1)
    assert fight.moves == [FLEE, strike(0, 1)]
    fight.play(strike(0, 1), 10, PASS, 3)
    assert (fight.hp, fight.ending.result) == ((40, 0), Result.ESCAPED)


def test_one_who_is_down_counts_for_neither_group_bonus_nor_initiative():
    fight = simple(DAGGER, [{"hp": 1, "dex": -3}, {}]).play(PASS, strike(0, 1), 10, PASS, 1)
    assert fight.bonuses == {0: 0, None: 0}
    assert fight.until(Step.CONTEST).bonuses == {0: 10, 2: 10}


@pytest.mark.parametrize(("rule", "opener"), [("grapplers", Side.GRAPPLERS), ("keep", Side.TARGET)])
def test_who_opens_while_held(rule, opener):
    fight = simple(held_initiative=rule).play(PASS, 1, 6).contest(1, 13, 1)
    for _ in range(2):
        fight.until(Step.BIDDING)
        assert fight.fight.mover(fight.state) is opener
        fight.play(PASS, PASS)


@pytest.mark.parametrize(("rule", "holders"), [("hold", (1, 2)), ("release", ())])
def test_no_critical_while_held(rule, holders):
    fight = simple(holders=(1, 2), no_critical_while_held=rule).contest(1, 1, 1)
    assert (fight.state.round, fight.state.holders) == (2, holders)


@pytest.mark.parametrize(
    ("rules", "escapes"),
    [({}, False), ({"tie": "target"}, True), ({"one_critical_each": "held_target"}, True), ({"critical": 13}, False)],
)
def test_the_contests_switches_hold_in_a_fight(rules, escapes):
    assert (simple(holders=(1, 2), **rules).contest(15, 13, 1).step is Step.ESCAPE) == escapes


def test_single_bidding_gives_each_side_one_turn():
    fight = simple(holders=(1, 2), bidding="single").until(Step.BIDDING).play(pay(1), PASS, pay(0), PASS)
    assert fight.state.round == 2


def test_stepping_out_strikes_at_plus_four_and_misses_the_contest():
    fight = simple(grapplers=[{}, {}, {"str": 1, "con": 2}], holders=(1, 2, 3)).play(Move("step_out", 3))
    assert fight.roll.bonus == 13
    assert fight.play(7).roll.bonus == 15
    fight.play(5, PASS, 2)
    assert (fight.hp[0], fight.state.holders, fight.bonuses) == (37, (1, 2), {0: 10, 1: 12, 2: 12})


def test_a_leaver_rolls_in_that_round_only_if_the_switch_says_so():
    fight = simple(holders=(1, 2), leaver_rolls=True).play(Move("step_out", 2), 10, 1, PASS, 1)
    assert fight.bonuses == {0: 10, 1: 12, 2: 12}
    fight.contest(1, 1, 1).play(strike(2, 0), 1, PASS, 1)
    assert fight.bonuses == {0: 10, 1: 10}


def test_a_failed_save_keeps_him_in_and_nobody_else_may_try():
    fight = simple(holders=(1, 2)).play(Move("step_out", 1), 9, PASS)
    assert (fight.step, fight.state.holders, fight.hp) == (Step.CONTEST, (1, 2), (40, 40, 40))


def test_the_last_holder_stays_but_may_strike_with_a_small_weapon():
    assert simple(grapplers=[{"weapon": "club"}], holders=(1,)).step is Step.CONTEST
    fight = simple(grapplers=[DAGGER], holders=(1,))
    assert fight.moves == [PASS, strike(1, 0)]
    fight.play(strike(1, 0), 10, 6, PASS, 4)
    assert (fight.hp[0], fight.state.holders) == (36, (1,))


def test_those_outside_strike_or_rejoin_in_file_order():
    fight = simple(grapplers=[{}] * 4, holders=(2,))
    assert fight.moves == [Move("rejoin", 1), strike(1, 0)]
    fight.play(strike(1, 0), 6, PASS, 3, Move("rejoin", 3), strike(4, 0), 6, PASS, 2, PASS)
    assert (fight.hp[0], fight.bonuses) == (35, {0: 10, 2: 12, 3: 12})


def test_a_target_who_is_down_has_lost():
    fight = simple({"hp": 2}, holders=(1,)).play(strike(2, 0), 6, PASS, 3)
    assert (fight.hp[0], fight.ending) == (0, (Result.HELD, "Ansa is down"))


@pytest.mark.parametrize(("rule", "bonus"), [("step", 14), ("example", 17), ("stacked", 22)])
def test_a_boost_lasts_one_contest(rule, bonus):
    byam = {"class": "Myrmidon", "level": 3, "str": 2, "dex": 2}
    fight = simple(byam, [{}], holders=(1,), boost=rule).play(BOOST, 15)
    assert fight.bonuses[0] == bonus
    assert fight.contest(1, 1).play(PASS).bonuses[0] == 11


def test_boosts_are_tried_only_while_held_and_as_often_as_str_or_dex():
    assert simple({"str": 2}).play(PASS, 1, 6, PASS).step is Step.CONTEST
    fight = simple({"str": 1, "dex": 2}, [{}], holders=(1,))
    for _ in range(2):
        assert fight.play(BOOST, 1, PASS).bonuses[0] == 13
        fight.contest(1, 1)
    assert fight.step is Step.CONTEST


@pytest.mark.parametrize(("die", "damage"), [(4, 0), (5, 3), (9, 3), (10, 5), (14, 5), (15, 8)])
def test_the_attack_table(die, damage):
    fight = simple({**DAGGER, "str": 2, "attack_bonus": -2}, hp_cap=0).play(PASS, strike(0, 1), die)
    assert (fight.play(3) if damage else fight).hp[1] == 40 - damage
    assert fight.step is Step.INITIATIVE


def test_an_attack_sums_its_modifiers():
    sword = {"kind": "sword", "against": {"Chain": -2, "plate": -3}}
    target = {"weapon": sword, "level": 5, "attack_bonus": None, "str": 1, "situational": 7, "hp": 9, "max_hp": 20}
    fight = simple(target, [{"ac": 4, "armour": "chain"}]).play(PASS, strike(0, 1))
    assert fight.roll.bonus == 4 - 2 + 1 + 3 + 7 - 1


def test_a_hit_does_at_least_one():
    assert simple({**DAGGER, "str": -3}).play(PASS, strike(0, 1), 13, PASS, 1).hp[1] == 39


def test_hp_buys_a_critical_and_the_jack_starts_with_the_next_roll():
    fight = simple({**DAGGER, "hp": 20, "max_hp": 40}).play(PASS, strike(0, 1), 13, pay(0, 2))
    assert fight.play(3).hp[:2] == (18, 40 - (2 * 3 - 1))


def test_hp_is_asked_for_only_when_it_can_help():
    assert simple({**DAGGER, "hp": 3}).play(PASS, strike(0, 1), 12).step is Step.DAMAGE
    assert simple({**DAGGER, "hp": 4}).play(PASS, strike(0, 1), 12, pay(0, 3)).hp[0] == 1


def test_hp_cap_is_for_one_fighter_and_one_roll():
    fight = simple(holders=(1, 2), hp_cap=2).play(Move("step_out", 1), 8, pay(1, 2), 4, pay(1, 2))
    assert fight.step is Step.DAMAGE
    race = simple(hp_cap=1).play(PASS, 2, 6, pay(1))
    assert race.moves == [PASS, *pay(2)]


@pytest.mark.parametrize(
    ("rule", "die", "paid", "times"),
    [("modified", 10, 0, 2), ("natural", 14, 0, 1), ("natural", 14, 1, 2), ("natural", 15, 0, 2)],
)
def test_what_makes_a_critical_blow(rule, die, paid, times):
    fight = simple({**DAGGER, "str": 5}, attack_critical=rule, critical=30).play(PASS, strike(0, 1), die, pay(0, paid))
    assert fight.until(Step.DAMAGE).roll.times == times


def test_simple_leaves_out_saves_natural_rolls_morale_potions_and_blows_at_backs():
    encounter = {"morale": 21, "timed_actions": [POTION]}
    fight = simple(DAGGER, [{"class": "Slayer", "hp": 2}, {}], encounter=encounter).play(PASS)
    assert USE not in fight.moves
    fight.play(strike(0, 1), 20, 1)
    assert (fight.step, fight.hp[1], fight.state.marks) == (Step.INITIATIVE, 0, ())
    assert fight.contest(1, 1).play(GIVE_UP).ending.result is Result.ESCAPED


def test_overbearing_is_recorded_until_he_is_free():
    fight = table().contest(1, 13, 1).play(Move("overbear"))
    assert fight.fight.status(fight.state, 0).conditions == ("overborne",)
    assert fight.contest(20, 1, 1).conditions(0) == set()


def test_breaking_off_gives_each_grappler_a_blow_at_his_back():
    fight = table().contest(1, 1, 1).play(FLEE, strike(1, 0))
    assert fight.roll.bonus == 16
    fight.play(4, PASS, 3, PASS)
    assert (fight.hp[0], fight.ending.result) == (37, Result.ESCAPED)


def test_those_who_give_up_in_melee_take_one_blow():
    fight = table().contest(1, 1, 1).play(PASS, GIVE_UP, strike(0, 2))
    assert fight.roll.bonus == 16
    assert fight.play(4, PASS, 3).ending == (Result.ESCAPED, "the grapplers give up")


@pytest.mark.parametrize(("die", "step"), [(12, Step.INITIATIVE), (11, Step.PARTING)])
def test_morale_is_checked_when_a_grappler_goes_down(die, step):
    fight = table(DAGGER, [{"hp": 1}, {}], encounter={"morale": 12}).play(PASS, strike(0, 1), 10, PASS, 1)
    assert fight.play(die).step is step


def drinking(spell=False, **potion):
    encounter = {"timed_actions": [{**POTION, "spell": spell, **potion}]}
    return table({"dex": 3, "hp": 30, "max_hp": 40}, encounter=encounter, hp_on_initiative=False).play(PASS, USE)


def test_ordinary_initiative_is_a_die_each_without_dex_and_a_tie_is_in_time():
    fight = drinking()
    assert fight.bonuses == {0: 2, 1: 1, 2: 1}
    assert fight.play(2, 6, 3).bonuses[0] == 18
    assert fight.contest(1, 1, 1).play(PASS, PASS).step is Step.INITIATIVE  # there is no second dose


@pytest.mark.parametrize(("spell", "again"), [(True, False), (False, True)])
def test_being_grappled_first_disrupts_a_spell(spell, again):
    fight = drinking(spell).play(6, 1, 1)
    assert (fight.state.first, fight.bonuses[0]) == (Side.GRAPPLERS, 13)
    fight.contest(1, 13, 1).contest(20, 1, 1).play(strike(0, 1), 2, PASS, PASS, PASS)
    assert (fight.step is Step.FREE_ATTACK) == again


def test_a_late_potion_works_if_he_is_not_held_and_heals_no_higher_than_full():
    fight = drinking(heals="2d6+1", ac=3).play(6, 1, 1).contest(1, 1, 1)
    assert Table(fight.fight, fight.state).play(3).hp[0] == 34
    assert fight.play(12).hp[0] == 40
    assert fight.play(FLEE, strike(1, 0)).roll.bonus == 3 + 6


def test_a_position_can_be_set_up_as_play_would_reach_it():
    played = simple({"str": 1}, encounter={"pursuits": 2}, held_initiative="keep").play(PASS, 1, 6).contest(1, 13, 1)
    fight = played.fight
    assert played.state == fight.at_round(2, holders=[2, 1], first=Side.TARGET)
    played.play(Move("step_out", 2), 10, 6, PASS, 3, BOOST, 1, PASS, 4, 5)
    bidding = Bidding((15, 15, NO_ROLL), (37, 40, 40), (0, 0, 0), Side.TARGET, Stage.SPENDING, True)
    assert played.state == fight.in_bidding(2, bidding, boosts=1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"number": 5}, "the round must be from 1 to 4"),
        ({"hp": (41, 1, 1)}, "Ansa's HP must be from 0 to 40"),
        ({"hp": (1, 1)}, "there are 3 fighters"),
        ({"hp": (1, 0, 1), "holders": (1,)}, "standing"),
        ({"holders": (0,)}, "only grapplers"),
        ({"boosts": 1}, "boosts used"),
        ({"pursuits": 1}, "pursuits left"),
    ],
)
def test_an_impossible_position_is_refused(keys, cause):
    with pytest.raises(BadInput, match=cause):
        table().fight.at_round(**{"number": 1, **keys})


def test_different_ways_to_one_position_meet():
    first = simple().play(PASS, 3, 4, pay(1), PASS, pay(0), PASS, PASS).contest(1, 2, 3)
    second = simple().play(PASS, 6, 1).until(Step.BIDDING).play(pay(1), PASS, pay(0), PASS, PASS)
    assert first.state == second.state == first.fight.at_round(2, hp=(39, 39, 40))
