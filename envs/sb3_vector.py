"""Many episodes at once for Stable-Baselines3."""

import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..rules import BadInput
from ..solver.play.bout import Bout
from ..solver.play.observation import Ints, Masks, Observations
from . import spaces
from .batches import make_batch
from .batches.batch import BOTH
from .batches.view import EpisodeView, check_begun
from .options import read_options
from .rendering import Picture, picture
from .single import BoutEnv


class BoutVecEnv(VecEnv):
    """`num_envs` episodes in one process, with `BoutEnv`'s contract. Bhakashal is played by compiled code.

    It answers as a `DummyVecEnv` of such environments does, with other dice, and is its own `Monitor`. Each episode
    draws one of `bouts`, and one of `opponents`, which may be replaced. With `side=None` the learner plays both sides:
    train it with the callback `grapplewise.agents.SelfPlay`.
    """

    def __init__(
        self,
        bouts: Sequence[Bout],
        num_envs: int,
        side: str | None,
        opponents: Sequence[Any] = ("random",),
        choices_only: bool = False,
    ) -> None:
        self.batch = make_batch(bouts, num_envs, side, opponents, choices_only)
        self.bout, self.render_mode = bouts[0], "rgb_array"
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._masks = np.zeros((0, 0), np.bool_)
        self._began = time.time()
        super().__init__(num_envs, spaces.observation_space(bouts[0]), spaces.action_space(bouts[0]))

    @property
    def opponents(self) -> Sequence[Any]:
        """The list from which each new episode draws its opponent."""
        return self.batch.opponents.sources

    @opponents.setter
    def opponents(self, opponents: Sequence[Any]) -> None:
        self.batch.opponents.replace(opponents)

    @cached_property
    def envs(self) -> list[EpisodeView]:
        """As in `DummyVecEnv`, but they can't be stepped or reset one at a time."""
        shared = {name: getattr(self, name) for name in ("render_mode", "observation_space", "action_space")}
        shared |= {"spec": None, "metadata": BoutEnv.metadata}
        return [EpisodeView(self.batch, place, shared) for place in range(self.num_envs)]

    def reset(self) -> Observations:
        batch = self.batch
        if len(self._options) != self.num_envs:
            raise BadInput(f"`options` must be a dict, or a list of {self.num_envs}, not of {len(self._options)}")
        options = {
            place: read_options(given, batch.bouts, batch.seats(place))
            for place, given in enumerate(self._options)
            if given
        }
        batch.seed(self._seeds)
        batch.begin(np.setdiff1d(batch.every, list(options)))
        for place, given in options.items():
            batch.begin(np.array([place]), given)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        observations = self._seen()
        self._note_reset(batch.every)
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        check_begun(self.batch)
        self._actions = self.batch.numbers(actions, self.batch.every)

    def step_wait(self) -> VecEnvStepReturn:
        batch = self.batch
        step = batch.step(batch.every, self._actions)
        self._returns += step.reward
        self._lengths += 1
        ended, seconds = np.flatnonzero(step.over), round(time.time() - self._began, 6)
        (last, last_masks), endings = batch.observe(ended), batch.endings(ended)
        self_play = np.flatnonzero(batch.seat_of == BOTH)
        movers = batch.sides(self_play)
        batch.begin(ended)
        observations = self._seen()
        self._note_reset(ended)

        masks = self._masks.astype(np.int8)
        masks[ended] = last_masks
        infos: list[dict[str, Any]] = [
            {"action_mask": mask, "illegal_action": masked, "TimeLimit.truncated": False}
            for mask, masked in zip(masks, step.masked.tolist(), strict=True)
        ]
        for place, mover, rewards in zip(self_play.tolist(), movers.tolist(), step.rewards[self_play], strict=True):
            infos[place].update(mover=mover, rewards=rewards)
        lists = (each.tolist() for each in (ended, endings, self._returns[ended].round(6), self._lengths[ended]))
        for observation, place, (result, reason), total, length in zip(last, *lists, strict=True):
            info = infos[place]
            info["result"], info["reason"], info["terminal_observation"] = result, reason, observation
            info["episode"] = {"r": total, "l": length, "t": seconds}
        self._returns[ended] = self._lengths[ended] = 0
        return observations, step.reward.astype(np.float32), step.over, infos

    def _note_reset(self, which: Ints) -> None:
        for place, mask in zip(which.tolist(), self._masks[which].view(np.int8), strict=True):
            self.reset_infos[place] = {"action_mask": mask, "illegal_action": False}
        self_play = which[self.batch.seat_of[which] == BOTH]
        for place, mover in zip(self_play.tolist(), self.batch.sides(self_play).tolist(), strict=True):
            self.reset_infos[place]["mover"] = mover

    def _seen(self) -> Observations:
        observations, self._masks = self.batch.observe(self.batch.every)
        return observations

    def action_masks(self) -> Masks:
        """A row for each environment."""
        check_begun(self.batch)
        return self._masks.copy()

    def get_images(self) -> list[Picture]:
        return [picture(view.bout, view.position) for view in self.envs]

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name == "opponents":
            return [self.opponents for _ in self._get_indices(indices)]
        return [getattr(self.envs[place], attr_name) for place in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name != "opponents":
            for place in self._get_indices(indices):
                setattr(self.envs[place], attr_name, value)
        elif indices is None:
            self.opponents = value
        else:
            raise BadInput("all the environments share `opponents`. Set `opponent` for some of them")

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":  # MaskablePPO asks at every step
            masks = self.action_masks()
            return list(masks if indices is None else masks[list(self._get_indices(indices))])
        return [method(*method_args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
