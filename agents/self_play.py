"""Self-play for Stable-Baselines3's PPO and A2C and for MaskablePPO, on environments made with `side=None`."""

from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.utils import obs_as_tensor

from ..rules import BadInput
from ..rules.game import SIDES
from .training.experience import two_sided_returns


class SelfPlay(BaseCallback):
    """A callback for `learn` that makes each move's return from the rewards of the side that made it.

    Without it a learner adds up both sides' rewards, and so learns to cooperate with itself. Returns are not
    discounted, whatever the model's `gamma`, and are in HP even under `VecNormalize`. An episode that is cut
    short counts as over.
    """

    def _on_training_start(self) -> None:
        env = self.training_env
        if not isinstance(self.model, OnPolicyAlgorithm) or hasattr(self.model.policy, "lstm_actor"):
            raise BadInput(f"SelfPlay is for PPO, A2C and MaskablePPO, not {type(self.model).__name__}")
        if not env.has_attr("seats") or any(env.get_attr("seats")):
            raise BadInput("SelfPlay needs Grapplewise environments that were made with side=None")
        self._constant_sum = all(bout.motives.constant_sum for bout in env.get_attr("bouts", 0)[0])

    def _movers(self) -> list[int]:
        return [SIDES.index(side) for side in self.training_env.get_attr("side")]

    def _on_rollout_start(self) -> None:
        self._moved, self._rewards = [self._movers()], list[Any]()

    def _on_step(self) -> bool:
        infos, dones, restarts = self.locals["infos"], self.locals["dones"], self.training_env.unwrapped.reset_infos
        self._rewards.append([info["rewards"] for info in infos])
        self._moved.append(
            [(new if done else info)["mover"] for info, done, new in zip(infos, dones, restarts, strict=True)]
        )
        return True

    def _on_rollout_end(self) -> None:
        model = cast(OnPolicyAlgorithm, self.model)
        buffer = model.rollout_buffer
        with torch.no_grad():
            last = model.policy.predict_values(obs_as_tensor(self.locals["new_obs"], model.device)).cpu().numpy()
        ended = np.vstack([buffer.episode_starts[1:], self.locals["dones"]]) > 0
        buffer.returns = two_sided_returns(
            np.array(self._moved),
            np.array(self._rewards),
            np.zeros_like(ended),
            ended,
            np.vstack([buffer.values, last.ravel()]),
            model.gae_lambda,
            self._constant_sum,
        ).astype(np.float32)
        buffer.advantages = buffer.returns - buffer.values
