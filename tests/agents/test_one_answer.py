"""Whoever asks what a side should do gets the same answer, over random fights and the positions that they reach."""

from random import Random

import pytest
from fight_support import started
from web_support import served

from grapplewise.agents import advise, make_policy, solve
from grapplewise.agents.advisor.questions import outlook
from grapplewise.agents.advisor.review import review
from grapplewise.app.running import Dice, HpRange, Play
from grapplewise.files import load_scenario
from grapplewise.files.log.acts import spelt
from grapplewise.reports.advice import read_line
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal.bidding import NO_ROLL, Stage
from grapplewise.solver.bidding.turn import Turn
from grapplewise.solver.fight.random_fights import random_fight
from grapplewise.solver.play.bout import Bout

SEEDS = range(36)


def any_fight(seed):
    return load_scenario(random_fight(Random(seed), odd=0.5))


def typed(moment, **more):
    """`advise`, told what a GM can type of this position."""
    bidding, state = moment.bidding, moment.state.state
    turn = {"opens" if bidding.stage is Stage.SPENDING else "answers": bidding.turn.value}
    told = {"round": moment.round, "boosts": state.boosts, "pursuits": state.pursuits, "spent": bidding.spent}
    told |= {"held_for": max(1, state.held_for) if bidding.held else None, "hp": moment.hp}
    scores = [None if score == NO_ROLL else score for score in bidding.scores]
    return advise(more.pop("scenario"), scores=scores, **turn | told | more, what_ifs=False)


def can_be_typed(history):
    """Nobody has a condition, has used a timed action, or has shown his habits in an earlier contest."""
    state = history.now.state
    biddings = [beat for beat in history.beats if beat.before.bidding and beat.what == PASS]
    fresh = len(biddings) <= (history.now.bidding.stage is Stage.ANSWERING)
    return fresh and not state.marks and state.timed == history.start.state.timed and not state.state.boosted


def bids(fight, rng):
    """Each history at which the table is to bid, as it makes some of its bids at random."""
    while not fight.view().ending and fight.view().number < 60:
        advice = fight.advice()
        if advice and advice.bid:
            yield fight.history, advice
        careless = advice and advice.bid and advice.bid.lead and rng.random() < 0.3
        fight.enter(Play((*advice.bid.lead.move.moves, PASS) if careless else advice.moves) if advice else Dice())


def test_advise_the_advice_in_play_the_page_and_adaptive_agree(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPPLEWISE_DATA", str(tmp_path))
    compared = []
    with served() as page:
        for seed in SEEDS:
            scenario = any_fight(seed)
            fight = started(scenario, None, strength="adaptive", seed=seed)
            for history, advice in bids(fight, Random(seed)):
                if not can_be_typed(history):
                    break
                asked = typed(history.now, scenario=scenario)
                assert (asked.turn, asked.p) == (advice.turn, pytest.approx(advice.p, abs=1e-6))
                assert page.get(route := f"/api/fights/{fight.path.stem}").json()["number"] == history.number
                assert page.get(f"{route}/advice").json()["moves"] == [*map(spelt, asked.moves)]
                agent = make_policy("adaptive", Bout.for_npcs(scenario))
                assert agent.choices(history.now.state)[0][0] == asked.moves[0]
                compared.append(asked.turn.hp)
    assert len(compared) >= 30 and sum(map(bool, compared)) >= 5


@pytest.mark.parametrize("ai", list(Side))
def test_the_ai_does_what_advice_says_that_it_will_and_review_agrees(tmp_path, ai):
    replies = []
    for seed in SEEDS[:12]:
        scenario = any_fight(seed)
        fight = started(scenario, tmp_path / str(seed), ai=ai.value, strength="adaptive", seed=seed)
        while not fight.view().ending and fight.view().number < 40:
            history, advice = fight.history, fight.advice(why=True)
            fight.enter(Play(advice.moves) if advice else Dice())
            if advice and advice.bid and (said := advice.bid.option.reply):
                answer = fight.history.turn(len(history.beats) + len(advice.moves))
                assert said == Turn.of(answer[0].before.bidding, [beat.what for beat in answer])
                assert not can_be_typed(history) or typed(history.now, scenario=scenario).bid.option.reply == said
                assert not (advice.turn.points and advice.bid.can_lead) or ("let that stand" in read_line(advice)) == (
                    not said.points
                )
                replies.append(said.points)
        assert all(each.advised and not each.given_away and not each.better for each in review(fight.path).decisions)
    assert len(replies) >= 10 and any(replies)


def test_review_grades_another_bid_at_the_cost_that_advice_gave_it(tmp_path):
    graded = 0
    for seed in SEEDS[:12]:
        fight = started(any_fight(seed), tmp_path / str(seed), strength="adaptive", seed=seed)
        for _ in bids(fight, Random(seed)):
            advice = fight.advice(why=True)
            if advice.options[-1].gap and not advice.exact:
                fight.enter(Play(advice.options[-1].move))
                last = review(fight.path, estimate=True).decisions[-1]
                assert (last.better, last.given_away) == (advice.moves, pytest.approx(advice.options[-1].gap))
                graded += 1
                break
    assert graded >= 6


def test_against_best_play_advise_is_the_exact_ai(tmp_path):
    compared = 0
    for seed in SEEDS[:12]:
        scenario = any_fight(seed)
        fight = started(scenario, tmp_path / str(seed), strength="exact", seed=seed)
        history, advice = next(bids(fight, Random(seed)), (None, None))
        if history and can_be_typed(history) and scenario.setup.house_rules.effects == "full":
            assert typed(history.now, scenario=scenario, against="best").turn == advice.turn
            compared += 1
    assert compared >= 5


def test_the_odds_on_the_page_are_those_of_solve():
    assert outlook("byam").p == solve("byam").p


def test_a_typed_range_is_the_range_of_play(tmp_path):
    scenario = load_scenario(
        {
            "target": {"name": "Korr", "level": 6, "hp": 24},
            "grapplers": [{"name": "Thug", "level": 4, "hp": 20, "count": 2}],
        }
    )
    fight = started(scenario, tmp_path / "log", strength="adaptive")
    fight.enter(HpRange(0, 13, 30), Dice((6, 1, 19, 18, 19)))
    advice, asked = fight.advice(), typed(fight.history.now, scenario=scenario, hp=["13-30", 20, 20])
    assert advice.side is Side.GRAPPLERS and len(asked.ranges.guesses) == 16
    assert (asked.turn, asked.ranges, asked.p) == (advice.turn, advice.ranges, pytest.approx(advice.p))
