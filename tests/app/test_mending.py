"""A wrong die or turn is corrected where it stands, and what came after it is replayed or listed."""

from contextlib import suppress
from random import Random

import pytest
from fight_support import duel, pay, play_at_random, position, started
from hypothesis import given, settings
from hypothesis import strategies as st

from grapplewise.app.running import Dice, Join, Mend, Play, Redo, Replay, RunningFight, SetHp, Skip, Undo
from grapplewise.files import load_scenario
from grapplewise.files.replay import Journal
from grapplewise.rules import PASS, BadInput, Move
from grapplewise.rules.bhakashal.fighter import Fighter

STRIKE = Play((Move("strike", 0, 1),))


def at(view, words):
    return next(line.at for entry in view.lines for line in entry if words in line.text)


def told(view):
    return [line for entry in view.story for line in entry]


def entered(fight, *entries):
    return [fight.enter(*(entry if isinstance(entry, list) else [entry])) for entry in entries][-1]


@pytest.fixture
def fight(tmp_path):
    return started(duel(rounds=3), tmp_path / "log")


def test_a_mended_die_gives_the_fight_that_the_right_die_would_have(fight, tmp_path):
    later = [pay(0, 1), Skip(), [STRIKE, Dice((7,))], Dice((1,)), SetHp(0, 2), Dice((2, 5))]
    wrong = entered(fight, Dice((1, 6, 19, 3)), *later)
    right = entered(started(duel(rounds=3), tmp_path / "right"), Dice((1, 6, 19, 8)), *later)
    mended = fight.enter(Mend(at(wrong, "Brel, grapple"), Dice((8,))))
    assert (position(mended), mended.left_out) == (position(right), ())
    assert position(RunningFight(Journal(fight.path)).view()) == position(right)
    assert position(fight.enter(Undo())) == position(wrong)
    assert position(fight.enter(Redo())) == position(right)


def test_what_no_longer_fits_is_listed_and_the_rest_is_kept(fight):
    view = entered(fight, Dice((1, 6, 19, 3)), [STRIKE, Dice((9,))], Dice((2,)), Dice((2, 5)))
    view = fight.enter(Mend(at(view, "attack on Brel"), Dice((1,))))
    assert view.left_out == ("Ansa, damage to Brel: 2. Brel takes 2. Brel has 2 HP. Round 2 begins.",)
    assert view.said[-1] == f"No longer fits: {view.left_out[0]}"
    assert (view.state.hp, view.round) == ((4, 4), 2) and "Ansa, initiative: 2." in told(view)
    assert RunningFight(Journal(fight.path)).view().left_out == view.left_out


def test_entries_wait_for_a_die_that_the_mend_calls_for_and_then_are_put_back(fight):
    view = entered(fight, Dice((1, 6, 19, 3)), [STRIKE, Dice((1,))], Dice((2, 5)), Dice((4, 5)))
    view = fight.enter(Mend(at(view, "attack on Brel"), Dice((13,))))
    assert (str(view.step), len(view.left_out), view.can_replay) == ("damage", 4, False)
    with pytest.raises(BadInput, match="nothing that was left out fits here"):
        fight.enter(Replay())
    assert fight.enter(Dice((1,))).can_replay
    view = fight.enter(Replay())
    assert (view.state.hp, [row.score for row in view.fighters], view.left_out) == ((4, 2), [10, 11], ())
    assert fight.enter(Undo()).can_replay


def test_later_overrules_and_reinforcements_outlast_a_mend_that_stops_the_replay(fight):
    view = entered(fight, Dice((1, 6, 19, 3)), [STRIKE, Dice((1,))], Dice((2, 5)), Dice((19, 5)), pay(0, 1))
    view = entered(fight, Join(Fighter("Oska", 5)), SetHp(0, 2))
    view = fight.enter(Mend(at(view, "attack on Brel"), Dice((13,))))
    assert (str(view.step), [row.name for row in view.fighters]) == ("damage", ["Ansa", "Brel", "Oska"])
    assert view.state.hp[0] == 3  # the GM took 1 HP, and the other was paid in a turn that is left out
    assert not any(line.startswith("GM") for line in view.left_out)


def test_excess_that_was_tapped_before_the_hp_is_kept_if_the_hp_now_buys_it(fight):
    turn = Play((Move("lower", 0, 1), Move("pay", 0), Move("pay", 0)))
    view = entered(fight, Dice((1, 6, 20, 19)), turn)
    view = fight.enter(Mend(at(view, "Ansa, grapple"), Dice((19,))))
    assert ([row.score for row in view.fighters], view.state.hp, view.left_out) == ([26, 24], (2, 4), ())


def test_turns_are_kept_when_a_mend_has_the_other_side_open(tmp_path):
    fight = started(duel(house_rules={"hp_on_initiative": False}), tmp_path / "log")
    view = entered(fight, Dice((2, 3, 19, 19)), pay(0, 1), pay(1, 2))
    view = fight.enter(Mend(at(view, "Ansa, initiative"), Dice((6,))))
    assert (view.state.hp, view.left_out) == ((3, 2), ())


def test_a_spend_that_has_become_too_dear_stops_the_replay_there(fight):
    view = entered(fight, Dice((1, 6, 19, 19)), pay(0, 1), pay(1, 2), pay(0, 2), Play((PASS,)))
    view = fight.enter(Mend(at(view, "Ansa pays 1"), pay(0, 2)))
    assert (view.state.hp, view.side) == ((2, 2), "target")
    assert [line.partition(" (")[0].partition(".")[0] for line in view.left_out] == [
        "Ansa pays 2 HP",
        "Brel spends nothing",
    ]


def test_a_turn_that_was_tapped_a_point_at_a_time_is_mended_whole(fight):
    point = Play((Move("pay", 0),), done=False)
    view = entered(fight, Dice((1, 6, 19, 19)), point, point, Play((PASS,)), pay(1, 3))
    view = fight.enter(Mend(at(view, "(3 → 2)"), pay(0, 1)))
    assert (view.state.hp, view.left_out) == ((3, 1), ())


def test_the_ai_thinks_again_only_where_nobody_has_answered_it(tmp_path):
    fight = started(duel(), tmp_path / "log", ai="grapplers", strength="all-in")
    view = entered(fight, Dice((1, 6, 19, 17)), Play((PASS,)))
    assert view.state.hp == (4, 1)
    view = fight.enter(Mend(at(view, "Brel, grapple"), Dice((19,))))
    assert view.state.hp == (4, 3) and view.left_out[0].startswith("AI: Brel pays 3 HP")
    view = fight.enter(Play((PASS,)))
    assert fight.enter(Mend(at(view, "Brel, grapple"), Dice((20,)))).state.hp == (4, 3)


def test_another_move_can_be_played_in_place_of_the_ais(tmp_path):
    fight = started(duel(), tmp_path / "log", ai="grapplers", strength="all-in")
    view = entered(fight, Dice((1, 6, 19, 17)), Play((PASS,)))
    (line,) = (line for line in view.lines[-1] if line.kind == "ai")
    assert (fight.view(line.at).side, fight.view(line.at).state.hp) == ("grapplers", (4, 4))
    view = fight.enter(Mend(line.at, Play((PASS,))))
    assert (str(view.step), view.state.hp) == ("escape", (4, 4))


@pytest.mark.parametrize(
    ("mend", "cause"),
    [
        (Mend(99, Dice((1,))), "no such line"),
        (Mend(-1, Dice((1,))), "no such line"),
        (Mend(1, Dice((7,))), "from 1 to 6"),
        (Mend(1, Dice((1,))), "so already"),
        (Mend(1, pay(0)), "that line is a die"),
        (Mend(0, Dice((3,))), "that line is a turn"),
        (Mend(0, pay(0)), "not a legal move"),
        (Mend(3, Dice((3,))), "overrule is not mended"),
    ],
)
def test_a_refused_mend_changes_nothing(fight, mend, cause):
    entered(fight, Dice((1, 6)), SetHp(0, 3))
    before = fight.path.read_bytes()
    with pytest.raises(BadInput, match=cause):
        fight.enter(mend)
    assert fight.path.read_bytes() == before


@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), ai=st.sampled_from(["none", "target", "grapplers"]))
def test_any_mend_keeps_or_lists_every_later_die_and_can_be_undone(tmp_path_factory, seed, ai):
    log, rng = tmp_path_factory.mktemp("fight") / "log", Random(seed)
    fight = started(load_scenario("byam"), log, ai=ai, strength="random", seed=seed)
    before = play_at_random(fight, seed, entries=25)[-1]
    lines = [line for entry in before.lines for line in entry if line.kind]
    for line in rng.sample(lines, min(3, len(lines))):
        then = fight.view(line.at)
        with suppress(BadInput):
            after = fight.enter(Mend(line.at, Play((rng.choice(then.choices).move,)) if then.side else Dice((2,))))
            dice = [
                sum(isinstance(beat.what, int) for beat in (*view.history.beats, *view.history.left_out))
                for view in (before, after)
            ]
            assert dice[0] == dice[1]
            assert position(RunningFight(Journal(log)).view()) == position(after)
            assert position(fight.enter(Undo())) == position(before)
