"""Many episodes at once for Stable-Baselines3, with each opponent network called on a batch."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..bouts.bout import Bout
from ..bouts.episode import Episode, one_of, seats
from ..bouts.observation import Masks, Observations
from ..rules import BadInput, Policy, Side
from . import spaces
from .opponents import Batched, Opponent, opponent_policy


class _Slot:
    __slots__ = ("batched", "episode", "side")

    def __init__(self, episode: Episode, side: Side, batched: Batched | None) -> None:
        self.episode, self.side, self.batched = episode, side, batched


class BoutVecEnv(VecEnv):
    """`num_envs` copies of `BoutEnv` in one process. Each episode draws one of `opponents`, which may be replaced."""

    def __init__(
        self, bouts: Sequence[Bout], num_envs: int, side: str, opponents: Sequence[Opponent | Batched]
    ) -> None:
        if num_envs < 1 or isinstance(opponents, str) or not opponents:
            raise BadInput("a vector environment needs at least one environment, and a list of at least one opponent")
        self.opponents = opponents
        self.render_mode = None
        self._bouts, self._seats = bouts, seats(side)
        self._policies: dict[tuple[Any, Bout], tuple[Policy[Any], Opponent]] = {}
        self._slots: list[_Slot] = []
        self._actions: list[int] = []
        self._rng, self._batch_rng = Random(), np.random.default_rng()
        super().__init__(num_envs, spaces.observation_space(bouts[0]), spaces.action_space(bouts[0]))

    def reset(self) -> Observations:
        if (seed := self._seeds[0]) is not None:
            self._rng, self._batch_rng = Random(seed), np.random.default_rng(seed)
        self._reset_seeds()
        self._slots = [self._begin() for _ in range(self.num_envs)]
        self._answer(self._slots)
        return _observations(self._slots)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = np.asarray(actions).tolist()

    def step_wait(self) -> VecEnvStepReturn:
        slots = self._slots
        infos: list[dict[str, Any]] = [
            {"illegal_action": slot.episode.play(action)} for slot, action in zip(slots, self._actions, strict=True)
        ]
        self._answer(slots)
        rewards = np.array([slot.episode.reward(slot.side) for slot in slots], np.float32)
        dones = np.array([slot.episode.mover is None for slot in slots])
        ended = np.flatnonzero(dones).tolist()
        for index, last in zip(ended, _observations([slots[index] for index in ended]), strict=True):
            infos[index].update(slots[index].episode.ending, terminal_observation=last)
            slots[index] = self._begin()
        self._answer([slots[index] for index in ended])
        return _observations(slots), rewards, dones, infos

    def action_masks(self) -> Masks:
        return _masks(self._slots)

    def _begin(self) -> _Slot:
        rng = self._rng
        bout, side, opponent = one_of(self._bouts, rng), one_of(self._seats, rng), one_of(self.opponents, rng)
        if hasattr(opponent, "act"):
            return _Slot(Episode(bout, rng, {}), side, cast(Batched, opponent))
        key = (opponent if isinstance(opponent, str) else id(opponent), bout)
        if key not in self._policies:
            self._policies[key] = opponent_policy(opponent, bout), opponent  # kept, so that its id stays its own
        policy = self._policies[key][0]
        batched = getattr(policy, "batched", None)
        return _Slot(Episode(bout, rng, {} if batched else {side.other: policy}), side, batched)

    def _answer(self, slots: list[_Slot]) -> None:
        """Play the batched opponents until each episode is back with the learner, or over."""
        while slots := [slot for slot in slots if slot.episode.mover not in (None, slot.side)]:
            waiting: defaultdict[Any, list[_Slot]] = defaultdict(list)
            for slot in slots:
                waiting[slot.batched].append(slot)
            for opponent, batch in waiting.items():
                actions = opponent.act(_observations(batch), _masks(batch), self._batch_rng)
                for slot, action in zip(batch, actions.tolist(), strict=True):
                    if slot.episode.play(action):
                        raise BadInput(f"the opponent chose action {action}, which is masked")

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise BadInput("these environments share their attributes, so set one for all of them")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"these environments have no method {method_name}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _observations(slots: Sequence[_Slot]) -> Observations:
    rows = [slot.episode.bout.encoder.pack(slot.episode.state) for slot in slots]
    return np.frombuffer(bytearray().join(rows), np.float32).reshape(len(slots), -1 if slots else 0)


def _masks(slots: Sequence[_Slot]) -> Masks:
    return np.array([slot.episode.mask() for slot in slots])
