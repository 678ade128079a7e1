"""Saved fights are listed, run again, renamed, deleted and brought back."""

import io
import sys
from pathlib import Path

import pytest
from fight_support import duel

from grapplewise.files import change_scenario, save_scenario
from grapplewise.files.log import saved_logs, saved_scenes
from grapplewise.files.replay import Journal

NO_AI = ("--ai=none", "--strength=never")


@pytest.fixture
def play(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    save_scenario(duel(rounds=1), "duel.toml")
    save_scenario(change_scenario(duel(rounds=1), {"target.name": "Mira", "grapplers.name": "Thug"}), "other.toml")

    def run(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
        ran = cli("play", *arguments)
        assert ran.status == 0 and "Not entered" not in ran.out, ran
        return ran.out

    return run


def listed(cli, *flags):
    return [(fight["title"], fight["standing"]) for fight in cli("fights", "--json", *flags).json["fights"]]


def test_a_fight_is_renamed_deleted_and_restored_with_nothing_lost(play, cli):
    assert "No fight has been saved" in cli("fights").out
    play("1 6", "duel.toml", *NO_AI)
    (log,) = saved_logs()
    assert "Tuesday" in cli("fights", log.stem, "--rename", "Tuesday").out
    whole = log.read_bytes()
    assert f"fights {log.stem} --restore" in cli("fights", log.stem, "--delete").out
    assert (listed(cli), listed(cli, "--deleted")) == ([], [("Tuesday", "round 1 of 1")])
    play("give up", "duel.toml", *NO_AI)
    assert cli("fights", log.stem, "--restore").status == 0
    assert log.read_bytes() == whole
    assert sorted(listed(cli)) == [("Ansa's fight", "the grapplers give up"), ("Tuesday", "round 1 of 1")]


def test_every_log_that_was_played_elsewhere_is_listed(play, cli, tmp_path):
    for name in ("a.log", "b.log"):
        play("", "duel.toml", *NO_AI, "--log", name)
    (tmp_path / "b.log").write_text("torn")
    assert [standing[:23] for _, standing in listed(cli)] == ["this is not a fight log", "round 1 of 1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--delete", "name one fight"),
        ("NAME --delete --restore", "name one fight"),
        ("NAME --restore", "not among the deleted"),
        ("NAME --rename=", "is empty"),
        ("duel.toml --delete", "not a fight log"),
        ("byam --delete", "no such log"),
    ],
)
def test_bad_arguments_change_nothing(play, cli, tmp_path, arguments, cause):
    play("1 6", "duel.toml", *NO_AI)
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    ran = cli("fights", *arguments.replace("NAME", saved_logs()[0].stem).split())
    assert ran.status == 2 and cause in ran.err
    assert files == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def test_a_fight_is_run_again_from_its_start_with_its_players(play):
    play("hp ansa 1\nadd Tor, hp 3\nplayer tor Kim", "duel.toml", *NO_AI, "--player", "ansa=Sam", "--log", "first")
    play("", "--again", "--dice=rolled", "--log", "second")
    first, second = (Journal(path).history for path in (Path("first"), Path("second")))
    assert (second.first, second.now.hp) == (first.first, (4, 4))
    assert (second.settings.players, second.settings.dice) == ((("Ansa", "Sam"),), "rolled")


@pytest.mark.parametrize(("ai", "strength"), [("grapplers", "adaptive"), ("none", "adaptive"), ("both", "exact")])
def test_the_ai_reads_a_person_and_plays_best_against_itself(play, ai, strength):
    assert f"at strength {strength}." in play("", "duel.toml", "--ai", ai)


def test_a_scene_resumes_whole_from_its_own_name_or_from_any_of_its_fights(play, cli):
    play("1 6 20 1\nflee\nsend ansa", "duel.toml", "--with", "other.toml", "--player", "Mira=Kim", *NO_AI)
    (scene,), logs = saved_scenes(), saved_logs()
    assert ("Ansa's fight", "a scene of 2 fights, 1 unfinished") in listed(cli)
    for name in ((), (scene.stem,), *((log,) for log in logs)):
        out = play("fight 2\nstatus", "--resume", *name)
        assert "Ansa 4/4 (ally)" in out and "Mira 4/4 (player: Kim)" in out and f"--resume {scene}" in out


def test_an_unattended_scene_runs_to_the_end(play):
    assert play("", "duel.toml", "--with", "other.toml", "--ai=both", "--seed=1").count("Result: ") == 2
