"""The running fight, apart from any terminal."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from fight_support import duel, pay, play_at_random, position, started
from hypothesis import given, settings
from hypothesis import strategies as st

from grapplewise.app.running import (
    Dice,
    Play,
    Redo,
    RunningFight,
    SetHp,
    Settings,
    Skip,
    Stale,
    Total,
    Undo,
    strengths,
)
from grapplewise.files import load_scenario
from grapplewise.files.replay import Journal
from grapplewise.reports.advice import live_instruction
from grapplewise.rules import PASS, BadInput, Move, Side
from grapplewise.rules.bhakashal.fight import Step


@pytest.fixture
def alley(tmp_path):
    return started(load_scenario("alley"), tmp_path / "log")


@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), ai=st.sampled_from(["none", "target", "grapplers"]), depth=st.integers(1, 40))
def test_undo_then_redo_and_save_then_resume_give_the_same_state(tmp_path_factory, seed, ai, depth):
    log = tmp_path_factory.mktemp("fight") / "log"
    fight = started(load_scenario("byam"), log, ai=ai, strength="random", seed=seed)
    views = play_at_random(fight, seed, entries=40)
    by_length = {len(view.story): position(view) for view in views}
    last, depth = views[-1], min(depth, len(views[-1].story) - min(by_length))
    for _ in range(depth):
        back = fight.enter(Undo())
        assert position(back) == by_length[len(back.story)]
    resumed = RunningFight(Journal(log)).begun()
    assert position(resumed.view()) == position(fight.view())
    for _ in range(depth):
        resumed.enter(Redo())
    assert position(resumed.view()) == position(fight.view()) == position(last)


def test_dice_are_echoed_as_sums_and_may_be_totals(alley):
    alley.enter(Dice((2, 4)))
    view = alley.enter(Dice((Total(30), 19, 18, 5)))
    assert view.said[1:3] == ("Byam, grapple: 19 + 11 = 30.", "Myk, grapple: 19 + 7 = 26.")
    assert [row.score for row in view.fighters] == [30, 26, 24, 13]
    view = alley.enter(pay(0, 7))
    assert view.said == ("Byam pays 7 HP (12 → 5). Byam is below half, and takes the Jack.",)
    assert (view.fighters[0].jack, view.side) == (True, Side.GRAPPLERS)


def test_the_contests_dice_alone_have_initiative_rolled_from_the_seed(alley):
    view = alley.enter(Dice((19, 19, 18, 5)))
    assert [row.score for row in view.fighters] == [30, 26, 24, 13]
    assert {beat.act.by for beat in view.history.played[0] if beat.before.state.step is Step.INITIATIVE} == {"seed"}


def test_a_turn_may_be_entered_a_point_at_a_time(alley):
    alley.enter(Dice((2, 4, 19, 19, 18, 5)))
    assert alley.enter(Play((Move("pay", 0),), done=False)).side is Side.TARGET
    alley.enter(replace(alley.view().settings, strength="never"))
    assert live_instruction(alley.advice()).startswith("Byam spends no more:")
    view = alley.enter(Play((PASS,)))
    assert (view.side, view.said) == (Side.GRAPPLERS, ("Byam spends no more.",))
    assert live_instruction(alley.advice()).startswith("The grapplers spend nothing:")


@pytest.mark.parametrize(
    ("requests", "cause"),
    [
        ([Dice((7, 4))], "Byam's initiative .d6. must be from 1 to 6, not 7"),
        ([Dice((2, 4, 5, 3))], "2 dice too many"),
        ([Dice((2, 4, 19, 19, 18, 5, 5))], "1 die too many"),
        ([Dice((2, 4)), Dice((Total(32),))], "can't total 32"),
        ([Dice((2, 4, 19, 19, 18, 5)), Dice((3, 3))], "no dice are wanted yet"),
        ([Dice((2, 4, 19, 19, 18, 5)), pay(0, 12)], "Byam can pay only 11 HP here, and must keep 1"),
        ([Dice((2, 4, 19, 19, 18, 5)), Play((Move("lower", 0, 1),) * 6)], "Byam has only 5 excess"),
        ([Dice((2, 4, 19, 19, 18, 5)), Play((PASS, Move("pay", 1)))], "not a legal move"),
        ([Dice((2, 4, 19, 19, 18, 5)), Play((Move("lower", 0, 9),))], "not a legal move"),
        ([Dice((2, 4, 19, 19, 18, 5)), Skip(), Skip()], "can't be skipped"),
        ([Play((Move("pay", 77),))], "not a legal move"),
        ([SetHp(0, 5), SetHp(9, 1)], "no fighter number 9"),
        ([SetHp(0, 5), Undo()], "entered alone"),
        ([Undo()], "nothing to undo"),
        ([Settings(ai="nobody")], "unknown value 'nobody'"),
        ([Settings(strength="exakt")], "Did you mean 'exact'"),
    ],
)
def test_a_refused_entry_changes_nothing(alley, requests, cause):
    before = alley.path.read_bytes()
    with pytest.raises(BadInput, match=cause):
        alley.enter(*requests)
    assert (alley.view().number, alley.path.read_bytes()) == (0, before)


def test_one_undo_takes_back_an_entry_with_the_ais_replies(tmp_path):
    fight = started(duel(), tmp_path / "log", ai="grapplers", strength="all-in")
    before = fight.enter(Dice((1, 6, 19, 17)))
    after = fight.enter(Play((PASS,)))
    assert after.said[1] == "AI: Brel pays 3 HP (4 → 1). Brel is below half, and takes the Jack."
    assert after.state.hp == (4, 1)
    assert position(fight.enter(Undo())) == position(before)


def test_what_was_entered_is_dropped_if_the_ai_acts_at_a_skipped_decision(tmp_path):
    fight = started(duel(), tmp_path / "log", ai="grapplers", strength="all-in")
    fight.enter(Dice((1, 6, 19, 17)))
    view = fight.enter(Play((Move("flee", 0),)))
    assert (view.interrupted, view.step, view.state.hp) == (True, Step.BIDDING, (4, 1))
    assert "The AI acted first" in view.said[-1]


def test_an_undo_does_not_roll_the_dice_again(alley):
    first = alley.enter(Dice()).said
    alley.enter(Undo())
    assert alley.enter(Dice()).said == first


def test_of_many_taps_at_once_on_one_view_only_one_is_entered(alley):
    def tap(_):
        try:
            return alley.enter(Dice((3,)), number=0).number
        except Stale:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert [number for number in pool.map(tap, range(8)) if number] == [1]


def test_two_running_fights_follow_one_log(alley):
    other = RunningFight(Journal(alley.path))
    alley.enter(SetHp(0, 5))
    with pytest.raises(Stale):
        other.enter(SetHp(1, 5), number=0)
    other.enter(SetHp(1, 5), number=other.view().number)
    assert alley.view().state.hp == (5, 5, 5, 12)


def test_a_log_cannot_make_us_run_code(alley, tmp_path, monkeypatch):
    (tmp_path / "planted_agent.py").write_text("def act(observation, mask): return 0")
    monkeypatch.chdir(tmp_path)
    Journal(alley.path).add(replace(alley.view().settings, strength="planted_agent:act"))
    with pytest.raises(BadInput, match="only if --strength names it"):
        RunningFight.resume(alley.path)
    assert "planted_agent" not in sys.modules


@pytest.mark.parametrize("strength", [name for name in strengths() if name != "exact"])
def test_every_strength_plays_a_whole_fight(tmp_path, strength):
    small = strength == "card"  # which searches for its rules first
    fight = started(
        duel() if small else load_scenario("alley"), tmp_path / "log", ai="both", dice="rolled", strength=strength
    )
    assert fight.view().ending


def test_a_tap_that_is_sent_again_is_entered_once(alley):
    first = alley.enter(SetHp(0, 5), number=0, tap="a")
    restarted = RunningFight(Journal(alley.path))
    assert restarted.enter(SetHp(0, 5), number=0, tap="a").number == first.number == 1
    for tap in ("b", None):
        with pytest.raises(Stale):
            restarted.enter(SetHp(0, 5), number=0, tap=tap)


def test_a_change_of_settings_keeps_the_players_and_their_reads(alley):
    typical = alley.view().settings.reads
    named = alley.name_player(0, "stubborn").settings
    assert named.reads.target != typical.target and named.reads.grapplers == typical.grapplers
    assert alley.enter(Settings(ai="none", dice="rolled")).settings == replace(named, dice="rolled")
    assert alley.name_player(0, "").settings.reads == typical


def test_why_explains_a_past_move_of_the_ai_as_it_stood_then(tmp_path):
    fight = started(duel(), tmp_path / "log", ai="grapplers")
    fight.enter(Dice((1, 6, 19, 19)))
    at = next(line.at for line in fight.enter(Play((PASS,))).lines[-1] if line.kind == "ai")
    then = fight.why(at)
    fight.enter(SetHp(1, 1))
    fight.enter(Settings(strength="never"))
    assert fight.why(at) == then and {"Why", "Basis"} <= dict(then).keys()
