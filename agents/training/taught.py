"""A network taught by the solver: it learns to give away as little as it can."""

import logging
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch

from ...rules import BadInput
from ...solver.play.bout import Bout
from ...solver.play.observation import by_strength
from ..networks.export import linear_layers
from ..networks.network import Network
from .checkpoint import Tensors
from .learner import restore_torch, torch_tensors
from .lessons import make_lessons
from .plan import Plan

DEPTH = 3
BATCH = 512
LEARNING_RATE = 3e-3
DECAY = 0.05
SHOWINGS = 24  # of each lesson, on average
MOST_BYTES = 600_000_000  # of lessons

_log = logging.getLogger(__name__)


class Taught:
    """A step shows one lesson."""

    def __init__(self, plan: Plan, bouts: Sequence[Bout]) -> None:
        self.plan, self.bouts, self.bout = plan, bouts, bouts[0]
        if self.bout.full:
            raise BadInput("the full rules have no exact solution to teach from. Use the method ppo")
        if plan.vary and not self.bout.is_contest:
            raise BadInput("only a single contest can be varied")
        torch.manual_seed(plan.seed)
        sizes = (self.bout.encoder.size, *[plan.width] * DEPTH, len(self.bout.actions.moves))
        modules = [module for pair in pairwise(sizes) for module in (torch.nn.Linear(*pair), torch.nn.ReLU())]
        self.model = torch.nn.Sequential(*modules[:-1])
        self.optimizer = torch.optim.AdamW(self.model.parameters(), weight_decay=DECAY, fused=True)

    @cached_property
    def _lessons(self) -> tuple[torch.Tensor, torch.Tensor]:
        most = MOST_BYTES // (4 * (self.bout.encoder.size + len(self.bout.actions.moves)))
        count, told = min(most, max(BATCH, self.plan.steps // SHOWINGS)), 0

        def tell(made: int) -> None:
            nonlocal told
            if made // 50_000 > told // 50_000:
                _log.info("The solver has set %s of %s lessons", f"{made:,}", f"{count:,}")
            told = made

        observations, regrets = make_lessons(self.bouts, count, self.plan.seed, self.plan.vary, tell)
        if self.bout.is_contest:
            observations, places = by_strength(observations)
            np.put_along_axis(regrets, places, regrets.copy(), axis=1)
        return torch.from_numpy(observations), torch.from_numpy(regrets)

    def learn(self, done: int, until: int, seed: int, tell: Callable[[int], None]) -> tuple[int, dict[str, float]]:
        observations, regrets = self._lessons
        rng, losses = torch.Generator().manual_seed(seed), []
        while done < until:
            share = done / self.plan.steps
            for group in self.optimizer.param_groups:
                group["lr"] = LEARNING_RATE * min(1, 0.1 + 50 * share) * (1 + math.cos(math.pi * share)) / 2
            rows = torch.randint(len(regrets), (BATCH,), generator=rng)
            loss = _loss(self.model(observations.index_select(0, rows)), regrets.index_select(0, rows))
            self.optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            self.optimizer.step()
            losses.append(loss.item())
            done += BATCH
            tell(done)
        return done, {"loss": float(np.mean(losses))}

    def network(self) -> Network:
        bout = self.bout
        return Network(linear_layers(self.model), bout.encoder.version, bout.actions.version, bout.is_contest)

    def tensors(self) -> Tensors:
        return torch_tensors(self.model, self.optimizer)

    def restore(self, tensors: Tensors) -> None:
        restore_torch(self.model, self.optimizer, tensors)


def _loss(logits: torch.Tensor, regrets: torch.Tensor) -> torch.Tensor:
    """How unlikely it is to make a best move, with each rival move counted by the HP that it gives away."""
    weights = torch.where(regrets > 0, regrets, 1.0).log().nan_to_num(posinf=-1e4)
    weighed = logits + weights
    return (weighed.logsumexp(dim=1) - weighed.masked_fill(regrets > 0, -1e4).logsumexp(dim=1)).mean()
