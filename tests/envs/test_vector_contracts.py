"""Our vector environments beside the libraries' own, `SyncVectorEnv` and `DummyVecEnv`, through the same calls."""

import os
import pickle
import shutil
from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit, vector
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv
from support import DATA

from grapplewise.agents import SelfPlay
from grapplewise.envs import BoutVecEnv, get_task
from grapplewise.envs.batches import make_batch
from grapplewise.envs.batches.dice import Dice
from grapplewise.rules import BadInput, Side
from grapplewise.solver.play.fight_episode import FightEpisode

COUNT = 4
GAMES = [
    ("pair-bid-v0", "either"),
    ("alley-choice-v1", None),
    ("swarm-encounter-v0", "either"),
    ("alley-full-v1", None),
    ("alley-encounter-v0", "either"),
]


class Rolls(gymnasium.Wrapper):
    """A plain environment that rolls what one place of a batch rolls for the same seed.

    The batch of one is used only for its random numbers. Every move, reward and info is the plain environment's.
    """

    def __init__(self, task, side):
        super().__init__(gymnasium.make(f"grapplewise/{task}", side=side, opponent="all-in"))
        self.dealer = make_batch(self.env.bouts, 1, side, ["all-in"])

    def reset(self, *, seed=None, options=None):
        dealer, env = self.dealer, self.env
        dealer.seed([seed])
        if env.bout.is_contest:
            play, dealt = dealer._play, []
            dealer._play = lambda *given: (dealt.append(dealer.position(0)), play(*given))[1]
            dealer.begin(dealer.every)
            del dealer._play
            rolls = [score - bonus for score, bonus in zip(dealt[-1].scores, env.bout.engine.bonuses, strict=True)]
            options = {"rolls": rolls, "opens": dealt[-1].turn}
            return env.reset(options=options | ({"side": list(Side)[dealer.seat_of[0]]} if env.seats else {}))
        draw_seeds, seeds = dealer.dice.seeds, []
        dealer.dice.seeds = lambda which: (seeds.append(draw_seeds(which)), seeds[-1])[1]
        dealer.begin(dealer.every)
        del dealer.dice.seeds
        env.reset(options={"side": list(Side)[dealer.seat_of[0]]} if env.seats else {})
        seed = int(seeds[-1][0])
        env._episode = FightEpisode(env.bout, seed, env._policies()) if env.bout.is_fight else dealer._episodes[0]
        return env._seen(env._episode, masked=False)

    def step(self, action):
        if self.env.bout.is_contest:  # the dealer's stream moves on with each step
            self.dealer.play(self.dealer.every, np.array([action]))
        return self.env.step(action)


def same(ours, theirs):
    """Equal in types, keys and values. In a vector info, only the environments that have a key are compared."""
    assert isinstance(ours, type(theirs))
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs.keys() - {"t"}:
            has = theirs.get(f"_{key}") if isinstance(theirs[key], np.ndarray) else None
            whole = has is None or theirs[key].dtype == object
            same(*((ours[key], theirs[key]) if whole else (ours[key][has], theirs[key][has])))
    elif isinstance(theirs, list | tuple) or (isinstance(theirs, np.ndarray) and theirs.dtype == object):
        for own, other in zip(ours, theirs, strict=True):
            same(own, other)
    elif isinstance(theirs, np.ndarray):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape) and np.allclose(ours, theirs)
    else:
        assert ours == pytest.approx(theirs)


def some_actions(masks, rng):
    """Mostly legal."""
    return (rng.random(np.shape(masks)) + np.array(masks) * (rng.random((len(masks), 1)) < 0.9)).argmax(axis=1)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize(("task", "side"), GAMES)
def test_make_vec_answers_as_sync_vector_env_does(task, side, mode):
    ours = gymnasium.make_vec(
        f"grapplewise/{task}", COUNT, side=side, opponent="all-in", autoreset_mode=mode, max_episode_steps=3
    )
    theirs = SyncVectorEnv([lambda: TimeLimit(Rolls(task, side), 3)] * COUNT, autoreset_mode=mode)
    assert ours.autoreset_mode is theirs.autoreset_mode is ours.metadata["autoreset_mode"]
    rng, ends = np.random.default_rng(0), set()
    for seed, mask in ((5, None), ([1, None, 1, 4], None), ([7, 8, None, 9], [False, True, True, False])):
        same(*(env.reset(seed=seed, options=mask and {"reset_mask": np.array(mask)}) for env in (ours, theirs)))
        for _ in range(12):
            for name in ("position", "side", "bout", "opponent"):
                assert ours.get_attr(name) == theirs.get_attr(name)
            same(ours.call("action_masks"), theirs.call("action_masks"))
            actions = some_actions(ours.action_masks(), rng)
            same(step := ours.step(actions), theirs.step(actions))
            ends.add((ended := step[2] | step[3]).any())
            if mode == "Disabled" and ended.any():
                same(*(env.reset(options={"reset_mask": ended}) for env in (ours, theirs)))
    assert True in ends


@pytest.mark.parametrize(("task", "side"), GAMES)
def test_bout_vec_env_answers_as_dummy_vec_env_does(task, side):
    ours = BoutVecEnv(get_task(task).training, COUNT, side, ["all-in"])
    theirs, rng = DummyVecEnv([lambda: Monitor(Rolls(task, side))] * COUNT), np.random.default_rng(0)
    assert ours.seed(3) == theirs.seed(3)
    same(ours.reset(), theirs.reset())
    ended = 0
    for _ in range(30):
        same(ours.reset_infos, theirs.reset_infos)
        same(ours.env_method("action_masks", indices=[2, 0]), theirs.env_method("action_masks", indices=[2, 0]))
        assert ours.get_attr("position", -1) == theirs.get_attr("position", -1)
        assert ours.env_method("get_wrapper_attr", "side") == theirs.env_method("get_wrapper_attr", "side")
        actions = some_actions(ours.action_masks(), rng)
        same(step := ours.step(actions), theirs.step(actions))
        ended += step[2].sum()
    assert ended > 2


@pytest.mark.parametrize("name", ["rosters-bid-v0", "Encounter-v0"])
@pytest.mark.parametrize("opponent", ["random", "typical", "own_agents:even"])
def test_a_seed_fixes_its_own_environment_whatever_the_others_do(name, opponent):
    def first_environment(seeds):
        arguments = {"split": "held-out"} if "rosters" in name else {}
        env = gymnasium.make_vec(f"grapplewise/{name}", len(seeds), side="either", opponent=opponent, **arguments)
        seen = [env.reset(seed=seeds)[0][0]]
        return np.array(seen + [env.step(env.action_masks().cumsum(axis=1).argmax(axis=1))[0][0] for _ in range(25)])

    alone = first_environment([1])
    assert np.array_equal(alone, first_environment([1, None, 3]))
    assert not np.array_equal(alone, first_environment([2, 1]))


def test_neighbouring_seeds_give_even_and_unrelated_dice():
    dice, every = Dice(20_000), np.arange(20_000)
    dice.seed(every, range(20_000))
    first, second = dice.uniform(every, 2)
    assert np.abs(np.bincount((first * 20).astype(int)) - 1000).max() < 4 * 1000**0.5
    assert np.abs(np.corrcoef([first[1:], first[:-1], second[1:], second[:-1]]) - np.eye(4)).max() < 4 / 20_000**0.5


@pytest.mark.parametrize("mode", [None, "sync"])
@pytest.mark.parametrize(
    "arguments",
    [
        {"seed": [1, 2, 3]},
        {"seed": -1},
        {"seed": [1, 2, 3, 0.5]},
        {"options": {"reset_mask": np.array([0, 2])}},
        {"options": {"reset_mask": np.array([0, 1, 0, 1])}},
        {"options": {"reset_mask": np.array([True, False])}},
    ],
    ids=str,
)
def test_both_refuse_a_bad_reset(arguments, mode):
    env = gymnasium.make_vec("grapplewise/Bid-v0", COUNT, mode)
    env.reset(seed=0)
    before = env.get_attr("position")
    with pytest.raises((ValueError, TypeError, gymnasium.error.Error), match=r"[Ss]eed|reset_mask"):
        env.reset(**deepcopy(arguments))
    assert mode or env.get_attr("position") == before


def test_only_some_cannot_be_reset_at_first():
    with pytest.raises(ResetNeeded):
        gymnasium.make_vec("grapplewise/Bid-v0", 2).reset(options={"reset_mask": np.array([True, False])})


def test_the_action_for_an_episode_that_is_restarting_is_ignored():
    env = gymnasium.make_vec("grapplewise/Bid-v0", 2, max_episode_steps=1)
    env.reset(seed=0)
    env.step([0, 0])
    assert not env.step([-1, 99])[1].any()


BEHIND = {"rolls": [16, 12], "opens": "target"}  # the grappler is behind, and can buy the lead


@pytest.mark.parametrize("mode", [None, "sync"])
def test_set_attr_changes_each_environments_opponent_and_side(mode):
    env = gymnasium.make_vec("grapplewise/duel-bid-v0", 3, mode, opponent="never")
    env.reset(options=BEHIND)
    env.set_attr("opponent", ["never", "all-in", "never"])
    env.set_attr("side", ["target", "target", "grapplers"])
    env.set_attr("note", 7)
    assert env.step([0, 0, 0])[2].all()  # the episodes that had begun go on as they were
    env.reset(options=BEHIND)
    assert env.get_attr("opponent") == ("never", "all-in", "never") and env.get_attr("note") == (7, 7, 7)
    assert env.get_attr("side") == (Side.TARGET, Side.TARGET, Side.GRAPPLERS)
    env.step([0, 0, 0])
    assert [state.spent[1] > 0 for state in env.get_attr("position")] == [False, True, False]
    for name, value, words in (
        ("opponent", "nevr", "Did you mean"),
        ("opponent", ["never"], "3 environments"),
        ("side", "left", "side"),
        ("bout", None, "bout"),
    ):
        with pytest.raises((ValueError, AttributeError), match=words):
            env.set_attr(name, value)
    assert pickle.loads(pickle.dumps(env.envs[1])).opponent == "all-in"


def test_bout_vec_env_gets_and_sets_each_environments_own():
    env = BoutVecEnv(get_task("duel-bid-v0").training, 3, "target", ["all-in"])

    def opponent_pays():
        env.set_options(BEHIND)
        env.reset()
        return (~env.step(np.zeros(3, int))[2]).tolist()

    assert opponent_pays() == [True] * 3
    env.set_attr("opponent", "never", [0, 2])
    assert opponent_pays() == [False, True, False] and env.get_attr("opponent") == ["never", "all-in", "never"]
    with pytest.raises(BadInput, match="Did you mean"):
        env.opponents = ["nevr"]
    assert opponent_pays() == [False, True, False]
    env.set_attr("opponents", ["all-in"])
    assert opponent_pays() == [True] * 3
    env.opponents[0] = "never"
    assert opponent_pays() == [False] * 3

    bouts = get_task("rosters-bid-v0").bouts
    env = BoutVecEnv(bouts, 3, "target")
    env.set_options([{"bout": 4}, {"bout": 9}, {"bout": 2}])
    env.reset()
    assert env.get_attr("bout") == [bouts[4], bouts[9], bouts[2]] and not env.has_attr("nothing")


def test_an_opponent_is_loaded_once_for_all_environments_and_again_when_its_file_is_new(tmp_path):
    env, path = BoutVecEnv(get_task("duel-bid-v0").training, 50, "target"), tmp_path / "rival.safetensors"
    scaled = []
    for number, sample in enumerate(("policy-2", "policy-3")):
        for suffix in (".safetensors", ".json"):
            shutil.copy(DATA / "formats" / f"{sample}{suffix}", path.with_suffix(suffix))
        os.utime(path, (number, number))
        for place in range(50):
            env.set_attr("opponent", f"{tmp_path}/{path.name}", place)
        env.reset()
        ((opponent, _),) = env.batch.opponents.among(env.batch.every)
        scaled.append(opponent.decide.__self__.scaling is not None)
    assert scaled == [False, True]


def test_a_generator_that_is_set_fixes_the_dice():
    def dealt(give):
        env = gymnasium.make_vec("grapplewise/Bid-v0", 8)
        give(env)
        return env.reset()[0].tobytes()

    def whole(seed, env):
        env.np_random = np.random.default_rng(seed)

    def each(seed, env):
        env.set_attr("np_random", np.random.default_rng(seed).spawn(8))

    for give in (whole, each):
        assert dealt(partial(give, 1)) == dealt(partial(give, 1)) != dealt(partial(give, 2))
    for mode in (None, "sync"):
        env = gymnasium.make_vec("grapplewise/Bid-v0", 2, mode)
        env.reset(seed=5)
        assert env.get_attr("np_random_seed") == (5, 6)


def test_any_spec_can_be_made_into_wrapped_environments():
    single = gymnasium.make("grapplewise/Bid-v0", side="grapplers")
    for spec in (gymnasium.spec("grapplewise/Bid-v0"), single.spec):
        read = EnvSpec.from_json(spec.to_json())
        env = gymnasium.make_vec(read, 2, wrappers=[RecordEpisodeStatistics])
        assert read == spec and isinstance(env.envs[0], RecordEpisodeStatistics)
    assert isinstance(gymnasium.make_vec(RecordEpisodeStatistics(single).spec, 2).envs[0], RecordEpisodeStatistics)
    batch = gymnasium.make_vec(single.spec, 3)
    again = gymnasium.make_vec(EnvSpec.from_json(batch.spec.to_json()))
    assert not isinstance(again, SyncVectorEnv) and np.array_equal(again.reset(seed=0)[0], batch.reset(seed=0)[0])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasiums_episode_statistics_are_the_rewards_sums(mode):
    env = vector.RecordEpisodeStatistics(gymnasium.make_vec("grapplewise/alley-choice-v1", 8, autoreset_mode=mode))
    env.reset(seed=0)
    totals, rng = np.zeros(8), np.random.default_rng(0)
    for _ in range(20):
        _, rewards, over, _, info = env.step(some_actions(env.unwrapped.action_masks(), rng))
        totals += rewards
        assert not over.any() or np.allclose(info["episode"]["r"][over], totals[over])
        totals[over] = 0
    assert env.episode_count > 20


@pytest.mark.parametrize("arguments", [{}, {"autoreset_mode": "SameStep"}, {"vectorization_mode": "sync"}], ids=str)
def test_numpy_to_torch_converts_numbers_and_keeps_text(arguments):
    pytest.importorskip("array_api_compat")
    env = vector.NumpyToTorch(gymnasium.make_vec("grapplewise/duel-bid-v0", 2, opponent="never", **arguments))
    env.reset(options=BEHIND)
    seen, _, over, _, info = env.step(torch.zeros(2, dtype=torch.int64))
    assert over.all() and list(info.get("final_info", info)["result"]) == ["escaped"] * 2
    assert all(map(torch.is_tensor, (seen, info["action_mask"], *info.get("final_obs", ()))))
    single = gymnasium.wrappers.NumpyToTorch(gymnasium.make("grapplewise/duel-bid-v0", opponent="never"))
    single.reset(options=BEHIND)
    assert single.step(torch.tensor(0))[4]["result"] == "escaped"


@pytest.mark.parametrize(
    ("task", "always"), [("alley-choice-v1", True), ("rosters-choice-v1", True), ("alley-bid-v0", False)]
)
def test_a_tasks_bouts_say_whether_there_is_always_a_choice(task, always):
    bouts = get_task(task).training
    for given in (bouts[:20], pickle.loads(pickle.dumps([bouts[0]]))):
        env = BoutVecEnv(given, 500, "either", ["random"])
        env.seed(0)
        env.reset()
        assert (env.action_masks().sum(axis=1) > 1).all() == always


@pytest.mark.parametrize("batched", [True, False])
def test_in_self_play_a_moves_return_is_made_of_its_own_sides_rewards(batched, tmp_path, monkeypatch):
    class Noting(SelfPlay):
        def _on_step(self):
            steps.append((self.locals["infos"][0]["rewards"], self.locals["rewards"][0], self.locals["dones"][0]))
            return super()._on_step()

    monkeypatch.setenv("SB3_LOGDIR", str(tmp_path))
    steps, one = [], gymnasium.make("grapplewise/alley-choice-v1", side=None)
    env = BoutVecEnv(one.bouts, 1, None) if batched else one
    model = MaskablePPO("MlpPolicy", env, seed=0, n_steps=64, n_epochs=1, gae_lambda=1).learn(64, Noting())
    buffer, later = model.rollout_buffer, np.full(2, np.nan)
    target_moved = buffer.observations[:, 0] == 1
    for (rewards, reward, done), target, found in [*zip(steps, target_moved, buffer.returns.ravel(), strict=True)][
        ::-1
    ]:
        later = rewards + (0 if done else later)
        assert reward == rewards[0 if target else 1]
        assert np.isnan(later[0]) or found == pytest.approx(later[0 if target else 1] - later.mean(), abs=1e-5)
    assert 10 < target_moved.sum() < 54 and not np.isnan(later[0])
    with pytest.raises(BadInput, match="side=None"):
        MaskablePPO("MlpPolicy", "grapplewise/Bid-v0").learn(1, SelfPlay())
    with pytest.raises(BadInput, match="not DQN"):
        DQN("MlpPolicy", gymnasium.make("grapplewise/Bid-v0", side=None), buffer_size=9).learn(1, SelfPlay())
