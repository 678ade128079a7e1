"""The start, size, speed, Numbing Blow and the group bonus."""

import pytest
from fights import BOOST, FLEE, Table, effect, strike, table

from grapplewise.rules import PASS, Move, Result, Side
from grapplewise.rules.bhakashal.fight import Step, overrules

SWORD = {"weapon": "sword"}
POTION = {"name": "Might", "delay": 3, "str": 5}
MOVING = {"knock_down", "knock_back", "slam", "collide", "sweep", "vault"}


def begun(start, *arguments, encounter=(), **keys):
    return Table(table(*arguments, encounter={"start": start, **dict(encounter)}, **keys).fight)


def offered(fight):
    return {move.detail for move in fight.moves if move.verb == "effect"}


def test_a_surprised_target_and_his_allies_do_nothing_before_the_first_contest_which_the_grapplers_open():
    fight = begun("surprised", SWORD, allies=[{}], encounter={"timed_actions": [POTION]}).play(PASS)
    assert fight.step is Step.CONTEST
    assert fight.fight.mover(fight.play(1, 1, 1).state) is Side.GRAPPLERS


def test_surprise_lasts_one_round():
    fight = begun("surprised", SWORD, allies=[{}], encounter={"timed_actions": [POTION]}).contest(1, 1, 1)
    fight.until(Step.ALLY).play(PASS)
    assert fight.state.round == 2
    assert {strike(0, 1), Move("use", 0, detail="1")} <= set(fight.moves)
    assert fight.play(PASS).step is Step.INITIATIVE


def test_a_surprised_target_who_wins_has_his_free_blow():
    assert strike(0, 1) in begun("surprised", SWORD).contest(20, 1, 1).moves


def test_a_surprised_target_has_no_blow_in_a_melee():
    fight, movers = begun("surprised", SWORD, [{}], encounter={"melee": True}).play(PASS, Move("melee")), set()
    while fight.step is not Step.BREAK_OFF:
        if fight.step is Step.MELEE:
            movers.add(fight.fight.mover(fight.state))
        fight.play(2 if fight.step is Step.INITIATIVE else PASS)
    assert movers == {Side.GRAPPLERS}


def test_the_first_four_who_can_hold_him_from_the_start():
    gang = [{}, {"weapon": "pole arm", "second_rank": True}, {}, {}, {}, {}]
    fight = begun("held", {"dex": 1}, gang)
    assert (fight.state.round, fight.state.holders) == (1, (1, 3, 4, 5))
    assert BOOST in fight.until(Step.BOOST).moves
    assert fight.fight.start((40, 0, 40, 40, 40, 40, 40)).holders == (3, 4, 5, 6)


@pytest.mark.parametrize(("secure", "last"), [(0, 1), (1, 1), (2, 2), ("none", 4)])
def test_a_hold_from_the_start_binds_him_after_its_further_rounds(secure, last):
    fight = begun("held", grapplers=[{}], encounter={"secure": secure})
    for _ in range(last):
        fight.contest(1, 1)
    assert (fight.ending.result, fight.state.round) == (Result.HELD, last)


def on(size, own="medium", **rules):
    """The target has a critical with a quarterstaff on the first of two grapplers."""
    target = {"weapon": "quarterstaff", "size": own, "str": 0}
    return table(target, [{"size": size, "str": 0}, {}], **rules).play(PASS, strike(0, 1), 19)


@pytest.mark.parametrize(
    ("size", "own", "saves", "moves"),
    [
        ("small", "medium", False, True),
        ("medium", "medium", False, True),
        ("large", "medium", True, True),
        ("huge", "medium", True, False),
        ("medium", "tiny", True, False),
        ("huge", "huge", False, True),
    ],
)
def test_a_larger_victim_saves_and_a_much_larger_one_is_not_knocked_about(size, own, saves, moves):
    fight = on(size, own)
    assert offered(fight) & MOVING == (MOVING if moves else set())
    assert (fight.play(effect("wind")).step is Step.SAVE) == saves


def test_a_larger_victim_who_saves_takes_only_the_damage():
    made, failed = (on("large").play(effect("wind"), die).until(Step.DAMAGE).play(3) for die in (10, 2))
    assert (made.hp[1], made.conditions(1), failed.conditions(1)) == (37, set(), {"winded"})


def test_size_counts_for_nothing_if_it_does_not_matter():
    fight = on("huge", size_matters=False)
    assert offered(fight) >= MOVING
    assert fight.play(effect("wind")).step is Step.DAMAGE


@pytest.mark.parametrize(("usual", "caught"), [(12, False), (15, True), ("none", True)])
def test_the_usual_speed_is_a_house_rule(usual, caught):
    fight = table({"speed": 12}, [{}], encounter={"pursuits": 1}, usual_speed=usual).contest(15, 1).play(FLEE)
    assert (fight.step is not Step.OVER) == caught


def numbed_target(**keys):
    """A grappler outside the hold has numbed his arm."""
    return table(SWORD, holders=(1,), encounter={"rounds": 9}, **keys).play(strike(2, 0), 19, effect("numb"), 1)


def test_a_numb_arm_costs_two_attacks_and_no_more():
    fight = numbed_target().contest(20, 1)
    assert fight.moves == [FLEE, PASS]
    assert fight.play(PASS).until(Step.INITIATIVE).conditions(0) == set()  # the second was his free attack
    assert strike(0, 1) in fight.contest(20, 1, 1).moves


def test_with_a_numb_arm_he_can_still_boost_and_flee():
    fight = table({"dex": 1}, holders=(1,)).play(strike(2, 0), 19, effect("numb"), 1)
    assert BOOST in fight.moves
    assert fight.contest(20, 1).play(FLEE).ending.result is Result.ESCAPED


def test_a_grappler_with_a_numb_arm_still_grapples_and_chases():
    fight = table(SWORD, [{}], encounter={"pursuits": 1}).play(PASS, strike(0, 1), 19, effect("numb"), 1)
    assert fight.until(Step.CONTEST).bonuses == {0: 10, 1: 10}
    assert fight.contest(20, 1).play(FLEE).state.round == 2


def test_a_grappler_with_a_numb_arm_loses_his_blow_at_a_fleeing_back():
    fight = table(SWORD).play(PASS, strike(0, 1), 19, effect("numb"), 1).contest(1, 1, 1).play(FLEE)
    assert fight.moves == [PASS, strike(2, 0)]


@pytest.mark.parametrize(("ruling", "left"), [("limb", "numb_arm"), ("actions", "numbed")])
def test_a_critical_of_ones_own_numbs_by_the_same_ruling(ruling, left):
    own = {"criticals": [{"name": "Nerve pinch", "conditions": ["numbed"]}]}
    fight = table(SWORD, encounter=own, numbing_blow=ruling).play(PASS, strike(0, 1), 19, effect("own_1"), 1)
    assert left in fight.conditions(1)


@pytest.mark.parametrize(("ruling", "three", "two"), [("count", 3, 2), ("others", 2, 1), ("none", 0, 0)])
def test_the_group_bonus(ruling, three, two):
    fight, bonuses = table(grapplers=[{}] * 3, group_bonus=ruling).until(Step.CONTEST), []
    for who in (3, 2):
        bonuses.append(fight.bonuses)
        fight.overrule(overrules.set_hp, who, 0)
    assert [each[1] - 10 for each in (*bonuses, fight.bonuses)] == [three, two, 0]
    assert {each[0] for each in bonuses} == {10}
