import json
import zlib
from functools import cache, partial
from random import Random
from types import SimpleNamespace

import gymnasium
import pytest
from support import DATA, bidding, scenario

from grapplewise.agents.registry import make_policy
from grapplewise.envs import TASKS, Bout, get_task
from grapplewise.rules import PASS, BadInput, Side
from grapplewise.rules.bhakashal.bidding import PAY
from grapplewise.rules.bhakashal.fight.actions import GIVE_UP
from grapplewise.solver import Search
from grapplewise.solver.play.episode import Episode
from grapplewise.solver.play.tasks import _say_once
from grapplewise.solver.search import TooLarge

FROZEN = json.loads((DATA / "tasks.json").read_text())
WHOLE_FIGHTS = [
    name for name, task in TASKS.items() if name.split("-")[1] not in ("bid", "choice") and not task.replaced
]


def fingerprint(task):
    """Of what a learner meets in seeded random play: observations, masks and rewards."""
    rng, digest = Random(0), 0
    for bouts in (task.bouts, task.training):
        for _ in range(40):
            episode = Episode(bouts[int(rng.random() * len(bouts))], rng, {})
            while episode.mover:
                digest = zlib.crc32(episode.observation().tobytes() + episode.mask().tobytes(), digest)
                episode.play(episode.bout.actions.numbers[episode.legal[int(rng.random() * len(episode.legal))]])
                digest = zlib.crc32(f"{episode.reward(Side.TARGET):.6f}".encode(), digest)
    return f"{digest:08x}"


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_frozen_and_constant_sum(name):
    """A failure here means that a task has changed, and needs a new version and newly trained networks."""
    task = get_task(name)
    assert all(bout.motives.constant_sum for bout in task.bouts)
    first = task.bouts[0]
    assert [first.encoder.version, first.actions.version, fingerprint(task)] == FROZEN[name]


@pytest.mark.parametrize("name", ["duel-bid-v0", "duel-encounter-v0"])
def test_the_optimum_is_plain_searchs(name):
    task = get_task(name)
    bout, search = task.bout, Search(task.bout.game, task.bout.motives)
    if bout.is_contest:
        assert task.value("target") == pytest.approx(bout.worth(search.outlook(bout.start), Side.TARGET))
    assert task.value("target") + task.value("grapplers") == pytest.approx(bout.motives.target.stake)
    rng = Random(0)
    start = bout.start if bout.is_contest else bout.engine.at_round(2, hp=(3, 3))
    for _ in range(5):
        episode = Episode(bout, rng, {}, start)
        while episode.mover:
            state = episode.state
            plain = {move: bout.worth(outlook, episode.mover, state) for move, outlook in search.options(state)}
            assert task.action_values(state) == pytest.approx(plain)
            episode.play(bout.actions.numbers[rng.choice(episode.legal)])


def test_action_values_count_from_the_position():
    task = get_task("duel-bid-v0")
    state = bidding(task.bout.scenario.setup, (24, 13), answers="target")
    assert task.action_values(state) == pytest.approx({PASS: 3, PAY[0]: 5})


def test_no_held_out_roster_is_trained_on():
    task = get_task("rosters-bid-v0")
    held_out = {bout.scenario.setup.fighters for bout in task.bouts}
    assert len(held_out) == 50 and {len(fighters) for fighters in held_out} == {2, 3, 4, 5}
    assert not held_out & {bout.scenario.setup.fighters for bout in task.training[:200]}
    for split, inside in (("held-out", True), ("training", False)):
        env = gymnasium.make("grapplewise/rosters-bid-v0", split=split)
        met = {(env.reset(seed=seed), env.bout.scenario.setup.fighters)[1] for seed in range(20)}
        assert len(met) > 10 and {fighters in held_out for fighters in met} == {inside}


def meets_a_real_decision(env, judge, seed):
    """One in which the learner's choice changes its value, other than whether to leave. It never leaves."""
    env.reset(seed=seed)
    bout, rng = env.bout, Random(seed)
    while bout.game.mover(env.position):
        options = [each for each in judge(bout).options(env.position) if each[0].verb not in ("give_up", "flee")]
        values = [bout.worth(outlook, env.side) for _, outlook in options]
        if max(values) - min(values) > 0.01:
            return True
        env.step(bout.actions.numbers[rng.choice(options)[0]])
    return False


@pytest.mark.parametrize("side", ["target", "grapplers"])
@pytest.mark.parametrize("name", WHOLE_FIGHTS)
def test_both_seats_of_a_whole_fight_face_real_decisions_against_the_reference_agent(name, side):
    reference = "estimate" if get_task(name).bouts[0].full else "exact"
    env = gymnasium.make(f"grapplewise/{name}", side=side, opponent=reference, split="held-out")
    assert sum(meets_a_real_decision(env, cache(partial(make_policy, reference)), seed) for seed in range(12)) >= 9


def test_a_target_has_no_real_decision_if_the_grapplers_give_up():
    quitter = SimpleNamespace(choices=lambda state: [(GIVE_UP, 1.0)])
    env = gymnasium.make("grapplewise/Encounter-v0", rules="full", opponent=quitter)
    assert not meets_a_real_decision(env, partial(make_policy, "estimate"), 0)


def test_the_alleys_grapplers_must_fight_and_the_old_id_says_so(caplog):
    old, new = TASKS["alley-full-v0"].bout, get_task("alley-full-v1").bout
    assert GIVE_UP in old.game.moves(old.start) and GIVE_UP not in new.game.moves(new.start)
    _say_once.cache_clear()
    with pytest.warns(DeprecationWarning, match="out of date"):
        gymnasium.make("grapplewise/alley-full-v0")
    assert caplog.text.count("alley-full-v0 is replaced by alley-full-v1") == 1


def test_what_has_no_optimum_says_so():
    with pytest.raises(BadInput, match="no exact solution"):
        get_task("alley-full-v1").value("target")
    with pytest.raises(BadInput, match="50 rosters"):
        get_task("rosters-bid-v0").action_values(None)
    with pytest.raises(TooLarge, match="fewer HP"):
        Bout.contest(scenario({"hp": 300}, [{"hp": 300}] * 4)).value(Side.TARGET)
    with pytest.raises(BadInput, match="Did you mean 'alley-bid-v0'"):
        get_task("aley-bid-v0")
