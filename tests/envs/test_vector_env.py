from copy import deepcopy
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import scenario

from grapplewise.agents.arena.exact import pair_outlook
from grapplewise.agents.registry import make_policy
from grapplewise.envs import Bout, BoutVecEnv, get_task
from grapplewise.envs.batches import make_batch
from grapplewise.envs.options import Options
from grapplewise.rules import BadInput, Side
from grapplewise.solver.play.episode import Episode

BOUT = get_task("duel-bid-v0").bout


class Passer:
    def __init__(self, action=0):
        self.action, self.batches = action, []

    def act(self, observations, masks, rng):
        assert observations.shape == (len(masks), BOUT.encoder.size) and (masks.sum(axis=1) > 1).all()
        self.batches.append(len(masks))
        return np.full(len(masks), self.action)


def run(opponent, side="either", seed=0, steps=40, bouts=(BOUT,)):
    """The return of each episode that a random learner finishes, in each environment."""
    env, rng = BoutVecEnv(bouts, 64, side, [opponent]), np.random.default_rng(0)
    env.seed(seed)
    env.reset()
    running, returns = np.zeros(64), [[] for _ in range(64)]
    for _ in range(steps):
        masks = np.stack(env.env_method("action_masks"))
        assert masks.any(axis=1).all()
        _, rewards, dones, infos = env.step((rng.random(masks.shape) * masks).argmax(axis=1))
        running += rewards
        for index, info in enumerate(infos):
            assert not info["illegal_action"] and ("terminal_observation" in info) == dones[index]
            if dones[index]:
                assert info["episode"]["r"] == running[index] and info["episode"]["l"] >= 1
                returns[index].append(running[index])
                running[index] = 0
    return returns


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("opponent", ["all-in", "taught", "random", "exact", "own_agents:even", "own_agents:passer"])
def test_its_mean_return_is_the_exact_one(opponent, side):
    returns = np.array([each[:12] for each in run(opponent, side, steps=12 * 8)])
    policies = {side: make_policy("random", BOUT), side.other: make_policy(opponent, BOUT)}
    exact = BOUT.worth(pair_outlook(BOUT, policies), side)
    assert returns.mean() == pytest.approx(exact, abs=3 * returns.std() / returns.size**0.5)


def test_an_opponents_network_is_called_on_batches():
    passer = Passer()
    run(passer)
    assert len(passer.batches) <= 3 * 40 and np.mean(passer.batches) > 10


def test_a_seed_fixes_the_run():
    bouts = get_task("rosters-bid-v0").bouts[:5]
    first, again, other = (run("random", seed=seed, steps=8, bouts=bouts) for seed in (1, 1, 2))
    assert first == again != other


def test_an_opponents_masked_action_is_refused():
    with pytest.raises(BadInput, match="illegal move: action 13"):
        run(Passer(13))


def test_a_batched_function_is_called_on_batches_in_a_fight_too():
    def act(observations, masks):
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    act.batched = True
    for bouts in ([BOUT], get_task("alley-encounter-v0").bouts):
        sizes = []
        run(act, steps=5, bouts=bouts)
        assert max(sizes) > 20


def test_opponents_may_be_replaced_while_episodes_run():
    env, passer = BoutVecEnv([BOUT], 64, "either", ["all-in"]), Passer()
    env.reset()
    env.opponents = [passer]
    for _ in range(5):
        env.step(np.zeros(64, int))
    assert passer.batches


@pytest.mark.parametrize(
    ("bouts", "words"),
    [
        ([BOUT, Bout.encounter("alley")], "bidding-v1 with .* and bhakashal-453-v1"),
        ([Bout.encounter("swarm"), Bout.encounter("mecha")], "must share their observations"),
        ([], "at least one Bout"),
        (["alley"], "at least one Bout"),
    ],
)
def test_unlike_bouts_are_refused(bouts, words):
    with pytest.raises(BadInput, match=words):
        BoutVecEnv(bouts, 8, "target", ["random"])


FIGHTERS = st.builds(
    lambda hp, lost, level: {"hp": hp, "max_hp": hp + lost, "level": level},
    st.integers(1, 12),
    st.integers(0, 6),
    st.integers(3, 14),
)
MOTIVES = st.fixed_dictionaries(
    {
        "stake": st.integers(1, 12),
        "standoff": st.sampled_from([0, 0.25, 0.5]),
        "wound": st.integers(0, 3),
        "spite": st.sampled_from([0, 0.5, 1]),
        "floor": st.sampled_from([1, 2, "half"]),
    }
)
RULES = st.fixed_dictionaries(
    {
        "bidding": st.sampled_from(["open", "single"]),
        "tie": st.sampled_from(["standoff", "target", "grapplers"]),
        "no_critical_while_held": st.sampled_from(["hold", "release"]),
        "one_critical_each": st.sampled_from(["higher", "held_target"]),
        "hp_cap": st.sampled_from([None, 2]),
        "critical": st.sampled_from([22, 25]),
    }
)
CONTESTS = st.builds(
    lambda target, grapplers, rules, own, other, held: Bout.contest(
        scenario(target, grapplers, house_rules=rules, motives={"target": own, "grapplers": other}),
        held=held,
        opens=0.5,
    ),
    FIGHTERS,
    st.lists(FIGHTERS, min_size=1, max_size=4),
    RULES,
    MOTIVES,
    MOTIVES,
    st.booleans(),
)


@settings(max_examples=60)
@given(
    st.lists(CONTESTS, min_size=1, max_size=2),
    st.sampled_from(["never", "cheapest-lead:0", "cheapest-lead:3", "all-in", "taught", "own_agents:last", None]),
    st.integers(0, 1 << 30),
)
def test_the_compiled_batch_plays_as_the_plain_environment_does(bouts, opponent, seed):
    rng, count = Random(seed), 12
    batch, episodes = make_batch(bouts, count, opponent and "either", [opponent]), []
    for place in range(count):
        number, side = rng.randrange(len(bouts)), opponent and rng.choice(list(Side))
        bout = bouts[number]
        options = Options(tuple(rng.randint(6, 20) for _ in bout.start.hp), rng.choice(list(Side)), side, number)
        batch.begin(np.array([place]), options)
        policies = {side.other: make_policy(opponent, bout)} if side else {}
        episodes.append(Episode(bout, rng, policies, rolls=options.dice(bout)))
    while True:
        (seen, masks), rewards = batch.observe(batch.every), batch.rewards()
        assert [batch.position(place) for place in range(count)] == [episode.state for episode in episodes]
        assert np.array_equal(seen, [episode.observation() for episode in episodes])
        assert np.array_equal(masks, [episode.mask() for episode in episodes])
        assert np.allclose(rewards, [[episode.reward(side) for side in Side] for episode in episodes], atol=1e-12)
        if not any(episode.mover for episode in episodes):
            break
        actions = [rng.choice(np.flatnonzero(mask)) if rng.random() < 0.9 else rng.randrange(14) for mask in masks]
        masked = batch.play(batch.every, np.array(actions))
        assert masked.tolist() == [episode.play(action) for episode, action in zip(episodes, actions, strict=True)]
    assert batch.endings(batch.every).tolist() == [list(episode.ending.values()) for episode in episodes]


@pytest.mark.parametrize("opponent", ["adaptive", "own_agents:every_other"])
def test_an_opponent_that_remembers_plays_in_a_batch_as_it_does_alone(opponent):
    rng, bout = Random(0), BOUT
    batch, policy = make_batch([bout], 40, "target", [opponent]), make_policy(opponent, bout)
    for _ in range(2):
        episodes = []
        for place in range(40):
            options = Options(tuple(rng.randint(12, 20) for _ in range(2)), rng.choice(list(Side)))
            batch.begin(np.array([place]), options)
            episodes.append(Episode(bout, rng, {Side.GRAPPLERS: policy}, rolls=options.dice(bout)))
        while any(episode.mover for episode in episodes):
            actions = [rng.choice(np.flatnonzero(episode.mask())) for episode in episodes]
            batch = deepcopy(batch)
            assert batch.play(batch.every, np.array(actions)).tolist() == [*map(Episode.play, episodes, actions)]
            assert [batch.position(place) for place in range(40)] == [episode.state for episode in episodes]


def test_the_compiled_batch_deals_every_roster_and_face():
    bouts = get_task("rosters-bid-v0").bouts
    batch = make_batch(bouts, 3000, None, [])
    batch.seed(0)
    batch.begin(batch.every)
    dealt = [(batch.bout(place), batch.position(place)) for place in range(3000)]
    assert {bout for bout, _ in dealt} == set(bouts)
    assert {state.scores[-1] - bout.engine.bonuses[-1] for bout, state in dealt} == set(range(1, 21))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("name", ["rosters-choice-v1", "Bid-v0", "AnyFight-v0", "Swarm-v0"])
def test_gymnasiums_vector_environment_keeps_each_autoreset_mode(name, mode):
    arguments = {"split": "held-out"} if "rosters" in name else {}
    env = gymnasium.make_vec(f"grapplewise/{name}", 8, side="either", autoreset_mode=mode, **arguments)
    (seen, info), totals, waiting, ended = env.reset(seed=0), np.zeros(8), np.zeros(8, bool), 0
    twin = deepcopy(env)
    env.action_space.seed(0)
    assert np.array_equal(seen, twin.reset(seed=0)[0])
    for _ in range(40):
        assert env.observation_space.contains(seen) and np.array_equal(info["action_mask"], env.call("action_masks"))
        actions = env.action_space.sample(mask=tuple(info["action_mask"]))
        seen, rewards, over, cut, info = env.step(actions)
        assert np.array_equal(seen, twin.step(actions)[0])
        assert not (cut.any() or over[waiting].any() or rewards[waiting].any() or info["illegal_action"].any())
        totals, ended = totals + rewards, ended + over.sum()
        results = info.get("final_info", info).get("result", [None] * 8)
        assert [bool(result) for result in results] == over.tolist()
        for place in np.flatnonzero(over):
            if mode == "SameStep":
                assert info["final_obs"][place].any() and info["_final_obs"][place]
            else:
                bout, state, side = (env.get_attr(key)[place] for key in ("bout", "position", "side"))
                assert totals[place] == pytest.approx(bout.gain(state, side, bout.game.ending(state).result))
        totals[over], waiting = 0, over & (mode == "NextStep")
        if mode == "Disabled" and over.any():
            (seen, info), _ = (each.reset(options={"reset_mask": over}) for each in (env, twin))
    assert ended > 8


def test_a_vector_environment_refuses_bad_actions_and_can_be_cut_short():
    env = gymnasium.make_vec("grapplewise/Swarm-v0", 4, max_episode_steps=1)
    env.reset(seed=0)
    for actions, words in (([0, 0], "shape"), ([0, 0, 0, 99], "not 99"), ([0.5] * 4, "whole number")):
        with pytest.raises(BadInput, match=words):
            env.step(actions)
    assert env.step([0] * 4)[3].all()


@pytest.mark.parametrize(
    "arguments",
    [
        {"wrappers": [gymnasium.wrappers.RecordEpisodeStatistics]},
        {"vector_kwargs": {"autoreset_mode": "SameStep"}, "max_episode_steps": 2},
        {"render_mode": "ansi_list"},
    ],
)
def test_make_vec_gives_separate_environments_when_a_batch_cannot_do_what_is_asked(arguments):
    env, sync = (gymnasium.make_vec("grapplewise/Bid-v0", 3, mode, **arguments) for mode in (None, "sync"))
    for each in (env, gymnasium.make_vec(env.spec)):
        assert isinstance(each, gymnasium.vector.SyncVectorEnv) and each.autoreset_mode == sync.autoreset_mode
        assert [str(one) for one in each.envs] == [str(one) for one in sync.envs]
        assert np.array_equal(each.reset(seed=0)[0], sync.reset(seed=0)[0])
    assert not isinstance(gymnasium.make_vec("grapplewise/Bid-v0", 3), gymnasium.vector.SyncVectorEnv)
    assert gymnasium.envs.registration.EnvSpec.from_json(gymnasium.spec("grapplewise/Bid-v0").to_json()).name == "Bid"


@pytest.mark.parametrize("name", ["Bid-v0", "Encounter-v0"])
def test_a_batch_shows_each_episode_as_separate_environments_do(name):
    env = gymnasium.make_vec(f"grapplewise/{name}", 3, side="grapplers", render_mode="ansi", disable_env_checker=True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.get_attr("position")
    seen, info = env.reset(seed=0)
    for one, observation, mask, text in zip(env.envs, seen, info["action_mask"], env.render(), strict=True):
        assert np.array_equal(one.unwrapped.action_masks(), mask) and one.observation_space.contains(observation)
        assert np.array_equal(one.bout.encoder.encode(one.position), observation)
        assert one.bout.game.describe(one.position) in text and one.side is Side.GRAPPLERS
    with pytest.raises(AttributeError, match=r'no `step` .* vectorization_mode="sync"'):
        env.envs[0].step(0)
