"""The worked example of the Bhakashal text, replayed from its dice.

Where it departs from the rules:

- Bambel's bonus is printed as +7. It is +6, so his first score is 24.
- Byam's boost is printed as +17. It is +14.
- In the third contest Loga rolls, the group bonus is +3, and Byam spends first. By the rules Loga is out, it is +2,
  and the grapplers spend first, on scores of 30, 13 and 24.
- Loga's punch has no attack bonus. It would be +1, so the scenario gives him `attack_bonus = 0`.
- In the fourth contest Byam scores 34. With the Jack it is 33.
- Loga has 12 HP before the throw. After the printed spending he has 8.
- The daggers have no Jack. With it Myk is left with 1 HP, unless Byam takes a critical effect.
"""

from fights import BOOST, FLEE, Table, effect, lower, pay, strike

from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Move, Result, Side
from grapplewise.rules.bhakashal.bidding import NO_ROLL
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fight.actions import EXTRA_DAMAGE
from grapplewise.rules.bhakashal.fight.overrules import set_bonus, set_first, set_hp, set_score

BYAM, MYK, BAMBEL, LOGA = range(4)
POTION, THROW = Move("use", BYAM, detail="1"), effect("own_1")

# Each slip of the example, and the overrules that make the engine follow it.
SLIPS = {
    "Bambel's bonus is +7": [(set_bonus, BAMBEL, "grapple", 1)],
    "Byam's boost is +17": [(set_bonus, BYAM, "grapple", 3)],
    "the group bonus stays +3": [(set_bonus, MYK, "grapple", 1), (set_bonus, BAMBEL, "grapple", 2)],
    "Loga rolls after he left": [(set_score, LOGA, 28)],
    "Byam spends first while held": [(set_first, Side.TARGET)],
    "the third contest is over": [
        (set_bonus, BYAM, "grapple", 0),
        (set_bonus, MYK, "grapple", 0),
        (set_bonus, BAMBEL, "grapple", 1),
    ],
    "no Jack in the fourth contest": [(set_bonus, BYAM, "grapple", 1)],
    "Loga is back at 12 HP": [(set_hp, LOGA, 12)],
    "no Jack on the daggers": [(set_bonus, BYAM, "attack", 1), (set_bonus, BYAM, "damage", 1)],
}


def slip(table, *names):
    for name in names:
        for overrule in SLIPS[name]:
            table.overrule(*overrule)


def start():
    return Table(load_scenario("byam").setup.fight())


def close_in(table, his_die, their_die):
    """The Kutya press on, Byam leaves his potion alone, and nobody spends on initiative."""
    table.play(PASS, PASS, his_die, their_die)
    race = table.state.race.scores
    table.until(Step.CONTEST)
    assert table.state.first is Side.TARGET
    return race


def punch_and_boost(table):
    table.play(Move("step_out", LOGA))
    assert table.roll.total(13) == 17
    table.play(13, pay(LOGA, 3))
    assert table.roll.total(7) == 21
    table.play(7, PASS, 2)
    assert table.hp == (8, 8, 5, 9)
    table.play(BOOST)
    assert table.roll.total(12) == 18
    table.play(12, pay(BYAM, 2))
    assert table.hp[BYAM] == 6
    assert not table.fight.status(table.state, BYAM).jack


def drink(table):
    table.play(FLEE, PASS, POTION, 3, 4, 4, 6)
    assert table.state.race.scores == (6, 5)
    table.play(pay(BYAM, 2), PASS)
    assert table.state.first is Side.TARGET
    assert table.hp[BYAM] == 4
    assert table.fight.status(table.state, BYAM).jack


def throw_loga(table):
    table.play(strike(BYAM, LOGA))
    assert table.roll.total(14) == 28
    table.play(14, THROW)
    assert (table.roll.dice, table.roll.total(8)) == ("d12", 13)
    table.play(8)
    assert table.hp[LOGA] == 0
    table.play(4)  # the example says only that their morale fails


def test_as_printed():
    table = start()
    slip(table, "Bambel's bonus is +7")
    assert close_in(table, 2, 4) == (1, 3)
    table.play(19, 19, 18, 5)
    assert table.scores == (30, 26, 25, 13)
    table.play(lower(BYAM, BAMBEL), PASS, PASS, FLEE)

    assert close_in(table, 4, 5) == (2, 4)
    table.play(10, 5, 13, 18)
    assert table.scores == (21, 12, 20, 26)
    table.play(PASS, PASS, PASS)
    assert table.state.holders == (MYK, BAMBEL, LOGA)

    punch_and_boost(table)
    slip(table, "Byam's boost is +17", "the group bonus stays +3")
    table.play(16, 7, 19)
    slip(table, "Loga rolls after he left", "Byam spends first while held")
    assert table.scores == (33, 14, 26, 28)
    table.play(lower(BYAM, BAMBEL, 2), lower(BYAM, LOGA, 4), PASS, pay(LOGA), PASS)
    assert (table.scores, table.hp) == ((27, 14, 24, 25), (6, 8, 5, 8))
    table.play(PASS)
    slip(table, "the third contest is over")

    drink(table)
    slip(table, "no Jack in the fourth contest")
    table.play(17, 12, 7, 17)
    assert table.scores == (34, 19, 14, 25)
    table.play(lower(BYAM, LOGA, 5))
    assert table.scores == (29, 19, 14, 20)
    table.play(PASS, PASS)
    slip(table, "Loga is back at 12 HP")
    throw_loga(table)

    slip(table, "no Jack on the daggers")
    table.play(Move("throw", BYAM, MYK))
    assert table.roll.bonus == 22
    table.play(6, PASS)
    assert table.roll.total(2) == 8
    table.play(2, Move("throw", BYAM, BAMBEL))
    assert table.roll.bonus == 23
    table.play(10, PASS)
    assert table.roll.total(1) == 7
    table.play(1)
    assert table.hp == (4, 0, 0, 0)
    assert table.ending.result is Result.ESCAPED


def test_by_the_rules():
    table = start()
    assert close_in(table, 2, 4) == (1, 3)
    table.play(19, 19, 18, 5)
    assert table.scores == (30, 26, 24, 13)
    table.play(PASS, PASS, FLEE)

    assert close_in(table, 4, 5) == (2, 4)
    table.play(10, 5, 13, 18)
    assert table.scores == (21, 12, 19, 26)
    table.play(PASS, PASS, PASS)

    punch_and_boost(table)
    table.play(16, 7, 19)
    assert table.scores == (30, 13, 24, NO_ROLL)
    assert table.fight.mover(table.state) is Side.GRAPPLERS
    table.play(PASS, PASS)

    drink(table)
    table.play(17, 12, 7, 17)
    assert table.scores == (33, 19, 13, 25)
    table.play(lower(BYAM, LOGA, 5), PASS, PASS)
    assert table.hp[LOGA] == 9
    throw_loga(table)

    table.play(Move("throw", BYAM, MYK))
    assert table.roll.bonus == 21
    table.play(6)
    assert Table(table.fight, table.state).play(EXTRA_DAMAGE, 2).hp[MYK] == 0
    table.play(PASS, 2, Move("throw", BYAM, BAMBEL), 10, PASS, 1)
    assert table.hp == (4, 1, 0, 0)
    assert table.ending == (Result.ESCAPED, "the grapplers' morale breaks")
    for line in (
        "Byam, grapple: 19 + 11 = 30.",
        "The grapplers catch Byam up.",
        "Byam is held: one critical beats none.",
        "Loga makes the save.",
        "Loga is outside the hold.",
        "Byam has 5 HP: below half, which means the Jack.",
        "Potion of Stone Giant Strength takes effect.",
        "Loga is down.",
        "The grapplers break and run.",
    ):
        assert line in table.said
