"""`play` as it is typed."""

import io
import os
import signal
import subprocess
import sys

import pytest
from fight_support import duel, started
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, scenario

from grapplewise.app.terminal.session import Session
from grapplewise.app.terminal.table import Table
from grapplewise.files import load_scenario, save_scenario
from grapplewise.files.replay import Journal
from grapplewise.rules import BadInput
from grapplewise.rules.bhakashal.fight import Step

BYAMS_FIGHT = """\
2 4
19 19 18 5
flee
4 5
10 5 13 18
step loga
13
pay 3
7 2
boost 12
pay 2
16 7 19
flee
drink potion
3 4 4 6
pay 2
17 12 7 17
lower loga 5
strike loga 14
throw 8
4
throw myk 6
pass 2
throw bambel 10
pass 1
"""
CONTEST = "2 4\n19 19 18 5\n"


@pytest.fixture
def play(cli, tmp_path, monkeypatch):
    """Type lines into a new fight with no AI."""
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path / "data"))

    def run(lines, *arguments, fight="alley"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
        return cli("play", *(arguments or (fight, "--ai=none", "--strength=never", "--seed=1", "--log", run.log)))

    run.log = tmp_path / "log.jsonl"
    return run


@pytest.fixture
def small(tmp_path):
    save_scenario(duel(grapplers=2), tmp_path / "small.toml")
    return tmp_path / "small.toml"


def test_byams_fight_in_25_entries(play):
    ran = play(BYAMS_FIGHT, fight="byam")
    history = Journal(play.log).history
    assert (ran.status, history.number, history.now.state.hp) == (0, 25, (4, 1, 0, 0))
    for line in ("Byam, grapple: 19 + 11 = 30.", "Byam 4/12 (Jack)", "Result: escaped", "grapplewise review"):
        assert line in ran.out


@pytest.mark.parametrize(
    ("lines", "echo"),
    [
        ("2,4\n=30, 19, = 24,5", "Bambel, grapple: 18 + 6 = 24."),
        (CONTEST + "Byam pays 2 HP and spends 3 excess on Myk", "pays 2 HP (12 → 10) and spends 3 excess on Myk"),
        (CONTEST + "low m 1, low bam 2", "1 excess on Myk (score 26 → 25) and 2 excess on Bambel"),
        (CONTEST + "bam pay 1, myk pay 2 lower 3", "Bambel pays 1 HP (5 → 4) and Myk spends 3 excess on Byam"),
        (CONTEST + "pass\npay loga 11", "Loga pays 11 HP (12 → 1)"),
        (CONTEST + "pay 0\nlower 1", "Myk spends 1 excess on Byam"),
        (CONTEST + "strike b 3", "Byam strikes Bambel"),
        (CONTEST + "\n\n\n", "Byam gets away"),
        ("4 3\n6 1", "The grapplers win initiative"),
        ("4 3\nskip\nloga", "The grapplers win initiative"),
        ("3 2\n1 6", "Byam wins initiative"),
        ("give up", "the grapplers give up"),
        ("hp byam −7", "Byam has 5 HP, not 12, and takes the Jack"),
        ("bonus l att +2", "Loga has +2 on attacks"),
        ("first grapplers\n19 19 18 5", "The grapplers may spend."),
        (
            "add Tor, Spider 2, hp 7, DEX +1\nremove myk\nstatus",
            "  Myk 0/8 (gone)\n  Bambel 5/5\n  Loga 12/12\n  Tor 7/7",
        ),
        ("range byam 6 to 10", "thought to have 6-10"),
        ("ai both\ndice rolled", "Result: "),
        ("hp myk 1\nhp loga 2\nundo 99\nredo\nstory", "> story\n  1  GM: Myk has 1 HP, not 8, and takes the Jack.\n>"),
        (CONTEST + "moves", "lower Loga N    Byam spends 1 excess to lower Loga"),
        ("?", "undo 2, redo"),
    ],
)
def test_what_can_be_typed(play, lines, echo):
    ran = play(lines)
    assert echo in ran.out and "Not entered" not in ran.out


@pytest.mark.parametrize(
    ("typo", "cause"),
    [
        ("flea", "unknown word 'flea'. Did you mean 'flee'?"),
        ("p 2", "'p' could be player, pass, pay, punch or pull"),
        ("2", "Type pay 2 to spend HP"),
        ("pay 2 lower 1", "lower whom?"),
        ("pay 2 lower logs 1", "unknown fighter 'logs'. Did you mean 'Loga'?"),
        ("pass pay 1", "which grappler pays?"),
        ("pay -1", "from 0 to 1000"),
        ("strike", "which one? strike Myk or strike Bambel or strike Loga"),
        ("boost", "boost is not possible now"),
        ("flee 3 4", "would be over before '3 4'"),
        ("loga", "what does Loga do?"),
        ("hp b 3", "'b' could be Byam or Bambel"),
        ("hp byam lots", "must be a whole number, not 'lots'"),
        ("hp byam 13", "from 0 to 12"),
        ("range byam 9-3", "from low to high"),
        ("add Tor, Spider 2", "HP"),
        ("quit now", "'now' is more than was expected"),
        ("\x1b[31mred", r"'\x1b[31mred'"),
    ],
)
def test_a_typo_is_named_and_costs_nothing(play, typo, cause):
    ran = play(CONTEST + typo)
    assert cause in ran.out.partition("Not entered: ")[2]
    assert "\x1b" not in ran.out
    assert Journal(play.log).history.number == 2


def test_names_with_spaces_numbers_and_accents_can_be_shortened(play, tmp_path):
    save_scenario(
        scenario({"name": "Zoë the Bold"}, [{"name": "Thug", "count": 2}, {"name": "Flee"}]), tmp_path / "s.toml"
    )
    ran = play("hp zoe 5\nhp bold 4\nhp thug 2 3\nhp t1 2\nhp #3 1\nhp thug 5", fight=tmp_path / "s.toml")
    assert Journal(play.log).history.now.state.hp == (4, 2, 3, 1)
    assert "'thug' could be Thug 1 or Thug 2" in ran.out


_WORDS = "pay lower pass strike throw use effect step flee give hp bonus score first remove range add undo redo skip"
_OBJECTS = "byam myk b l loga #1 #9 the on and excess out up roll potion 0 1 2 6 19 20 -1 =30 =0 3+4 1-5 ² ... é"


@settings(max_examples=30)
@given(
    st.lists(
        st.lists(st.sampled_from((_WORDS + " " + _OBJECTS).split()) | st.text(max_size=3), max_size=4), max_size=40
    )
)
def test_any_line_is_entered_or_refused_with_a_reason(tmp_path_factory, lines):
    fight = started(load_scenario("byam"), tmp_path_factory.mktemp("fight") / "log", strength="never")
    session, script = Session(Table(fight)), BYAMS_FIGHT.splitlines()
    for words, sound in zip(lines, script, strict=False):
        for line in (" ".join(words), sound):
            before = fight.view().number
            try:
                session.take(line)
            except BadInput as error:
                assert str(error) and fight.view().number == before


def test_ai_both_runs_to_the_end_and_an_equal_seed_gives_an_equal_log(play, small, tmp_path, cli):
    logs = [tmp_path / name for name in "abc"]
    for log, seed in zip(logs, (1, 1, 2), strict=True):
        assert "Result: " in play("", small, "--ai", "both", "--seed", seed, "--log", log).out
    entries = [log.read_bytes().partition(b"\n")[2] for log in logs]
    assert logs[0].read_bytes() == logs[1].read_bytes() and entries[0] != entries[2]
    assert {decision["given_away"] for decision in cli("review", logs[0], "--json").json["decisions"]} == {0}

    whole = logs[0].read_bytes()
    logs[0].write_bytes(whole[: -len(entries[0]) // 2])
    assert play("", "--resume", logs[0]).status == 0
    assert logs[0].read_bytes() == whole


@pytest.mark.parametrize("fight", sorted((DATA / "fights").glob("*.toml")), ids=lambda path: path.stem)
def test_the_ai_plays_each_real_fight_to_its_end(play, fight):
    ran = play("", fight, "--ai=both", "--seed=1", "--log", play.log)
    history = Journal(play.log).history
    assert (ran.status, history.now.over) == (0, True) and "Story: " in ran.out
    assert any(isinstance(beat.what, int) for beat in history.beats)


def test_an_ai_that_gives_up_can_be_overruled(play, tmp_path):
    save_scenario(duel(motives={"grapplers": {"stake": 0}}, rounds=1), tmp_path / "s.toml")
    ran = play("undo\npass", tmp_path / "s.toml", "--wait", "--set=target.weapon=dagger", "--log", play.log)
    assert "AI: The grapplers give up." in ran.out and "undo, then pass" in ran.out
    assert Journal(play.log).history.now.state.step is Step.FREE_ATTACK


@pytest.mark.parametrize("how", ["", "LOG", "--log LOG", "alley", "alley --log LOG"])
def test_resume(play, how):
    assert "grapplewise play --resume" in play(CONTEST).out
    ran = play("flee", "--resume", *(play.log if word == "LOG" else word for word in how.split()))
    assert "Resumed after 2 entries" in ran.out and "Byam gets away" in ran.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("alley --log LOG", "is there already"),
        ("byam --resume --log LOG", "another scenario"),
        ("LOG --resume --rule tie=target", "can't change them"),
        ("byam --resume", "no fight of that scenario"),
        ("lost.jsonl --resume", "no such log"),
        ("alley --player Bym=Sam", "Did you mean 'Byam'"),
        ("alley --with alley", "Byam is in fight 1 already"),
        ("--resume --again", "give only one"),
        ("alley --ai bth", "Did you mean 'both'"),
        ("alley --strength strong", "unknown agent"),
        ("alley --log LOG/under", "can't be written"),
    ],
)
def test_bad_arguments_leave_the_log_as_it_is(play, arguments, cause):
    play(CONTEST)
    before = play.log.read_bytes()
    ran = play("flee", *(word.replace("LOG", str(play.log)) for word in arguments.split()))
    assert (ran.status, play.log.read_bytes()) == (2, before)
    assert cause in ran.err


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(("stop", "status"), [("ctrl-c", 130), ("kill", -9)])
def test_in_a_terminal_tab_completes_and_a_stopped_fight_has_every_entry(tmp_path, stop, status):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "grapplewise", "play", "alley", "--ai=none", "--strength=never"]
    env = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    game = subprocess.Popen([*command, "--log", tmp_path / "log"], stdin=theirs, stdout=theirs, env=env)
    os.close(theirs)
    seen = b""

    def wait_for(text):
        nonlocal seen
        while text not in seen:
            seen += os.read(ours, 4096)
        seen = seen.partition(text)[2]

    editing = b"\x1b[?2004h"
    try:
        wait_for(editing)
        os.write(ours, b"hp Ba\t")
        wait_for(b"mbel")
        os.write(ours, b" 2\r")
        wait_for(b"Bambel has 2 HP")
        wait_for(editing)
        os.write(ours, b"\x03") if stop == "ctrl-c" else game.send_signal(signal.SIGKILL)
        assert game.wait(60) == status
    finally:
        game.kill()
        os.close(ours)
    assert Journal(tmp_path / "log").history.now.state.hp == (12, 8, 2, 12)
