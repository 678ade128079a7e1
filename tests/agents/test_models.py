"""From a model of Stable-Baselines3 to a score."""

import json

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize
from support import DATA

from grapplewise.agents.arena import arena
from grapplewise.agents.networks.export import export_policy
from grapplewise.agents.networks.files import load_network
from grapplewise.agents.registry import make_policy
from grapplewise.envs import BoutVecEnv, get_task
from grapplewise.rules import BadInput

TASK = "duel-bid-v0"
BOUT = get_task(TASK).bout


def untrained(kind, env=None, **layout):
    small = {"buffer_size": 9} if kind is DQN else {}
    model = kind(
        "MlpPolicy", env or f"grapplewise/{TASK}", seed=3, policy_kwargs={"net_arch": [16, 16], **layout}, **small
    )
    with torch.no_grad():
        for weights in model.policy.parameters():
            weights.normal_()
    return model


@pytest.mark.parametrize("kind", [MaskablePPO, PPO, DQN])
def test_a_model_scores_the_same_live_and_exported(kind, tmp_path):
    model = untrained(kind)
    path = export_policy(model, tmp_path / "model.safetensors")
    live, stored = arena(TASK, [model, path], workers=0).to_json()["agents"].values()
    assert live["exploitability"] == pytest.approx(stored["exploitability"]) and live["exploitability"] > 0
    card = json.loads(path.with_suffix(".json").read_text())
    assert (card["format"], card.get("masked", True)) == (2, kind is MaskablePPO)
    assert card.get("activation", "relu") == ("relu" if kind is DQN else "tanh")
    assert card["about"]["versions"]["torch"] == torch.__version__


def test_an_unmasked_model_is_scored_as_the_environment_plays_it():
    model, env = untrained(PPO), gymnasium.make(f"grapplewise/{TASK}", side="either")
    policy, masked = make_policy(model, BOUT), set()
    for seed in range(60):
        seen, info = env.reset(seed=seed)
        if info["action_mask"].sum() > 1:
            action = int(model.predict(seen, deterministic=True)[0])
            masked.add(not info["action_mask"][action])
            assert policy.choices(env.position) == [(BOUT.actions.moves[action * info["action_mask"][action]], 1)]
    assert True in masked


def test_a_model_is_an_opponent_and_bids_in_a_fight():
    model = untrained(MaskablePPO)
    for name in (TASK, "duel-encounter-v0"):
        env = BoutVecEnv(get_task(name).bouts, 16, "either", [model])
        env.reset()
        assert any(env.step(np.zeros(16, int))[2].any() for _ in range(9))
    with pytest.raises(BadInput, match=r"shape \(61,\) and 14 actions, and this game has \(31,\) and 16"):
        gymnasium.make("grapplewise/Swarm-v0", opponent=model)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_is_read_as_torch_rounds_it(dtype, tmp_path):
    model = untrained(MaskablePPO, activation_fn=torch.nn.ReLU)
    model.save(tmp_path / "model")
    network = load_network(export_policy(MaskablePPO.load(tmp_path / "model"), tmp_path / "m.safetensors", dtype=dtype))
    rounded = model.policy.action_net.weight.detach().to(getattr(torch, dtype)).float()
    assert np.array_equal(network.layers[-1][0], rounded) and network.observation == "bidding-v1"
    with pytest.raises(BadInput, match="export_policy"):
        make_policy(str(tmp_path / "model"), BOUT)


def test_format_2_opens():
    network = load_network(DATA / "formats" / "policy-2.safetensors")
    assert (network.activation, network.masked, network.about["dtype"]) == ("tanh", False, "bfloat16")
    assert arena(TASK, [network], workers=0).agents["network"].figures["exploitability"].mean > 0


def test_what_cannot_be_exported_is_refused_and_still_plays_live(tmp_path):
    normalized = VecNormalize(BoutVecEnv([BOUT], 1, "either", ["random"]))
    for model, words in (
        (untrained(PPO, activation_fn=torch.nn.ELU), "elu"),
        (untrained(PPO, normalized), "VecNormalize"),
    ):
        with pytest.raises(BadInput, match=words):
            export_policy(model, tmp_path / "model.safetensors")
        assert arena(TASK, [model], workers=0).exact
    with pytest.raises(BadInput, match=r"must end in \.safetensors"):
        export_policy(model, tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())
