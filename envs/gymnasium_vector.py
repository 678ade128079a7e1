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

from ..bouts.bout import Bout
from ..bouts.observation import Ints, Masks, Observations
from ..rules import BadInput, Side
from ..rules.errors import quote
from ..rules.game import SIDES
from .batches import make_batch
from .batches.batch import OVER
from .options import read_options
from .rendering import render
from .single import BoutEnv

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
        self.single = single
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

    def shown_masks(self) -> Masks:
        """`action_masks`, not copied."""
        if self._masks is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._masks

    def action_masks(self) -> Masks:
        return self.shown_masks().copy()

    @cached_property
    def envs(self) -> list["EpisodeView"]:
        """As in `SyncVectorEnv`, but only to look at."""
        return [EpisodeView(self, place) for place in range(self.num_envs)]

    def call(self, name: str, *arguments: Any) -> tuple[Any, ...]:
        """Each of `envs` gives this attribute, or what this method returns."""
        found = (getattr(view, name) for view in self.envs)
        return tuple(each(*arguments) if callable(each) else each for each in found)

    get_attr = call

    def render(self) -> tuple[Any, ...]:
        return self.call("render")


class EpisodeView:
    """One episode of a vector environment, with all that a `BoutEnv` shows."""

    _SHARED = ("spec", "metadata", "render_mode", "observation_space", "action_space", "bouts", "seats", "opponent")

    def __init__(self, vector: BoutVectorEnv, place: int) -> None:
        self._vector, self._place = vector, place

    def __getattr__(self, name: str) -> Any:
        if name not in self._SHARED:
            raise AttributeError(f'a batch has no `{name}` for one episode. Use vectorization_mode="sync"')
        return getattr(self._vector.single, name)

    @property
    def unwrapped(self) -> "EpisodeView":
        return self

    @property
    def bout(self) -> Bout:
        return self._vector.batch.bout(self._place)

    @property
    def side(self) -> Side:
        return SIDES[int(self._vector.batch.seat_of[self._place])]

    @property
    def position(self) -> Any:
        self._vector.shown_masks()  # it refuses before the first reset
        return self._vector.batch.position(self._place)

    def action_masks(self) -> Masks:
        return np.array(self._vector.shown_masks()[self._place])

    def render(self) -> Any:
        return render(self.bout, self.position, self.render_mode)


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
