"""A network on disk: NAME.safetensors, with NAME.json beside it. Nothing is pickled."""

import json
import logging
import os
import platform
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ...files.text import check_format, decode, read_bytes, write_whole
from ...rules import BadInput
from ...rules.errors import nearest, pick, quote
from ...solver.play.observation import BID_ACTIONS
from .network import ACTIVATIONS, Floats, Layers, Network, Scaling

FORMAT = 3
RUN_POLICY = "policy.safetensors"  # in a run's folder
_MOST_BYTES = 200_000_000
_DEFAULTS = {"sorts_grapplers": False, "activation": "relu", "masked": True, "about": {}}
_SCALING = [f"scaling.{part}" for part in Scaling._fields]  # tensors
_KEYS = {"observation": str, "actions": str, "sorts_grapplers": bool, "activation": str, "masked": bool, "about": dict}
_KIND_WORDS = {str: "text", bool: "true or false", dict: "an object"}
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "U8": "u1"}
_MAKERS = ("grapplewise", "numpy", "torch", "gymnasium", "stable-baselines3", "sb3-contrib", "numba", "open_spiel")
_NOT_PICKLES = (
    "a network is a .safetensors file or a run's folder. Pickled models, such as Stable-Baselines3's .zip, are never "
    "loaded, since they can run any code. If you trust this one, load it yourself and call "
    'grapplewise.agents.export_policy(model, "policy.safetensors")'
)

_log = logging.getLogger(__name__)


def versions() -> dict[str, str]:
    """Of what makes a policy here."""
    found = {"python": platform.python_version()}
    for name in _MAKERS:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def layer_tensors(layers: Layers) -> dict[str, Floats]:
    """Each layer's weights and biases, under the names that a network's file gives them."""
    return {
        f"{number}.{part}": np.ascontiguousarray(array)
        for number, layer in enumerate(layers)
        for part, array in zip(("weight", "bias"), layer, strict=True)
    }


def scaling_tensors(scaling: Scaling | None) -> dict[str, NDArray[Any]]:
    """The scaling of a network's inputs as named arrays, if it has any."""
    return dict(zip(_SCALING, map(np.ascontiguousarray, scaling), strict=True)) if scaling else {}


def save_network(network: Network, path: Path, weights: bytes | None = None) -> None:
    """Write a network's weights and its description. `weights` is its tensors as a file, if already made."""
    card = {"format": FORMAT, **{key: getattr(network, key) for key in _KEYS}}
    write_whole(
        path, weights or safetensors.numpy.save(layer_tensors(network.layers) | scaling_tensors(network.scaling))
    )
    write_whole(path.with_suffix(".json"), json.dumps(card, indent=2) + "\n")


def load_network(source: str | os.PathLike[str]) -> Network:
    """A network from its .safetensors file, or from a run's folder."""
    path = Path(source)
    path = path / RUN_POLICY if os.path.isdir(path) else path  # noqa: PTH112 (pathlib raises on a name too long)
    if path.suffix != ".safetensors":
        raise BadInput(f"{path}: {_NOT_PICKLES}")
    return _parsed(path, read_file(path), read_file(path.with_suffix(".json")))


@lru_cache(maxsize=4)
def _parsed(path: Path, weights: bytes, card_text: bytes) -> Network:
    """Remembered, so that a file's policies in many bouts share one network, and their calls can be batched."""
    try:
        tensors = read_tensors(weights)
        scales = [tensors.pop(name) for name in _SCALING if name in tensors]
        layers = _layers(tensors)
        scaling = _scaling(scales, layers[0][0].shape[1]) if scales else None
    except BadInput as error:
        raise error.at(str(path)) from None
    try:
        return Network(layers, scaling=scaling, **_card(card_text, path.with_suffix(".json")))
    except BadInput as error:
        raise error.at(str(path.with_suffix(".json"))) from None


def read_file(path: Path) -> bytes:
    """The bytes of a network's file, up to the size limit. An error names the file."""
    try:
        return read_bytes(path, _MOST_BYTES)
    except BadInput as error:
        raise error.at(str(path)) from None


def read_tensors(data: bytes) -> dict[str, NDArray[Any]]:
    """The named arrays in the bytes of a safetensors file."""
    try:
        stored = safetensors.deserialize(data)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError:
        raise BadInput("this is not a safetensors file, or it is damaged. Pickled models are never loaded") from None
    return {name: _array(tensor["data"], tensor["dtype"]).reshape(tensor["shape"]) for name, tensor in stored}


def _array(data: bytes, dtype: str) -> NDArray[Any]:
    if dtype == "BF16":  # the upper half of a float32, which NumPy has no type for
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
    if dtype not in _DTYPES:
        raise BadInput(f"its tensors are of type {dtype}. Save them as float32, float16 or bfloat16")
    return np.frombuffer(data, _DTYPES[dtype])


def read_json(data: bytes) -> dict[str, Any]:
    """The JSON object in these bytes. Anything else is refused."""
    text = decode(data)
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"this is not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise BadInput("this must be a JSON object")
    return table


def _card(text: bytes, path: Path) -> dict[str, Any]:
    card = _DEFAULTS | read_json(text)
    check_format(card.pop("format", None), FORMAT)
    for key in sorted(card.keys() - _KEYS.keys()):
        likely = nearest(key, _KEYS)
        hint = f"Did you mean {quote(likely)}?" if likely else "Put notes under about."
        _log.warning("%s: the key %s is unknown, and changes nothing. %s", path, quote(key), hint)
    if not isinstance(card["about"], dict):
        card["about"] = {"note": card["about"]}
    for key, kind in _KEYS.items():
        if not isinstance(card.get(key), kind):
            raise BadInput(f"{key} is missing, or is not {_KIND_WORDS[kind]}")
    if card["sorts_grapplers"] and card["actions"] != BID_ACTIONS.version:
        raise BadInput(f"sorts_grapplers needs the actions {quote(BID_ACTIONS.version)}, not {quote(card['actions'])}")
    return {key: card[key] for key in _KEYS} | {"activation": pick(str(card["activation"]), ACTIVATIONS, "activation")}


def _scaling(tensors: list[NDArray[Any]], size: int) -> Scaling:
    if [each.shape for each in tensors] != [(size,), (size,), (1,)]:
        raise BadInput(f"it needs {_SCALING[0]} and {_SCALING[1]} of {size} numbers each, and {_SCALING[2]} of one")
    mean, deviation, clip = (each.astype(np.float64) for each in tensors)
    if not (np.isfinite([mean, deviation]).all() and (deviation > 0).all() and clip[0] > 0):
        raise BadInput("its scaling must be finite, with a deviation and a clip above 0")
    return Scaling(mean, deviation, clip)


def _layers(tensors: Mapping[str, Floats]) -> Layers:
    try:
        layers = tuple(
            (tensors[f"{number}.weight"].astype(np.float32), tensors[f"{number}.bias"].astype(np.float32))
            for number in range(len(tensors) // 2)
        )
    except KeyError:
        layers = ()
    shaped = all(weight.ndim == 2 and bias.shape == weight.shape[:1] for weight, bias in layers)
    joined = shaped and all(len(bias) == weight.shape[1] for (_, bias), (weight, _) in pairwise(layers))
    if not (layers and joined and 2 * len(layers) == len(tensors)):
        raise BadInput("these are not a Grapplewise network's tensors: 0.weight, 0.bias, 1.weight and so on")
    if not all(np.isfinite(array).all() for layer in layers for array in layer):
        raise BadInput("some of its weights are not finite numbers")
    return layers
