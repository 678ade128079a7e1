"""Gymnasium environments: one learner, with the opponent and the dice inside `step`."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..bouts.bout import Bout
from ..bouts.episode import Episode, one_of, seats
from ..bouts.observation import Masks, Observations
from ..bouts.tasks import get_task
from ..files.scenario import ScenarioSource
from ..rules import Policy, Side
from . import spaces
from .opponents import Opponent, opponent_policy


class BoutEnv(gymnasium.Env[Observations, np.int64]):
    """Each episode is one of `bouts`, played from `side` (`target`, `grapplers` or `either`) against `opponent`.

    Actions number `bout.actions.moves`. `action_masks()` and `info["action_mask"]` give the legal ones. A masked action
    is played as the first legal move, which is not to act, and sets `info["illegal_action"]`. Forced moves are made for
    the learner; an episode that leaves it no choice at all is one step with one legal action.

    Rewards are in HP, and sum to the side's value: costs as they fall, and the stake at the end. Every episode
    terminates by the rules, with `info["result"]` and `info["reason"]`. None is truncated.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": spaces.RENDER_MODES, "render_fps": 1}  # type: ignore[misc]

    def __init__(self, bouts: Sequence[Bout], side: str, opponent: Opponent, render_mode: str | None) -> None:
        self._bouts, self._seats, self._opponent = bouts, seats(side), opponent
        self.render_mode = spaces.checked_render_mode(render_mode)
        self.bout, self.side = bouts[0], self._seats[0]
        self.observation_space = spaces.observation_space(self.bout)
        self.action_space = spaces.action_space(self.bout)
        self._policy: Policy[Any] = opponent_policy(opponent, self.bout)
        self._episode: Episode | None = None
        self._over = True
        self._rng = Random()
        self._seeded_from: np.random.Generator | None = None

    @property
    def position(self) -> Any:
        """The game's state, as `bout.game` and `bout.action_values` take it."""
        return self._playing().state

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        if self._seeded_from is not self.np_random:  # Python's generator is the quicker, one number at a time
            self._seeded_from = self.np_random
            self._rng = Random(int(self.np_random.integers(1 << 62)))
        if (bout := one_of(self._bouts, self._rng)) is not self.bout:
            self.bout, self._policy = bout, opponent_policy(self._opponent, bout)
        self.side = one_of(self._seats, self._rng)
        self._episode, self._over = Episode(bout, self._rng, {self.side.other: self._policy}), False
        return self._seen(self._episode, masked=False)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        episode = self._playing()
        if self._over:
            raise ResetNeeded("the episode is over: call reset")
        observation, info = self._seen(episode, masked=episode.play(action))
        if episode.mover is None:
            self._over = True
            info.update(episode.ending)
        return observation, episode.reward(self.side), self._over, False, info

    def action_masks(self) -> Masks:
        return self._playing().mask()

    def render(self) -> str | None:
        return spaces.render(self._playing(), self.render_mode)

    def _playing(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._episode

    def _seen(self, episode: Episode, masked: bool) -> tuple[Observations, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        mask = self.bout.actions.mask(episode.legal).view(np.int8)
        return self.bout.encoder.encode(episode.state), {"action_mask": mask, "illegal_action": masked}


class BidEnv(BoutEnv):
    """`grapplewise/Bid-v0`: the bidding of one contest, a point at a time. `BoutEnv` gives the contract."""

    def __init__(
        self,
        scenario: ScenarioSource = "alley",
        side: str = "target",
        opponent: Opponent = "random",
        *,
        held: bool = False,
        opens: Side | str | float | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__([Bout.contest(scenario, held=held, opens=opens)], side, opponent, render_mode)


class EncounterEnv(BoutEnv):
    """`grapplewise/Encounter-v0`: a whole fight in any system, by the `solved` game or the `full` rules."""

    def __init__(
        self,
        scenario: ScenarioSource = "alley",
        side: str = "target",
        opponent: Opponent = "random",
        *,
        rules: str = "solved",
        render_mode: str | None = None,
    ) -> None:
        super().__init__([Bout.encounter(scenario, rules=rules)], side, opponent, render_mode)


class TaskEnv(BoutEnv):
    """A task of the ladder, such as `grapplewise/alley-bid-v0`. `split` is `training` or `held-out`."""

    def __init__(
        self,
        task: str,
        side: str = "target",
        opponent: Opponent = "random",
        *,
        split: str = "training",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(get_task(task).split(split), side, opponent, render_mode)
