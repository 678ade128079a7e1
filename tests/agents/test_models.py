"""From a model of Stable-Baselines3 to a score."""

import json
from random import Random

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize
from support import DATA

from grapplewise.agents import SB3Agent
from grapplewise.agents.arena import arena
from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.arena.sources import agent_source
from grapplewise.agents.networks.export import export_policy
from grapplewise.agents.networks.files import load_network
from grapplewise.agents.registry import load_agent, make_policy
from grapplewise.envs import TASKS, BoutVecEnv, get_task
from grapplewise.rules import BadInput, Side
from grapplewise.solver.play.episode import Episode

TASK = "duel-bid-v0"
BOUT = get_task(TASK).bout


@pytest.fixture(autouse=True)
def logs_go_here(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SB3_LOGDIR", str(tmp_path_factory.mktemp("logs")))


def untrained(kind, env=None, **layout):
    small = {"buffer_size": 9} if kind is DQN else {"n_steps": 16, "batch_size": 16, "n_epochs": 1}
    model = kind(
        "MlpLstmPolicy" if kind is RecurrentPPO else "MlpPolicy",
        env or f"grapplewise/{TASK}",
        seed=3,
        policy_kwargs={"net_arch": [16, 16], **layout},
        **small,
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
    assert (card["format"], card.get("masked", True)) == (3, kind is MaskablePPO)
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
    for model, words in (
        (untrained(PPO, activation_fn=torch.nn.ELU), "elu"),
        (untrained(PPO, VecFrameStack(batch(), 2)), "stack of frames"),
        (untrained(RecurrentPPO, lstm_hidden_size=8), "Recurrent"),
    ):
        with pytest.raises(BadInput, match=words):
            export_policy(model, tmp_path / "model.safetensors")
        assert arena(TASK, {"model": model}, games=10, workers=0).agents["model"].figures
    with pytest.raises(BadInput, match=r"must end in \.safetensors"):
        export_policy(model, tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())


def batch(count=4):
    return BoutVecEnv([BOUT], count, "either", ["random"], choices_only=True)


def reloaded(model, folder, **arguments):
    model.save(folder / "model")
    return type(model).load(folder / "model", **arguments)


def results(agents):
    return arena(TASK, agents, rival="exact", games=10, workers=0).to_json()["agents"]


@pytest.mark.parametrize("kind", [MaskablePPO, DQN])
def test_a_normalized_model_scores_the_same_live_loaded_and_exported(kind, tmp_path):
    env = VecNormalize(batch(), clip_obs=2)
    model = untrained(kind, env).learn(64)
    env.save(tmp_path / "statistics")
    loaded, statistics = reloaded(model, tmp_path), VecNormalize.load(tmp_path / "statistics", batch())
    path = export_policy(loaded, tmp_path / "model.safetensors", normalize=statistics)
    agents = {
        "live": model,
        "handed over": SB3Agent(loaded, statistics),
        "attached": reloaded(model, tmp_path, env=statistics),
        "exported": path,
        "exported live": export_policy(model, tmp_path / "live.safetensors"),
        "without": SB3Agent(loaded, normalize=False),
    }
    found = arena(TASK, agents, rival="exact", exploitability=False, workers=0)
    *same, without = (each.figures["value"].mean for each in found.agents.values())
    assert same == pytest.approx([same[0]] * 5) and abs(without - same[0]) > 0.01
    assert json.loads(path.with_suffix(".json").read_text())["format"] == 3
    live, handed_over, bare = (
        agent_source(agents[key], load_agent(agents[key])) for key in ("live", "handed over", "without")
    )
    assert (
        live == handed_over and live["weights"] != bare["weights"] and (live["steps"], live["normalized"]) == (64, True)
    )
    seen = batch(64).reset()
    for dtype in ("float32", "bfloat16"):
        network = load_network(export_policy(model, path, dtype=dtype))
        assert np.array_equal(network.scaling.apply(seen), env.normalize_obs(seen))


def test_a_model_whose_statistics_are_missing_is_refused(tmp_path):
    model = untrained(PPO, VecNormalize(batch())).learn(64)
    scaled = gymnasium.wrappers.NormalizeObservation(gymnasium.make(f"grapplewise/{TASK}"))
    doubled = gymnasium.wrappers.TransformObservation(scaled.env, lambda seen: 2 * seen, None)
    by_gymnasium = untrained(PPO, scaled).learn(64)
    for missing, words in (
        (reloaded(model, tmp_path), "under VecNormalize, and the statistics are missing"),
        (reloaded(model, tmp_path, env=batch()), "under VecNormalize, and the statistics are missing"),
        (reloaded(model, tmp_path, env=VecNormalize(batch())), "has seen 0 observations and the model 64"),
        (by_gymnasium, "under NormalizeObservation"),
        (reloaded(by_gymnasium, tmp_path), "rescaled observations"),
        (untrained(PPO, doubled), "ObservationWrapper"),
    ):
        found = results([missing, missing, "never"])
        assert words in found["PPO"]["error"] == found["PPO 2"]["error"] and found["never"]["value"]
        with pytest.raises(BadInput, match=words):
            export_policy(missing, tmp_path / "model.safetensors")
        with pytest.raises(BadInput, match=words):
            gymnasium.make(f"grapplewise/{TASK}", opponent=missing)
    scaled.update_running_mean = False
    seen = scaled.reset(seed=0)[0]
    plain = BOUT.encoder.encode(scaled.unwrapped.position)
    assert np.allclose(SB3Agent(by_gymnasium, scaled).scaling.apply(plain), seen)
    swarm = VecNormalize(BoutVecEnv(get_task("swarm-encounter-v0").bouts, 2, "target"))
    swarm.reset()
    for given, words in (("stats.pkl", "load it yourself"), (VecNormalize(batch()), "no obs"), (swarm, r"\(31,\)")):
        with pytest.raises(BadInput, match=words):
            SB3Agent(model, given)


def test_a_model_whose_rewards_alone_were_normalized_needs_no_statistics(tmp_path):
    model = untrained(PPO, VecNormalize(batch(), norm_obs=False)).learn(64)
    live, loaded = results({"live": model, "loaded": reloaded(model, tmp_path)}).values()
    assert live["value"] == loaded["value"] and not loaded["error"]


@pytest.mark.parametrize("name", TASKS)
def test_every_observation_has_the_flag_that_tells_it_from_a_normalized_one(name):
    rng, bout = Random(0), get_task(name).bouts[0]
    for _ in range(10):
        episode = Episode(bout, rng, {})
        while (episode.observation() == 1).any() and episode.mover:
            episode.play(bout.actions.numbers[rng.choice(episode.legal)])
        assert (episode.observation() == 1).any()


WITH_MEMORY = {
    "recurrent": (RecurrentPPO, lambda env: env),
    "stacked": (PPO, lambda env: VecFrameStack(env, 3)),
    "normalized, then stacked": (PPO, lambda env: VecFrameStack(VecNormalize(env), 3)),
    "stacked, then normalized": (MaskablePPO, lambda env: VecNormalize(VecFrameStack(env, 3))),
}


@pytest.mark.parametrize("name", WITH_MEMORY)
def test_a_model_with_memory_plays_as_it_does_in_its_own_environment(name):
    (kind, wrap), one = WITH_MEMORY[name], gymnasium.make("grapplewise/swarm-encounter-v0", side="either")
    env = wrap(DummyVecEnv([lambda: one]))
    model = untrained(kind, env, **{"lstm_hidden_size": 8} if kind is RecurrentPPO else {}).learn(32)
    if statistics := model.get_vec_normalize_env():
        statistics.training = False
    policy, predict, shown = make_policy(model, one.bout), model.predict, []

    def noting(seen, **keywords):
        action, memory = predict(seen, **keywords)
        shown.append(np.concatenate([np.ravel(each) for each in (seen, action, *(memory or ()))]))
        return action, memory

    model.predict, seen, lengths = noting, env.reset(), []
    for _ in range(8):
        player, memory, done, steps = policy.new_game(), None, False, 0
        while not done:
            masks = {"action_masks": one.action_masks()} if kind is MaskablePPO else {}
            action, memory = model.predict(seen, state=memory, deterministic=True, **masks)
            if one.action_masks().sum() > 1:
                ((move, _),) = player.choices(one.position)
                player.see(one.position, move)
                assert np.allclose(shown[-1], shown[-2], atol=1e-6) and shown[-1] is not shown[-2]
            seen, _, (done,), _ = env.step(action)
            steps += 1
        lengths.append(steps)
    assert max(lengths) > 1


def test_a_model_with_memory_is_sampled_and_is_refused_where_it_cannot_follow_a_game(tmp_path):
    model = untrained(RecurrentPPO, lstm_hidden_size=8)
    found = results({"model": model})["model"]
    assert found["note"] == "it has memory, so it was sampled" and found["exploitability"] is None
    policy, states = make_policy(model, BOUT), []
    play_match(BOUT, dict.fromkeys(Side, policy), "0")
    with pytest.raises(BadInput, match="has memory"):
        for roll in (14, 15):
            states.append(Episode(BOUT, Random(0), {}, rolls=(roll, 15, 0)).state)
            policy.choices(states[-1])
    with pytest.raises(BadInput, match="can't play a whole fight"):
        make_policy(model, get_task("duel-encounter-v0").bout)
    stacked = reloaded(untrained(PPO, VecFrameStack(batch(), 4)), tmp_path)
    bare, told = results({"bare": stacked, "told": SB3Agent(stacked, frames=4)}).values()
    assert "SB3Agent(model, frames=4)" in bare["error"] and told["value"]


def test_format_3_opens_and_a_damaged_scaling_is_refused(tmp_path):
    from safetensors.numpy import load_file, save_file

    sample = DATA / "formats" / "policy-3.safetensors"
    assert load_network(sample).scaling.clip == 10 and results([sample])[str(sample)]["exploitability"] > 0
    (tmp_path / "p.json").write_bytes(sample.with_suffix(".json").read_bytes())
    for change in ({"scaling.deviation": np.zeros(61)}, {"scaling.mean": np.zeros(60)}, {"scaling.clip": None}):
        save_file({k: v for k, v in (load_file(sample) | change).items() if v is not None}, tmp_path / "p.safetensors")
        with pytest.raises(BadInput, match="scaling"):
            load_network(tmp_path / "p.safetensors")
