"""The first examples in the manuals of Stable-Baselines3, sb3-contrib, Gymnasium and PettingZoo, on our ids."""

import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import RecordEpisodeStatistics
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy as evaluate_masked
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

from grapplewise.envs import BoutVecEnv, bid_aec, get_task

IDS = sorted(name for name in gymnasium.registry if name.startswith("grapplewise/"))


@pytest.fixture(autouse=True)
def logs_go_here(tmp_path, monkeypatch):
    monkeypatch.setenv("SB3_LOGDIR", str(tmp_path))


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("name", IDS)
def test_sb3_makes_steps_and_draws_every_id(name):
    env = make_vec_env(name, 2)
    env.reset()
    assert env.step(np.zeros(2, int))[0].shape == (2, *env.observation_space.shape)
    assert env.render().ndim == 3


@pytest.mark.parametrize(
    ("kind", "small"),
    [(PPO, {"n_steps": 64, "n_epochs": 1}), (A2C, {}), (DQN, {"learning_starts": 8, "buffer_size": 99})],
)
def test_sb3s_first_example(kind, small, tmp_path):
    model = kind("MlpPolicy", "grapplewise/Bid-v0", **small).learn(64)
    model.save(tmp_path / "model")
    env, model = model.get_env(), kind.load(tmp_path / "model")
    seen = env.reset()
    for _ in range(10):
        seen, *_ = env.step(model.predict(seen, deterministic=True)[0])
    assert np.isfinite(evaluate_policy(model, env, n_eval_episodes=3)[0])


def test_sb3_contribs_first_example():
    env = gymnasium.make("grapplewise/duel-bid-v0")
    model = MaskablePPO("MlpPolicy", env, gamma=0.4, seed=32, n_steps=64, n_epochs=1).learn(64)
    evaluate_masked(model, env, n_eval_episodes=5, warn=False)
    seen, _ = env.reset()
    assert not env.step(model.predict(seen, action_masks=get_action_masks(env))[0])[4]["illegal_action"]


def test_our_vec_env_is_its_own_monitor():
    env = BoutVecEnv(get_task("duel-bid-v0").training, 8, "either", ["random"])
    model = MaskablePPO("MlpPolicy", env, n_steps=8, n_epochs=1).learn(64)
    assert len(model.ep_info_buffer) > 10
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(evaluate_masked(model, env, 16, return_episode_rewards=True)[0]) == 16
    assert env.render().shape[2] == 3
    env.set_options({"rolls": [14, 15], "opens": "target", "side": "target"})
    assert len(np.unique(env.reset(), axis=0)) == 1


def test_workers_find_an_id_by_its_prefix():
    script = """
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv
env = make_vec_env("grapplewise.envs:grapplewise/duel-bid-v0", 1, vec_env_cls=SubprocVecEnv)
print(env.reset().shape)
env.close()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "(1, 61)"


def test_gymnasiums_first_examples(capsys):
    env, ended = RecordEpisodeStatistics(gymnasium.make("grapplewise/Bid-v0", render_mode="human")), []
    env.reset(seed=42)
    for _ in range(30):
        _, _, terminated, truncated, info = env.step(env.action_space.sample())
        if terminated or truncated:
            ended.append(info["episode"]["l"])
            env.reset()
    assert len(ended) > 5 and "Byam" in capsys.readouterr().out
    for mode in (None, "sync"):
        envs = gymnasium.make_vec("grapplewise/Bid-v0", num_envs=3, vectorization_mode=mode)
        envs = gymnasium.wrappers.vector.NormalizeObservation(gymnasium.wrappers.vector.RecordEpisodeStatistics(envs))
        envs.reset(seed=42)
        assert any("episode" in envs.step(envs.action_space.sample())[4] for _ in range(9))


def test_pettingzoos_first_example(capsys):
    env, finished = bid_aec(render_mode="human"), []
    env.reset(seed=42)
    for agent in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        finished += [agent] * terminated
        env.step(None if terminated or truncated else env.action_space(agent).sample(seen["action_mask"]))
    env.close()
    assert sorted(finished) == ["grapplers", "target"] and "Result" in capsys.readouterr().out
