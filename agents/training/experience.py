"""What PPO learns from: a lean vector environment, and the returns of a learner who plays both sides."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from ...envs.batches.batch import OVER, Floats, drawn
from ...envs.sb3_vector import BoutVecEnv
from ...rules.game import SIDES
from ...solver.play.bout import Bout
from ...solver.play.observation import Ints, Masks, Observations
from ...solver.play.summary import SHAPE
from ..networks.network import Network
from .sight import as_learnt
from .surprises import Surprises

# In each episode of self-play, one side has one of these shares of its moves replaced by random ones. They show the
# learner the odd positions that a best response would steer it to. No return counts what follows such a slip.
SLIPS = (0.0, 0.2, 0.4, 0.6)
_PASSES = 0.3  # the weight of passing in a slip, where an opponent gains by starting long bidding wars
_SELF_PLAY_TO_ONE = 7  # episodes, for each against `typical`
_USUAL_STAKE = 6


class TrainingEnv(BoutVecEnv):
    """Every episode holds a choice, and there are no infos. With no `side`, the learner plays both.

    With `varied` motives, some of self-play's episodes are against `typical`. With those or with a summary, rewards
    are scaled by the stake.
    The learner sees what the network `like` does. With none, it sees a contest's grapplers strongest first.
    """

    def __init__(
        self,
        bouts: Sequence[Bout],
        num_envs: int,
        side: str | None,
        opponent: Any,
        varied: bool,
        like: Network | None = None,
    ) -> None:
        mixed = varied and side is None
        seat, rival = ("either", "typical") if mixed else (side, opponent)
        super().__init__(bouts, num_envs, seat, [rival], choices_only=True)
        if mixed:
            self.batch.add_self_play(_SELF_PLAY_TO_ONE)
        self.constant_sum = self.bout.motives.constant_sum and not varied
        self.summarises = like is not None and like.summarises
        self.sorts_grapplers = like.sorts_grapplers if like else self.bout.is_contest
        if self.summarises:
            self.observation_space, self.action_space = Box(-np.inf, np.inf, SHAPE[:1]), Discrete(SHAPE[1])
        stakes = [[bout.motives[each].stake for each in SIDES] for bout in bouts] if varied or self.summarises else None
        self._scales = np.maximum(1, np.divide(stakes, _USUAL_STAKE)) if stakes else np.ones((len(bouts), 2))
        self.self_play = side is None
        self.steps: list[tuple[Ints, Floats, Masks]] = []  # in self-play: who moved, both rewards, and the slips
        self._slips = np.zeros((num_envs, 2))
        self.surprises: Surprises | None = None  # only for self-play in a constant-sum contest
        self.total, self.episodes = 0.0, 0  # of the returns of finished episodes, as the mean over the learner's seats

    def _seen(self) -> Observations:
        batch = self.batch
        observations, self._masks, self._numbers = as_learnt(batch, batch.every, self.summarises, self.sorts_grapplers)
        return observations

    def reset(self) -> Observations:
        observations = super().reset()
        if self.surprises:
            self.surprises.forget()  # in each stage, so that a checkpoint needn't hold them
        self._draw_slips(self.batch.every)
        return observations

    def _draw_slips(self, which: Ints) -> None:
        rng = self.batch.rng
        self._slips[which] = 0
        self._slips[which, rng.integers(2, size=len(which))] = rng.choice(SLIPS, len(which)) * self.self_play

    def step_wait(self) -> VecEnvStepReturn:
        batch, every, actions = self.batch, self.batch.every, self._actions
        movers = batch.movers(every)
        if self.surprises:
            self.surprises.note()
        slipping = np.flatnonzero(batch.rng.random(len(every)) < self._slips[every, movers])
        weights = self.action_masks()[slipping].astype(np.float64)
        weights[:, 0] *= _PASSES if self.constant_sum and self.bout.is_contest else 1
        slipped, random_moves = np.zeros(len(every), np.bool_), drawn(weights, batch.rng)
        slipped[slipping], actions[slipping] = actions[slipping] != random_moves, random_moves
        batch.play(every, self._numbers[every, actions])
        rewards, dones = batch.rewards() / self._scales[batch.bout_of], batch.movers(every) == OVER
        self._returns += rewards.mean(axis=1) if self.self_play else rewards[every, movers]
        ended = np.flatnonzero(dones)
        self.total, self.episodes = self.total + self._returns[ended].sum(), self.episodes + len(ended)
        self._returns[ended] = 0
        batch.begin(ended)
        if self.surprises:
            self.surprises.restart(ended)
        self._draw_slips(ended)
        if self.self_play:
            self.steps.append((movers, rewards, slipped))
        return self._seen(), rewards[every, movers].astype(np.float32), dones, [{}] * self.num_envs


class SelfPlayBuffer(MaskableRolloutBuffer):
    """A value is that of the side to move, and each side's return is made of its own rewards."""

    env: TrainingEnv

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: NDArray[Any]) -> None:
        env = self.env
        movers, rewards, slipped = map(np.array, zip(*env.steps[-self.buffer_size :], strict=True))
        env.steps = []
        self.returns = two_sided_returns(
            np.vstack([movers, env.batch.movers(env.batch.every)]),
            rewards,
            slipped,
            np.vstack([self.episode_starts[1:], dones]) > 0,
            np.vstack([self.values, last_values.numpy().ravel()]),
            self.gae_lambda,
            env.constant_sum,
        ).astype(np.float32)
        self.advantages = self.returns - self.values
        if env.surprises:
            env.surprises.keep(self.advantages)


def two_sided_returns(
    movers: Ints, rewards: Floats, slipped: Masks, ended: Masks, values: Floats, weight: float, constant_sum: bool
) -> Floats:
    """TD(λ) returns by step and episode, for the side that moved. `movers` and `values` run one step past the end.

    In a constant-sum game rewards count from an even share, so one side's value is minus the other's, and every step
    tells of both. Otherwise a side's return waits for its own next move. If that is past the end, its value stands,
    as it does where the move `slipped`.
    """
    every, returns = np.arange(movers.shape[1]), np.empty(ended.shape)
    if constant_sum:
        rewards = rewards - rewards.mean(axis=2, keepdims=True)
    later, own = np.full((len(every), 2), np.nan), values[-1]
    for step in reversed(range(len(returns))):
        later[every, movers[step + 1]] = own
        if constant_sum:
            later[every, 1 - movers[step + 1]] = -own
        later = rewards[step] + np.where(ended[step, :, None], 0, later)
        found = later[every, movers[step]]
        returns[step] = np.where(np.isnan(found) | slipped[step], values[step], found)
        own = weight * returns[step] + (1 - weight) * values[step]
    return returns
