"""A trained network, run on NumPy alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import BadInput, Policy
from ...rules.errors import quote
from ...solver.blas import product
from ...solver.play.bout import Bout
from ...solver.play.observation import (
    BID_ACTIONS,
    SUMMARY,
    Actions,
    BiddingEncoder,
    Encoder,
    Ints,
    Masks,
    Observations,
    by_strength,
)
from ...solver.play.policies import Observing, as_played, in_layout

Floats = NDArray[np.float32]
Layers = tuple[tuple[Floats, Floats], ...]

ACTIVATIONS: Mapping[str, Callable[[Floats], Floats]] = {
    "relu": lambda signal: np.maximum(signal, 0, out=signal),
    "tanh": lambda signal: np.tanh(signal, out=signal),
}


class Scaling(NamedTuple):
    """Observations as `VecNormalize` changes them. `clip` has one number: the largest size that is kept."""

    mean: NDArray[np.float64]
    deviation: NDArray[np.float64]
    clip: NDArray[np.float64]

    def apply(self, observations: Observations) -> Observations:
        """The observations as the network was shown them."""
        return np.asarray(np.clip((observations - self.mean) / self.deviation, -self.clip, self.clip), np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with `activation` between its `layers`, each (weight[outputs, inputs], bias). It rates each action.

    With `sorts_grapplers` it sees a bidding's grapplers strongest first, so what it knows of one holds for all.
    One that is not `masked` was trained without masks, so a masked choice of its own is played as not acting.
    `scaling` comes before the first layer. It is not multiplied into that layer, which could not clip.
    """

    layers: Layers
    observation: str
    actions: str
    sorts_grapplers: bool = False
    about: Mapping[str, Any] = field(default_factory=dict)
    activation: str = "relu"
    masked: bool = True
    scaling: Scaling | None = None

    def logits(self, observations: Observations, masks: Masks | bool = True) -> Floats:
        """One row for each observation, with minus infinity for a masked action."""
        signal, places = by_strength(observations) if self.sorts_grapplers else (observations, None)
        signal = self.scaling.apply(signal) if self.scaling else signal
        for number, (weight, bias) in enumerate(self.layers):
            signal = product(ACTIVATIONS[self.activation](signal) if number else signal, weight.T)
            signal += bias
        if places is not None:
            signal = np.take_along_axis(signal, places, axis=1)
        return np.where(masks, signal, np.float32(-np.inf))

    def act(self, observations: Observations, masks: Masks, rng: np.random.Generator | None = None) -> Ints:
        """The most likely action for each row."""
        if self.masked:
            return np.asarray(self.logits(observations, masks).argmax(axis=1))
        return as_played(self.logits(observations).argmax(axis=1), masks)

    @property
    def bids_only(self) -> bool:
        """Whether it was trained on single contests."""
        return self.fits(BiddingEncoder, BID_ACTIONS)

    @property
    def summarises(self) -> bool:
        """Whether it sees a summary of a whole Bhakashal fight, and so can play any."""
        return (self.observation, self.actions) == SUMMARY

    def fits(self, encoder: Encoder | type[Encoder], actions: Actions) -> bool:
        """Whether it was trained on these observations and actions."""
        return (self.observation, self.actions) == (encoder.version, actions.version)

    def policy(self, bout: Bout) -> Policy[Any]:
        """Its most likely move. In a whole fight, one that knows only the bidding doesn't act outside it."""
        if self.summarises and bout.is_fight:
            from ...solver.play.summary import SHAPE, Summarising

            self._check_size(*SHAPE)
            return Summarising(self.act, bout)
        if bout.is_fight and not self.bids_only and (general := "-general-" in self.observation) != bout.general:
            bout = seen if (seen := in_layout(bout, general)).general == general else bout
        bids_only = self.bids_only and bout.has_bidding
        encoder, actions = (BiddingEncoder, BID_ACTIONS) if bids_only else (bout.encoder, bout.actions)
        if not self.fits(encoder, actions):
            raise BadInput(
                f"it was trained on observations {quote(self.observation)} and actions {quote(self.actions)}, "
                f"and this game has {quote(bout.encoder.version)} and {quote(bout.actions.version)}. Train one for it"
            )
        self._check_size(encoder.size, len(actions.moves))
        return Observing(self.act, bout, bids_only=bids_only)

    def _check_size(self, inputs: int, outputs: int) -> None:
        if (self.layers[0][0].shape[1], len(self.layers[-1][1])) != (inputs, outputs):
            raise BadInput("its weights are not of the size that its versions say")
