"""Agents as NPCs: kept to their motives, and honest about their training."""

import numpy as np
import pytest
from support import DATA, scenario

from grapplewise.agents.advisor.live import LiveAdvisor
from grapplewise.agents.arena.exact import score_exactly
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.agents.training.experience import TrainingEnv
from grapplewise.agents.training.varied import with_others
from grapplewise.envs.batches.batch import BOTH
from grapplewise.files import change_scenario, load_scenario
from grapplewise.rules import Side
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.tasks import get_task

SAVED = DATA / "formats" / "run-1"


def test_ppo_gives_away_under_half_of_what_never_does_with_a_stock_motive():
    bouts = [Bout.contest("spartan")]
    assert score_exactly(bouts, "ppo").regret < score_exactly(bouts, "never").regret / 2


@pytest.mark.parametrize("fight", ["mob", "snake", "spell"])
def test_ppo_plays_any_fight_within_its_motive(fight):
    bout, verbs = Bout.encounter(DATA / "fights" / f"{fight}.toml", rules="full"), set()

    def watch(_, state, choices):
        assert choices[0][0] in bout.solved.moves(state)
        verbs.add(choices[0][0].verb)

    for game in range(10):
        play_match(bout, dict.fromkeys(Side, make_policy("ppo", bout)), str(game), watch)
    assert verbs & {"strike", "use"}


def test_at_the_table_even_a_spendthrift_keeps_to_its_floor():
    def spendthrift(observation, mask):
        return np.flatnonzero(mask)[-1]

    found = scenario({"level": 9}, [{"hp": 8, "level": 9}], motives={"grapplers": {"floor": 5, "retreats": False}})
    policy = LiveAdvisor()._policy(found, load_agent(spendthrift))
    paid_from = set()

    def watch(side, state, choices):
        assert choices[0][0].verb != "give_up"
        paid_from.update([state.hp[1]] * (side is Side.GRAPPLERS and choices[0][0].verb == "pay"))

    for number in range(10):
        play_match(Bout.encounter(found, rules="full"), dict.fromkeys(Side, policy), str(number), watch)
    assert min(paid_from) == 6


def test_a_network_says_when_a_fight_is_unlike_its_training(cli, tmp_path):
    duel, spiders = get_task("duel-bid-v0").bout.scenario, load_scenario("spiders")
    assert load_agent(SAVED).caution(duel) == load_agent("ppo").caution(spiders) == ""
    assert "this number of fighters" in load_agent(SAVED).caution(spiders)
    assert "levels above 12" in load_agent("ppo").caution(change_scenario(spiders, {"target.level": 20}))
    ran = cli("play", "spiders", "--ai", "both", "--strength", SAVED, "--seed", 1, "--log", tmp_path / "log")
    assert (ran.status, "It was not trained on such motives" in ran.err) == (0, True)


@pytest.mark.parametrize("task", ["duel-bid-v0", "crowds-full-v1"])
def test_varied_training_has_stories_and_typical_in_its_pool(task):
    bouts = with_others(get_task(task).training, 20_000, 0)
    env = TrainingEnv(bouts, 128, None, "self", varied=True)
    env.seed(0)
    env.reset()
    for _ in range(5):
        env.step(env.action_masks().argmax(axis=1))
    assert 0.7 < (env.batch.seat_of == BOTH).mean() < 0.98
    assert env.opponents == ["typical"]
    assert len({bout.scenario.story for bout in bouts}) > 2
