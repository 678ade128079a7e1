"""Stories, stakes that are shares, and what a scenario means in each format."""

import tomllib
from dataclasses import replace

import pytest

from grapplewise.app.options import read_scenario
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.files.migrations import as_played
from grapplewise.files.scenario import built_in_scenarios, scenario_table
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal import HouseRules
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


@pytest.mark.parametrize(
    ("story", "named", "expected"),
    [
        ("arrest", {"rounds": 3}, (3, 2, 1, 11, False)),
        ("arrest", {"secure": "none", "morale": "None"}, (6, None, 1, None, False)),
        ("prey", {"pursuits": 0, "morale": 9}, (10, 3, 0, 9, False)),
        ("death", {"secure": 0, "rounds": 4}, (4, 0, 1, 6, True)),
    ],
)
def test_a_key_that_is_named_wins_over_the_story_whenever_that_is_chosen(story, named, expected, tmp_path):
    storyless = fight(encounter=named, motives={"target": "timid", "grapplers": "timid"})
    for found in (fight(story=story, encounter=named), change_scenario(storyless, {"story": story})):
        save_scenario(found, tmp_path / "again.toml")
        again = (tmp_path / "again.toml", scenario_table(found), scenario_table(found, fixed=True))
        assert [shape(each) for each in (found, *map(load_scenario, again))] == [expected] * 4


def test_a_change_of_story_changes_all_that_the_old_one_set():
    assert shape(change_scenario(change_scenario(fight(), {"title": "Gate"}), {"story": "prey"})) == SHAPES["prey"]


def test_both_motives_and_no_story_give_a_plain_fight():
    for found in (load_scenario("alley"), fight(motives={"target": "timid", "grapplers": "hired"})):
        assert (found.story, shape(found)) == (None, SHAPES[None])
    assert [name for name in built_in_scenarios() if not load_scenario(name).story] == ["alley"]


@pytest.mark.parametrize("system", ["swarm", "mecha"])
def test_in_other_systems_a_story_sets_only_the_motives(system):
    assert change_scenario(system, {"story": "prey"}).setup == load_scenario(system).setup


@pytest.mark.parametrize(
    ("keys", "monster"),
    [
        ({"template": "ogre"}, True),
        ({"template": "bear", "size": "medium", "hold_damage": "none"}, True),
        ({"template": "ogre", "class": "Mercenary"}, True),
        ({"size": "large"}, True),
        ({"size": "huge"}, True),
        ({"hold_damage": "1d4"}, True),
        ({"size": "large", "class": "Mercenary"}, False),
        ({"size": "small"}, False),
        ({"template": "0-level Chitin"}, False),
    ],
)
def test_a_monster_hunts_or_is_subdued_unless_a_story_is_named(keys, monster):
    one = {"name": "It", "hp": 20, **keys}
    stories = [
        fight(grapplers=[one]),
        fight(grapplers=[*FIGHT["grapplers"], one]),
        fight(target=one),
        fight(allies=[one]),
    ]
    assert [each.story for each in stories] == (["prey", "prey", "subdue", "arrest"] if monster else ["arrest"] * 4)
    assert change_scenario(stories[0], {"target.hp": 9}).story == stories[0].story
    assert fight(grapplers=[one], story="brawl").story == "brawl"


def test_the_default_story_follows_new_fighters_and_a_named_one_stays(tmp_path):
    for keys, story in (({}, "prey"), ({"story": "arrest"}, "arrest")):
        save_scenario(fight(**keys), tmp_path / "gate.toml")
        found = read_scenario(str(tmp_path / "gate.toml"), grapplers_roster=["bear"])
        assert (found.story, shape(found)) == (story, SHAPES[story])


HERO = ["Korr, Mercenary 6, hp 40, sword"]


def test_a_built_in_drops_its_motives_and_story_with_its_fighters():
    armed = read_scenario("alley", rule=["tie=target"], target_roster=HERO)
    assert (armed.story, stakes(armed), shape(armed)) == ("arrest", (20, 7.5), SHAPES["arrest"])
    assert read_scenario("spiders", grapplers_roster=["bear"]).story == "prey"
    assert shape(read_scenario("byam", target_roster=HERO))[:3] == (4, 2, 2)  # its own rounds and pursuits stay


def test_a_built_in_keeps_its_motives_for_allies_and_a_copy_of_it_keeps_them_for_anyone(tmp_path):
    save_scenario(alley := load_scenario("alley"), tmp_path / "alley.toml")
    assert read_scenario("alley", allies_roster=HERO).motives == alley.motives
    assert read_scenario(str(tmp_path / "alley.toml"), target_roster=HERO).motives == alley.motives


def saved(scenario, tmp_path):
    save_scenario(scenario, tmp_path / "saved.toml")
    assert load_scenario(tmp_path / "saved.toml") == scenario
    return tomllib.loads((tmp_path / "saved.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "said",
    [
        {},
        {"story": "arrest", "title": "The gate"},
        {"encounter": {"rounds": 6, "secure": "none", "start": "held"}},
        {"motives": {"target": "timid", "grapplers": {"stake": "30%", "floor": "half"}}},
        {"house_rules": {"tie": "target", "usual_speed": "none", "multipliers": {"Spider": 1.5}}},
        {"grapplers": [{"template": "bear", "hp": 12, "max_hp": 30}], "reads": {"target": "typical"}},
        {"allies": [{"name": "Tam", "hp": 9, "weapon": {"kind": "dagger", "damage": "1d6"}, "second_weapon": "club"}]},
        {"encounter": {"timed_actions": [{"name": "Sleep", "spell": True, "wins": True}]}},
    ],
    ids=str,
)
def test_a_saved_scenario_has_what_was_said_and_no_defaults(said, tmp_path):
    found = change_scenario(fight(**said), {"target.hp": 30})
    assert saved(fight(**said), tmp_path) == {"format": 3, **FIGHT, **said}
    assert saved(found, tmp_path).keys() == {"format", *FIGHT, *said}
    assert saved(found, tmp_path).get("encounter") == said.get("encounter")


def test_two_stat_lines_are_saved_as_they_were_typed(cli, tmp_path):
    out = tmp_path / "gate.toml"
    cli("roster", HERO[0], "--grapplers", "3x Guard, hp 14", "--rule", "tie=target", "--out", out)
    assert tomllib.loads(out.read_text()) == {
        "format": 3,
        "target": {"name": "Korr", "hp": 40, "class": "Mercenary", "level": 6, "weapon": "sword"},
        "grapplers": [{"name": "Guard", "hp": 14, "count": 3}],
        "house_rules": {"tie": "target"},
    }


@pytest.mark.parametrize("format", [1, 2])
def test_an_old_record_takes_no_later_default(format):
    record = load_scenario(as_played(FIGHT | {"format": format}))
    rules = record.setup.house_rules
    assert (shape(record), rules.numbing_blow, rules.size_matters) == (SHAPES[None], "actions", False)
    assert (rules.usual_speed, rules.mobs) == (None, format == 2)
    assert fight(format=format).setup.house_rules == HouseRules()  # a scenario takes today's rulings


def test_under_death_a_beast_that_crushes_grabs_and_others_may_strike():
    def melee(monster, **keys):
        fight = {"story": "death", "target": {"name": "Tam", "hp": 20}, "grapplers": [monster], "encounter": keys}
        return load_scenario(fight).setup.encounter.melee

    assert (melee("constrictor"), melee("ogre"), melee("constrictor", melee=True)) == (False, True, True)
