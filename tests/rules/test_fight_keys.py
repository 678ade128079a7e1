"""The scenario keys of a whole fight."""

import subprocess
import sys

import pytest
from support import scenario

from grapplewise.files import load_scenario
from grapplewise.files.scenario import save_scenario
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal.weapons import Dice, Weapon, read_dice


def test_a_weapon_is_a_name_a_changed_one_or_ones_own():
    weapons = ["Short-Sword", {"kind": "dagger", "damage": "1d6"}, {"name": "cleaver", "damage": "2d4"}]
    named, changed, own = (one.weapon for one in scenario({}, [{"weapon": w} for w in weapons]).setup.grapplers)
    assert (named.name, changed.small, changed.dice, own.dice) == ("short sword", True, Dice(1, 6), Dice(2, 4))


def test_every_named_weapon_loads():
    assert all(scenario({"weapon": name}).setup.target.weapon.name == name for name in Weapon.PRESETS)


@pytest.mark.parametrize(("text", "dice"), [("d6", (1, 6, 0)), ("2D4 + 1", (2, 4, 1)), ("1d8−1", (1, 8, -1))])
def test_dice_as_people_write_them(text, dice):
    assert read_dice(text) == dice


def test_a_scenario_with_every_extra_is_saved_and_read_back(tmp_path):
    save_scenario(load_scenario("byam"), tmp_path / "byam.toml")
    assert load_scenario(tmp_path / "byam.toml") == load_scenario("byam")


@pytest.mark.parametrize(
    ("target", "encounter", "cause"),
    [
        ({"weapon": "dager"}, {}, "weapon: .*Did you mean 'dagger'"),
        ({"weapon": {"name": "cleaver"}}, {}, "damage is missing"),
        ({"weapon": {"damage": "1-6"}}, {}, "damage: '1-6' is not a roll of dice"),
        ({"weapon": {"damage": "0d6"}}, {}, "outside the range"),
        ({"second_weapon": "dagger"}, {}, "needs a weapon"),
        ({"weapon": "sword", "second_weapon": "spear"}, {}, "too large"),
        ({"second_rank": True}, {}, "pole_arm"),
        ({"weapon": "ranseur", "second_rank": True}, {}, "for grapplers"),
        ({"armour": "lether", "fists_against": {"leather": -1}}, {}, "Did you mean 'leather'"),
        ({}, {"timed_actions": [{"name": "Water"}]}, "does nothing"),
        ({}, {"criticals": [{"name": "Shout"}]}, "does nothing"),
        ({}, {"criticals": [{"name": "Bite", "damage": "1d4", "by": "Anza"}]}, "Did you mean 'Ansa'"),
    ],
)
def test_a_bad_key_names_its_cause(target, encounter, cause):
    with pytest.raises(BadInput, match=cause):
        scenario(target, encounter=encounter)


def test_only_the_target_has_weapons_to_throw():
    with pytest.raises(BadInput, match="Brel: thrown is for the target"):
        scenario({}, [{"thrown": ["dagger"]}])


def test_the_contest_loads_without_the_fight():
    code = "import sys, grapplewise.rules.bhakashal as b; sys.exit(b.__name__ + '.fight' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
