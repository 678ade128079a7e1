"""Measurements that run under this version and under the last release. It prints them as JSON, in CPU time."""

import json
import sys
import time
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from grapplewise.agents import advise, make_policy, odds
from grapplewise.envs import Bout
from grapplewise.files import change_scenario, load_scenario
from grapplewise.files.scenario import scenario_table
from grapplewise.rules import Side
from grapplewise.rules.game import play_out

SECONDS, LEAST_FIGHTS = 0.6, 10


def cpu(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def tables(folder: str) -> dict[str, Any]:
    """Each fight with every key written out, so that both versions play the same one."""
    return {path.stem: scenario_table(load_scenario(path)) for path in sorted(Path(folder).glob("*.toml"))}


def self_play(path: str) -> dict[str, float]:
    """Fights a second of the advisor against itself, asked from Python for every move."""
    found = {}
    for name, table in json.loads(Path(path).read_text()).items():
        bout, rng = Bout.for_npcs(load_scenario(table)), Random(0)
        players = dict.fromkeys(Side, make_policy("estimate", bout))
        play_out(bout.game, bout.start, players, rng)
        fights, started = 0, time.process_time()
        while fights < LEAST_FIGHTS or time.process_time() - started < SECONDS:
            play_out(bout.game, bout.start, players, rng)
            fights += 1
        found[name] = fights / (time.process_time() - started)
    return found


def contest() -> dict[str, float]:
    determined = change_scenario("alley", {"motives.grapplers": "determined"})
    position = {"scores": [30, 26, 25, 24], "opens": "target", "reasons": False}
    position |= {"contest": True} if "contest" in signature(advise).parameters else {}
    asked = {
        "The alley's best turn": (lambda: advise("alley", **position), 41),
        "The same, both determined": (lambda: advise(determined, **position), 11),
        "Odds, both determined": (lambda: odds(determined, opens="target"), 5),
    }
    return {name: median(cpu(work) for _ in range(repeats)) for name, (work, repeats) in asked.items()}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
