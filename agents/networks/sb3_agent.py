"""A model of Stable-Baselines3 or sb3-contrib, shown observations as it was in training. torch loads on use."""

import inspect
from collections import deque
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ...rules import BadInput
from ...rules.errors import quote
from ...solver.play.bout import Bout
from ...solver.play.observation import BID_ACTIONS, BiddingEncoder, Ints, Masks, Observations
from ...solver.play.policies import Decide, as_played
from .network import Scaling

_HAND_OVER = (
    "Load them, as with VecNormalize.load, and give them as normalize= to SB3Agent(model) or export_policy. "
    "If its observations were never normalized, give normalize=False"
)
_OWN_FUNCTION = "Give a function of the plain observation and the mask, or for memory an object with new_game()"


@runtime_checkable
class Model(Protocol):
    """An algorithm, such as `PPO(...)`, or its `policy`."""

    observation_space: Any
    action_space: Any

    def predict(self, observation: Any, *arguments: Any, **keywords: Any) -> tuple[Any, Any]: ...


class SB3Agent:
    """A `model`, with what stood between it and the environment. It plays its most likely action.

    `normalize` is the `VecNormalize` or `NormalizeObservation` that it was trained under, or False for none. `frames`
    is the `n_stack` of its `VecFrameStack`. Each is read from the model's environment if it is left out. A model that
    shows signs of either, when neither is there to read, is refused.
    """

    def __init__(self, model: Model, normalize: Any = None, frames: int | None = None) -> None:
        if not isinstance(model, Model):
            raise BadInput(f"`model` must be a model of Stable-Baselines3 or sb3-contrib, not {quote(model)}")
        if frames is not None and not (isinstance(frames, int) and frames >= 1):
            raise BadInput(f"`frames` must be a whole number from 1, not {quote(frames)}")
        self.model, self.takes_masks = model, "action_masks" in inspect.signature(model.predict).parameters
        self.__name__ = type(model).__name__
        wrappers = _vector_wrappers(model)
        stacks = [each.stacked_obs.n_stack for each in wrappers if "stacked_obs" in vars(each)]
        self.frames = frames or int(np.prod(stacks))
        _check_single_wrappers(model, normalized=normalize is not None)
        self._normalizer = _found_normalizer(model, wrappers) if normalize is None else _given_normalizer(normalize)
        if (scaling := self.scaling) and scaling.mean.shape not in (model.observation_space.shape, self._frame_shape):
            raise BadInput(
                f"`normalize` is for observations of shape {scaling.mean.shape}, and the model's are "
                f"{model.observation_space.shape}"
            )

    @property
    def scaling(self) -> Scaling | None:
        """The statistics as they are now, since a model may be an opponent while it learns."""
        if (wrapper := self._normalizer) is None:
            return None
        mean, deviation = wrapper.obs_rms.mean, np.sqrt(wrapper.obs_rms.var + wrapper.epsilon)
        return Scaling(mean, deviation, np.array([vars(wrapper).get("clip_obs", np.inf)], np.float64))

    @property
    def _frame_shape(self) -> Any:
        shape = self.model.observation_space.shape
        return (shape[0] // self.frames,) if shape and len(shape) == 1 and not shape[0] % self.frames else None

    def _fits(self, size: int, actions: int) -> bool:
        return (self._frame_shape, getattr(self.model.action_space, "n", None)) == ((size,), actions)

    def fits(self, bout: Bout) -> bool:
        """Whether the model's spaces are this bout's."""
        return self._fits(bout.encoder.size, len(bout.actions.moves))

    def bids_only(self, bout: Bout) -> bool:
        """Whether it knows only the bidding of `bout`. One that can't play it at all is refused."""
        if self.fits(bout):
            return False
        if bout.has_bidding and self._fits(BiddingEncoder.size, len(BID_ACTIONS.moves)):
            return True
        shape: tuple[int, ...] = self.model.observation_space.shape or ()
        size, advice = bout.encoder.size, "Train one for it"
        if shape[1:] == (size,):
            advice = f"A stack of frames from FrameStackObservation can't be played. {_OWN_FUNCTION}"
        elif len(shape) == 1 and shape[0] > size and not shape[0] % size:
            advice = f"If it was trained under VecFrameStack, give SB3Agent(model, frames={shape[0] // size})"
        raise BadInput(
            f"the model has observations of shape {shape} and {getattr(self.model.action_space, 'n', None)} actions, "
            f"and this game has {(size,)} and {len(bout.actions.moves)}. {advice}"
        )

    def has_memory(self) -> bool:
        """Whether it stacks frames, or hands back a state to be given again, as `RecurrentPPO` does."""
        blank = np.zeros((1, *self.model.observation_space.shape), np.float32)
        return self.frames > 1 or self.model.predict(blank, deterministic=True)[1] is not None

    def decider(self, unmasked: bool = False) -> Decide:
        """One that `has_memory` needs a new one for each game. One that knows no masks plays as in the environment."""
        frames, memory = deque[Observations](maxlen=self.frames), dict[str, Any]()

        def decide(seen: Observations, masks: Masks, _: np.random.Generator) -> Ints:
            scaling = self.scaling
            if scaling and scaling.mean.shape == seen.shape[1:]:
                seen, scaling = scaling.apply(seen), None
            if self.frames > 1:
                frames.extend([seen] if frames else [*[np.zeros_like(seen)] * (self.frames - 1), seen])
                seen = np.hstack(frames)
            keywords = memory | ({"action_masks": masks} if self.takes_masks and not unmasked else {})
            actions, state = self.model.predict(
                scaling.apply(seen) if scaling else seen, deterministic=True, **keywords
            )
            if state is not None:
                memory.update(state=state, episode_start=np.zeros(1, np.bool_))
            return as_played(actions, masks)

        return decide


def _vector_wrappers(model: Model) -> list[Any]:
    env, wrappers = getattr(model, "env", None), []
    while env is not None and "venv" in vars(env):
        wrappers.append(env)
        env = env.venv
    return wrappers


def _check_single_wrappers(model: Model, normalized: bool) -> None:
    """Refuse a model whose own environments change observations or actions in a way that we can't repeat."""
    env = getattr(getattr(model, "env", None), "unwrapped", None)
    if not hasattr(env, "env_is_wrapped") or getattr(env, "closed", False):
        return
    import gymnasium  # here, since a stored network plays without it
    from gymnasium import wrappers

    def has(kind: type) -> bool:
        return any(env.env_is_wrapped(kind, 0))  # type: ignore[union-attr]

    if has(wrappers.NormalizeObservation) and not normalized:
        raise BadInput("it was trained under NormalizeObservation. Give that wrapper as normalize= to SB3Agent(model)")
    kinds: list[type] = [wrappers.FrameStackObservation, wrappers.DelayObservation, gymnasium.ActionWrapper]
    if not (has(wrappers.FlattenObservation) or has(wrappers.NormalizeObservation)):  # the first changes nothing
        kinds.append(gymnasium.ObservationWrapper)
    if kind := next(filter(has, kinds), None):
        raise BadInput(f"it was trained under Gymnasium's {kind.__name__}, which can't be repeated. {_OWN_FUNCTION}")


def _given_normalizer(wrapper: Any) -> Any:
    own = getattr(wrapper, "__dict__", {})  # a `VecNormalize` that has no environment can't be asked for other names
    if wrapper is False or not own.get("norm_obs", True):
        return None
    if not {"obs_rms", "epsilon"} <= own.keys():
        raise BadInput(
            f"`normalize` is a VecNormalize, a NormalizeObservation or False, not {quote(wrapper)}. "
            "A saved one is a pickle: if you trust it, load it yourself with VecNormalize.load"
        )
    if wrapper.obs_rms.count < 1:
        raise BadInput("`normalize` has seen no observations. Give the one that the model was trained under")
    return wrapper


def _found_normalizer(model: Any, wrappers: list[Any]) -> Any:
    """The `VecNormalize` in its environment. A saved model keeps no statistics, but shows that it had some."""
    attached = [each for each in wrappers if "norm_obs" in vars(each)]
    scaling = [each for each in attached if each.norm_obs]
    if len(scaling) > 1:
        raise BadInput(f"it was trained under more than one VecNormalize. {_OWN_FUNCTION}")
    if scaling:
        if (seen := scaling[0].obs_rms.count) < model.num_timesteps / 2:
            raise BadInput(
                f"its VecNormalize has seen {seen:,.0f} observations and the model {model.num_timesteps:,}, so the "
                f"statistics of its training are missing. {_HAND_OVER}"
            )
        return scaling[0]
    last, original = (getattr(model, name, None) for name in ("_last_obs", "_last_original_obs"))
    # Every observation of ours has a flag that is exactly 1, and a normalized one has none.
    if not (last == 1).any() if isinstance(last, np.ndarray) else original is not None and not attached:
        under = "on rescaled observations" if original is None else "under VecNormalize"
        raise BadInput(f"it was trained {under}, and the statistics are missing. {_HAND_OVER}")
    return None
