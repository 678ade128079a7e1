"""Gymnasium environments: one learner, with the opponent and the dice inside `step`."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded

from ..files.scenario import ScenarioSource
from ..rules import BadInput, Side
from ..rules.game import SIDES
from ..solver.play.bout import Bout
from ..solver.play.episode import AnyEpisode, one_of
from ..solver.play.observation import Masks, Observations
from ..solver.play.tasks import get_task
from . import spaces
from .episodes import new_episode
from .opponents import Opponent
from .options import deals, learner_seats, read_options
from .rendering import RENDER_MODES, checked_render_mode, render
from .specs import IdSpec


class BoutEnv(gymnasium.Env[Observations, np.int64]):
    """Each episode is one of `bouts`, played from `side` (`target`, `grapplers` or `either`) against `opponent`.

    Actions number `bout.actions.moves`. `action_masks()` and `info["action_mask"]` give the legal ones. A masked action
    is played as the first legal move, which is not to act, and sets `info["illegal_action"]`. Forced moves are made for
    the learner; an episode that leaves it no choice at all is one step with one legal action, and with
    `choices_only` is dealt again. `reset` takes the options `rolls`, `opens`, `side` and `bout`.

    Rewards are in HP, and sum to the side's value: costs as they fall, and the stake at the end. Every episode
    terminates by the rules, with `info["result"]` and `info["reason"]`. None is truncated.

    With `side=None` the learner plays both sides, and there is no opponent. `info["mover"]` is the side that it plays
    next: 0 for the target, 1 for the grapplers. A step's reward is that side's, and `info["rewards"]` has both sides'.

    A new `opponent` or `side` counts from the next reset.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": RENDER_MODES, "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        bouts: Sequence[Bout],
        side: str | None,
        opponent: Any,
        render_mode: str | None,
        choices_only: bool = False,
    ) -> None:
        self.bouts, self._bout, self.seats, self.choices_only = bouts, bouts[0], learner_seats(side), choices_only
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = spaces.observation_space(self.bout)
        self.action_space = spaces.action_space(self.bout)
        self._opponent = self._next_opponent = Opponent(opponent, self.bout)
        self._seat = self.seats[0] if self.seats else None  # in this episode
        self._episode: AnyEpisode | None = None
        self._over = True
        self._rng = Random()
        self._seeded_from: np.random.Generator | None = None
        self._spec: EnvSpec | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._episode:
            self._episode.seat(self._policies())

    def _policies(self) -> dict[Side, Any]:
        return {self._seat.other: self._opponent.player(self._bout)} if self._seat else {}

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and IdSpec.of(spec)

    @property
    def bout(self) -> Bout:
        """This episode's game. The option `bout` chooses it."""
        return self._bout

    @property
    def side(self) -> Side:
        """The learner's side in this episode. In self-play it is the one to move."""
        return self._seat or (self._episode and self._episode.mover) or Side.TARGET

    @side.setter
    def side(self, side: str | None) -> None:
        self.seats = learner_seats(side)

    @property
    def opponent(self) -> Any:
        """The opponent as it was given."""
        return self._next_opponent.source

    @opponent.setter
    def opponent(self, source: Any) -> None:
        self._next_opponent = Opponent(source, self.bout)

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
        given, rng = read_options(options, self.bouts, self.seats), self._rng
        self._opponent = self._next_opponent
        for _ in deals():
            self._bout = bout = one_of(self.bouts, rng) if given.bout is None else self.bouts[given.bout]
            self._seat = given.side or (one_of(self.seats, rng) if self.seats else None)
            self._episode, self._over = new_episode(bout, rng, self._policies(), given.dice(bout)), False
            if self._episode.mover or given.rolls or not self.choices_only:
                break
        return self._seen(self._playing(), masked=False)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        episode = self._playing()
        if self._over:
            raise ResetNeeded("the episode is over: call reset")
        side = self.side
        observation, info = self._seen(episode, masked=episode.play(action))
        reward = episode.reward(side)
        if not self._seat:
            info["rewards"] = np.array([reward if each is side else episode.reward(each) for each in SIDES], float)
        if episode.mover is None:
            self._over = True
            info.update(episode.ending)
        return observation, reward, self._over, False, info

    def action_masks(self) -> Masks:
        """Which actions are legal now. At least one always is."""
        return self._playing().mask()

    def render(self) -> Any:
        return render(self.bout, self.position, self.render_mode)

    def _playing(self) -> AnyEpisode:
        if self._episode is None:
            raise ResetNeeded("no episode has begun: call reset")
        return self._episode

    def _seen(self, episode: AnyEpisode, masked: bool) -> tuple[Observations, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": episode.mask().view(np.int8), "illegal_action": masked}
        if not self._seat:
            info["mover"] = SIDES.index(self.side)
        return episode.observation(), info


class BidEnv(BoutEnv):
    """`grapplewise/Bid-v0`: the bidding of one contest, a point at a time. `BoutEnv` gives the contract."""

    def __init__(
        self,
        scenario: ScenarioSource = "alley",
        side: str | None = "target",
        opponent: Any = "random",
        *,
        held: bool = False,
        opens: Side | str | float | None = None,
        render_mode: str | None = None,
        choices_only: bool = False,
    ) -> None:
        super().__init__([Bout.contest(scenario, held=held, opens=opens)], side, opponent, render_mode, choices_only)


class EncounterEnv(BoutEnv):
    """`grapplewise/Encounter-v0`: a whole fight in any system, by the `solved` game or the `full` rules."""

    def __init__(
        self,
        scenario: ScenarioSource = "alley",
        side: str | None = "target",
        opponent: Any = "random",
        *,
        rules: str = "solved",
        render_mode: str | None = None,
    ) -> None:
        super().__init__([Bout.encounter(scenario, rules=rules)], side, opponent, render_mode)


class GeneralEnv(BoutEnv):
    """`grapplewise/AnyFight-v0`: any Bhakashal fight in one space, or one of a list of them for each episode."""

    def __init__(
        self,
        scenario: ScenarioSource | list[ScenarioSource] = "alley",
        side: str | None = "target",
        opponent: Any = "random",
        *,
        rules: str = "full",
        render_mode: str | None = None,
    ) -> None:
        super().__init__(general_bouts(scenario, rules), side, opponent, render_mode)


def general_bouts(scenario: ScenarioSource | list[ScenarioSource], rules: str) -> list[Bout]:
    """A bout in the general layout for a scenario, or for each of a list."""
    listed = scenario if isinstance(scenario, list | tuple) else [scenario]
    if not listed:
        raise BadInput("`scenario` is an empty list")
    return [Bout.encounter(each, rules=rules, general=True) for each in listed]


class TaskEnv(BoutEnv):
    """A task of the ladder, such as `grapplewise/alley-bid-v0`. `split` is `training` or `held-out`."""

    def __init__(
        self,
        task: str,
        side: str | None = "target",
        opponent: Any = "random",
        *,
        split: str = "training",
        render_mode: str | None = None,
    ) -> None:
        found = get_task(task)
        super().__init__(found.split(split), side, opponent, render_mode, found.choices_only)
