"""Advice at the table: the same for the same position, labelled, and honest about what a side doesn't know."""

import re
import threading
from collections import Counter

import pytest
from fight_support import duel, pay, started
from support import DATA

from grapplewise.agents import Advice
from grapplewise.app.running import Dice, HpRange, Join, Play, RunningFight, SetHp, Undo
from grapplewise.files import change_scenario, load_scenario
from grapplewise.reports.advice import advice_json, basis_line, depends_line, live_details, live_instruction
from grapplewise.rules import PASS
from grapplewise.rules.bhakashal.fighter import Fighter
from grapplewise.solver.outlook import Outlook
from grapplewise.solver.search import Search
from grapplewise.solver.solved import SolvedGame


def test_a_position_gets_the_same_advice_from_the_first_question_on(tmp_path):
    threads = threading.active_count()
    fight = started(load_scenario(DATA / "fights" / "watch.toml"), tmp_path / "log")
    for _ in range(12):
        if advice := fight.advice(why=True):
            assert type(advice) is Advice
            first = advice_json(advice, why=True)
            fight.enter(Play(advice.moves))
            fight.advice()
            fight.enter(Undo())
            for asked in (fight, RunningFight.resume(fight.path)):
                assert advice_json(asked.advice(why=True), why=True) == first
        if fight.enter(Play(advice.moves) if advice else Dice()).ending:
            break
    assert threading.active_count() == threads


def test_why_names_the_runner_up_at_its_true_cost_and_says_what_hp_means(tmp_path):
    scenario = duel(rounds=1)
    fight = started(scenario, tmp_path / "log")
    moment = fight.history.now
    search = Search(SolvedGame(moment.fight, scenario.motives), scenario.motives)
    since = Outlook.at(moment.fight, moment.state)
    press_on, give_up = (
        outlook.value(moment.side, scenario.motives.grapplers, since) for _, outlook in search.options(moment.state)
    )
    advice = fight.advice(why=True)
    assert (live_instruction(advice), basis_line(advice)) == ("The grapplers press on.", "Exact for the whole fight.")
    why = dict(live_details(advice))
    assert why["Runner-up"].startswith(f"The grapplers give up: it is {round(press_on - give_up, 2)} HP worse.")
    assert why["Why"] == "In the contest Ansa has a critical on 19; Brel on 19."
    assert "the stake as well as wounds. A win is worth 6 HP to Brel" in why["Figures"]


def test_a_bid_has_its_instruction_and_its_outcome_apart(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log")
    fight.enter(Dice((1, 6, 18, 2)))
    told = advice_json(fight.advice())
    assert (told["instruction"], told["outcome"]) == ("Ansa pays 1 HP (4 → 3)", "one critical beats none.")
    assert (told["line"], told["moves"]) == (f"{told['instruction']}: {told['outcome']}", ["pay 0", "pass"])


@pytest.mark.parametrize("name", ["rescue", "mob"])
def test_an_estimate_says_so_and_is_in_whole_points(tmp_path, name):
    fight, steps = started(load_scenario(DATA / "fights" / f"{name}.toml"), tmp_path / "log"), set()
    while not fight.view().ending:
        if advice := fight.advice(why=True):
            steps.add(fight.history.now.step)
            text = " ".join(text for label, text in live_details(advice) if label != "Motives")
            assert basis_line(advice).startswith("An estimate")
            assert not re.search(r"\d\.\d%|\d\.\d\d HP (less|on)", text), text
        fight.enter(Play(advice.moves) if advice else Dice())
    assert len(steps) >= 4


@pytest.mark.parametrize("system", ["swarm", "mecha"])
def test_another_system_is_advised_with_reasons(tmp_path, system):
    fight = started(change_scenario(system, {"encounter.rounds": 2}), tmp_path / "log")
    advice = fight.advice(why=True)
    assert advice.exact and advice.options[1].gap > 0
    assert f"is {round(advice.options[1].gap, 2)} HP worse" in " ".join(text for _, text in live_details(advice))


def test_one_who_joins_is_weighed_at_once(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log")
    alone = fight.advice().p["held"]
    fight.enter(Join(Fighter("Corm", 2, level=6)))
    assert fight.advice().p["held"] > alone


def test_the_chosen_strength_is_the_ais_and_not_its_opponents_advice(tmp_path):
    against = started(duel(), tmp_path / "against", ai="target", strength="never")
    advised = started(duel(), tmp_path / "advised", strength="never")
    assert basis_line(against.advice()) == "Exact for the whole fight."
    assert basis_line(advised.advice()) == "What the agent never would do."


def test_a_past_move_of_the_ai_is_explained_from_its_own_position(tmp_path):
    fight = started(duel(rounds=1), tmp_path / "log", ai="target", strength="never")
    fight.enter(Dice((1, 6, 18, 2)))
    fight.enter(Play((PASS,)))
    at = next(at for at, beat in enumerate(fight.history.beats) if beat.before.bidding)
    why = dict(fight.why(at))
    moment, motives = fight.history.beats[at].before, fight.history.first.motives
    search, since = Search(SolvedGame(moment.fight, motives), motives), Outlook.at(moment.fight, moment.state)
    passing, paying = (each.value(moment.side, motives.target, since) for _, each in search.options(moment.state))
    assert why["Why"] == f"It is what never does. It is {round(paying - passing, 2)} HP worse."
    assert why["Advised"].startswith("Ansa pays 1 HP (4 → 3).")


def behind_by_2(tmp_path, name, *requests):
    fight = started(duel(rounds=1, motives={"target": "desperate", "grapplers": "desperate"}), tmp_path / name)
    fight.enter(Dice((6, 1)), Dice((20, 18)), *requests)
    return fight


def test_a_range_says_whether_the_advice_depends_on_it(tmp_path):
    knowing = {hp: behind_by_2(tmp_path, f"hp {hp}", SetHp(0, hp)).advice().moves for hp in range(1, 5)}
    assert len(set(knowing.values())) > 1
    advice = behind_by_2(tmp_path, "wide", HpRange(0, 1, 4)).advice()
    assert {guess.hp[0]: guess.better or advice.moves for guess in advice.ranges.guesses} == knowing
    assert depends_line(advice).startswith("It depends on Ansa's HP")
    narrow = behind_by_2(tmp_path, "narrow", HpRange(0, 1, 1)).advice()
    assert (narrow.moves, depends_line(narrow)) == (knowing[1], "It does not depend on Ansa's HP, at 1.")


def test_within_a_range_nothing_peeks_at_the_true_hp_and_each_turn_has_one_cost(tmp_path):
    fights = [behind_by_2(tmp_path, str(hp), SetHp(0, hp), HpRange(0, 1, 4)) for hp in (1, 4)]
    low, high = (advice_json(fight.advice(why=True), why=True) for fight in fights)
    assert low == high
    costs = re.findall(
        r"(Brel [^:.]*): it is (?:.*? worse|just as good)",
        " ".join([low["depends"], *(text for _, text in low["why"])]),
    )
    assert costs and max(Counter(costs).values()) == 1
    assert "HP better" not in low["depends"]


def test_a_range_moves_with_the_hp_and_may_pass_the_maximum(tmp_path):
    fight = behind_by_2(tmp_path, "log", HpRange(0, 3, 40), Play((PASS,)))
    assert depends_line(fight.advice()) is None  # he knows his own
    assert fight.enter(pay(0)).fighters[0].believed == (2, 39)
    advice = fight.advice()
    assert "tried at 16 values" in depends_line(advice)
    assert advice.ranges.guesses[-1].hp == (39,)
