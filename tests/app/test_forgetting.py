"""`players --forget` leaves the name in no file, and loses no fight."""

import json
import os
from dataclasses import replace

import pytest
from openpyxl import Workbook
from support import scenario

from grapplewise.agents.advisor.learning import as_counts
from grapplewise.agents.advisor.players import first_reads, forget, known_players
from grapplewise.app.running import RunningFight, Scene, Settings
from grapplewise.app.web.library import Library
from grapplewise.files.log import delete_log, file, remember, restore_log
from grapplewise.files.log.acts import Reads, Rename, SetHp
from grapplewise.files.replay import History, Journal
from grapplewise.rules import Side
from grapplewise.solver.reads import TYPICAL

NAME = "Zoë Park"
LEARNED = (("all-in", 7.0),)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def played(path=None, **players):
    settings = Settings(
        "none", seed=1, players=tuple((players or {"Ansa": NAME}).items()), reads=Reads(LEARNED, LEARNED)
    )
    journal = Journal.create(History.of(scenario(grapplers=[(), ()]), settings), path)
    journal.add((SetHp(0, 3),))
    remember(journal.path)
    return journal


def naming(folder):
    return [path for path in folder.rglob("*") if path.is_file() and b"park" in path.read_bytes().lower()]


def test_the_name_leaves_every_file(cli, tmp_path):
    plain, elsewhere, deleted, renamed, in_scene = played(), played(tmp_path / "x.jsonl"), played(), played(), played()
    renamed.add(replace(renamed.history.settings, players=(("Ansa", "Kim"),)))
    gone = delete_log(deleted.path)
    delete_log(Scene.start("Brawl", [RunningFight(in_scene)], begin=False).path)
    assert len(naming(tmp_path)) == 5

    assert "off 5 logs" in cli("players", "--forget", "ZOË park").out
    assert naming(tmp_path) == []
    for path in (plain.path, elsewhere.path, restore_log(gone)):
        history = Journal(path).history
        assert (history.now.hp[0], history.number) == (3, 1)
        assert first_reads(history)[Side.TARGET] == as_counts(TYPICAL)
        assert history.settings.reads.grapplers == LEARNED
    assert [player.name for player in known_players()] == ["Kim"]
    assert "no log names" in cli("players", "--forget", NAME).err


def test_his_sides_other_player_stays():
    path = played(Brel=NAME, Corm="stubborn").path
    forget(NAME)
    settings = Journal(path).history.settings
    assert settings.players == (("Corm", "stubborn"),)
    assert settings.reads.target == LEARNED != settings.reads.grapplers


@pytest.mark.parametrize(
    "damage", ["not json\n", '{"entry": 2, "settings": {"players": {"Ansa": "Zo\\u00eb Park"}, "r']
)
def test_a_damaged_log_loses_the_name_and_nothing_else(damage, data):
    path = played().path
    path.write_text(path.read_text() + damage)
    before = path.read_text().splitlines()
    forget(NAME)
    after = path.read_text().splitlines()
    assert naming(data) == []
    assert (len(after), after[1], json.loads(after[0])["scenario"]) == (3, before[1], json.loads(before[0])["scenario"])


@pytest.mark.parametrize("step", ["fsync", "utime"])
def test_an_interruption_loses_no_fight(step, data, monkeypatch):
    paths = [played().path for _ in range(3)]

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, step, interrupt)
        forget(NAME)
    assert [Journal(path).history.now.hp[0] for path in paths] == [3, 3, 3]
    forget(NAME)
    assert naming(data) == []


def test_a_fight_that_is_open_goes_on_without_him(data):
    fight = RunningFight(played())
    forget(NAME)
    assert fight.enter(SetHp(0, 2)).fighters[0].player is None
    assert (naming(data), Journal(fight.path).history.now.hp[0]) == ([], 2)


@pytest.mark.skipif(os.name == "nt", reason="Windows replaces no open file")
def test_a_line_is_never_added_to_the_file_that_was_replaced(monkeypatch):
    journal, lock = played(), file.lock_descriptor

    def forgotten_while_waiting(*arguments, **keys):
        monkeypatch.setattr(file, "lock_descriptor", lock)
        forget(NAME)
        lock(*arguments, **keys)

    monkeypatch.setattr(file, "lock_descriptor", forgotten_while_waiting)
    with pytest.raises(file.Stale):
        journal.add(Rename("Lost"))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Sam, hp 9, player: Sam, AC 4\nKorr, hp 5, played by Jo", "Sam, hp 9, AC 4\nKorr, hp 5, played by Jo"),
        ("Name,Player,HP\nSam,Jo,9\nKorr,sam,5", "Name,Player,HP\nSam,Jo,9\nKorr,,5"),
        ("Korr\nPlayer: Sam\nHP 5", "Korr\n\nHP 5"),
    ],
)
def test_the_name_leaves_the_librarys_groups(text, left, cli):
    library = Library()
    for _ in range(2):  # the second puts the first among the deleted ones
        library.save_group("Party", text, replace=True)
    assert "0 logs and 2 saved groups" in cli("players", "--forget", "Sam").out
    assert library.text("Party")[0] == left + "\n"


def test_a_file_that_cannot_be_changed_is_named_and_the_rest_are_done(cli, data):
    path, book = played().path, Workbook()
    for row in (["Name", "HP", "Player"], ["Korr", 5, NAME]):
        book.active.append(row)
    Library.folder().mkdir()
    book.save(Library.folder() / "party.xlsx")
    ran = cli("players", "--forget", NAME)
    assert ran.status == 2 and "party.xlsx" in ran.err
    assert "Park" not in path.read_text()
