"""One environment of a batch, for the libraries' `get_attr`, `set_attr`, `call` and `env_method`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from ...rules import BadInput, Side
from ...rules.game import SIDES
from ...solver.play.bout import Bout
from ...solver.play.observation import Masks
from ..rendering import render
from .batch import Batch

_SEPARATE = 'Use separate environments, from make_vec with vectorization_mode="sync" or from make_vec_env'


class EpisodeView:
    """It shows what a `BoutEnv` shows, and takes a new `opponent`, `side` or `np_random` as one does.

    `shared` has the attributes that are alike in the whole batch. A name of the user's own is only stored.
    """

    _batch: Batch
    _place: int
    _shared: Mapping[str, Any]

    def __init__(self, batch: Batch, place: int, shared: Mapping[str, Any]) -> None:
        vars(self).update(_batch=batch, _place=place, _shared=shared)

    def __getattr__(self, name: str) -> Any:
        if name in ("bouts", "choices_only"):
            return getattr(self._batch, name)
        if name.startswith("_") or name not in self._shared:
            raise AttributeError(f"a batch has no `{name}` for one environment. {_SEPARATE}")
        return self._shared[name]

    def __setattr__(self, name: str, value: Any) -> None:
        own = getattr(EpisodeView, name, None)
        if name in ("bouts", "choices_only", *self._shared) or (own and not getattr(own, "fset", None)):
            raise BadInput(f"`{name}` can't be set in a batch. These can: opponent, side, np_random")
        super().__setattr__(name, value)

    def has_wrapper_attr(self, name: str) -> bool:
        return hasattr(self, name)

    def get_wrapper_attr(self, name: str) -> Any:
        return getattr(self, name)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        if allowed := force or hasattr(self, name):
            setattr(self, name, value)
        return allowed

    @property
    def unwrapped(self) -> "EpisodeView":
        return self

    @property
    def bout(self) -> Bout:
        return self._batch.bout(self._place)

    @property
    def seats(self) -> tuple[Side, ...]:
        return self._batch.seats(self._place)

    @property
    def side(self) -> Side:
        if not self._batch.begun:
            return (*self.seats, Side.TARGET)[0]
        return SIDES[int(self._batch.sides(np.array([self._place]))[0])]

    @side.setter
    def side(self, side: str | None) -> None:
        self._batch.set_side(self._place, side)

    @property
    def opponent(self) -> Any:
        return self._batch.opponents.source(self._place)

    @opponent.setter
    def opponent(self, source: Any) -> None:
        self._batch.opponents.give(self._place, source)

    @property
    def np_random_seed(self) -> int:
        """It is -1 after `np_random` has been set, as in Gymnasium. So it is before any seed."""
        seed = self._batch.seeds[self._place]
        return -1 if seed is None else seed

    @property
    def np_random(self) -> np.random.Generator:
        """The generator that was set, or one from the last seed. The dice take only their start from it."""
        seed = self._batch.seeds[self._place]
        if "_generator" not in vars(self) or self._generator[0] != seed:
            self._generator: tuple[int | None, np.random.Generator] = seed, np.random.default_rng(seed)
        return self._generator[1]

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        if not isinstance(generator, np.random.Generator):
            raise BadInput("`np_random` must be a NumPy Generator, such as numpy.random.default_rng(1)")
        self._batch.seed_places({self._place: int(generator.integers(1 << 62))})
        self._batch.seeds[self._place], self._generator = None, (None, generator)

    @property
    def position(self) -> Any:
        check_begun(self._batch)
        return self._batch.position(self._place)

    def action_masks(self) -> Masks:
        check_begun(self._batch)
        return np.asarray(self._batch.observe(np.array([self._place]))[1][0])

    def render(self) -> Any:
        return render(self.bout, self.position, self.render_mode)


def check_begun(batch: Batch) -> None:
    """Refuse to go on before the first reset."""
    if not batch.begun:
        raise ResetNeeded("no episode has begun: call reset")
