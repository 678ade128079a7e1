"""Many episodes at once for Stable-Baselines3."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..bouts.bout import Bout
from ..bouts.observation import Masks, Observations
from ..rules import BadInput
from . import spaces
from .batches import make_batch
from .batches.batch import OVER
from .options import read_options
from .rendering import Picture, picture


class BoutVecEnv(VecEnv):
    """`num_envs` episodes in one process, with `BoutEnv`'s contract. One contest is played by compiled code.

    Each episode draws one of `bouts`, and one of `opponents`, which may be replaced. It is its own `Monitor`.
    """

    def __init__(
        self, bouts: Sequence[Bout], num_envs: int, side: str, opponents: Sequence[Any], choices_only: bool = False
    ) -> None:
        self.batch = make_batch(bouts, num_envs, side, opponents, choices_only)
        self.bout, self.render_mode = bouts[0], "rgb_array"
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._masks: Masks | None = None
        self._began = time.time()
        super().__init__(num_envs, spaces.observation_space(bouts[0]), spaces.action_space(bouts[0]))

    @property
    def opponents(self) -> Sequence[Any]:
        return self.batch.opponents

    @opponents.setter
    def opponents(self, opponents: Sequence[Any]) -> None:
        self.batch.opponents = opponents

    def reset(self) -> Observations:
        batch = self.batch
        if self._seeds[0] is not None:
            batch.seed(self._seeds[0])
        batch.begin(batch.every)
        for place, options in enumerate(self._options):
            if options:
                batch.begin(batch.every[place : place + 1], read_options(options, batch.bouts, batch.sides))
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return self._seen()

    def step_async(self, actions: NDArray[Any]) -> None:
        if self._masks is None:
            raise ResetNeeded("no episode has begun: call reset")
        self._actions = self.batch.numbers(actions)

    def step_wait(self) -> VecEnvStepReturn:
        batch = self.batch
        masked = batch.play(batch.every, self._actions)
        rewards, dones = batch.rewards()[batch.every, batch.seat_of], batch.movers(batch.every) == OVER
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [
            {"illegal_action": each, "TimeLimit.truncated": False} for each in masked.tolist()
        ]
        ended, seconds = np.flatnonzero(dones), round(time.time() - self._began, 6)
        lists = (each.tolist() for each in (ended, batch.endings(ended), self._returns[ended], self._lengths[ended]))
        for last, place, (result, reason), total, length in zip(batch.observe(ended)[0], *lists, strict=True):
            info = infos[place]
            info["result"], info["reason"], info["terminal_observation"] = result, reason, last
            info["episode"] = {"r": total, "l": length, "t": seconds}
        self._returns[ended] = self._lengths[ended] = 0
        batch.begin(ended)
        return self._seen(), rewards.astype(np.float32), dones, infos

    def _seen(self) -> Observations:
        observations, self._masks = self.batch.observe(self.batch.every)
        return observations

    def action_masks(self) -> Masks:
        if self._masks is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._masks.copy()

    def get_images(self) -> list[Picture]:
        return [picture(self.batch.bout(place), self.batch.position(place)) for place in range(self.num_envs)]

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise BadInput("these environments share their attributes, so set one for all of them")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"these environments have no method {method_name}")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
