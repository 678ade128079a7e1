"""MaskablePPO, against one opponent or by self-play."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from ...envs.batches.contests import ContestBatch
from ...solver.play.bout import Bout
from ..networks.export import model_network
from ..networks.network import Network
from .checkpoint import Tensors
from .experience import SelfPlayBuffer, TrainingEnv
from .learner import restore_torch, torch_tensors
from .plan import SELF_PLAY, Plan
from .surprises import Surprises
from .varied import with_others

LEARNING_RATE = 2e-3
ENTROPY = 0.15  # with much less, it learns to pass before it has learnt when to stop paying
EPOCHS = 3
LONG_RUN = 3_000_000  # steps, from which a contest is learnt in one epoch: new steps then cost less than old ones
SURPRISES_RATE = 5e-3  # for a run that returns to surprises. Runs on varied contests gain nothing by it
LAMBDA = 0.7
MOST_ENVS = 1024
STEPS_EACH = 16
BATCHES = 16


class Ppo:
    """The learning rate and the entropy bonus both fall to 0 over the plan's steps. `opponent` replaces the plan's."""

    def __init__(self, plan: Plan, bouts: Sequence[Bout], opponent: Any = None) -> None:
        self.plan, self.bout, self_play = plan, bouts[0], plan.opponent == SELF_PLAY and opponent is None
        # Short runs need updates too.
        envs = min(MOST_ENVS, max(16, 1 << (plan.steps // (200 * STEPS_EACH)).bit_length()))
        self.rollout = envs * STEPS_EACH
        bouts = with_others(bouts, plan.steps, plan.seed) if plan.vary else bouts
        self.env = TrainingEnv(bouts, envs, None if self_play else plan.side, opponent or plan.opponent, plan.vary)
        self._left, long_run = 1.0, self.bout.is_contest and plan.steps >= LONG_RUN
        if long_run and self_play and self.env.constant_sum:
            self.env.surprises = Surprises(cast(ContestBatch, self.env.batch))
        rate = SURPRISES_RATE if self.env.surprises else LEARNING_RATE
        self.model = MaskablePPO(
            "MlpPolicy",
            self.env,
            learning_rate=lambda _: rate * self._left,
            n_steps=STEPS_EACH,
            batch_size=max(64, self.rollout // BATCHES),
            n_epochs=1 if long_run else EPOCHS,
            gamma=1.0,  # the value is the plain sum of the rewards
            gae_lambda=LAMBDA,
            rollout_buffer_class=SelfPlayBuffer if self_play else None,
            policy_kwargs={
                "net_arch": [plan.width] * 2,
                "activation_fn": torch.nn.ReLU,
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=plan.seed,
            device="cpu",
        )
        cast(SelfPlayBuffer, self.model.rollout_buffer).env = self.env
        self.model.set_logger(Logger(None, []))  # its own would leave a folder in the temporary directory

    def learn(self, done: int, until: int, seed: int, tell: Callable[[int], None]) -> tuple[int, dict[str, float]]:
        self.model.set_random_seed(seed)
        first, self.env.total, self.env.episodes = done, 0, 0
        while done < until:
            self._left = 1 - done / self.plan.steps
            self.model.ent_coef = ENTROPY * self._left
            self.model.learn(self.rollout, reset_num_timesteps=done == first)
            done += self.rollout
            tell(done)
        return done, {"reward": float(self.env.total / max(1, self.env.episodes))}

    def network(self) -> Network:
        return replace(model_network(self.model, self.bout), sorts_grapplers=self.env.sorts_grapplers)

    def tensors(self) -> Tensors:
        return torch_tensors(self.model.policy, self.model.policy.optimizer)

    def restore(self, tensors: Tensors) -> None:
        restore_torch(self.model.policy, self.model.policy.optimizer, tensors)
