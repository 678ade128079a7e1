"""The GM's overrules, and what a fight tells the table."""

import pytest
from fights import GIVE_UP, pay, strike, table

from grapplewise.rules import CHANCE, PASS, BadInput, Move, Result, Side
from grapplewise.rules.bhakashal import Fighter
from grapplewise.rules.bhakashal.bidding import NO_ROLL
from grapplewise.rules.bhakashal.fight import Roll, Step
from grapplewise.rules.bhakashal.fight.overrules import (
    add_fighter,
    remove_fighter,
    set_bonus,
    set_first,
    set_hp,
    set_score,
)

SWORD = {"weapon": "sword"}


def test_hp_set_in_the_bidding_is_what_he_can_pay():
    fight = table(holders=(1, 2)).until(Step.BIDDING).overrule(set_hp, 1, 1)
    assert fight.moves == [PASS, *pay(2)]
    assert fight.overrule(set_hp, 2, 0).scores == (12, 14, NO_ROLL)


def test_hp_set_to_0_can_end_the_fight_or_the_blow():
    assert table().overrule(set_hp, 0, 0).ending.result is Result.HELD
    assert table(SWORD).play(PASS, strike(0, 1)).overrule(set_hp, 1, 0).step is Step.INITIATIVE


def test_removing_the_last_holder_frees_the_target():
    fight = table(holders=(1,)).overrule(remove_fighter, 1)
    assert (fight.step, fight.state.round, fight.fight.status(fight.state, 1).place) == (Step.GIVE_UP, 2, "gone")


def test_a_bonus_stands_until_it_is_cleared():
    fight = table({**SWORD, "str": 1}, [{}], holders=(1,))
    for roll, change in zip(("save", "grapple", "attack", "damage", "initiative"), range(1, 6), strict=True):
        fight.overrule(set_bonus, 0, roll, change)
    assert "+3 on attack rolls" in fight.fight.status(fight.state, 0).conditions
    assert fight.play(Move("boost", 0)).roll.bonus == 12
    assert fight.play(1, PASS).roll.bonus == 13
    assert fight.contest(20, 1).play(strike(0, 1)).roll.bonus == 14
    assert fight.play(6, PASS).roll.bonus == 5
    assert fight.until(Step.INITIATIVE).roll.bonus == 5
    assert fight.overrule(set_bonus, 0, "initiative", 0).roll.bonus == 0


def test_any_open_score_can_be_set():
    assert table().play(PASS, 3, 4).overrule(set_score, 2, 2).until(Step.CONTEST).state.first is Side.GRAPPLERS
    assert table().until(Step.CONTEST).play(1).overrule(set_score, 0, 30).play(1, 1).scores == (30, 13, 13)
    assert table(SWORD).play(PASS, strike(0, 1), 2).overrule(set_score, 0, 25).step is Step.EFFECT


@pytest.mark.parametrize("step", [Step.GIVE_UP, Step.INITIATIVE, Step.RACE, Step.TIE, Step.CONTEST, Step.BIDDING])
def test_who_acts_first_can_be_set_at_any_time_and_for_one_contest(step):
    fight = table().until(step).overrule(set_first, Side.GRAPPLERS).until(Step.BIDDING)
    assert fight.fight.mover(fight.state) is Side.GRAPPLERS
    assert fight.play(PASS, PASS, PASS, PASS).step is Step.INITIATIVE


def test_a_newcomer_starts_outside_the_hold():
    fight = table(grapplers=[{}], holders=(1,)).until(Step.BIDDING)
    fight.fight, fight.state = add_fighter(fight.fight, fight.state, Fighter("Zed", 7))
    assert fight.play(PASS, PASS).moves == [Move("rejoin", 2), strike(2, 0)]


@pytest.mark.parametrize(("mobs", "most"), [(False, 4), (True, 12)])
def test_one_grappler_too_many_needs_a_place(mobs, most):
    fight = table(grapplers=[{}] * most, mobs=mobs)
    with pytest.raises(BadInput, match=f"at most {most}"):
        add_fighter(fight.fight, fight.state, Fighter("Zed", 7))
    grown, state = add_fighter(fight.fight, fight.overrule(remove_fighter, 2).state, Fighter("Zed", 7))
    assert str(grown.status(state, 2)) == "Zed: 7/7 HP, free"


@pytest.mark.parametrize(
    ("overrule", "cause"),
    [
        ((set_hp, 1, 41), "from 0 to 40"),
        ((set_hp, 3, 1), "no fighter number 3"),
        ((set_bonus, 0, "atack", 1), "Did you mean 'attack'"),
        ((set_score, 0, 20), "no score to change"),
        ((remove_fighter, 0), "is the target"),
    ],
)
def test_an_impossible_overrule_is_refused(overrule, cause):
    with pytest.raises(BadInput, match=cause):
        table().overrule(*overrule)


def test_a_finished_fight_is_not_overruled():
    with pytest.raises(BadInput, match="over"):
        table().play(GIVE_UP).overrule(set_hp, 0, 1)


def test_a_contests_dice_are_asked_for_together():
    fight = table().until(Step.CONTEST).play(5)
    prompt = fight.fight.prompt(fight.state)
    assert (prompt.mover, prompt.who, [roll.who for roll in prompt.rolls]) == (CHANCE, 1, [1, 2])
    assert prompt.text == "Brel: grapple, d20 + 12 (25 for a critical)."


def test_a_top_up_says_what_is_needed():
    fight = table(SWORD).play(PASS, strike(0, 1), 7)
    prompt = fight.fight.prompt(fight.state)
    assert (prompt.total, [total for total, _ in prompt.needs]) == (17, [15, 20, 25])
    assert "20 for a hit" in prompt.text and "15" not in prompt.text


def test_a_total_turns_back_into_a_die():
    grapple, damage = Roll(0, "grapple", 1, 20, 11), Roll(0, "damage", 2, 4, -1, times=2)
    assert (grapple.die(30), grapple.echo(19)) == (19, "19 + 11 = 30")
    assert (damage.die(9), damage.echo(5)) == (5, "5 × 2 − 1 = 9")
    with pytest.raises(BadInput, match="from 12 to 31"):
        grapple.die(32)
    with pytest.raises(BadInput, match="steps of 2"):
        damage.die(8)
