"""Models of Stable-Baselines3 and sb3-contrib: played as they are, or written in our format. torch loads on use."""

import inspect
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ...bouts.bout import Bout
from ...bouts.observation import BID_ACTIONS, BiddingEncoder, Ints, Masks, Observations
from ...bouts.policies import Decide, as_played
from ...bouts.tasks import TASKS
from ...rules import BadInput
from ...rules.errors import pick, quote
from .files import layer_tensors, load_network, save_network, versions
from .network import ACTIVATIONS, Layers, Network

_DTYPES = ("float32", "float16", "bfloat16")
_PLAY_IT_LIVE = "Give the model itself to arena() or as an opponent"


@runtime_checkable
class Model(Protocol):
    """An algorithm, such as `PPO(...)`, or its `policy`."""

    observation_space: Any
    action_space: Any

    def predict(self, observation: Any, *arguments: Any, **keywords: Any) -> tuple[Any, Any]: ...


def _takes_masks(model: Model) -> bool:
    return "action_masks" in inspect.signature(model.predict).parameters


def _sizes(model: Model) -> tuple[Any, Any]:
    return model.observation_space.shape, getattr(model.action_space, "n", None)


def _fits(model: Model, bout: Bout) -> bool:
    return _sizes(model) == ((bout.encoder.size,), len(bout.actions.moves))


def _normalizer(model: Any) -> Any:
    """Its `VecNormalize`, if that changes the observations."""
    wrapper = model.get_vec_normalize_env() if hasattr(model, "get_vec_normalize_env") else None
    return wrapper if wrapper and wrapper.norm_obs else None


def check_spaces(model: Model, bout: Bout) -> bool:
    """Whether it knows only the bidding of `bout`. One that can't play it at all is refused."""
    if _fits(model, bout):
        return False
    if bout.has_bidding and _sizes(model) == ((BiddingEncoder.size,), len(BID_ACTIONS.moves)):
        return True
    raise BadInput(
        f"the model has observations of shape {_sizes(model)[0]} and {_sizes(model)[1]} actions, and this game has "
        f"{(bout.encoder.size,)} and {len(bout.actions.moves)}. Train one for it"
    )


def model_decider(model: Model, unmasked: bool = False) -> Decide:
    """Its most likely action. A model that knows nothing of masks plays as it did in the environment."""
    masked, normalizer = _takes_masks(model) and not unmasked, _normalizer(model)

    def decide(observations: Observations, masks: Masks, _: np.random.Generator) -> Ints:
        seen = normalizer.normalize_obs(observations) if normalizer else observations
        return as_played(model.predict(seen, deterministic=True, **{"action_masks": masks} if masked else {})[0], masks)

    return decide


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

    policy = getattr(model, "policy", model)
    if isinstance(policy, DQNPolicy):
        extractor, modules = policy.q_net.features_extractor, list(policy.q_net.q_net)
    elif hasattr(policy, "mlp_extractor") and not hasattr(policy, "lstm_actor"):
        extractor, modules = policy.pi_features_extractor, [*policy.mlp_extractor.policy_net, policy.action_net]
    else:
        raise BadInput(f"a {type(policy).__name__} can't be exported, since it is no plain perceptron. {_PLAY_IT_LIVE}")
    if type(extractor) is not FlattenExtractor:
        raise BadInput(f"a model with a {type(extractor).__name__} can't be exported. {_PLAY_IT_LIVE}")
    if _normalizer(model):
        raise BadInput(f"a model whose observations pass through VecNormalize can't be exported. {_PLAY_IT_LIVE}")
    between = {type(module).__name__.lower() for module in modules[1::2]} or {"relu"}
    layers = linear_layers(modules[::2])
    if len(between) > 1 or not between <= ACTIVATIONS.keys() or 2 * len(layers) - 1 != len(modules):
        raise BadInput(f"only ReLU or Tanh can be exported, and this has {', '.join(sorted(between))}. {_PLAY_IT_LIVE}")
    about = {"model": type(model).__name__, "steps": getattr(model, "num_timesteps", None), "versions": versions()}
    return Network(
        layers, bout.encoder.version, bout.actions.version, False, about, between.pop(), masked=_takes_masks(model)
    )


def export_policy(
    model: Any, path: str | os.PathLike[str], *, bout: Bout | None = None, dtype: str = "float32"
) -> Path:
    """Write a model's policy to `path`, a .safetensors file, with its JSON beside it. The path then names an agent.

    `bout` is the game that it learnt, as `env.bout`. It is needed only for a loaded model whose spaces no task has.
    """
    import safetensors.torch
    import torch

    path, dtype = Path(path), pick(str(dtype).removeprefix("torch."), _DTYPES, "dtype")
    if not isinstance(model, Model):
        raise BadInput(f"`model` must be a model of Stable-Baselines3 or sb3-contrib, not {quote(model)}")
    if path.suffix != ".safetensors":
        raise BadInput(f"`path` must end in .safetensors, and {quote(path.name)} doesn't")
    bout = bout or _bout_of(model)
    if check_spaces(model, bout):
        bout = Bout.contest(bout.scenario)
    network, weights = model_network(model, bout), None
    if dtype != "float32":
        tensors = layer_tensors(network.layers)
        weights = safetensors.torch.save(
            {key: torch.tensor(each).to(getattr(torch, dtype)) for key, each in tensors.items()}
        )
    save_network(replace(network, about={**network.about, "dtype": dtype}), path, weights)
    load_network(path)  # weights that are not finite are found now
    return path


def _bout_of(model: Any) -> Bout:
    if (env := getattr(model, "env", None)) and env.has_attr("bout"):
        found: Bout = env.get_attr("bout", 0)[0]
        return found
    for task in TASKS.values():
        if _fits(model, task.bouts[0]):
            return task.bouts[0]
    raise BadInput("no task has this model's spaces. Say which game it learnt with `bout`, as in bout=env.bout")
