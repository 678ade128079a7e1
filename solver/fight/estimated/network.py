"""The evaluator: a small network that gives the outlook of a fight between decisions."""

import ctypes
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Final

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ....rules import BadInput
from ....rules.bhakashal.fight.state import Outcome, Player, State, other_side
from ....rules.compiled import Long, Record, Single, address, compiled, linked, new, record, view
from ..match import BLOW_DISCOUNT, HP, WOUNDED, Forecast, Match, as_it_is
from .inputs import SIZE, VERSION, Inputs

Weights = Mapping[str, NDArray[Any]]

SHIPPED: Final = Path(__file__).with_name("evaluator.safetensors")
WIDTHS: Final = (256, 256, 128)
# An outlook's columns: the three results' logits; then for each side the HP that it will lose, its wounds to come, and
# what it will mind.
OUTPUTS: Final = 9
_ABOUT = {"format": "2", "inputs": VERSION}
_MOST_PAID = 0.7
_PADDED = 16  # the outputs, with room to spare for the processor's vectors
_FIRST, _SECOND, _THIRD = WIDTHS
_WIDEST = max(SIZE, _FIRST + _PADDED)


@record
class Row(Record):
    """The numbers that go into one layer of the network, or come out of it."""

    at: Annotated[list[Single], _WIDEST]


@record
class Network(Record):
    """The evaluator's weights. A layer has a row for each number that comes in, and then a row of biases.

    The first layer's rows go on with the weights by which the inputs reach the outputs directly.
    """

    first: Annotated[list[Single], (SIZE + 1) * (_FIRST + _PADDED)]
    second: Annotated[list[Single], (_FIRST + 1) * _SECOND]
    third: Annotated[list[Single], (_SECOND + 1) * _THIRD]
    last: Annotated[list[Single], (_THIRD + 1) * _PADDED]
    least: Row
    most: Row


_SECOND_AT, _THIRD_AT, _LAST_AT = (getattr(Network, name).offset for name in ("second", "third", "last"))
_FLOAT = ctypes.sizeof(ctypes.c_float)


def save_weights(weights: Weights) -> bytes:
    """The bytes of a safetensors file that holds these weights."""
    return safetensors.numpy.save(
        {name: np.ascontiguousarray(array, np.float32) for name, array in weights.items()}, _ABOUT
    )


def load_weights(path: Path) -> Weights:
    """The evaluator's weights from a file. Those for another version of its inputs are refused."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            if (about := file.metadata() or {}) != _ABOUT:
                raise BadInput(
                    f"{path}: these are not weights for {VERSION}, but for {about.get('inputs', 'another use')}"
                )
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, safetensors.SafetensorError) as error:
        raise BadInput(f"{path}: the evaluator's weights can't be read: {error}") from None


@cache
def shipped_network() -> Network:
    """The evaluator that comes with the package."""
    return network_of(load_weights(SHIPPED))


def network_of(weights: Weights) -> Network:
    """The weights, laid out for `judge`."""

    def padded(array: NDArray[Any], length: int = _PADDED) -> NDArray[Any]:
        return np.pad(array, [*[(0, 0)] * (array.ndim - 1), (0, length - array.shape[-1])])

    first, second, third, last = (
        np.vstack([weights[f"{name}.weight"], weights[f"{name}.bias"]]) for name in (*"012", "out")
    )
    direct = np.vstack([weights["direct.weight"], np.zeros(OUTPUTS)])
    ends = (padded(weights[name], _WIDEST) for name in ("least", "most"))
    parts = np.hstack([first, padded(direct)]), second, third, padded(last), *ends
    return Network.from_buffer_copy(np.concatenate([part.ravel() for part in parts], dtype=np.float32).tobytes())


@compiled
def unit(amount: float) -> float:
    """The scale of a network's output: for HP lost, from the side's HP; for the cost that it counts, from its stake."""
    return 1 + 0.1 * amount


@record
class _Active(Record):
    """The rows that count, since about half of the numbers that come into a layer are 0."""

    row: Annotated[list[Long], _WIDEST + 4]
    factor: Annotated[list[Single], _WIDEST + 4]


@linked
def _layer(weights: int, signal: Row, count: int, width: int, out: Row) -> None:
    """`weights` is the layer's address. It adds up four rows at a time."""
    active, found = new(_Active), 0
    for place in range(count):
        active.row[found], active.factor[found] = weights + place * width * _FLOAT, signal.at[place]
        found += signal.at[place] != 0
    for place in range(found, found + 4):
        active.row[place], active.factor[place] = weights + count * width * _FLOAT, place == found
    total = new(Row).at
    for start in range(0, found + 1, 4):
        a, b, c, d = active.factor[start], active.factor[start + 1], active.factor[start + 2], active.factor[start + 3]
        first, second = view(Row, active.row[start]).at, view(Row, active.row[start + 1]).at
        third, fourth = view(Row, active.row[start + 2]).at, view(Row, active.row[start + 3]).at
        for column in range(width):
            total[column] += a * first[column] + b * second[column] + c * third[column] + d * fourth[column]
    for column in range(width):
        out.at[column] = total[column]


@compiled
def _rectify(signal: Row, width: int) -> None:
    for column in range(width):
        signal.at[column] = max(signal.at[column], 0)


@linked
def network_outputs(network: Network, inputs: Inputs, outputs: Row) -> None:
    """Run the network. Inputs are kept to the range that it has seen, since it guesses worse further out."""
    signal, first, start = new(Row), new(Row), address(network)
    for place in range(SIZE):
        signal.at[place] = min(max(inputs.at[place], network.least.at[place]), network.most.at[place])
    _layer(start, signal, SIZE, _FIRST + _PADDED, first)
    _rectify(first, _FIRST)
    _layer(start + _SECOND_AT, first, _FIRST, _SECOND, signal)
    _rectify(signal, _SECOND)
    _layer(start + _THIRD_AT, signal, _SECOND, _THIRD, signal)
    _rectify(signal, _THIRD)
    _layer(start + _LAST_AT, signal, _THIRD, _PADDED, outputs)
    for column in range(OUTPUTS):
        outputs.at[column] += first.at[_FIRST + column]


@linked
def judge(network: Network, match: Match, state: State, inputs: Inputs, forecast: Forecast) -> None:
    """The outlook that the network gives for a state, from its inputs."""
    row, now, at = new(Row), new(Forecast), forecast.at
    network_outputs(network, inputs, row)
    as_it_is(match, state, now)
    outputs, highest = row.at, max(row.at[0], row.at[1], row.at[2])
    for result in range(3):
        at[result] = math.exp(outputs[result] - highest)
    total = at[0] + at[1] + at[2]
    at[0], at[1], at[2] = at[0] / total, at[1] / total, at[2] / total
    for side in (Player.TARGET, Player.GRAPPLERS):
        at[HP + side] = now.at[HP + side] - outputs[HP + side] * unit(now.at[HP + side])
        at[WOUNDED + side] = now.at[WOUNDED + side] + outputs[WOUNDED + side]
    for side, win in ((Player.TARGET, Outcome.ESCAPED), (Player.GRAPPLERS, Outcome.HELD)):
        wants, other = match.wants[side], other_side(side)
        counted = outputs[BLOW_DISCOUNT + side] * unit(wants.stake)
        if wants.hurt == 0:  # it loses only what it chooses to pay, and would never pay all that it stands to gain
            gain = wants.stake * (at[win] + wants.standoff * at[Outcome.STANDOFF])
            counted = max(min(counted, _MOST_PAID * (gain + wants.spite * (now.at[HP + other] - at[HP + other]))), 0.0)
        cost = now.at[HP + side] - at[HP + side] + wants.wound * outputs[WOUNDED + side]
        at[BLOW_DISCOUNT + side] = 0.0 if wants.hurt == 1 else cost - counted
