"""MaskablePPO, against one opponent or by self-play."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from ...envs.batches.contests import ContestBatch
from ...solver.play.bout import Bout
from ..networks.export import linear_layers, model_network
from ..networks.network import Layers, Network
from .checkpoint import Tensors
from .experience import SelfPlayBuffer, TrainingEnv
from .learner import restore_torch, torch_tensors
from .plan import SELF_PLAY, Plan
from .start import starting_network
from .surprises import Surprises
from .varied import with_others


class Settings(NamedTuple):
    """PPO's own settings. The learning `rate` and the `entropy` bonus both fall to 0 over a run."""

    rate: float = 2e-3
    entropy: float = 0.15  # with much less, it learns to pass before it has learnt when to stop paying
    epochs: int = 3
    gae_lambda: float = 0.7
    steps_each: int = 16  # in each environment, between updates


LONG_RUN = 3_000_000  # steps, from which a contest is learnt in one epoch: new steps then cost less than old ones
SURPRISES_RATE = 5e-3  # for a run that returns to surprises. Runs on varied contests gain nothing by it
# A network that already plays well is changed in small steps, and only once the critic has caught up with it.
FROM_A_START = Settings(rate=3e-4, entropy=0.003, epochs=1, gae_lambda=0.9, steps_each=32)
CRITIC_ALONE, CRITIC_RATE = 0.12, 1e-3  # the share of such a run, and its learning rate
MOST_ENVS = 1024
BATCHES = 16


class Ppo:
    """A `Learner` by MaskablePPO. `opponent` replaces the plan's."""

    def __init__(self, plan: Plan, bouts: Sequence[Bout], opponent: Any = None) -> None:
        self.plan, self.bout, self_play = plan, bouts[0], plan.opponent == SELF_PLAY and opponent is None
        self.start = start = None if plan.start is None else starting_network(plan.start, self.bout)
        long_run = self.bout.is_contest and plan.steps >= LONG_RUN and not start
        settings = FROM_A_START if start else Settings(epochs=1) if long_run else Settings()
        # Short runs need updates too.
        envs = min(MOST_ENVS, max(16, 1 << (plan.steps // (200 * settings.steps_each)).bit_length()))
        self.rollout = envs * settings.steps_each
        bouts = with_others(bouts, plan.steps, plan.seed) if plan.vary else bouts
        side = None if self_play else plan.side
        self.env = TrainingEnv(bouts, envs, side, opponent or plan.opponent, plan.vary, start)
        if long_run and self_play and self.env.constant_sum:
            self.env.surprises = Surprises(cast(ContestBatch, self.env.batch))
            settings = settings._replace(rate=SURPRISES_RATE)
        self.settings, self._rate = settings, settings.rate
        self.model = MaskablePPO(
            "MlpPolicy",
            self.env,
            learning_rate=lambda _: self._rate,
            n_steps=settings.steps_each,
            batch_size=max(64, self.rollout // BATCHES),
            n_epochs=settings.epochs,
            gamma=1.0,  # the value is the plain sum of the rewards
            gae_lambda=settings.gae_lambda,
            rollout_buffer_class=SelfPlayBuffer if self_play else None,
            policy_kwargs={
                "net_arch": [len(bias) for _, bias in start.layers[:-1]] if start else [plan.width] * 2,
                "activation_fn": torch.nn.ReLU,
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=plan.seed,
            device="cpu",
        )
        cast(SelfPlayBuffer, self.model.rollout_buffer).env = self.env
        self.model.set_logger(Logger(None, []))  # its own would leave a folder in the temporary directory
        policy = self.model.policy
        self._actor = torch.nn.Sequential(*policy.mlp_extractor.policy_net, policy.action_net)
        if start:
            _set_layers(self._actor, start.layers)
            _set_layers(policy.mlp_extractor.value_net, start.layers[:-1])
            torch.nn.init.zeros_(policy.value_net.weight)

    def learn(self, done: int, until: int, seed: int, tell: Callable[[int], None]) -> tuple[int, dict[str, float]]:
        self.model.set_random_seed(seed)
        first, self.env.total, self.env.episodes = done, 0, 0
        while done < until:
            left = 1 - done / self.plan.steps
            waits = self.start is not None and 1 - left < CRITIC_ALONE
            self._actor.requires_grad_(not waits)
            self._rate = CRITIC_RATE if waits else self.settings.rate * left
            self.model.ent_coef = self.settings.entropy * left
            self.model.learn(self.rollout, reset_num_timesteps=done == first)
            done += self.rollout
            tell(done)
        return done, {"reward": float(self.env.total / max(1, self.env.episodes))}

    def network(self) -> Network:
        if self.start:
            return replace(self.start, layers=linear_layers(self._actor))
        return replace(model_network(self.model, self.bout), sorts_grapplers=self.env.sorts_grapplers)

    def tensors(self) -> Tensors:
        return torch_tensors(self.model.policy, self.model.policy.optimizer)

    def restore(self, tensors: Tensors) -> None:
        restore_torch(self.model.policy, self.model.policy.optimizer, tensors)


def _set_layers(modules: torch.nn.Sequential, layers: Layers) -> None:
    with torch.no_grad():
        for parameter, array in zip(modules.parameters(), (array for layer in layers for array in layer), strict=True):
            parameter.copy_(torch.tensor(array))
