"""Steps a second of CPU time with random legal moves, resets included, beside PettingZoo's Connect Four."""

import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import gymnasium
import numpy as np

from grapplewise.envs import bid_aec, get_task

SECONDS = 1
BATCH = 4096


def _rate(step: Callable[[], int]) -> float:
    """`step` says how many steps it took."""
    step()  # it may have to compile
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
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


def _batch(name: str = "alley-bid-v0", opponent: str = "random") -> float:
    """Every step counted is a move, since episodes restart within the step. Choosing the moves is timed too."""
    env = gymnasium.make_vec(f"grapplewise/{name}", BATCH, opponent=opponent, autoreset_mode="SameStep")
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    return _rate(lambda: len(env.step(_all_legal(env.action_masks(), rng))[0]))


def _all_legal(masks: Any, rng: np.random.Generator) -> Any:
    return (rng.random(masks.shape, np.float32) + masks).argmax(axis=1)


def _sb3() -> float:
    from grapplewise.envs import BoutVecEnv

    env, rng = BoutVecEnv(get_task("alley-bid-v0").training, BATCH, "target", ["random"]), np.random.default_rng(0)
    env.seed(0)
    env.reset()
    return _rate(lambda: len(env.step(_all_legal(env.action_masks(), rng))[0]))


ROWS: dict[str, Callable[[], float]] = {
    "Bid-v0": partial(_gymnasium, "Bid-v0"),
    "Bid-v0, for two learners": partial(_pettingzoo, bid_aec),
    "4,096 contests": partial(_batch, "Bid-v0"),
    "4,096 contests, against cheapest-lead:2": partial(_batch, opponent="cheapest-lead:2"),
    "4,096 contests, against ppo": partial(_batch, opponent="ppo"),
    "4,096 contests, as SB3's VecEnv": _sb3,
    "PettingZoo's Connect Four": partial(_connect_four, wrapped=True),
    "PettingZoo's Connect Four, unwrapped": partial(_connect_four, wrapped=False),
    "Encounter-v0": partial(_gymnasium, "Encounter-v0"),
    "Encounter-v0, full rules": partial(_gymnasium, "Encounter-v0", rules="full"),
    "AnyFight-v0": partial(_gymnasium, "AnyFight-v0"),
}


def run() -> None:
    for name, measure in ROWS.items():
        try:
            print(f"{name:57}{measure():>10,.0f} steps/s")
        except ImportError as error:
            print(f"{name:57}needs {error.name}")
