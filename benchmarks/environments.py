"""Steps a second with random legal moves, resets included, beside PettingZoo's Connect Four."""

import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import gymnasium
import numpy as np

from grapplewise.envs import bid_aec, get_task

SECONDS = 1.5


def _rate(step: Callable[[], int]) -> float:
    """`step` says how many steps it took."""
    steps, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < SECONDS:
        steps += sum(step() for _ in range(20))
    return steps / spent


def _any_legal(mask: Any, rng: Random) -> Any:
    legal = mask.nonzero()[0]
    return legal[int(rng.random() * len(legal))]


def _gymnasium(name: str, **arguments: Any) -> float:
    env, rng = gymnasium.make(f"grapplewise/{name}", **arguments), Random(0)
    env.reset(seed=0)

    def episode() -> int:
        (_, info), over, steps = env.reset(), False, 0
        while not over:
            _, _, over, _, info = env.step(_any_legal(info["action_mask"], rng))
            steps += 1
        return steps

    return _rate(episode)


def _pettingzoo(make: Callable[[], Any]) -> float:
    env, rng = make(), Random(0)
    env.reset(seed=0)

    def episode() -> int:
        env.reset()
        steps = 0
        while not (last := env.last())[2]:
            env.step(_any_legal(last[0]["action_mask"], rng))
            steps += 1
        return steps

    return _rate(episode)


def _connect_four(wrapped: bool) -> float:
    from pettingzoo.classic.connect_four.connect_four import env, raw_env

    return _pettingzoo(env if wrapped else raw_env)


def _vector() -> float:
    from grapplewise.envs import BoutVecEnv

    env, rng = BoutVecEnv(get_task("alley-bid-v0").training, 1024, "either", ["ppo"]), np.random.default_rng(0)
    env.seed(0)
    env.reset()

    def step() -> int:
        masks = env.action_masks()
        return len(env.step((rng.random(masks.shape) * masks).argmax(axis=1))[0])

    return _rate(step)


ROWS: dict[str, Callable[[], float]] = {
    "Bid-v0 (target: 30,000)": partial(_gymnasium, "Bid-v0"),
    "Bid-v0, as the grapplers": partial(_gymnasium, "Bid-v0", side="grapplers"),
    "Bid-v0, for two learners": partial(_pettingzoo, bid_aec),
    "PettingZoo's Connect Four": partial(_connect_four, wrapped=True),
    "PettingZoo's Connect Four, unwrapped": partial(_connect_four, wrapped=False),
    "Encounter-v0": partial(_gymnasium, "Encounter-v0"),
    "Encounter-v0, full rules": partial(_gymnasium, "Encounter-v0", rules="full"),
    "alley-bid-v0, 1,024 at once against ppo": _vector,
}


def run() -> None:
    for name, measure in ROWS.items():
        try:
            print(f"{name:42}{measure():>9,.0f} steps/s")
        except ImportError as error:
            print(f"{name:42}needs {error.name}")
