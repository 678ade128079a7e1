"""The evaluator, the lookahead over it, and its playouts."""

import json
from functools import reduce
from itertools import islice, product
from random import Random
from statistics import fmean

import numpy as np
import pytest
from support import DATA, scenario, with_a_critical

from grapplewise.agents import advise
from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files import change_scenario, load_scenario
from grapplewise.reports import advice_text
from grapplewise.rules import CHANCE, PASS, BadInput, Move, Result, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import Bidding, Stage
from grapplewise.rules.bhakashal.fight import Position, Step
from grapplewise.rules.compiled.functions import UNITS
from grapplewise.rules.game import draw
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.bidding.table import table_work
from grapplewise.solver.bidding.turn import Turn
from grapplewise.solver.budget import ADVICE_BUDGET
from grapplewise.solver.fight.estimated import lookahead, network, playouts
from grapplewise.solver.fight.estimated.fight import EstimatedFight, search_with
from grapplewise.solver.fight.estimated.rolls import Groups, group_rolls
from grapplewise.solver.fight.exact.solved import SolvedFight
from grapplewise.solver.fight.match import Forecast
from grapplewise.solver.outlook import ANY_MARK, Z95
from grapplewise.solver.solved import SolvedGame

SOLVED = json.loads((DATA / "solved-fights.json").read_text())


def real(name, **changes):
    return change_scenario(DATA / "fights" / f"{name}.toml", changes)


def estimated(case):
    """With a network of its own, so that it has searched nothing yet."""
    return EstimatedFight(case.setup.fight(), case.motives, network.shipped_network().copied())


def luck(take_out, estimate, *arguments):
    take_out(search_with(estimate.network), estimate.match, *arguments, total := Forecast())
    return np.array(total.at)


def states_of(estimate, fights):
    game = estimate.game
    for seed in range(fights):
        rng, state = Random(seed), game.start()
        while (mover := game.mover(state)) is not None:
            yield state
            if mover is CHANCE:
                state = game.after_roll(state, draw(game.chances(state), rng))
            else:
                state = reduce(game.after, estimate.turn(state), state)


def test_the_shipped_weights_are_small_and_others_are_refused(tmp_path, monkeypatch):
    assert network.SHIPPED.stat().st_size < 5_000_000
    weights = network.load_weights(network.SHIPPED)
    with monkeypatch.context() as patch:
        patch.setitem(network._ABOUT, "inputs", "other-inputs")
        (tmp_path / "other").write_bytes(network.save_weights(weights))
    (tmp_path / "damaged").write_bytes(b"\x80\x04")
    for name, cause in (("other", "other-inputs"), ("damaged", "can't be read")):
        with pytest.raises(BadInput, match=cause):
            network.load_weights(tmp_path / name)


def test_its_chances_are_near_those_of_fights_that_it_never_saw():
    misses = []
    for case in SOLVED:
        advisor = Advisor(load_scenario(case["scenario"]), estimate=True)
        quoted = advisor.outlook(advisor.game.start()).p
        misses.append(max(abs(quoted[result] - chance) for result, chance in case["answer"]["p"].items()))
    assert fmean(misses) < 0.025
    assert max(misses) < 0.07


def test_a_quoted_chance_follows_the_fights_that_are_played_when_the_network_is_wrong():
    case, weights = real("toughs"), dict(network.load_weights(network.SHIPPED))
    weights["out.bias"] = weights["out.bias"] + np.eye(network.OUTPUTS)[0] * 0.8
    estimate = EstimatedFight(case.setup.fight(), case.motives, network.network_of(weights))
    searched = estimate.outlook(start := estimate.game.start())
    played = estimate.played_out(start, fights=500)[0].outlook.escaped
    assert searched.escaped > played + 0.1
    assert estimate.quoted(start, searched).escaped == pytest.approx(played, abs=0.05)


def test_advice_quotes_the_advisors_chances_and_never_makes_a_certain_ending_doubtful():
    case = real("runner")
    for scores in ([23, 14, 12], [14, 30, 30]):
        advice = advise(case, scores=scores, answers="target", round=2, against="best")
        advisor = Advisor(case)
        state = advisor.fight.in_bidding(2, advice.bidding.position.bidding)
        assert advice.outlook.p == pytest.approx(advisor.outlook(state).p)
        assert advice.options[0].value == pytest.approx(advice.value["target"])
        assert (advice.p["escaped"] == 1) == (scores[0] == 23)


def test_a_biddings_endings_are_the_evaluators_own_where_they_are_sampled():
    estimate = estimated(real("watch"))
    bidding = Bidding((24,) * 4, estimate.setup.hp, (0,) * 4, Side.TARGET, Stage.SPENDING, False)
    endings, hp = estimate.endings(estimate.fight.in_bidding(1, bidding)), estimate.setup.hp
    for paid, each, result in product((0, 3, 12), (0, 1, 4), Result):
        left = (hp[0] - paid, *(own - each for own in hp[1:]))
        direct = estimate.after_result(estimate.fight.in_bidding(1, bidding._replace(hp=left)), result)
        assert endings.ranked[endings.rank(result, left)][:7] == pytest.approx(direct[:7], abs=1e-6)


def test_with_exact_values_at_its_ends_the_search_finds_nearly_the_best_moves(monkeypatch):
    case = load_scenario(SOLVED[0]["scenario"])
    exact, estimate = SolvedFight(case.setup.fight(), case.motives), estimated(case)

    def judge(_, __, state, ___, forecast):
        forecast.at[:] = exact.outlook(Position(state.copied()))

    monkeypatch.setattr(lookahead, "judge", judge)
    for unit in UNITS:
        if unit.function.__module__ == lookahead.__name__:
            monkeypatch.setattr(unit, "run", unit.function)  # as plain Python, it calls the `judge` above
    given_away = 0
    for state in states_of(estimate, 30):
        if isinstance(side := exact.game.mover(state), Side):
            best, played = exact.outlook(state), exact.after_turn(state, estimate.turn(state))
            motive = case.motives[side]
            given_away += (best.value(side, motive, ANY_MARK) - played.value(side, motive, ANY_MARK)) / motive.stake
    assert 0 <= given_away / 30 < 0.02


@pytest.mark.parametrize("name", ["rescue", "mob"])
def test_a_position_gets_the_same_advice_whatever_was_asked_before(name):
    used = estimated(real(name))
    decisions = [state for state in states_of(used, 2) if used.game.mover(state) is not CHANCE]
    answers = {state: (used.turn(state), used.outlook(state)) for state in Random(0).sample(decisions, 12)}
    for state, (turn, outlook) in answers.items():
        fresh = estimated(real(name))
        assert fresh.turn(state) == turn
        assert fresh.outlook(state) == pytest.approx(outlook, abs=1e-9)


def test_grouped_rolls_cover_every_roll_at_its_own_chance_and_their_luck_averages_to_nothing():
    estimate, steps = estimated(real("take-alive")), set()
    for state in states_of(estimate, 5):
        if estimate.game.mover(state) is CHANCE and state.step not in (*steps, Step.CONTEST, Step.INITIATIVE):
            steps.add(state.step)
            chances, groups = estimate.game.chances(state), Groups()
            group_rolls(estimate.fight.facts, state.state, groups)
            highest = groups.highest[: groups.count]
            assert highest[-1] == chances[-1][0]
            for low, high, roll, chance in zip([-1, *highest], highest, groups.roll, groups.chance, strict=False):
                assert low < roll <= high
                assert sum(p for each, p in chances if low < each <= high) == pytest.approx(chance)
            mean = sum(p * luck(playouts._take_out_luck, estimate, state.state, roll) for roll, p in chances)
            assert mean == pytest.approx(0, abs=1e-9)
    assert steps >= {Step.ATTACK, Step.DAMAGE, Step.SAVE}


def test_a_contests_luck_averages_to_nothing():
    estimate = estimated(scenario({"hp": 9, "level": 8}, [{"hp": 7, "level": 9}], encounter={"rounds": 1}))
    state = next(state for state in states_of(estimate, 1) if state.step is Step.CONTEST)
    rolls = (playouts._Shown(2, dice) for dice in product(range(1, 21), repeat=2))
    lucks = np.array([luck(playouts._take_out_luck_of_all, estimate, state.state, each) for each in rolls])
    assert lucks.mean(axis=0) == pytest.approx(0, abs=1e-9)
    assert lucks[:, 0].std() > 0.2


def test_playouts_have_less_luck_than_their_endings_and_repeat_exactly():
    runner = real("runner")
    estimate = estimated(runner)
    start = estimate.game.start()
    escapes = [each[0] for each, _ in islice(estimate.playouts(start), 100)]
    mean = fmean(escapes)
    assert np.std(escapes) < 0.8 * (mean * (1 - mean)) ** 0.5
    samples = [estimated(runner).played_out(start, fights=100) for _ in "12"]
    assert samples[0] == samples[1]
    assert samples[0][0].outlook.escaped == pytest.approx(mean, abs=0.02)


def test_an_interval_holds_the_figure_of_many_more_fights_about_95_times_in_100():
    estimate = estimated(real("toughs"))
    escapes = np.array([each[0] for each, _ in islice(estimate.playouts(estimate.game.start()), 2000)]).reshape(20, 100)
    sample, _ = estimate.played_out(estimate.game.start(), fights=100)
    margins = Z95 * escapes.std(axis=1, ddof=1) / 10
    assert np.diff(sample.interval[Result.ESCAPED]) == pytest.approx(2 * margins[0])
    assert np.sum(np.abs(escapes.mean(axis=1) - escapes.mean()) <= margins) >= 17


@pytest.mark.parametrize("name", ["watch", "toughs", "bear"])
def test_the_searchs_own_bid_is_as_good_as_that_of_the_table_of_every_bid(name):
    estimate, given_away = estimated(real(name)), []
    contest = SolvedGame(Contest(estimate.setup), estimate.motives)
    for state in states_of(estimate, 12):
        if (bidding := state.bidding) and table_work(contest, bidding).fits(ADVICE_BUDGET.part(0.1)):
            table = SolvedPosition(contest, bidding, ADVICE_BUDGET, endings=estimate.endings(state))
            after = Turn.of(bidding, estimate.turn(state)).after(bidding, contest.rules)
            side, motive = bidding.turn, estimate.motives[bidding.turn]
            best, own = (table.outlook(each).value(side, motive, ANY_MARK) for each in (bidding, after))
            given_away.append((best - own) / motive.stake)
    assert len(given_away) >= 10
    assert fmean(given_away) < 0.01


def test_a_faster_target_pays_2_hp_for_a_certain_escape():
    estimate = estimated(real("runner"))
    bidding = Bidding((23, 14, 12), estimate.setup.hp, (0, 0, 0), Side.TARGET, Stage.ANSWERING, True)
    state = estimate.fight.in_bidding(4, bidding)
    assert estimate.turn(state) == [Move("pay", 0), Move("pay", 0), PASS]
    assert estimate.outlook(state).escaped == pytest.approx(1)


def test_every_effect_that_changes_the_fight_is_valued_apart_from_no_effect():
    case = real("watch", **{"target.weapon": {"kind": "bow"}, "target.class": "Seer", "grapplers.class": "Vox"})
    estimate = estimated(case)
    worth = dict(estimate.options(with_a_critical(estimate.fight, estimate.game.start(), 0, 1, Step.RECOVER, 1)))
    assert {"remain", "stun", "blind", "wind", "jam"} <= {move.detail for move in worth}
    assert [move for move, outlook in worth.items() if outlook == worth[PASS]] == [PASS]


def test_the_search_foresees_that_a_giant_will_pay_to_shrug_off_an_effect():
    estimate = estimated(real("giant"))
    critical = with_a_critical(estimate.fight, estimate.game.start(), 0, 1, Step.RECOVER, 1)
    assert estimate.outlook(critical).escaped == pytest.approx(
        estimate.played_out(critical, fights=200)[0].outlook.escaped, abs=0.1
    )


def test_a_fight_unlike_its_training_says_so():
    advisor = Advisor(real("dagger", **{"target.level": 14, "grapplers.level": 6}))
    start = advisor.game.start()
    assert "not trained on levels above 12" in advisor.method().method
    assert sum(advisor.outlook(start).p.values()) == pytest.approx(1)
    assert "not trained on levels" in advice_text(advise(advisor.scenario, scores=[20] * 5, opens="target"))
    assert "not trained" not in Advisor(real("dagger")).method().method
