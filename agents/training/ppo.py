"""MaskablePPO, against one opponent or by self-play."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from ...bouts.bout import Bout
from ...envs.vector import BoutVecEnv
from ..networks.network import Network
from .checkpoint import Tensors
from .learner import numpy_layers, restore_torch, torch_tensors
from .plan import SELF_PLAY, Plan
from .pool import Pool

LEARNING_RATE = 2e-3
ENTROPY = 0.15  # with much less, it learns to pass before it has learnt when to stop paying
EPOCHS = 3
LAMBDA = 0.9
MOST_ENVS = 1024
STEPS_EACH = 16
BATCHES = 16
SNAPSHOT_EVERY = 4  # updates


class Ppo:
    """The learning rate and the entropy bonus both fall to 0 over the plan's steps."""

    def __init__(self, plan: Plan, bouts: Sequence[Bout]) -> None:
        self.plan, self.bout = plan, bouts[0]
        envs = min(
            MOST_ENVS, max(16, 1 << (plan.steps // (100 * STEPS_EACH)).bit_length())
        )  # short runs need updates too
        self.rollout = envs * STEPS_EACH
        self.env = BoutVecEnv(bouts, envs, plan.side, [plan.opponent])
        self._left = 1.0
        self.model = MaskablePPO(
            "MlpPolicy",
            self.env,
            learning_rate=lambda _: LEARNING_RATE * self._left,
            n_steps=STEPS_EACH,
            batch_size=max(64, self.rollout // BATCHES),
            n_epochs=EPOCHS,
            gamma=1.0,  # the value is the plain sum of the rewards
            gae_lambda=LAMBDA,
            policy_kwargs={
                "net_arch": [plan.width] * 2,
                "activation_fn": torch.nn.ReLU,
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=plan.seed,
            device="cpu",
        )
        self.model.set_logger(Logger(None, []))  # its own would leave a folder in the temporary directory
        self.pool = Pool(self.network())

    def learn(self, done: int, until: int, seed: int, tell: Callable[[int], None]) -> tuple[int, dict[str, float]]:
        self.model.set_random_seed(seed)
        rewards, first = _Rewards(), done
        while done < until:
            self._left = 1 - done / self.plan.steps
            self.model.ent_coef = ENTROPY * self._left
            if self.plan.opponent == SELF_PLAY:
                if done // self.rollout % SNAPSHOT_EVERY == 0:
                    self.pool.add(self.network())
                self.env.opponents = self.pool.opponents()
            self.model.learn(self.rollout, rewards, reset_num_timesteps=done == first)
            done += self.rollout
            tell(done)
        return done, {"reward": rewards.total / max(1, rewards.episodes)}

    def network(self) -> Network:
        policy = self.model.policy
        layers = numpy_layers([*policy.mlp_extractor.policy_net, policy.action_net])
        return Network(layers, self.bout.encoder.version, self.bout.actions.version)

    def tensors(self) -> Tensors:
        return torch_tensors(self.model.policy, self.model.policy.optimizer) | self.pool.tensors()

    def restore(self, tensors: Tensors) -> None:
        restore_torch(self.model.policy, self.model.policy.optimizer, tensors)
        self.pool.restore(tensors)


class _Rewards(BaseCallback):
    """Adds up the rewards of finished episodes."""

    def __init__(self) -> None:
        super().__init__()
        self.total, self.episodes = 0.0, 0
        self._running = np.zeros(1)

    def _on_step(self) -> bool:
        rewards, dones = self.locals["rewards"], self.locals["dones"]
        self._running = self._running + rewards
        self.total += float(self._running[dones].sum())
        self.episodes += int(dones.sum())
        self._running[dones] = 0
        return True
