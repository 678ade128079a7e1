"""Typed dice in each system's own words."""

from collections import Counter
from itertools import product

import pytest
from systems_support import Walk, mecha, swarm

from grapplewise.rules import BadInput
from grapplewise.rules.systems import words_for

MACHINES = mecha({"melee": 1, "evasion": 4}, [{"punch": 1, "gear": {"sets": 2, "accuracy": 2}}], house_rules={"die": 6})


@pytest.mark.parametrize(
    ("move", "dice"), [("punch Kite", 1), ("grapple", 2), ("restrain the right arm and the right leg", 4)]
)
def test_a_mechas_faces_come_to_the_games_chances(move, dice):
    walk, words = Walk(MACHINES, move), words_for(MACHINES.setup)
    outcomes = Counter(words.outcome(walk.state, faces) for faces in product(range(1, 7), repeat=dice))
    assert {roll: ways / 6**dice for roll, ways in outcomes.items()} == pytest.approx(walk.chances)
    for wrong in ([7] * dice, [0] * dice, [1] * (dice + 1)):
        with pytest.raises(BadInput, match=f"{dice}d6"):
            words.outcome(walk.state, wrong)


def test_the_first_pair_of_dice_is_for_the_first_limb():
    walk, words = Walk(MACHINES, "restrain the right arm and the right leg"), words_for(MACHINES.setup)
    roll = words.outcome(walk.state, [1, 6, 6, 1])
    assert words.roll(walk.state, roll) == "Ox restrains the right leg"
    assert "Ox: 20/20 HP, Evasion 10, in close range, restraining the right leg" in walk.game.describe(
        walk.then(roll).state
    )


def test_a_swarms_totals_and_damage_are_typed_as_they_fall():
    scenario = swarm({"ac": 15, "armed": True, "bab": 1}, [{"count": 4}])
    words, walk = words_for(scenario.setup), Walk(scenario, "force through")
    assert [words.outcome(walk.state, [damage]) for damage in (3, 6)] == [3, 4]
    assert "d20+3 against AC 15, and a hit adds 3d6" in words.asks(walk.then(4).state)
    assert [words.outcome(walk.state, [total]) for total in (-2, 7, 18)] == [0, 7, 11]
    with pytest.raises(BadInput, match="2 is not possible"):
        words.outcome(walk.state, [2])
