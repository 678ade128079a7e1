"""Steps a second of CPU time with random legal moves, resets included, beside PettingZoo's Connect Four.

If `GRAPPLEWISE_BEFORE` is a folder that holds an earlier release's `grapplewise`, that is measured too.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import gymnasium
import numpy as np

from grapplewise.envs import bid_aec, get_task
from grapplewise.files import change_scenario
from grapplewise.solver.play.bout import Bout

SECONDS = 1
BATCH, FIGHTS = 4096, 1024


def _rate(step: Callable[[], int]) -> float:
    """`step` says how many steps it took."""
    step()  # it may have to compile
    steps, calls, start = 0, 1, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        steps, calls = steps + sum(step() for _ in range(calls)), min(20, 1 + calls * (spent < SECONDS / 20))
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


def _batch(name: str = "alley-bid-v0", count: int = BATCH, **arguments: Any) -> float:
    """Every step counted is a move, since episodes restart within the step. Choosing the moves is timed too."""
    env = gymnasium.make_vec(f"grapplewise/{name}", count, autoreset_mode="SameStep", **arguments)
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    return _rate(lambda: len(env.step(_all_legal(env.action_masks(), rng))[0]))


def _all_legal(masks: Any, rng: np.random.Generator) -> Any:
    """A legal action for each row, with one random number each."""
    legal = np.flatnonzero(masks)
    starts = np.searchsorted(legal, np.arange(len(masks) + 1) * masks.shape[1])
    return legal[starts[:-1] + (rng.random(len(masks)) * np.diff(starts)).astype(int)] % masks.shape[1]


def _playouts() -> float:
    """Moves and rolls, with both sides at random, in an alley that the grapplers can't give up."""
    bout = Bout.for_npcs(change_scenario("alley", {"house_rules.effects": "full", "motives.grapplers.retreats": False}))
    try:
        from grapplewise.solver.play.compiled.episodes import EpisodeState, begin_all
    except ImportError:  # an earlier release
        return _rate(partial(_plain_playout, bout.game, Random(0)))
    from grapplewise.rules.compiled import address, load
    from grapplewise.solver.fight.ways import Way

    load()
    episodes, rows = np.zeros(256, np.dtype(EpisodeState)), np.zeros((256, 4), np.int64)
    episodes["play"]["way"], rng = Way.RANDOM, np.random.default_rng(0)
    rows[:, 0], rows[:, 1] = episodes.ctypes.data + episodes.itemsize * np.arange(256), address(bout.encoder.facts)

    def fights() -> int:
        rows[:, 3] = rng.integers(1 << 62, size=len(rows))
        begin_all(rows.ctypes.data, len(rows), 0)
        return int(episodes["play"]["steps"].sum())

    return _rate(fights)


def _plain_playout(game: Any, rng: Random) -> int:
    from grapplewise.rules.game import CHANCE, draw

    state, steps = game.start(), 0
    while (mover := game.mover(state)) is not None:
        if mover is CHANCE:
            state, steps = game.after_roll(state, draw(game.chances(state), rng)), steps + 1
        else:
            state, steps = game.after(state, rng.choice(game.moves(state))), steps + 1
    return steps


def _sb3() -> float:
    from grapplewise.envs import BoutVecEnv

    env, rng = BoutVecEnv(get_task("alley-bid-v0").training, BATCH, "target", ["random"]), np.random.default_rng(0)
    env.seed(0)
    env.reset()
    return _rate(lambda: len(env.step(_all_legal(env.action_masks(), rng))[0]))


_crowds = partial(_batch, "crowds-full-v1", split="held-out")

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
    "4,096 of Encounter-v0, full rules": partial(_batch, "Encounter-v0", rules="full"),
    "1,024 of AnyFight-v0": partial(_batch, "AnyFight-v0", FIGHTS),
    "1,024 of crowds-full-v1, against scripted": partial(_crowds, FIGHTS, opponent="scripted"),
    "1,024 of crowds-full-v1, against ppo": partial(_crowds, FIGHTS, opponent="ppo"),
    "crowds-full-v1, against estimate": partial(_gymnasium, "crowds-full-v1", split="held-out", opponent="estimate"),
    "Random playouts": _playouts,
}


def _measured(name: str) -> float | str:
    try:
        return ROWS[name]()
    except ImportError as error:
        return f"needs {error.name}"


def run(names: Any = ROWS) -> None:
    folder = os.environ.get("GRAPPLEWISE_BEFORE")
    for name in names:
        now = _measured(name)
        line = f"{name:45}{now}" if isinstance(now, str) else f"{name:45}{now:>12,.0f} steps/s"
        if folder and not isinstance(now, str):
            command, env = [sys.executable, "-P", __file__, name], os.environ | {"PYTHONPATH": folder}
            before = json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)
            line += f"{before:>12,.0f} before, × {now / before:.1f}"
        print(line, flush=True)


if __name__ == "__main__":
    print(json.dumps(_measured(sys.argv[1])))
