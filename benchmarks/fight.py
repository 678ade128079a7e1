"""The whole fight in the alley, with one pursuit: the time and memory to solve it, and then to advise."""

import json
import os
import statistics
import time
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from grapplewise.agents.advisor.fight_advisor import FightAdvisor
from grapplewise.files.scenario import change_scenario, load_scenario
from grapplewise.rules import CHANCE, Side
from grapplewise.rules.game import draw, play_out
from grapplewise.solver.cache import cache_folder

from ._measure import grapplewise

ROUNDS = (5, 10, 20, 40)
ADVISED_FIGHTS = 100


def _solving(rounds: int, grapplers: str) -> None:
    question = ("--rounds", str(rounds), "--set", "encounter.pursuits=1", "--grapplers-motive", grapplers)
    # No solved fight is in the cache, but the compiled code is.
    compiled = os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "compiled")
    with TemporaryDirectory() as empty, patch.dict(os.environ, GRAPPLEWISE_CACHE=empty, NUMBA_CACHE_DIR=compiled):
        first, again = (grapplewise("solve", "alley", *question, "--exact", "--json") for _ in range(2))
    seconds, cached = (json.loads(each.out)["seconds"] for each in (first, again))
    figures = f"{seconds:9.1f}{seconds / rounds:11.2f}{first.megabytes / 1000:8.2f}{cached:12.2f}{again.seconds:15.2f}"
    print(f"{grapplers:12}{rounds:7}{figures}", flush=True)


def _advising(grapplers: str, effects: str) -> None:
    """Fights in which half of the moves are random, so that every kind of decision comes up."""
    changes = {"encounter.pursuits": 1, "house_rules.effects": effects, "motives.grapplers": {"preset": grapplers}}
    scenario, rng, seconds = change_scenario(load_scenario("alley"), changes), Random(0), []
    warm = FightAdvisor(scenario)
    play_out(warm.fight, warm.fight.at_round(2, holders=[1]), dict.fromkeys(Side, warm), rng)  # loads compiled code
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
    grapplewise("solve", "alley", "--rounds", "2")  # compiles, if need be
    print("grapplers    rounds  seconds  s a round      GB  from cache  whole command")
    for rounds, grapplers in ((4, "hired"), (4, "determined"), *((rounds, "hired") for rounds in ROUNDS)):
        _solving(rounds, grapplers)
    print("\nSeconds for a piece of advice (every option, and the best turn), once the fight is solved")
    print("grapplers   effects  decisions    median  99 in 100   slowest")
    for grapplers, effects in (("hired", "simple"), ("determined", "simple"), ("hired", "full")):
        _advising(grapplers, effects)
