"""PettingZoo environments, for two learners."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Space
from pettingzoo import AECEnv

from ..files.scenario import ScenarioSource
from ..rules import Side
from ..solver.play.bout import Bout
from ..solver.play.episode import AnyEpisode, one_of
from ..solver.play.observation import Observations
from ..solver.play.tasks import get_task
from . import spaces
from .episodes import new_episode
from .options import deals, read_options
from .rendering import RENDER_MODES, checked_render_mode, render
from .single import general_bouts


class BoutAEC(AECEnv):  # type: ignore[misc]
    """`BoutEnv` for the agents `target` and `grapplers`. One may move several times running.

    An observation is `{"observation": ..., "action_mask": ...}`. An agent who is not to move has only the first action.
    """

    def __init__(self, name: str, bouts: Sequence[Bout], render_mode: str | None, choices_only: bool = False) -> None:
        super().__init__()
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "render_fps": 1, "is_parallelizable": False}
        self.render_mode = checked_render_mode(render_mode)
        self._bouts, self.bout, self._choices_only = bouts, bouts[0], choices_only
        self.possible_agents = [side.value for side in Side]
        self.action_spaces = {agent: spaces.action_space(self.bout) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self.state_space = spaces.observation_space(self.bout)
        self._rng = Random()
        self._episode: AnyEpisode | None = None

    def _observation_space(self) -> Dict:
        mask = Box(0, 1, (len(self.bout.actions.moves),), np.int8)
        return Dict({"observation": spaces.observation_space(self.bout), "action_mask": mask})

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    @property
    def position(self) -> Any:
        """The game's state, as `bout.game` and `bout.action_values` take it."""
        return self._playing().state

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(int(seed))
        given = read_options(options, self._bouts)
        for _ in deals():
            self.bout = one_of(self._bouts, self._rng) if given.bout is None else self._bouts[given.bout]
            self._episode = new_episode(self.bout, self._rng, {}, given.dice(self.bout))
            if self._episode.mover or given.rolls or not self._choices_only:
                break
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"illegal_action": False} for agent in self.agents}
        self._hand_on(self._playing())

    def step(self, action: Any) -> None:
        episode = self._playing()
        if not self.agents:
            raise ResetNeeded("the episode is over: call reset")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.infos[agent] = {"illegal_action": episode.play(action)}
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {side.value: episode.reward(side) for side in Side}
        self._accumulate_rewards()
        if episode.mover is None:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {each: info | episode.ending for each, info in self.infos.items()}
        self._hand_on(episode)

    def observe(self, agent: str) -> dict[str, Any]:
        episode, actions = self._playing(), self.bout.actions
        mask = episode.mask() if agent == episode.mover else actions.mask(actions.moves[:1])
        return {"observation": episode.observation(), "action_mask": mask.view(np.int8)}

    def state(self) -> Observations:
        """Nothing is hidden, so this is what either agent observes."""
        return self._playing().observation()

    def render(self) -> Any:
        return render(self.bout, self.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _hand_on(self, episode: AnyEpisode) -> None:
        self.agent_selection = (episode.mover or Side.TARGET).value
        if self.render_mode == "human":
            self.render()

    def _playing(self) -> AnyEpisode:
        if self._episode is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._episode


def bid_aec(
    scenario: ScenarioSource = "alley",
    *,
    held: bool = False,
    opens: Side | str | float | None = None,
    render_mode: str | None = None,
) -> BoutAEC:
    """`grapplewise/Bid-v0` for two learners."""
    return BoutAEC("grapplewise_bid_v0", [Bout.contest(scenario, held=held, opens=opens)], render_mode)


def encounter_aec(
    scenario: ScenarioSource = "alley",
    *,
    rules: str | None = None,
    render_mode: str | None = None,
    general: bool = False,
) -> BoutAEC:
    """`grapplewise/Encounter-v0` for two learners, or with `general`, `AnyFight-v0`. `rules` has their defaults."""
    if general:
        return BoutAEC("grapplewise_encounter_v1", general_bouts(scenario, rules or "full"), render_mode)
    return BoutAEC("grapplewise_encounter_v0", [Bout.encounter(scenario, rules=rules or "solved")], render_mode)


def task_aec(task: str, *, split: str = "training", render_mode: str | None = None) -> BoutAEC:
    """A task of the ladder for two learners."""
    found = get_task(task)
    return BoutAEC(f"grapplewise_{found.name.replace('-', '_')}", found.split(split), render_mode, found.choices_only)
