"""What every command shares: errors, flags in messages, and care for the user's files."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from grapplewise.app.flags import with_flags

GANG = "Name,HP\nOska,9\nTirrit,7\n"


@pytest.mark.parametrize(
    ("named", "shown"),
    [
        ("`rounds`: too many", "--rounds: too many"),
        ("try `rounds=1` or `exact=True`", "try --rounds 1 or --exact"),
        ("add `target_motive='timid'`", "add --target-motive timid"),
        ("add `house_rules.hp_cap=N` or `encounter.rounds=9`", "add --rule hp_cap=N or --set encounter.rounds=9"),
        ("`seed` and `format = 1` are no flags here", "`seed` and `format = 1` are no flags here"),
    ],
)
def test_arguments_become_the_flags_that_a_command_has(named, shown):
    assert with_flags(named, ["--rounds", "--exact", "--target-motive", "--rule", "--set"]) == shown


def test_version(cli):
    assert re.fullmatch(r"grapplewise \d+\.\d+\.\d+\n", cli("--version").out)


@pytest.mark.parametrize(
    "line",
    [
        "sweep alley --grapplers gang.csv --vary tie --out gang.csv",
        "compare alley --grapplers gang.csv#Oska --vary tie --out other.csv --out ./gang.csv",
        "card alley --grapplers gang.md --out gang.md",
        "report alley --target link.md#Oska --out gang.md",
        "roster gang.toml --out gang.toml --force",
        "results gang.json --out gang.json",
        "arena --task alley-bid-v0 --agents never,gang.json --csv gang.json",
    ],
)
def test_no_command_writes_over_an_input(line, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for ending in ("csv", "md", "toml", "json"):
        (tmp_path / f"gang.{ending}").write_text(GANG)
    (tmp_path / "link.md").hardlink_to("gang.md")
    ran = cli(*line.split())
    assert ran.status == 2
    assert "is also an input" in ran.err
    assert {path.read_text() for path in tmp_path.iterdir()} == {GANG}


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
def test_a_full_disk_gives_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "grapplewise", "roster", "Oska, hp 4"]
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (1, "Error: the output can't be written: No space left on device\n")


def test_a_first_question_is_told_what_it_lacks(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gate.toml").touch()
    assert "Did you mean 'gate.toml'?" in cli("odds", "gate").err
    assert "the dice are missing" in cli("advise", "alley").err
    assert "--opens target or --opens grapplers" in cli("advise", "alley", "--rolls", "1,2,3,4").err


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("advise alley --rolls 19 19 18 5 --opens target", "'19 18 5' was not expected. Put quotes round"),
        ("advise alley --rolls 30,26,25,13 --opens target", "For totals with the bonuses added, use --scores"),
        ("odds alley --set rounds=2", "Write --set encounter.rounds=2"),
        ("odds alley --rule rounds=2", "Write --set encounter.rounds=2"),
        ("odds alley --set hp_cap=2", "Write --rule hp_cap=2"),
        ("odds alley --set level=2", "Write --set target.level=2 or --set grapplers.level=2"),
        ("odds 'Korr, hp 38'", "give it as the --target or the --grapplers"),
        ("odds alley --grapplers orc", "The stock monsters are: "),
        ("play alley --player Sam", "as in --player Byam=Sam"),
    ],
)
def test_a_usual_mistake_is_told_how_to_mend_it(line, mend, cli):
    ran = cli(*shlex.split(line))
    assert (ran.status, ran.out) == (2, "")
    assert mend in ran.err


def test_help_is_also_a_command(cli):
    assert cli("help").out == cli("--help").out
    assert cli("help", "advise").out == cli("advise", "--help").out


def test_a_stock_monster_is_remarked_on_only_when_it_is_changed(cli):
    assert "stock" not in cli("odds", "alley", "--grapplers", "ogre").err
    assert "the other numbers are the stock ogre's" in cli("odds", "alley", "--grapplers", "ogre, hp 30").err


def test_a_storys_motive_is_not_called_by_a_preset_that_it_happens_to_equal(cli):
    fight = ("odds", "--target", "Oska, hp 24", "--grapplers", "Guard, hp 4")
    assert "Motives: target (a win is worth 12 HP" in cli(*fight).out
    assert "Motives: target timid (" in cli(*fight, "--target-motive", "timid").out
