"""What a run asks of a way of learning, and the torch chores that the ways share."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import torch

from ..networks.network import Network
from .checkpoint import Tensors


class Learner(Protocol):
    """A training method that can be run in stages, saved and resumed."""

    def learn(self, done: int, until: int, seed: int, tell: Callable[[int], None]) -> tuple[int, dict[str, float]]:
        """Go on from step `done` to at least `until`. Gives the step reached, and figures for the learning curve.

        The outcome depends only on `seed` and on what `tensors` gives, so a resumed run equals an unbroken one.
        """

    def network(self) -> Network:
        """The policy as it is now."""

    def tensors(self) -> Tensors:
        """All that a checkpoint must hold."""

    def restore(self, tensors: Tensors) -> None:
        """Take back what `tensors` gave."""


def torch_tensors(model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> Tensors:
    """The model's and the optimizer's state, flat, so that neither has to be pickled."""
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": tensor for name, tensor in state.items()}
    return {name: tensor.numpy().copy() for name, tensor in tensors.items()}


def restore_torch(model: torch.nn.Module, optimizer: torch.optim.Optimizer, tensors: Mapping[str, Any]) -> None:
    """Put a checkpoint's tensors back into a model and its optimizer."""
    weights = {}
    states: dict[int, dict[str, torch.Tensor]] = {}
    for key, array in tensors.items():
        match key.split("/"):
            case ["model", name]:
                weights[name] = torch.tensor(array)
            case ["optimizer", number, name]:
                states.setdefault(int(number), {})[name] = torch.tensor(array)
    model.load_state_dict(weights)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
