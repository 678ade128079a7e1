"""The whole fight in the alley, with one pursuit: the time and memory to solve it, and then to advise."""

import gc
import os
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

from grapplewise.agents.advisor import solve
from grapplewise.agents.fight import FightAdvisor
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.rules import CHANCE
from grapplewise.rules.game import draw
from grapplewise.solver.scenario import AnyScenario

ROUNDS = (5, 10, 20, 40)
ADVISED_FIGHTS = 100


class Solved(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    cached_seconds: float


def alley(rounds: int = 4, grapplers: str = "hired", effects: str = "simple") -> AnyScenario:
    changes = {"encounter.rounds": rounds, "encounter.pursuits": 1, "house_rules.effects": effects}
    return change_scenario(load_scenario("alley"), {**changes, "motives.grapplers": {"preset": grapplers}})


def _quietly(_: float) -> None:
    pass


def _warm_up() -> None:
    """Load the compiled code, and push any other fight out of memory."""
    solve(change_scenario(alley(2), {"target.hp": 2, "target.max_hp": 2}), progress=_quietly)


def _solve(rounds: int, grapplers: str) -> Solved:
    with tempfile.TemporaryDirectory() as empty:
        os.environ["GRAPPLEWISE_CACHE"] = empty  # compiled code was placed on import, and stays where it was
        _warm_up()
        started = time.process_time()
        answer = solve(alley(rounds, grapplers), exact=True, progress=_quietly)
        cpu_seconds, gigabytes = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        _warm_up()
        gc.collect()
        return Solved(answer.seconds, cpu_seconds, gigabytes, solve(alley(rounds, grapplers)).seconds)


def _solving(rounds: int, grapplers: str) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that each has a peak of memory of its own
        seconds, cpu_seconds, gigabytes, cached = fresh.submit(_solve, rounds, grapplers).result()
    figures = f"{seconds:9.1f}{cpu_seconds:9.1f}{seconds / rounds:11.2f}{gigabytes:8.2f}{cached:12.2f}"
    print(f"{grapplers:12}{rounds:7}{figures}", flush=True)


def _advising(grapplers: str, effects: str) -> None:
    """Fights in which half of the moves are random, so that every kind of decision comes up."""
    scenario, rng = alley(4, grapplers, effects), Random(0)
    FightAdvisor(scenario).prepare()
    seconds = []
    for _ in range(ADVISED_FIGHTS):
        advisor = FightAdvisor(scenario)  # which remembers no search
        fight, state = advisor.fight, advisor.fight.start()
        advisor.prepare()
        while (mover := fight.mover(state)) is not None:
            if mover is CHANCE:
                state = fight.after_roll(state, draw(fight.chances(state), rng))
                continue
            started = time.perf_counter()
            advisor.options(state)
            best = advisor.turn(state)[0]
            seconds.append(time.perf_counter() - started)
            wild = rng.choice([move for move in fight.moves(state) if move.verb != "give_up"])
            state = fight.after(state, wild if rng.random() < 0.5 else best)
    figures = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1], max(seconds)
    print(f"{grapplers:12}{effects:8}{len(seconds):10}" + "".join(f"{each:10.4f}" for each in figures), flush=True)


def run() -> None:
    print("grapplers    rounds  seconds      CPU  s a round      GB  from cache")
    for rounds, grapplers in ((4, "hired"), (4, "determined"), *((rounds, "hired") for rounds in ROUNDS)):
        _solving(rounds, grapplers)
    print("\nSeconds for a piece of advice (every option, and the best turn), once the fight is solved")
    print("grapplers   effects  decisions    median  99 in 100   slowest")
    for grapplers, effects in (("hired", "simple"), ("determined", "simple"), ("hired", "full")):
        _advising(grapplers, effects)
