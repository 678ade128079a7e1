"""Many episodes at once for Gymnasium: what `gymnasium.make_vec` gives for our ids."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..rules import BadInput
from ..rules.errors import quote
from ..solver.play.observation import Ints, Masks, Observations
from .batches import make_batch
from .batches.batch import BOTH, Step
from .batches.view import EpisodeView, check_begun
from .options import read_options
from .single import BoutEnv

Infos = dict[str, Any]
_SHARED = ("spec", "metadata", "render_mode", "observation_space", "action_space")


class BoutVectorEnv(VectorEnv[Observations, Ints, NDArray[Any]]):
    """`num_envs` episodes of the game that `single` plays, in one process. Bhakashal is played by compiled code.

    It answers as a `SyncVectorEnv` of such environments does, with other dice.
    """

    def __init__(
        self,
        single: BoutEnv,
        num_envs: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        if autoreset_mode not in [*AutoresetMode, *(mode.value for mode in AutoresetMode)]:
            raise BadInput(f"`autoreset_mode` is 'NextStep', 'SameStep' or 'Disabled', not {quote(autoreset_mode)}")
        self.single, self.autoreset_mode = single, AutoresetMode(autoreset_mode)
        side = "either" if len(single.seats) > 1 else next(iter(single.seats), None)
        self.batch = make_batch(single.bouts, num_envs, side, [single.opponent], single.choices_only)
        self.num_envs, self.render_mode, self._most_steps = num_envs, single.render_mode, max_episode_steps
        self.metadata = single.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = single.observation_space, single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        self._ended, self._steps = np.zeros(num_envs, np.bool_), np.zeros(num_envs, np.int64)
        self._masks = np.zeros((0, 0), np.bool_)

    @property
    def np_random(self) -> np.random.Generator:
        """Setting it seeds every environment."""
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self.set_attr("np_random", generator)
        self._np_random, self._np_random_seed = generator, -1

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """A seed `n` gives environment `i` the seed `n + i`. The option `reset_mask` resets only some of them."""
        batch, options = self.batch, dict(options or {})
        chosen = self._checked_mask(options.pop("reset_mask", None))
        which = np.flatnonzero(chosen)
        for seats in {batch.seats(place) for place in which.tolist()} or {batch.seats(0)}:
            given = read_options(options, batch.bouts, seats)
        if seed is not None:
            batch.seed(seed, which)
            super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        batch.begin(which, given)
        self._ended[which], self._steps[which] = False, 0
        observations = self._observe()
        return observations, self._infos(chosen, self._masks, np.zeros_like(chosen))

    def _checked_mask(self, given: Any) -> Masks:
        chosen = np.ones(self.num_envs, np.bool_) if given is None else np.array(given)
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise BadInput(
                f"`reset_mask` must have a True or False for each of {self.num_envs} environments, not {quote(given)}"
            )
        if not chosen.all():
            check_begun(self.batch)
        return chosen

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Masks, Masks, Infos]:
        batch, mode, playing, everyone = self.batch, self.autoreset_mode, ~self._ended, np.ones_like(self._ended)
        check_begun(batch)
        if mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded("an episode is over: call reset")
        which = np.flatnonzero(playing)
        step = batch.step(which, batch.numbers(actions, which))
        self._steps += 1
        cut = (self._steps >= (self._most_steps or np.inf)) & playing
        ended, final = step.over | cut, {}
        if mode is AutoresetMode.SAME_STEP:
            restarting, final = ended, self._final(ended, step)
        else:
            restarting, self._ended = self._ended, ended
        batch.begin(np.flatnonzero(restarting))
        self._steps[restarting] = 0
        observations = self._observe()
        infos = self._infos(everyone, self._masks, step.masked & ~restarting) | self._outcomes(~restarting, step)
        return observations, step.reward, step.over, cut, infos | final

    def _observe(self) -> Observations:
        observations, self._masks = self.batch.observe(self.batch.every)
        if self.render_mode == "human":
            self.render()
        return observations

    def _infos(self, given: Masks, masks: Masks, masked: Masks) -> Infos:
        """What both `reset` and `step` tell, for the environments `given`."""
        infos = _info(given, action_mask=masks.astype(np.int8), illegal_action=masked)
        if (self_play := given & (self.batch.seat_of == BOTH)).any():
            infos |= _info(self_play, mover=self.batch.sides(self.batch.every))
        return infos

    def _outcomes(self, given: Masks, step: Step) -> Infos:
        """What only `step` tells."""
        infos = _info(given & (self.batch.seat_of == BOTH), rewards=step.rewards)
        if (over := given & step.over).any():
            endings = np.full((2, self.num_envs), None)
            endings[:, over] = self.batch.endings(np.flatnonzero(over)).T
            infos |= _info(over, result=endings[0], reason=endings[1])
        return infos

    def _final(self, ended: Masks, step: Step) -> Infos:
        """The last observation and info of the episodes that are about to be replaced."""
        if not len(which := np.flatnonzero(ended)):
            return {}
        last, masks = np.full(self.num_envs, None), np.zeros_like(self._masks)
        observations, masks[which] = self.batch.observe(which)
        last[which] = np.fromiter(observations, object, len(which))
        infos = self._infos(ended, masks, step.masked & ended) | self._outcomes(ended, step)
        return _info(ended, final_obs=last, final_info=infos)

    def action_masks(self) -> Masks:
        """A row for each environment."""
        check_begun(self.batch)
        return self._masks.copy()

    @cached_property
    def envs(self) -> list[EpisodeView]:
        """As in `SyncVectorEnv`, but they can't be stepped or reset one at a time."""
        shared = {name: getattr(self.single, name) for name in _SHARED}
        return [EpisodeView(self.batch, place, shared) for place in range(self.num_envs)]

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """Each of `envs` gives this attribute, or what this method returns."""
        found = (getattr(view, name) for view in self.envs)
        return tuple(each(*arguments, **keywords) if callable(each) and name != "opponent" else each for each in found)

    get_attr = call

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of each of `envs`: to one value, or to its own from a list."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise BadInput(f"`values` must have one for each of {self.num_envs} environments, not {len(values)}")
        for view, value in zip(self.envs, values, strict=True):
            setattr(view, name, value)

    def render(self) -> tuple[Any, ...]:
        return self.call("render")


def _info(given: Masks, **values: Any) -> Infos:
    """As Gymnasium lays infos out: `_key` says which environments have `key`, and one that none has is left out."""
    return values | {f"_{key}": given.copy() for key in values} if given.any() else {}


def _make(id: str, num_envs: int, for_sync: dict[str, Any] | None = None, **arguments: Any) -> VectorEnv[Any, Any, Any]:
    """A batch, unless each environment is to be wrapped. `IdArguments` supplies `for_sync`."""
    own = {key: arguments.pop(key) for key in ("autoreset_mode", "max_episode_steps") if key in arguments}
    single = gymnasium.make(id, **arguments)
    if isinstance(single, BoutEnv) and not for_sync:
        return BoutVectorEnv(single, num_envs, **own)
    for_sync = dict(for_sync or {})
    if "autoreset_mode" in own:
        for_sync["vector_kwargs"] = {"autoreset_mode": own.pop("autoreset_mode"), **for_sync.get("vector_kwargs", {})}
    return gymnasium.make_vec(id, num_envs, "sync", **for_sync, **own, **arguments)


def __getattr__(name: str) -> Callable[..., VectorEnv[Any, Any, Any]]:
    """Each id is the name of its own entry point."""
    if name not in gymnasium.registry:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return partial(_make, name)
