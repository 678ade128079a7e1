"""Stories, stakes that are shares, and what a scenario means in each format."""

from dataclasses import replace

import pytest

from grapplewise.app.options import read_scenario
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.scenario import scenario_table
from grapplewise.rules import BadInput
from grapplewise.solver import Motive, Motives

FIGHT = {
    "target": {"name": "Ansa", "hp": 30, "max_hp": 40},
    "grapplers": [{"name": "Guard", "count": 2, "hp": 25}],
}
STAYS = {"wound": 2, "retreats": False, "hurt": 0}
STORIES = {
    "brawl": Motives(Motive(10, wound=2, floor="half"), Motive(10, floor="half", **STAYS)),
    "arrest": Motives(Motive(20, wound=2), Motive(15, floor="half", **STAYS)),
    "subdue": Motives(Motive(40, wound=2), Motive(20, floor="half", **STAYS)),
    "prey": Motives(Motive(80, wound=2), Motive(25, floor="half", **STAYS)),
    "death": Motives(Motive(80, wound=2), Motive(25, spite=0.5, **STAYS)),
}
SHAPES = {
    "brawl": (4, 1, 0, 11, False),
    "arrest": (6, 2, 1, 11, False),
    "subdue": (8, 2, 2, None, False),
    "prey": (10, 3, 2, None, False),
    "death": (10, None, 1, 6, True),
    None: (4, None, 0, None, False),
}
HIRED, DETERMINED = Motive(3, wound=2, floor="half"), Motive(6, wound=2)
DOUBLED = {"target.max_hp": 80, "grapplers.max_hp": 50}


def fight(**keys):
    return load_scenario(FIGHT | keys)


def shape(scenario):
    encounter = scenario.setup.encounter
    return encounter.rounds, encounter.secure, encounter.pursuits, encounter.morale, encounter.melee


def stakes(scenario):
    return scenario.motives.target.stake, scenario.motives.grapplers.stake


@pytest.mark.parametrize("story", STORIES)
def test_a_story_sets_both_motives_and_the_shape_of_the_fight(story):
    found = fight(story=story, allies=[{"name": "Korr", "hp": 45}])
    assert (found.motives, shape(found), found.notes) == (STORIES[story], SHAPES[story], [])


def test_a_small_arrest_has_the_least_stakes():
    assert stakes(change_scenario("alley", {"story": "arrest"})) == (6, 7.5)
    assert stakes(fight(target={"name": "Ansa", "hp": 3}, grapplers=[{"name": "Brel", "hp": 3}])) == (6, 3)


def test_a_side_keeps_a_motive_of_its_own():
    assert fight(story="subdue", motives={"grapplers": "hired"}).motives == Motives(STORIES["subdue"].target, HIRED)


@pytest.mark.parametrize(("written", "stake"), [("50%", 20), (" 12.5 % ", 5), ("1%", 0.4), ("0%", 0)])
def test_a_share_is_of_the_maximum_hp_and_is_not_rounded(written, stake):
    assert fight(motives={"target": {"preset": "hired", "stake": written}}).motives.target == replace(
        HIRED, stake=stake
    )


def test_a_share_too_large_for_a_log_is_refused():
    with pytest.raises(BadInput, match=r"motives: grapplers: stake: 20000\.0 is outside"):
        fight(grapplers=[{"name": "Titan", "count": 2, "hp": 1000}], motives={"grapplers": {"stake": "1000%"}})


@pytest.mark.parametrize(
    "keys", [{}, {"story": "death"}, {"motives": {"target": {"stake": "33%"}, "grapplers": {"stake": "12%"}}}]
)
def test_stakes_follow_the_fighters_through_saving_and_changing(keys, tmp_path):
    found = fight(**keys)
    save_scenario(found, tmp_path / "again.toml")
    assert load_scenario(tmp_path / "again.toml") == found
    doubled = pytest.approx([2 * stake for stake in stakes(found)])
    assert stakes(change_scenario(tmp_path / "again.toml", DOUBLED)) == doubled
    assert stakes(found.with_fighters(change_scenario(found, DOUBLED).setup)) == doubled


def test_a_record_has_its_stakes_fixed():
    record = scenario_table(fight(story="death"), fixed=True)
    assert load_scenario(record) == fight(story="death")
    assert stakes(change_scenario(record, DOUBLED)) == (80, 25)


def test_one_key_of_a_motive_is_changed_on_top_of_the_changed_fighters():
    small = fight(target={"name": "Ansa", "hp": 4})
    assert change_scenario(small, {"motives.target.floor": 2, **DOUBLED}).motives.target == Motive(40, wound=2, floor=2)


def test_the_story_flag_replaces_both_motives_and_a_motive_flag_goes_on_top(tmp_path):
    save_scenario(fight(format=1, motives={"target": "timid"}), path := tmp_path / "old.toml")
    found = read_scenario(str(path), story="Subdue")
    assert (found.motives, found.story, shape(found)) == (STORIES["subdue"], "subdue", SHAPES["subdue"])
    found = read_scenario(str(path), story="subdue", target_motive="stake=9", grapplers_motive="hired")
    assert found.motives == Motives(Motive(9, wound=2), HIRED)
    assert stakes(read_scenario("alley", story="death", target_roster=["Ansa, hp 40"])) == (80, 12.5)


def test_an_unknown_story_is_refused():
    with pytest.raises(BadInput, match=r"--story: .*Did you mean 'arrest'"):
        read_scenario("alley", story="arest")


@pytest.mark.parametrize(
    ("keys", "changes", "melee"),
    [
        ({"story": "death", "encounter": {"melee": False}}, {"encounter.rounds": 2}, False),
        ({"encounter": {"melee": False}}, {"story": "death"}, False),
        ({"encounter": {"melee": True}}, {"story": "brawl"}, True),
        ({"story": "death"}, {"story": "brawl"}, False),
        ({"story": "death"}, {"encounter.rounds": 2}, True),
        ({"format": 1}, {"story": "death"}, True),
        ({}, {"encounter.melee": False, "story": "death"}, False),
    ],
)
def test_melee_that_is_written_wins_over_the_story(keys, changes, melee):
    assert change_scenario(fight(**keys), changes).setup.encounter.melee is melee


@pytest.mark.parametrize("system", ["swarm", "mecha"])
def test_other_systems_take_a_story(system):
    found = change_scenario(system, {"story": "death"})
    assert found.motives.target.stake == 2 * found.setup.target.hp


def test_format_1_keeps_the_first_defaults():
    for found in (fight(format=1), change_scenario(fight(), {"format": 1})):
        assert (found.motives, found.story, shape(found)) == (Motives(DETERMINED, HIRED), None, SHAPES[None])


def test_a_file_that_names_no_story_is_an_arrest():
    for found in (fight(), fight(format=2), change_scenario(fight(), {"encounter.rounds": 6})):
        assert (found.motives, found.story, shape(found)) == (STORIES["arrest"], "arrest", SHAPES["arrest"])


def test_the_default_story_goes_when_no_side_uses_it():
    assert change_scenario(fight(), {"motives.target": "timid", "motives.grapplers": "hired"}).story is None
