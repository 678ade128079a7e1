"""A fight's summary and its short list of actions."""

from random import Random

import numpy as np
import pytest
from support import DATA, bidding, scenario

from grapplewise.agents.registry import make_policy
from grapplewise.envs import Bout, get_task
from grapplewise.envs.batches.batch import OVER, drawn
from grapplewise.envs.batches.fights import FightBatch
from grapplewise.rules import Move, Side
from grapplewise.rules.bhakashal.fight import Step
from grapplewise.solver.fight.random_fights import random_fight
from grapplewise.solver.play.compiled.summary import SIZE, Summary, summarise
from grapplewise.solver.play.summary import advised, summaries

FIGHTS = [*sorted((DATA / "fights").glob("*.toml")), *(random_fight(Random(number), odd=3) for number in range(25))]


def random_play(bouts, count=40, steps=40):
    """The batch at each step, with its summaries and their actions."""
    batch = FightBatch(bouts, count, None, [], True)
    batch.seed(0)
    batch.begin(every := batch.every)
    for _ in range(steps):
        seen, actions = summaries(batch.rows(every))
        yield batch, seen, actions
        assert not batch.play(every, actions[every, drawn(actions >= 0, batch.rng)]).any()
        batch.begin(every[batch.movers(every) == OVER])


def test_the_short_list_has_each_kind_of_move_that_the_motive_allows_and_no_other():
    steps = set()
    for batch, seen, actions in random_play([Bout.encounter(each, rules="full", general=True) for each in FIGHTS]):
        assert np.isfinite(seen).all()
        for place, numbers in enumerate(actions):
            bout, state = batch.bout(place), batch.position(place)
            listed, allowed = [bout.actions.moves[n] for n in numbers[numbers >= 0]], bout.solved.moves(state)
            assert len(set(listed)) == len(listed) and set(listed) <= set(allowed)
            assert {move.verb for move in listed} == {move.verb for move in allowed}
            assert state.step is not Step.EFFECT or len(listed) == len(allowed)
            steps.add(state.step)
            if state.step is Step.RACE:  # its numbers come last
                summarise(bout.encoder.facts, state.state, summary := Summary())
                assert summary.written == SIZE
    assert {Step.RACE, Step.BIDDING, Step.EFFECT, Step.ALLY, Step.MELEE, Step.HOLDER, Step.SAVE_TOP_UP} <= steps


def test_a_lesson_is_the_move_of_the_agent_estimate():
    same = []
    for batch, _, actions in random_play(get_task("crowds-full-v1").bouts[:10], count=10):
        for place, action in enumerate(advised(batch.rows(batch.every))):
            bout = batch.bout(place)
            ((move, _),) = make_policy("estimate", bout).choices(batch.position(place))
            assert bout.actions.moves[actions[place, action]].verb == move.verb
            same.append(bout.actions.moves[actions[place, action]] == move)
    assert np.mean(same) > 0.9


@pytest.mark.parametrize(("scores", "payer", "price"), [((30, 26, 21), 1, 5), ((27, 19, 23), 2, 5)])
def test_a_bidding_shows_the_price_of_the_lead_and_the_cheapest_payer_pays(scores, payer, price):
    found = scenario({"hp": 30}, [{"hp": 30}, {"hp": 30}], motives=dict.fromkeys(map(str, Side), "ruthless"))
    bout = Bout.for_npcs(found)
    state = bout.engine.in_bidding(1, bidding(found.setup, scores, opens=Side.GRAPPLERS))
    summarise(bout.encoder.facts, state.state, summary := Summary())
    assert bout.actions.moves[summary.actions[1]] == Move("pay", payer)
    assert 6 * summary.numbers[307] == pytest.approx(price)


def test_summaries_are_those_that_stored_networks_were_trained_on():
    """If this fails, give the summary a new version."""
    weights = np.cos(np.arange(SIZE))
    totals = [
        (seen @ weights).sum() + actions.sum() / 100
        for _, seen, actions in random_play(get_task("crowds-full-v1").bouts)
    ]
    assert sum(totals) == pytest.approx(2196.472, abs=0.02)
