"""Advice at the table: at once, labelled, and honest about what a side doesn't know."""

import threading
import time

import pytest
from fight_support import duel, pay, play_at_random, started

from grapplewise.agents.advisor.fight_advisor import Cancelled, FightAdvisor
from grapplewise.agents.advisor.live import Basis
from grapplewise.agents.advisor.live.thumb import rule_of_thumb
from grapplewise.agents.advisor.live.turns import after
from grapplewise.app.running import Dice, HpRange, Join, Play, RunningFight, SetHp, Settings
from grapplewise.files import load_scenario
from grapplewise.rules import PASS
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.rules.bhakashal.fighter import Fighter
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.search import Search
from grapplewise.solver.solved import SolvedGame


@pytest.fixture
def slow_solver(monkeypatch):
    """No solve ends until the event is set."""
    may_end, prepare = threading.Event(), FightAdvisor.prepare

    def held_up(self, progress=None, cancel=None, state=None):
        while not may_end.wait(0.01):
            if cancel.is_set():
                raise Cancelled
        prepare(self, progress, cancel, state)

    monkeypatch.setattr(FightAdvisor, "prepare", held_up)
    yield may_end
    may_end.set()


def settled(fight):
    for _ in range(6000):
        if not (tip := fight.advice()).provisional:
            return tip
        time.sleep(0.02)
    raise AssertionError("the whole fight was never solved")


def test_the_table_never_waits_for_the_whole_fight_and_is_told_so(tmp_path, slow_solver):
    fight = RunningFight.start(duel(), tmp_path / "log", Settings(ai="grapplers"))
    assert fight.view().said == ("AI (by rule of thumb): The grapplers press on.",)
    fight.enter(Dice((1, 6, 19, 19)))
    quick = fight.advice()
    assert quick.basis == "Exact for this one contest, while the whole fight is being solved."
    assert (quick.provisional, quick.why()[0][0]) == (True, "Why")

    slow_solver.set()
    assert settled(fight).basis == "Exact for the whole fight."

    slow_solver.clear()
    fight.enter(Join(Fighter("Corm", 2)))
    assert (fight.advice().counsel.basis, fight.advice().provisional) == (Basis.CONTEST, True)
    slow_solver.set()
    assert settled(fight).counsel.scenario.setup.grapplers[1].name == "Corm"
    fight.close()


def test_a_solver_that_fails_leaves_quick_advice_and_says_why(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr(FightAdvisor, "prepare", fail)
    tip = started(duel(), tmp_path / "log").advice()
    assert tip.basis == "A rule of thumb, and not the whole fight: there is not enough memory to solve it."


def test_why_names_the_runner_up_at_its_true_cost(tmp_path):
    scenario = duel(rounds=1)
    fight = started(scenario, tmp_path / "log")
    view = fight.view()
    search, since = (
        Search(SolvedGame(view.fight, scenario.motives), scenario.motives),
        Outlook.at(view.fight, view.state),
    )
    press_on, give_up = (
        outlook.value(view.side, scenario.motives.grapplers, since) for _, outlook in search.options(view.state)
    )
    tip = fight.advice()
    assert tip.line == "The grapplers press on."
    assert dict(tip.why())["Runner-up"].startswith(
        f"The grapplers give up: it gives away {round(press_on - give_up, 2)} HP."
    )


def test_the_chosen_strength_is_the_ais_and_not_its_opponents_advice(tmp_path):
    against = started(duel(), tmp_path / "against", ai="target", strength="never")
    advised = started(duel(), tmp_path / "advised", strength="never")
    assert against.advice().basis == "Exact for the whole fight."
    assert advised.advice().basis == "What the agent never would do."


def behind_by_2(tmp_path, name, *requests):
    fight = started(duel(rounds=1, motives={"target": "desperate", "grapplers": "desperate"}), tmp_path / name)
    fight.enter(Dice((6, 1)), Dice((20, 18)), *requests)
    return fight


def test_a_range_says_whether_the_advice_depends_on_it(tmp_path):
    knowing = {hp: behind_by_2(tmp_path, f"hp {hp}", SetHp(0, hp)).advice().moves for hp in range(1, 5)}
    assert len(set(knowing.values())) > 1
    tip = behind_by_2(tmp_path, "wide", HpRange(0, 1, 4)).advice()
    assert {case.hp[0]: case.best for case in tip.counsel.hedge.cases} == knowing
    assert tip.depends.startswith("It depends on Ansa's HP")
    narrow = behind_by_2(tmp_path, "narrow", HpRange(0, 1, 1)).advice()
    assert (narrow.moves, narrow.depends) == (knowing[1], "It does not depend on Ansa's HP, at 1.")


def test_within_a_range_the_advice_does_not_peek_at_the_true_hp(tmp_path):
    tips = [behind_by_2(tmp_path, str(hp), SetHp(0, hp), HpRange(0, 1, 4)).advice() for hp in (1, 4)]
    assert (tips[0].moves, tips[0].depends) == (tips[1].moves, tips[1].depends)


def test_a_range_moves_with_the_hp_and_may_pass_the_maximum(tmp_path):
    fight = behind_by_2(tmp_path, "log", HpRange(0, 3, 40), Play((PASS,)))
    assert fight.advice().depends is None  # he knows his own
    assert fight.enter(pay(0)).fighters[0].believed == (2, 39)
    tip = fight.advice()
    assert tip.counsel.basis is Basis.CONTEST
    assert "tried at 16 values" in tip.depends


def test_a_rule_of_thumb_is_a_whole_legal_turn_at_every_kind_of_decision(tmp_path):
    scenario, steps = load_scenario("byam"), set()
    for seed in range(12):
        for view in play_at_random(started(scenario, tmp_path / str(seed), seed=seed), seed, 70):
            if view.side and view.step is not Step.BIDDING:
                moves, _ = rule_of_thumb(view.moment, scenario.motives)
                assert moves[-1] == PASS or not view.moment.same_turn(after(view.moment, moves))
                assert after(view.moment, moves) != view.moment
                steps.add(view.step)
    assert len(steps) >= 12
