"""Models of Stable-Baselines3 and sb3-contrib, written in our format. torch loads on use."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...rules import BadInput
from ...rules.errors import pick, quote
from ...solver.play.bout import Bout
from ...solver.play.tasks import TASKS
from .files import layer_tensors, load_network, save_network, scaling_tensors, versions
from .network import ACTIVATIONS, Layers, Network
from .sb3_agent import SB3Agent

_DTYPES = ("float32", "float16", "bfloat16")
_PLAY_IT_LIVE = "Give the model itself to arena() or as an opponent"


def linear_layers(modules: Iterable[Any]) -> Layers:
    """The weights of the linear ones among torch's `modules`."""
    import torch

    def array(tensor: torch.Tensor) -> Any:
        return tensor.detach().float().cpu().numpy().copy()

    return tuple((array(each.weight), array(each.bias)) for each in modules if isinstance(each, torch.nn.Linear))


def model_network(model: Any, bout: Bout) -> Network:
    """The network of an `MlpPolicy`: PPO's, A2C's, MaskablePPO's, TRPO's or DQN's."""
    from stable_baselines3.common.torch_layers import FlattenExtractor
    from stable_baselines3.dqn.policies import DQNPolicy

    agent = model if isinstance(model, SB3Agent) else SB3Agent(model)
    model = agent.model
    policy = getattr(model, "policy", None) or model
    if isinstance(policy, DQNPolicy):
        extractor, modules = policy.q_net.features_extractor, list(policy.q_net.q_net)
    elif hasattr(policy, "mlp_extractor") and not hasattr(policy, "lstm_actor"):
        extractor, modules = policy.pi_features_extractor, [*policy.mlp_extractor.policy_net, policy.action_net]
    else:
        raise BadInput(f"a {type(policy).__name__} can't be exported, since it is no plain perceptron. {_PLAY_IT_LIVE}")
    if type(extractor) is not FlattenExtractor:
        raise BadInput(f"a model with a {type(extractor).__name__} can't be exported. {_PLAY_IT_LIVE}")
    if agent.frames > 1:
        raise BadInput(f"a model that sees a stack of frames can't be exported. {_PLAY_IT_LIVE}")
    between = {type(module).__name__.lower() for module in modules[1::2]} or {"relu"}
    layers = linear_layers(modules[::2])
    if len(between) > 1 or not between <= ACTIVATIONS.keys() or 2 * len(layers) - 1 != len(modules):
        raise BadInput(f"only ReLU or Tanh can be exported, and this has {', '.join(sorted(between))}. {_PLAY_IT_LIVE}")
    about = {"model": type(model).__name__, "steps": getattr(model, "num_timesteps", None), "versions": versions()}
    layout = bout.encoder.version, bout.actions.version
    return Network(layers, *layout, False, about, between.pop(), agent.takes_masks, agent.scaling)


def export_policy(
    model: Any, path: str | os.PathLike[str], *, bout: Bout | None = None, dtype: str = "float32", normalize: Any = None
) -> Path:
    """Write a model's policy to `path`, a .safetensors file, with its JSON beside it. The path then names an agent.

    `bout` is the game that it learnt, as `env.bout`. It is needed only for a loaded model whose spaces no task has.
    `normalize` is as for `SB3Agent`. Its statistics go into the file, and `dtype` doesn't round them.
    """
    import safetensors.torch
    import torch

    path, dtype = Path(path), pick(str(dtype).removeprefix("torch."), _DTYPES, "dtype")
    agent = model if isinstance(model, SB3Agent) and normalize is None else SB3Agent(model, normalize)
    if path.suffix != ".safetensors":
        raise BadInput(f"`path` must end in .safetensors, and {quote(path.name)} doesn't")
    bout = bout or _bout_of(agent)
    if agent.bids_only(bout):
        bout = Bout.contest(bout.scenario)
    network, weights = model_network(agent, bout), None
    if dtype != "float32":
        kind = getattr(torch, dtype)
        rounded = {key: torch.tensor(each).to(kind) for key, each in layer_tensors(network.layers).items()}
        whole = {key: torch.tensor(each) for key, each in scaling_tensors(network.scaling).items()}
        weights = safetensors.torch.save(rounded | whole)
    save_network(replace(network, about={**network.about, "dtype": dtype}), path, weights)
    load_network(path)  # weights that are not finite are found now
    return path


def _bout_of(agent: SB3Agent) -> Bout:
    if (env := getattr(agent.model, "env", None)) and env.has_attr("bout"):
        found: Bout = env.get_attr("bout", 0)[0]
        return found
    for task in TASKS.values():
        if agent.fits(task.bouts[0]):
            return task.bouts[0]
    raise BadInput("no task has this model's spaces. Say which game it learnt with `bout`, as in bout=env.bout")
