"""The evaluator: a small network that gives the outlook of a fight between decisions. It runs on NumPy alone."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Final

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ....rules import BadInput, Side
from ....rules.bhakashal.fight import State
from ...kernels.evaluator_inputs import VERSION
from ...outlook import Outlook
from ...solved import SolvedGame
from .inputs import Inputs

Floats = NDArray[np.float64]
Weights = Mapping[str, NDArray[Any]]

FORMAT: Final = 1
SHIPPED: Final = Path(__file__).with_name("evaluator.safetensors")
# The three results' logits; then for each side the HP that it will lose, its wounds to come, and what it will mind.
OUTPUTS: Final = 9
_MOST_PAID = 0.7


def save_weights(weights: Weights) -> bytes:
    tensors = {name: np.ascontiguousarray(array, np.float32) for name, array in weights.items()}
    return safetensors.numpy.save(tensors, {"format": str(FORMAT), "inputs": VERSION})


def load_weights(path: Path) -> Weights:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            if (about := file.metadata() or {}) != {"format": str(FORMAT), "inputs": VERSION}:
                raise BadInput(
                    f"{path}: these are not weights for {VERSION}, but for {about.get('inputs', 'another use')}"
                )
            # Double precision, so that an outlook doesn't depend on what else is in its batch.
            return {name: file.get_tensor(name).astype(np.float64) for name in file.keys()}  # noqa: SIM118
    except (OSError, safetensors.SafetensorError) as error:
        raise BadInput(f"{path}: the evaluator's weights can't be read: {error}") from None


@cache
def shipped_weights() -> Weights:
    return load_weights(SHIPPED)


def forward(weights: Any, inputs: Any) -> Any:
    """The network's outputs, for NumPy's arrays or torch's tensors. The inputs also reach the last layer directly."""
    signal = inputs
    for layer in takewhile(lambda layer: f"{layer}.weight" in weights, count()):
        signal = (signal @ weights[f"{layer}.weight"] + weights[f"{layer}.bias"]).clip(min=0)
    return signal @ weights["out.weight"] + inputs @ weights["direct.weight"] + weights["out.bias"]


def mean_outputs(weights: Any, inputs: Any) -> Any:
    """Of one network, or of several whose weights are `stacked`."""
    outputs = forward(weights, inputs)
    return outputs.mean(0) if outputs.ndim == 3 else outputs


def stacked(networks: Sequence[Weights]) -> Weights:
    """Networks of one shape. Their errors differ, so their mean is nearer the truth than any one of them."""
    layers = {name: np.stack([np.atleast_2d(each[name]) for each in networks]) for name in networks[0] if "." in name}
    return {**networks[0], **layers}


def scales(health: Any, stakes: Any) -> tuple[Any, Any]:
    """The units of HP lost and of HP minded. A side's value is a small difference, so each has a unit of its own."""
    return 1 + 0.1 * health, 1 + 0.1 * stakes


class Evaluator:
    """For one fight and its motives."""

    def __init__(self, game: SolvedGame[State], weights: Weights | None = None) -> None:
        self.game, self.inputs = game, Inputs(game)
        self._weights = shipped_weights() if weights is None else weights
        setup, motives = game.setup, [game.motives[side] for side in Side]
        self._sides = np.array([[setup.side_of(who) is side for side in Side] for who in range(len(setup.hp))], float)
        self._halves = np.array([fighter.half for fighter in setup.fighters])
        numbers = np.array([(each.stake, each.standoff, each.wound, each.spite, each.hurt) for each in motives])
        self._stakes, self._standoffs, self._wounds, self._spites, hurts = numbers.T
        self._minds_no_blow = hurts == 0
        self._discounts = (hurts != 1).astype(float)

    def health(self, states: Sequence[State]) -> Floats:
        """For each state, both sides' HP and then how many of each are below half."""
        hp = np.array([state.hp for state in states])
        return np.concatenate([hp @ self._sides, (hp < self._halves) @ self._sides], axis=1)

    def outlooks(self, states: Sequence[State]) -> list[Outlook]:
        # Beyond the range that it has seen, a network's guess at the edge is better than its guess further out.
        inputs = np.clip(self.inputs.of(states), self._weights["least"], self._weights["most"])
        outputs, health = mean_outputs(self._weights, inputs), self.health(states)
        rows = np.empty((len(states), len(Outlook._fields)))
        odds = np.exp(outputs[:, :3] - outputs[:, :3].max(axis=1, keepdims=True))
        rows[:, :3] = odds / odds.sum(axis=1, keepdims=True)
        hp_unit, minded_unit = scales(health[:, :2], self._stakes)
        lost, wounds, minded = outputs[:, 3:5] * hp_unit, outputs[:, 5:7], outputs[:, 7:9] * minded_unit
        rows[:, 3:5], rows[:, 5:7] = health[:, :2] - lost, health[:, 2:] + wounds
        # A side that minds no blow loses only what it chooses to pay, and would never pay all that it stands to gain.
        gains = self._stakes * (rows[:, 0:3:2] + self._standoffs * rows[:, 1:2]) + self._spites * lost[:, ::-1]
        minded = np.where(self._minds_no_blow, np.maximum(np.minimum(minded, _MOST_PAID * gains), 0), minded)
        rows[:, 7:] = self._discounts * (lost + self._wounds * wounds - minded)
        return [*map(Outlook._make, rows.tolist())]
