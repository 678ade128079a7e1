"""A network that is taught by the exact solver or, under the full rules, by the agent `estimate`."""

import logging
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from ...rules import BadInput
from ...solver.play.bout import Bout
from ...solver.play.observation import SUMMARY, by_strength
from ...solver.play.summary import SHAPE
from ..networks.export import linear_layers
from ..networks.network import Network
from .advised import advised_lessons
from .checkpoint import Tensors
from .learner import restore_torch, torch_tensors
from .lessons import make_lessons
from .plan import Plan
from .varied import with_others

DEPTH = 3
BATCH = 512
LEARNING_RATE = 3e-3
DECAY = 0.05
SHOWINGS = 24  # of each lesson, on average
MOST_BYTES = 600_000_000  # of lessons
ADVISED_SHOWINGS = 5  # fewer, since new lessons cost less and follow the network's own play
ADVISED_AT_ONCE = 150_000  # lessons

_log = logging.getLogger(__name__)


class Taught:
    """A step shows one lesson."""

    def __init__(self, plan: Plan, bouts: Sequence[Bout]) -> None:
        self.plan, self.bouts, self.bout = plan, bouts, bouts[0]
        if plan.vary and self.bout.full:
            self.bouts = with_others(bouts, plan.steps // ADVISED_SHOWINGS, plan.seed)
        elif plan.vary and not self.bout.is_contest:
            raise BadInput("the solver can vary only a single contest. For whole fights, use `game` general")
        inputs, outputs = SHAPE if self.bout.full else (self.bout.encoder.size, len(self.bout.actions.moves))
        torch.manual_seed(plan.seed)
        sizes = (inputs, *[plan.width] * DEPTH, outputs)
        modules = [module for pair in pairwise(sizes) for module in (torch.nn.Linear(*pair), torch.nn.ReLU())]
        self.model = torch.nn.Sequential(*modules[:-1])
        self.optimizer = torch.optim.AdamW(self.model.parameters(), weight_decay=DECAY, fused=True)

    @cached_property
    def _solved_lessons(self) -> tuple[Tensor, Tensor]:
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
        if not self.bout.full:
            done, loss = self._study(*self._solved_lessons, done, until, seed, tell)
        for left in range(-((done - until) // (ADVISED_AT_ONCE * ADVISED_SHOWINGS)), 0, -1):
            steps = (until - done) // left
            count, own_seed = max(BATCH, steps // ADVISED_SHOWINGS), seed + left * ADVISED_AT_ONCE
            observations, regrets = map(torch.from_numpy, advised_lessons(self.bouts, count, own_seed, self.network()))
            done, loss = self._study(observations, regrets, done, done + steps, own_seed, tell)
        return done, {"loss": loss}

    def _study(
        self, observations: Tensor, regrets: Tensor, done: int, until: int, seed: int, tell: Callable[[int], None]
    ) -> tuple[int, float]:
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
        return done, float(np.mean(losses))

    def network(self) -> Network:
        bout = self.bout
        versions = SUMMARY if bout.full else (bout.encoder.version, bout.actions.version)
        return Network(linear_layers(self.model), *versions, bout.is_contest)

    def tensors(self) -> Tensors:
        return torch_tensors(self.model, self.optimizer)

    def restore(self, tensors: Tensors) -> None:
        restore_torch(self.model, self.optimizer, tensors)


def _loss(logits: Tensor, regrets: Tensor) -> Tensor:
    """How unlikely it is to make a best move, with each rival move counted by the HP that it gives away."""
    weights = torch.where(regrets > 0, regrets, 1.0).log().nan_to_num(posinf=-1e4)
    weighed = logits + weights
    return (weighed.logsumexp(dim=1) - weighed.masked_fill(regrets > 0, -1e4).logsumexp(dim=1)).mean()
