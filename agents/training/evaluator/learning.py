"""Fitting the evaluator's weights to examples, by TD(λ). This is the only part of it that needs torch."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR

from ....solver.fight.estimated.inputs import ROUGH_LOGITS, SIZE
from ....solver.fight.estimated.network import OUTPUTS, WIDTHS, Weights, unit
from .examples import Examples

_LAMBDA = 0.75  # how much of the next state's outlook comes from the rest of its fight, and not from the network
_BATCH = 4096
_SAMPLE = 65_536  # of inputs, for their mean and spread
_DECAY = 0.03
# Three times as fast where the processor has it, and many times slower elsewhere.
_PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
_unit: Any = unit  # it serves tensors too


def first_weights(seed: int) -> Weights:
    """The weights that training starts from. They give the rough chances among the inputs, and no losses."""
    rng, weights = np.random.default_rng(seed), {}
    for layer, (inputs, outputs) in enumerate(pairwise((SIZE, *WIDTHS))):
        weights[f"{layer}.weight"] = rng.normal(0, math.sqrt((2 if layer else 0.5) / inputs), (inputs, outputs))
        weights[f"{layer}.bias"] = np.zeros(outputs)
    direct = np.zeros((SIZE, OUTPUTS))
    direct[ROUGH_LOGITS : ROUGH_LOGITS + 3, :3] = 0.8 * np.eye(3)
    return weights | {
        "out.weight": np.zeros((WIDTHS[-1], OUTPUTS)),
        "out.bias": np.zeros(OUTPUTS),
        "direct.weight": direct,
        "least": np.full(SIZE, -np.inf),
        "most": np.full(SIZE, np.inf),
    }


def forward(weights: dict[str, Tensor], inputs: Tensor) -> Tensor:
    """The network's outputs, worked out in the precision of `inputs`. The compiled `judge` follows it."""
    own, signal = {name: tensor.to(inputs.dtype) for name, tensor in weights.items()}, inputs
    for layer in range(len(WIDTHS)):
        signal = torch.addmm(own[f"{layer}.bias"], signal, own[f"{layer}.weight"]).relu_()
    return (signal @ own["out.weight"]).float() + (inputs @ own["direct.weight"]).float() + weights["out.bias"]


def _rescaled(weights: dict[str, Tensor], shift: Tensor, scale: Tensor) -> dict[str, Tensor]:
    """The same function, of inputs x where it was of x × `scale` + `shift`."""
    changed = dict(weights)
    for weight, bias in (("0.weight", "0.bias"), ("direct.weight", "out.bias")):
        changed[weight], changed[bias] = weights[weight] * scale[:, None], weights[bias] + shift @ weights[weight]
    return changed


def _parts(outputs: Tensor, health: Tensor, motives: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The chances, and by side the HP lost, the wounds, and the cost that it counts, as `judge` reads them."""
    stakes, wound, _, hurt = motives.unbind(1)
    lost, wounds = outputs[:, 3:5] * _unit(health[:, :2]), outputs[:, 5:7]
    return (
        outputs[:, :3].softmax(1),
        lost,
        wounds,
        torch.where(hurt == 1, lost + wound * wounds, outputs[:, 7:] * _unit(stakes)),
    )


def _outlooks(outputs: Tensor, health: Tensor, motives: Tensor) -> Tensor:
    chances, lost, wounds, counted = _parts(outputs, health, motives)
    return torch.cat(
        [chances, health[:, :2] - lost, health[:, 2:] + wounds, lost + motives[:, 1] * wounds - counted], 1
    )


def _returns(outlooks: Tensor, additions: Tensor, last: Tensor) -> Tensor:
    """What each state's outlook should be, worked back from the end of each fight."""
    returns, rows = additions.clone(), last.nonzero()[:, 0]
    while len(rows := rows[rows > 0]) and len(rows := rows[~last[rows - 1]]):
        returns[rows - 1] += _LAMBDA * returns[rows] + (1 - _LAMBDA) * outlooks[rows]
        rows = rows - 1
    return returns


def _losses(outputs: Tensor, health: Tensor, motives: Tensor, wanted: Tensor) -> Tensor:
    """Errors in the chances count as they would in a stake; HP and wounds count a little for their own sake."""
    stakes, wound, spite, hurt = motives.unbind(1)
    # A side that minds blows to many HP has costs that are mostly luck. They must not drown the rest.
    scale = stakes + 3 + 0.15 * (hurt * health[:, :2] + spite * health[:, :2].flip(1))
    chances, lost, wounds, counted = _parts(outputs, health, motives)
    lost_error, wound_error = lost - (health[:, :2] - wanted[:, 3:5]), wounds - (wanted[:, 5:7] - health[:, 2:])
    counted_error = counted - (lost - lost_error + wound * (wounds - wound_error) - wanted[:, 7:])
    cost_error = (counted_error - spite * (lost_error + wound.flip(1) * wound_error).flip(1)) / scale
    rest = (lost_error / _unit(health[:, :2])).square() + 2 * wound_error.square()
    # A little cross-entropy keeps up the pull on chances near 0 and 1.
    entropy = -(wanted[:, :3].clamp(0, 1) * outputs[:, :3].log_softmax(1)).sum(1)
    squares = (chances - wanted[:, :3]).square().sum(1) + 3 * cost_error.square().clamp(max=1).sum(1)
    losses: Tensor = squares + 0.005 * rest.sum(1) + 0.02 * entropy
    return losses


def _tensors(weights: Weights) -> dict[str, Tensor]:
    return {name: torch.tensor(array, dtype=torch.float32) for name, array in weights.items()}


def _wanted(outputs: Tensor, examples: Examples) -> Tensor:
    """The outlook that each example should have, given the network's outputs for all."""
    _, health, motives, additions, last = map(torch.from_numpy, examples)
    return _returns(_outlooks(outputs, health, motives), additions, last)


def error(weights: Weights, examples: Examples) -> float:
    """The mean loss. Some of it is the luck that is left in the examples."""
    inputs, health, motives, _, _ = map(torch.from_numpy, examples)
    own = _tensors(weights)
    outputs = torch.cat([forward(own, part.float()) for part in torch.split(inputs, _BATCH)])
    return float(_losses(outputs, health, motives, _wanted(outputs, examples)).mean())


@contextmanager
def _without_denormals() -> Iterator[None]:
    """The optimiser's tiny numbers would slow every step. The setting is the whole thread's, so it is put back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def fit(weights: Weights, examples: Examples, passes: float, rate: float, seed: int) -> Weights:
    """So many passes over the examples, at a rate that falls to nothing. It works on inputs of unit spread.

    Muon fits the hidden layers, which it does in far fewer steps than AdamW.
    """
    generator = torch.Generator().manual_seed(seed)
    inputs, health, motives, _, _ = map(torch.from_numpy, examples)
    sample = inputs[torch.randint(len(inputs), (_SAMPLE,), generator=generator)].float()
    mean, spread = sample.mean(0), sample.std(0).clamp(min=0.25)
    scaled = torch.empty(inputs.shape, dtype=_PRECISION)
    for part, into in zip(torch.split(inputs, _BATCH), torch.split(scaled, _BATCH), strict=True):
        into.copy_((part.float() - mean) / spread)
    rescaled = _rescaled(_tensors(weights), mean, spread)
    own = {name: tensor.requires_grad_() for name, tensor in rescaled.items() if "." in name}
    hidden = [f"{layer}.weight" for layer in range(len(WIDTHS))]
    optimisers = (
        torch.optim.Muon([own[name] for name in hidden], rate, _DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([own[name] for name in own if name not in hidden], rate / 2, (0.9, 0.99), weight_decay=0),
    )
    a_pass = len(inputs) // _BATCH + 1
    steps = math.ceil(passes * a_pass)
    schedules = [LambdaLR(each, lambda step: min((step + 1) / 40, 1 - step / steps)) for each in optimisers]
    for step in range(steps):
        if step % a_pass == 0:
            batches = torch.randperm(len(inputs), generator=generator).tensor_split(a_pass)
        if step % (2 * a_pass) == 0:
            with torch.no_grad():
                wanted = _wanted(torch.cat([forward(own, part) for part in torch.split(scaled, _BATCH)]), examples)
        rows = batches[step % a_pass]
        losses = _losses(forward(own, scaled[rows]), health[rows], motives[rows], wanted[rows])
        losses.mean().backward()  # type: ignore[no-untyped-call]
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    fitted = _rescaled(own, -mean / spread, 1 / spread) | {
        "least": inputs.amin(0).float(),
        "most": inputs.amax(0).float(),
    }
    return {name: tensor.detach().numpy() for name, tensor in fitted.items()}
