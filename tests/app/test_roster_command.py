"""`roster`, and `--target` and `--grapplers` on the other commands."""

import json
import re
import subprocess
import sys

import pytest
from support import DATA, ROOT

from grapplewise.app.options import read_scenario
from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.roster import parse_roster, roster_scenario
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal.templates import MONSTERS

ROSTERS = DATA / "rosters"
GANG = ROSTERS / "excel.csv"
EXPECTED = json.loads((ROSTERS / "expected.json").read_text())
CAUSES = {
    "scores.txt": "STR 14 is a score, and a modifier is needed",
    "date-cell.csv": "row 2, HP: a spreadsheet turned 7/9 into a date",
    "hp-over-max.txt": "9 HP is above the maximum of 7",
    "no-hp.txt": "no HP is given",
    "misspelt-class.txt": "unknown class 'Mercenery'. Did you mean 'Mercenary'?",
    "bare-numbers.txt": "the numbers have no labels",
}
BYAM = "Byam, Myrmidon 3, hp 12, STR +2, DEX +2, CON +1, AC 8"
SPIDERS = "3 level 2 Spiders: Myk (8HP, +2 DEX, AC 7), Bambel (5 HP, +1 DEX, AC 8), Loga (12 HP, +1 DEX, +2 STR, AC 8)"


def names(scenario):
    return [fighter.name for fighter in scenario.setup.fighters]


@pytest.mark.parametrize("name", EXPECTED["read_as_these_fighters"])
def test_samples_that_are_read(name, cli):
    assert cli("roster", ROSTERS / name, "--json").json["fighters"] == EXPECTED["fighters"]


@pytest.mark.parametrize("name", EXPECTED["refused_naming_this_cause"])
def test_samples_that_are_refused(name, cli):
    ran = cli("roster", ROSTERS / name, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert CAUSES[name] in ran.err


def test_the_echo_works_out_the_bonus_and_owns_up(cli):
    out = cli("roster", "Docks\nOska (Merc 3; hp 4/11; S+2 D+2; ML 8)").out
    assert "(2 STR + 2 DEX + 3 level) × 1.5 rounded up − 1 for the Jack = +10" in out
    assert "Defaults: CON +0, AC 10" in out
    assert "Ignored:  'ML 8'" in out
    assert "Skipped line 1: 'Docks'" in out


def test_writes_a_scenario_whose_bonuses_are_those_echoed(cli, tmp_path):
    out = tmp_path / "docks.toml"
    readings = cli("roster", GANG, "--out", out, "--target", "tirrit", "--json").json["readings"]
    setup = load_scenario(out).setup
    assert names(load_scenario(out)) == ["Tirrit Maun", "Oska Vell", "Dockhand 1", "Dockhand 2"]
    assert tuple(each["bonus"] for each in readings) == setup.bonuses(setup.hp) == (5, 11, 3, 3)


def test_a_scenario_is_replaced_only_by_force(cli, tmp_path):
    out = tmp_path / "docks.toml"
    out.write_text("mine")
    assert "already there" in cli("roster", GANG, "--out", out).err
    assert out.read_text() == "mine"
    assert cli("roster", GANG, "--out", out, "--force", "--target", BYAM, "--grapplers", "Dockhand").status == 0
    assert names(load_scenario(out)) == ["Byam", "Dockhand 1", "Dockhand 2"]


def test_only_a_scenario_is_limited_to_twelve_grapplers(cli, tmp_path):
    assert len(cli("roster", "14x Thug, hp 4", "--json").json["fighters"]) == 14
    assert "1 to 12 grapplers, and there are 13" in cli("roster", "14x Thug, hp 4", "--out", tmp_path / "a.toml").err


def test_the_scenario_written_has_its_story_and_allies(cli, tmp_path):
    out = tmp_path / "docks.toml"
    assert "Story: arrest" in cli("roster", GANG, "--out", out).out
    assert "story" not in out.read_text() and load_scenario(out).story == "arrest"
    cli("roster", GANG, "--out", out, "--force", "--story", "death", "--allies", "Oska")
    found = load_scenario(out)
    assert names(found) == ["Tirrit Maun", "Dockhand 1", "Dockhand 2", "Oska Vell"]
    assert (found.story, found.setup.encounter.melee, found.motives.target.stake) == ("death", True, 18)


def test_a_name_in_the_file_wins_over_a_stock_monster(cli):
    fighters = cli("roster", "Tam, hp 9\nOgre, hp 31", "--target", "Ogre", "--allies", "bear", "--json").json[
        "fighters"
    ]
    assert [(each["name"], each["hp"]) for each in fighters] == [("Ogre", 31), ("Tam", 9), ("Bear", 30)]


def test_a_mob_is_echoed_with_the_bonus_of_those_who_roll(cli):
    readings = cli("roster", "9x Thug, hp 4", "--target", BYAM, "--json").json["readings"]
    assert [each["bonus"] for each in readings] == [11, *[4] * 9]


def test_allies_by_flag_and_by_pasted_text():
    typed = read_scenario(target_roster=[BYAM], grapplers_roster=["2x bear"], allies_roster=["Korr, hp 45"])
    pasted = roster_scenario(parse_roster(BYAM), parse_roster("2x bear"), allies=parse_roster("Korr, hp 45"))
    assert names(typed) == ["Byam", "Bear 1", "Bear 2", "Korr"]
    assert pasted == typed


def test_a_critical_goes_with_the_fighter_whose_it_was(capsys):
    assert read_scenario("byam", target_roster=[BYAM]).setup.encounter.criticals
    assert not read_scenario("byam", target_roster=["Ansa, hp 9"]).setup.encounter.criticals
    assert "was Byam's, and is left out" in capsys.readouterr().err


def test_stat_lines_stand_for_a_scenario(cli):
    lines = ["--target", BYAM, "--grapplers", SPIDERS]
    typed, built_in = (cli("odds", *given, "--json").json for given in (lines, ["alley", "--story", "arrest"]))
    assert (typed["p"], typed["bonuses"]) == (built_in["p"], [11, 7, 6, 8])


def test_a_flag_replaces_one_side_before_other_changes(capsys):
    scenario = read_scenario("alley", settings=["grapplers.level=5"], grapplers_roster=[f"{GANG}#Oska", "Bob, hp 3"])
    assert names(scenario) == ["Byam", "Oska Vell", "Bob"]
    assert [fighter.level for fighter in scenario.setup.fighters] == [3, 5, 5]
    assert "--grapplers: Oska Vell: ignored 'Notes: owes 5 gp" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"target_roster": [BYAM]}, "or both --target and --grapplers"),
        ({"scenario": "alley", "target_roster": [str(GANG)]}, "the target must be one fighter, and there are 4"),
        ({"scenario": "alley", "target_roster": ["gang.cvs"]}, "--target: gang.cvs: can't be read"),
        ({"scenario": "alley", "target_roster": [f"{GANG}#Oska Vel"]}, "Did you mean 'Oska Vell'"),
        ({"scenario": "alley", "target_roster": ["gang"]}, "there is no file 'gang'"),
        ({"scenario": "alley", "allies_roster": ["5x Pal, hp 3"]}, "at most 4 allies, and there are 5"),
        ({"scenario": "swarm", "target_roster": [BYAM]}, "this scenario is swarm"),
        ({"scenario": "alley", "grapplers_roster": ["Bob, AC 5"]}, "--grapplers: line 1: no HP is given"),
    ],
)
def test_flags_that_are_refused(given, cause):
    with pytest.raises(BadInput, match=cause):
        read_scenario(**given)


def test_pasted_text_makes_a_scenario():
    alley = load_scenario("alley")
    arrest = change_scenario(alley, {"story": "arrest"})
    assert roster_scenario(parse_roster(BYAM), parse_roster(SPIDERS)).setup == arrest.setup
    assert roster_scenario(None, parse_roster(SPIDERS), alley) == alley


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)[1]


def test_the_manuals_examples(tmp_path):
    assert [each.hp for each in parse_roster(example("rosters.md", "text")).fighters][:5] == [11, 7, 9, 7, 5]
    exec(example("rosters.md", "python"), made := {})
    assert names(made["scenario"]) == ["Byam", "Ogre"]
    (tmp_path / "a.toml").write_text(example("scenarios.md", "toml"), encoding="utf-8")
    assert load_scenario(tmp_path / "a.toml").motives.grapplers.stake == 2.5
    assert all(f"`{name}`" in (ROOT / "docs/rosters.md").read_text(encoding="utf-8") for name in MONSTERS)


def test_pasted_text_never_opens_a_file():
    with pytest.raises(BadInput, match=r"line 1"):
        parse_roster(str(GANG))


def test_the_reader_is_imported_only_when_it_is_used():
    code = "import sys, grapplewise.app.options as o; o.read_scenario('alley'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "grapplewise.files.scenario" in modules
    assert "grapplewise.files.roster" not in modules
