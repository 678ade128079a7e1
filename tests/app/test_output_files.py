"""A command replaces only the files that it wrote, and its messages command no terminal."""

import os
import shutil
from pathlib import Path

import pytest
from support import DATA, commands, flags_by_command

from grapplewise.reports.document import Document

SWEEP = "alley --grapplers ogre --vary tie=target --opens target --workers 0"
WRITERS = {
    "sweep": f"sweep {SWEEP} --out x.csv",
    "compare": f"compare {SWEEP} --out x.md",
    "results": "results sweep.json --out x.txt",
    "roster": "roster ogre,2x\tbear --out x.toml",
    "report": "report alley --out x.md",
    "card": "card alley --out x.txt",
    "arena": "arena --task duel-bid-v0 --agents never --no-exploitability --workers 0 --csv x.csv",
    "study": "study cards --out .",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))
    shutil.copy(DATA / "formats" / "sweep-2.json", "sweep.json")
    monkeypatch.setattr("grapplewise.reports.studies.cards.build", lambda to: (to / "cards.md").write_text("study"))
    return tmp_path


@pytest.fixture
def no_work(monkeypatch):
    """What is tested here is only where the work is written."""
    monkeypatch.setattr("grapplewise.reports.report.report", lambda scenario: Document("Title", "Lead", []))
    monkeypatch.setattr("grapplewise.agents.card.make_card", lambda *_: "card")
    monkeypatch.setattr("grapplewise.reports.card.LAYOUTS", {".txt": str})


def test_every_command_that_writes_can_be_forced():
    writers = {name for name, flags in flags_by_command().items() if {"--out", "--csv"} & {*flags}}
    assert writers == {name for name, flags in flags_by_command().items() if "--force" in flags} == {*WRITERS, "train"}


@pytest.mark.parametrize("name", WRITERS)
def test_only_its_own_unedited_file_is_replaced(name, cli, folder, no_work):
    line = WRITERS[name].split(" ")
    path = folder / ("cards.md" if name == "study" else line[-1])
    path.write_text("my notes")
    refused = cli(*line)
    assert (refused.status, refused.out, path.read_text()) == (2, "", "my notes")
    assert "already there" in refused.err and "--force" in refused.err and "jobs" not in refused.err

    assert cli(*line, "--force").status == 0
    assert path.read_text() != "my notes"
    assert cli(*line).status == 0

    path.write_bytes(edited := path.read_bytes() + b"my remark")
    assert (cli(*line).status, path.read_bytes()) == (2, edited)


def test_another_commands_file_needs_force(cli, folder, no_work):
    assert cli("report", "alley", "--out", "x.md").status == 0
    assert "already there" in cli("results", "sweep.json", "--out", "new.md", "--out", "x.md").err
    assert not Path("new.md").exists()


def test_a_file_that_appears_during_the_work_is_kept(cli, folder, no_work, monkeypatch):
    monkeypatch.setattr("grapplewise.agents.card.make_card", lambda *_: Path("x.txt").write_text("mine"))
    assert (cli("card", "alley", "--out", "x.txt").status, Path("x.txt").read_text()) == (2, "mine")


@pytest.mark.skipif(os.name == "nt", reason="needs Unix files")
def test_an_empty_file_is_free_and_stays_private_but_a_pipe_is_never_replaced(cli, folder, no_work):
    Path("x.md").touch(0o600)
    assert cli("report", "alley", "--out", "x.md").status == 0
    assert Path("x.md").stat().st_mode & 0o777 == 0o600
    os.mkfifo("pipe.md")
    assert "not a plain file" in cli("report", "alley", "--out", "pipe.md", "--force").err


ESCAPE = "x\x1b]0;t\x07\x9b"
NEEDED = {"roster": ["ogre"], "results": ["sweep.json"], "arena": [], "train": [], "study": [], "fights": []}
TEXTS = [
    (name, each.opts[0] if each.opts[0].startswith("-") else "")
    for name, command in commands().items()
    for each in command.params
    if not getattr(each, "is_flag", False) and name not in ("serve", "train") and each.name not in ("cluster", "log")
]


@pytest.mark.parametrize(("name", "flag"), [*TEXTS, ("review", ""), ("odds", f"--{ESCAPE}"), ("train", "--scenario")])
def test_no_message_repeats_an_escape(name, flag, cli, folder):
    needed = NEEDED.get(name, [] if name == "players" else ["alley"]) if flag else []
    ran = cli(name, *needed, *filter(None, [flag]), f"{ESCAPE}/{ESCAPE}")
    assert ran.status == 2 or (name, flag) == ("study", "--out")
    assert not set(ran.out + ran.err) & set("\x1b\x07\x9b")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
def test_nor_does_the_name_of_a_file_that_is_written(cli, folder, no_work):
    play = ["play", "alley", "--ai", "both", "--strength", "never", "--log", f"{ESCAPE}.jsonl"]
    for line in (["report", "alley", "--out", f"{ESCAPE}.md"], ["card", "alley", "--out", f"{ESCAPE}.txt"], play):
        ran = cli(*line)
        assert ran.status == 0 and r"x\x1b]0;t\x07" in ran.out + ran.err and "\x1b" not in ran.out + ran.err
    assert r"x\x1b]0;t" in cli("fights").out
