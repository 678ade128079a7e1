"""The log loses nothing, whatever happens to the process, the disk or the file."""

import errno
import json
import os
import subprocess
import sys

import pytest
from fight_support import duel, play_at_random, started
from support import DATA

from grapplewise.files.log import Stale, file, find_log
from grapplewise.files.log.acts import Join, Rename, SetHp, Settings, Undo
from grapplewise.files.replay import History, Journal
from grapplewise.rules import BadInput, Result
from grapplewise.rules.bhakashal import Fighter, HouseRules

SAMPLE = DATA / "formats" / "log-1.jsonl"


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "fight.jsonl"
    path.write_bytes(SAMPLE.read_bytes())
    return path


def new_log(path):
    return Journal.create(History.of(duel(), Settings(seed=1)), path)


def test_the_sample_of_format_1_opens():
    history = Journal(SAMPLE).history
    fight, state = history.now.fight, history.now.state
    assert (history.number, len(history.played), state.hp) == (15, 12, (3, 4, 0))
    assert [fighter.name for fighter in fight.setup.fighters] == ["Ánsa", "Brel", "Corm"]
    assert fight.ending(state).result is Result.HELD
    assert history.settings == Settings(ai="grapplers", seed=1)


def test_the_sample_of_format_2_opens():
    history = Journal(DATA / "formats" / "log-2.jsonl").history
    assert (history.number, history.title, history.now.hp) == (10, "Every new kind of entry", (9, 4, 26, 6))
    assert [(row.name, row.role) for row in history.now.rows][2:] == [("Ogre", "grappler"), ("Korr", "ally")]
    assert history.settings.players == (("Ánsa", "Sam"), ("Brel", "stubborn")) and history.settings.wait
    assert "all-in" in dict(history.settings.reads.grapplers)
    assert ([beat.what for beat in history.left_out], history.tap) == ([2], (10, "tap-1"))


def test_the_sample_of_format_3_opens():
    history = Journal(DATA / "formats" / "log-3.jsonl").history
    encounter = history.first.setup.encounter
    assert (history.first.story, encounter.start, encounter.secure, encounter.rounds) == ("prey", "held", None, 10)
    assert (history.first.setup.house_rules, history.now.over) == (HouseRules(), True)
    assert history.now.hp == (0, 17)


def test_a_log_of_format_1_keeps_its_rules_when_it_is_added_to(log):
    opened = Journal(log)
    for entry in (Undo(), (Join(Fighter("Dulo", 3)),), Settings(ai="none", seed=2), Rename("Tuesday")):
        opened.add(entry)
    history = Journal(log).history
    assert (history.title, history.settings.seed, history.now.rows[-1].name) == ("Tuesday", 2, "Dulo")
    rules = history.now.fight.setup.house_rules
    assert (rules.numbing_blow, rules.free_action, rules.size_matters) == ("actions", "blow", False)
    assert log.read_bytes().startswith(SAMPLE.read_bytes())


def test_the_built_in_log_ends_as_the_example_does():
    now = Journal(find_log("Byam")).history.now
    assert now.hp == (4, 0, 0, 0)
    assert now.fight.ending(now.state).result is Result.ESCAPED


def test_a_log_cut_at_any_byte_opens_with_every_whole_entry_and_can_be_added_to(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    whole, cut = tmp_path / "whole.jsonl", tmp_path / "cut.jsonl"
    views = play_at_random(started(duel("full"), whole), seed=5, entries=12)
    data = whole.read_bytes()
    ends = [place for place, byte in enumerate(data) if byte == ord("\n")]
    assert len(ends) == len(views) > 8
    for size in range(len(data) + 1):
        cut.write_bytes(data[:size])
        if size < ends[0]:
            with pytest.raises(BadInput, match="cut off"):
                Journal(cut)
            continue
        entries = sum(end <= size for end in ends) - 1
        opened = Journal(cut)
        assert (opened.history.number, opened.history.now.state) == (entries, views[entries].state)
        assert cut.read_bytes() == data[:size]
        if size % 16 and min(abs(size - end) for end in ends) > 2:
            continue  # adding depends only on whether the cut is in a line or at its end
        opened.add(Settings(ai="both", seed=2))
        assert cut.read_bytes().startswith(data[: ends[entries] + 1])
        assert Journal(cut).history.number == entries + 1


def test_zeros_left_by_a_power_cut_are_a_cut_off_line(log):
    log.write_bytes(log.read_bytes() + b'{"entry": 16, "un' + bytes(100))
    opened = Journal(log)
    assert (opened.history.number, opened.cut_off) == (15, True)


@pytest.mark.parametrize("command", [("review",), ("play", "--resume")])
def test_a_later_format_is_refused_and_left_as_it_is(log, cli, command):
    later = log.read_bytes().replace(b'log", "format": 1', b'log", "format": 4, "new": 1') + b'{"cut'
    log.write_bytes(later)
    ran = cli(*command, log)
    assert (ran.status, log.read_bytes()) == (2, later)
    assert "format 4 is from a later Grapplewise" in ran.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{"entry": 5, "acts"', '{"entry": 5 "acts"', "line 6: it is damaged"),
        ('"entry": 5', '"entry": 6', "line 6: entry 5 should come next"),
        ("[17, 15, 3]", "[17, 15, 30]", "line 6: Corm's grapple .d20. must be from 1 to 20, not 30"),
        ('"step": "contest", "dice": [17', '"step": "save", "dice": [17', "line 6: this is for the step save"),
        ('"pay 0", "pay 0"', '"pay 0"', r"line 9: it records the HP as \[3, 4, 3\]"),
        ('"pay 0", "pay 0"', '"pay 1"', "line 9: 'pay 1' is not a legal move"),
        ('"pay 0", "pay 0"', '"pray"', "line 9: unknown move 'pray'"),
        ('"act": "remove"', '"act": "explode"', "line 12: unknown act 'explode'"),
        ('"undo": true', '"redo": true', "line 10: there is nothing to redo"),
        ('"undo": true', '"acts": []', "line 10: an entry has one of"),
        ('"undo": true', '"mend": {"kept": 9, "entries": [], "left_out": []}', "line 10: this mends something"),
        ('"undo": true', '"mend": {"kept": 7, "entries": [], "left_out": [3]}', "line 10: this mends something"),
        ('"undo": true', '"mend": {"kept": -1, "entries": [], "left_out": []}', "line 10: kept: -1 is outside"),
        ("grapplewise fight log", "shopping list", "not a fight log"),
    ],
)
def test_a_damaged_line_is_named(log, old, new, cause):
    log.write_text(log.read_text().replace(old, new, 1))
    with pytest.raises(BadInput, match=cause):
        Journal(log)


def test_a_log_never_sends_the_reader_to_another_file(log):
    first = json.loads(log.read_text().splitlines()[0])
    log.write_text(json.dumps({**first, "scenario": "alley"}))
    with pytest.raises(BadInput, match="scenario is missing"):
        Journal(log)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-8", "\n\n"), ("utf-16", "\r\n")])
def test_a_log_saved_again_by_an_editor_opens_the_same(log, encoding, end):
    log.write_bytes(log.read_text().replace("\n", end).encode(encoding))
    opened = Journal(log)
    assert opened.history.now.state == Journal(SAMPLE).history.now.state
    if encoding == "utf-16":
        with pytest.raises(BadInput, match="UTF-8"):
            opened.add(Undo())
    else:
        opened.add(Undo())
    assert Journal(log).history.number == 15 + (encoding != "utf-16")


def test_a_full_disk_loses_nothing_and_the_entry_can_be_made_again(log, monkeypatch):
    def fill_up(opened, data):
        opened.write(data[:7])
        raise OSError(errno.ENOSPC, "No space left on device")

    opened = Journal(log)
    with monkeypatch.context() as full:
        full.setattr(file, "_write", fill_up)
        with pytest.raises(BadInput, match=r"No space left.*those before it are safe"):
            opened.add(Undo())
        with pytest.raises(BadInput, match="No space left"):
            new_log(log.with_name("new.jsonl"))
    assert (opened.history.number, log.read_bytes()) == (15, SAMPLE.read_bytes())
    assert list(log.parent.iterdir()) == [log]
    opened.add(Undo())
    assert Journal(log).history.number == 16


def test_a_second_writer_is_told_that_the_fight_has_moved_on(tmp_path):
    first = new_log(tmp_path / "log")
    second = Journal(first.path)
    first.add((SetHp(0, 3),))
    with pytest.raises(Stale):
        second.add((SetHp(1, 2),))
    second.refresh()
    second.add((SetHp(1, 2),))
    assert Journal(first.path).history.now.state.hp == (3, 2)


_WRITER = """
import sys
from pathlib import Path
from grapplewise.files.replay import Journal
from grapplewise.files.log import Stale
from grapplewise.files.log.acts import SetBonus
journal, made = Journal(Path(sys.argv[1])), 0
print(flush=True)
input()
while made < 20:
    try:
        journal.add((SetBonus(int(sys.argv[2]), "grapple", made),))
        made += 1
    except Stale:
        journal.refresh()
"""


def test_two_processes_that_write_at_once_lose_no_entry(tmp_path):
    path = new_log(tmp_path / "log").path
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", _WRITER, path, who], **pipes) for who in "01"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=120)
    made = sorted((beat.what.who, beat.what.change) for (beat,) in Journal(path).history.played)
    assert made == [(who, change) for who in (0, 1) for change in range(20)]


def test_a_new_log_never_takes_the_place_of_a_file(log):
    with pytest.raises(BadInput, match="is there already"):
        new_log(log)
    assert log.read_bytes() == SAMPLE.read_bytes()
    assert new_log(None).path != new_log(None).path
