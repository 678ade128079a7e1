"""Trained networks, run on NumPy alone. One is stored as NAME.safetensors, with NAME.json beside it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ...bouts.bout import Bout
from ...bouts.observation import BID_ACTIONS, Actions, BiddingEncoder, Encoder, Ints, Masks, Observations, by_strength
from ...files.text import check_format, decode, read_bytes, write_whole
from ...rules import BadInput, Move
from ...rules.errors import quote
from ...solver.solved import SolvedGame

FORMAT = 1
RUN_POLICY = "policy.safetensors"  # in a run's folder
_SHIPPED = Path(__file__).with_name("shipped")
_MOST_BYTES = 200_000_000

Floats = NDArray[np.float32]
Layers = tuple[tuple[Floats, Floats], ...]


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with ReLU between its `layers`, each (weight[outputs, inputs], bias). It gives a logit an action.

    With `sorts_grapplers` it sees a bidding's grapplers strongest first, so what it knows of one holds for all.
    """

    layers: Layers
    observation: str
    actions: str
    sorts_grapplers: bool = False
    about: Mapping[str, Any] = field(default_factory=dict)

    def logits(self, observations: Observations, masks: Masks) -> Floats:
        """One row for each observation, with minus infinity for a masked action."""
        signal, places = by_strength(observations) if self.sorts_grapplers else (observations, None)
        for number, (weight, bias) in enumerate(self.layers):
            signal = (np.maximum(signal, 0, out=signal) if number else signal) @ weight.T
            signal += bias
        if places is not None:
            signal = np.take_along_axis(signal, places, axis=1)
        return np.where(masks, signal, np.float32(-np.inf))

    def act(self, observations: Observations, masks: Masks, rng: np.random.Generator | None = None) -> Ints:
        """The most likely legal action for each row."""
        return np.asarray(self.logits(observations, masks).argmax(axis=1))

    def fits(self, encoder: Encoder, actions: Actions) -> bool:
        return (self.observation, self.actions) == (encoder.version, actions.version)


class NetworkPolicy:
    """A network's most likely move in one bout.

    In a whole fight, a network that knows only the bidding does as the fixed opponents do: outside it, it doesn't act.
    """

    def __init__(self, network: Network, bout: Bout) -> None:
        self.network, self.bout = network, bout
        self._bidding: SolvedGame[Any] | None = None
        self._encoder, self._actions = bout.encoder, bout.actions
        if isinstance(bout.solved, SolvedGame) and network.fits(BiddingEncoder(bout.solved), BID_ACTIONS):
            if not bout.is_contest:
                self._bidding, self._encoder, self._actions = bout.solved, BiddingEncoder(bout.solved), BID_ACTIONS
        elif not network.fits(bout.encoder, bout.actions):
            raise BadInput(
                f"it was trained on observations {quote(network.observation)} and actions {quote(network.actions)}, "
                f"and this game has {quote(bout.encoder.version)} and {quote(bout.actions.version)}. Train one for it"
            )
        if (network.layers[0][0].shape[1], len(network.layers[-1][1])) != (
            self._encoder.size,
            len(self._actions.moves),
        ):
            raise BadInput("its weights are not of the size that its versions say")
        self.batched = None if self._bidding else network

    def best(self, observations: Observations, masks: Masks) -> Ints:
        return self.network.act(observations, masks)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        legal = (self._bidding or self.bout.game).moves(state)
        seen = self._bidding.bidding(state) if self._bidding else state
        if seen is None or len(legal) == 1:
            return [(legal[0], 1.0)]
        observation = self._encoder.encode(seen)[None]
        return [(self._actions.moves[self.best(observation, self._actions.mask(legal)[None])[0]], 1.0)]


def shipped_networks() -> list[str]:
    return sorted({path.name.partition(".")[0] for path in _SHIPPED.glob("*.safetensors")})


@cache
def _shipped(name: str) -> list[Network]:
    return [load_network(path) for path in sorted(_SHIPPED.glob(f"{name}.*.safetensors"))]


def network_policy(source: str | os.PathLike[str], bout: Bout) -> NetworkPolicy:
    """The policy of a shipped network, a .safetensors file or a run's folder. A shipped name may have several files."""
    networks = _shipped(str(source)) if source in shipped_networks() else [load_network(source)]
    network = max(
        networks, key=lambda each: (each.fits(bout.encoder, bout.actions), each.actions == BID_ACTIONS.version)
    )
    try:
        return NetworkPolicy(network, bout)
    except BadInput as error:
        raise error.at(os.fspath(source)) from None


def layer_tensors(layers: Layers, prefix: str = "") -> dict[str, Floats]:
    return {
        f"{prefix}{number}.{part}": np.ascontiguousarray(array)
        for number, layer in enumerate(layers)
        for part, array in zip(("weight", "bias"), layer, strict=True)
    }


def tensor_layers(tensors: Mapping[str, Floats], prefix: str = "") -> Layers:
    count = sum(name.startswith(prefix) for name in tensors) // 2
    return tuple((tensors[f"{prefix}{number}.weight"], tensors[f"{prefix}{number}.bias"]) for number in range(count))


def save_network(network: Network, path: Path) -> None:
    card = {"format": FORMAT, "observation": network.observation, "actions": network.actions}
    card |= {"sorts_grapplers": network.sorts_grapplers, "about": network.about}
    write_whole(path, safetensors.numpy.save(layer_tensors(network.layers)))
    write_whole(path.with_suffix(".json"), json.dumps(card, indent=2) + "\n")


def load_network(source: str | os.PathLike[str]) -> Network:
    """A network from its .safetensors file, or from a run's folder. Nothing is unpickled."""
    path = Path(source)
    path = path / RUN_POLICY if os.path.isdir(path) else path  # noqa: PTH112 (pathlib raises on a name too long)
    if path.suffix != ".safetensors":
        raise BadInput(f"{path}: a network is a .safetensors file or a run's folder. Pickled models are never loaded")
    return _parsed(path, read_file(path), read_file(path.with_suffix(".json")))


@lru_cache(maxsize=4)
def _parsed(path: Path, weights: bytes, card_text: bytes) -> Network:
    """Remembered, so that a file's policies in many bouts share one network, and their calls can be batched."""
    try:
        layers = _layers(read_tensors(weights))
    except BadInput as error:
        raise error.at(str(path)) from None
    try:
        card = _card(card_text)
    except BadInput as error:
        raise error.at(str(path.with_suffix(".json"))) from None
    return Network(layers, card["observation"], card["actions"], card["sorts_grapplers"], card.get("about", {}))


def read_file(path: Path) -> bytes:
    try:
        return read_bytes(path, _MOST_BYTES)
    except BadInput as error:
        raise error.at(str(path)) from None


def read_tensors(data: bytes) -> dict[str, NDArray[Any]]:
    try:
        return safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError):
        raise BadInput("this is not a safetensors file, or it is damaged. Pickled models are never loaded") from None


def read_json(data: bytes) -> dict[str, Any]:
    text = decode(data)
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"this is not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise BadInput("this must be a JSON object")
    return table


def _card(text: bytes) -> dict[str, Any]:
    card = {"sorts_grapplers": False} | read_json(text)
    check_format(card.get("format"), FORMAT)
    for key, kind in (("observation", str), ("actions", str), ("sorts_grapplers", bool)):
        if not isinstance(card.get(key), kind):
            raise BadInput(f"{key} is missing, or is not {'text' if kind is str else 'true or false'}")
    if card["sorts_grapplers"] and card["actions"] != BID_ACTIONS.version:
        raise BadInput(f"sorts_grapplers needs the actions {quote(BID_ACTIONS.version)}, not {quote(card['actions'])}")
    return card


def _layers(tensors: Mapping[str, Floats]) -> Layers:
    try:
        layers = tuple((weight.astype(np.float32), bias.astype(np.float32)) for weight, bias in tensor_layers(tensors))
    except KeyError:
        layers = ()
    shaped = all(weight.ndim == 2 and bias.shape == weight.shape[:1] for weight, bias in layers)
    joined = shaped and all(len(bias) == weight.shape[1] for (_, bias), (weight, _) in pairwise(layers))
    if not (layers and joined and 2 * len(layers) == len(tensors)):
        raise BadInput("these are not a Grapplewise network's tensors: 0.weight, 0.bias, 1.weight and so on")
    if not all(np.isfinite(array).all() for layer in layers for array in layer):
        raise BadInput("some of its weights are not finite numbers")
    return layers
