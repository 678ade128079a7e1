"""Many episodes at once for Gymnasium: what `gymnasium.make_vec` gives for our ids."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..bouts.observation import Ints, Masks, Observations
from ..rules import BadInput
from ..rules.errors import quote
from ..rules.game import SIDES
from .batches import make_batch
from .batches.batch import OVER
from .options import read_options
from .rendering import render
from .single import BidEnv, BoutEnv, EncounterEnv, GeneralEnv, TaskEnv

Infos = dict[str, Any]


class BoutVectorEnv(VectorEnv[Observations, Ints, NDArray[Any]]):
    """`num_envs` episodes of the game that `single` plays, in one process. One contest is played by compiled code.

    It keeps `BoutEnv`'s contract and every `autoreset_mode`. Under `SameStep`, an ended episode's last observation is
    its row of `infos["final_obs"]`.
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
        side = single.seats[0] if len(single.seats) == 1 else "either"
        self.batch = make_batch(single.bouts, num_envs, side, [single.opponent.source], single.choices_only)
        self.num_envs, self.render_mode, self._most_steps = num_envs, single.render_mode, max_episode_steps
        self.metadata = single.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space, self.single_action_space = single.observation_space, single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        self._ended, self._steps = np.zeros(num_envs, np.bool_), np.zeros(num_envs, np.int64)
        self._masks: Masks | None = None

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """One seed, or one list of them, fixes the whole batch. The option `reset_mask` resets only some episodes."""
        if seed is not None:
            super().reset(seed=int(np.random.default_rng(seed).integers(1 << 62)))
            self.batch.seed(seed)
        options = dict(options or {})
        chosen = options.pop("reset_mask", None)
        which = self.batch.every if chosen is None or self._masks is None else np.flatnonzero(chosen)
        self.batch.begin(which, read_options(options, self.batch.bouts, self.batch.sides))
        self._ended[which], self._steps[which] = False, 0
        return self._seen(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[Observations, NDArray[np.float64], Masks, Masks, Infos]:
        batch, mode = self.batch, self.metadata["autoreset_mode"]
        if self._masks is None or (mode is AutoresetMode.DISABLED and self._ended.any()):
            raise ResetNeeded("an episode has not begun, or is over: call reset")
        playing, masked = np.flatnonzero(~self._ended), np.zeros(self.num_envs, np.bool_)
        masked[playing] = batch.play(playing, batch.numbers(actions)[playing])
        rewards = batch.rewards()[batch.every, batch.seat_of]
        self._steps += 1
        over = (batch.movers(batch.every) == OVER) & ~self._ended
        cut = (self._steps >= (self._most_steps or np.inf)) & ~self._ended
        endings = np.full((self.num_envs, 2), None)
        endings[over] = batch.endings(np.flatnonzero(over))
        ending = {"result": endings[:, 0], "_result": over, "reason": endings[:, 1], "_reason": over}
        restarting, self._ended = np.flatnonzero(self._ended), over | cut
        if mode is AutoresetMode.SAME_STEP:
            restarting, ended, self._ended = np.flatnonzero(self._ended), self._ended, np.zeros_like(over)
            final = np.zeros((self.num_envs, batch.bouts[0].encoder.size), np.float32)
            final[restarting] = batch.observe(restarting)[0]
            ending = {"final_obs": final, "_final_obs": ended, "final_info": ending, "_final_info": ended}
        batch.begin(restarting)
        self._steps[restarting] = 0
        observations, infos = self._seen(masked)
        return observations, rewards, over, cut, infos | ending

    def _seen(self, masked: Masks) -> tuple[Observations, Infos]:
        observations, self._masks = self.batch.observe(self.batch.every)
        if self.render_mode == "human":
            self.render()
        infos = {"action_mask": self._masks.astype(np.int8), "illegal_action": masked}
        return observations, infos | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}

    def action_masks(self) -> Masks:
        if self._masks is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._masks.copy()

    def render(self) -> tuple[Any, ...]:
        batch = self.batch
        return tuple(
            render(batch.bout(place), batch.position(place), self.render_mode) for place in range(self.num_envs)
        )

    def call(self, name: str) -> tuple[Any, ...]:
        """As `SyncVectorEnv` would give these of each environment."""
        places, batch = range(self.num_envs), self.batch
        known: dict[str, Callable[[], Any]] = {
            "action_masks": self.action_masks,
            "render": self.render,
            "bout": lambda: map(batch.bout, places),
            "position": lambda: map(batch.position, places),
            "side": lambda: (SIDES[seat] for seat in batch.seat_of),
        }
        if name not in known:
            raise AttributeError(f'these give only {", ".join(known)}. For {name}, use vectorization_mode="sync"')
        return tuple(known[name]())

    get_attr = call


def _maker(kind: type[BoutEnv]) -> Callable[..., BoutVectorEnv]:
    def make(num_envs: int, **arguments: Any) -> BoutVectorEnv:
        own = {key: arguments.pop(key) for key in ("autoreset_mode", "max_episode_steps") if key in arguments}
        return BoutVectorEnv(kind(**arguments), num_envs, **own)

    return make


bid_vector, encounter_vector, general_vector, task_vector = map(_maker, (BidEnv, EncounterEnv, GeneralEnv, TaskEnv))
