"""The advisor for whole fights."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from support import pair, with_a_critical

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files.scenario import change_scenario
from grapplewise.rules import CHANCE, Side
from grapplewise.rules.bhakashal.fight import Step, overrules
from grapplewise.rules.bhakashal.fight.actions import EXTRA_DAMAGE
from grapplewise.rules.game import draw
from grapplewise.solver import Outlook


def test_solving_reports_progress_and_is_shared():
    case, shares = pair({"ac": 3}), []
    advisor = Advisor(case, wait=True)
    advisor.prepare(shares.append)
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    assert Advisor(case, wait=True).valuer().solution is advisor.valuer().solution


def test_exact_tables_are_chosen_by_size_and_by_what_is_asked():
    small, alley = pair(rounds=1), change_scenario("alley", {"house_rules.effects": "simple"})
    assert [Advisor(small, **how).method().exact for how in ({}, {"estimate": True})] == [True, False]
    assert [Advisor(alley, **how).method().exact for how in ({}, {"wait": True})] == [False, True]


def test_threads_that_share_an_advisor_get_the_same_answers():
    advisor = Advisor(pair({"ac": 1}))
    states = [advisor.fight.at_round(number, holders=holders) for number in (1, 2, 3) for holders in ([], [1], [1, 2])]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(advisor.options, states))
    assert together == [*map(Advisor(advisor.scenario).options, states)]


def test_healing_past_the_solved_hp_solves_again():
    hurt, hale = (Advisor(pair(target), wait=True) for target in ({"hp": 2, "max_hp": 12}, {"hp": 12}))
    healed = overrules.set_hp(hurt.fight, hurt.fight.start(), 0, 9)
    assert not hurt.valuer().covers(healed)
    assert hurt.method(healed).exact
    assert hurt.outlook(healed) == pytest.approx(hale.outlook(healed), abs=1e-9)


def test_only_the_plain_simple_game_is_called_exact():
    simple, full = Advisor(pair(), wait=True), Advisor(pair(rules={}), wait=True)
    assert simple.method().exact
    assert "evaluator" in full.method().estimated
    assert not simple.method(overrules.set_bonus(simple.fight, simple.fight.start(), 1, "attack", 2)).exact


def worth_of_effects():
    """To the grapplers, in the last round of a hold: each effect of a critical, and the position before the choice."""
    advisor = Advisor(pair({"hp": 14}, rules={}))
    held = advisor.fight.at_round(3, holders=[1])
    state = with_a_critical(advisor.fight, held, 2, 0, Step.HOLDER)
    since, motive = Outlook.at(advisor.fight, state), advisor.scenario.motives.grapplers
    worth = {move.detail: each.value(Side.GRAPPLERS, motive, since) for move, each in advisor.options(state)}
    return worth, advisor.valuer().outlook(state).value(Side.GRAPPLERS, motive, since)


@pytest.mark.xfail(strict=True, reason="the shipped evaluator puts Wind up to 0.4 HP above the other two")
def test_a_critical_effect_is_worth_what_it_does_to_the_next_contest():
    worth, _ = worth_of_effects()
    assert min(worth["knock_down"], worth[EXTRA_DAMAGE.detail]) > worth["wind"]


def test_the_best_effect_in_a_hold_is_the_one_that_costs_the_target_his_boost():
    worth, before = worth_of_effects()
    assert max(worth, key=worth.get) == "disorient"
    assert before == pytest.approx(max(worth.values()), abs=0.03)


def test_a_target_who_cant_get_away_in_the_last_round_strikes_as_best_play_does():
    exact, estimate = (Advisor(pair({"hp": 14}), **{how: True}) for how in ("exact", "estimate"))
    state = exact.fight.at_step(exact.fight.at_round(3), Step.ESCAPE)
    assert estimate.turn(state) == exact.turn(state)
    assert estimate.turn(state)[0].verb == "strike"


def test_every_state_of_a_wild_full_fight_gets_legal_advice():
    potion = {"name": "potion", "heals": "1d4"}
    case = pair({"hp": 5, "max_hp": 7, "weapon": "dagger"}, rules={}, morale=12, timed_actions=[potion])
    advisor, rng, seen = Advisor(case), Random(3), set()
    engine = advisor.fight
    for _ in range(12):
        state = engine.start()
        while (mover := engine.mover(state)) is not None:
            seen.add(state.step)
            assert sum(advisor.outlook(state).p.values()) == pytest.approx(1)
            if mover is CHANCE:
                state = engine.after_roll(state, draw(engine.chances(state), rng))
                continue
            advised = advisor.turn(state)
            wild = [rng.choice([move for move in engine.moves(state) if move.verb != "give_up"])]
            for move in wild if rng.random() < 0.5 or state.step is Step.GIVE_UP else advised:
                assert move in engine.moves(state)
                state = engine.after(state, move)
    assert {Step.EFFECT, Step.BREAK_OFF, Step.HOLDER, Step.RACE} <= seen
