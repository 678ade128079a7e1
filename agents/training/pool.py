"""The opponents in self-play."""

from dataclasses import dataclass, replace

import numpy as np

from ...bouts.observation import Ints, Masks, Observations
from ..networks.network import Network, layer_tensors, tensor_layers
from .checkpoint import Tensors

SIZE = 4
SLIPS = 0.4


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The learner as it was. It draws its move from its policy, and a share of `slips` at random."""

    network: Network
    slips: float

    def act(self, observations: Observations, masks: Masks, rng: np.random.Generator) -> Ints:
        logits = self.network.logits(observations, masks)
        logits[masks & (rng.random((len(masks), 1)) < self.slips)] = 0
        return np.asarray((logits + rng.gumbel(size=logits.shape)).argmax(axis=1))


class Pool:
    """Recent snapshots. Half of them slip, to show the learner the positions that a best response would steer it to."""

    def __init__(self, first: Network) -> None:
        self.networks = [first]

    def add(self, network: Network) -> None:
        self.networks = [network, *self.networks[: SIZE - 1]]

    def opponents(self) -> list[Snapshot]:
        return [Snapshot(network, 0 if age % 2 else SLIPS) for age, network in enumerate(self.networks)]

    def tensors(self) -> Tensors:
        each = (layer_tensors(network.layers, f"pool/{age}/") for age, network in enumerate(self.networks))
        return {name: array for tensors in each for name, array in tensors.items()}

    def restore(self, tensors: Tensors) -> None:
        saved = filter(None, (tensor_layers(tensors, f"pool/{age}/") for age in range(SIZE)))
        self.networks = [replace(self.networks[0], layers=layers) for layers in saved]
