"""CPU time to solve swarms and mecha exactly: round by round, as `solve` does, beside the plain search."""

import time
from collections.abc import Iterator
from typing import Any

from grapplewise.files import change_scenario, load_scenario
from grapplewise.solver import Search
from grapplewise.solver.rounds.search import RoundSearch
from grapplewise.solver.scenario import AnyScenario

KNIGHT = {"name": "Knight", "hp": 30, "ac": 17, "bab": 3, "str_score": 16, "str": 2, "armed": True}
GOBLIN = {"name": "Goblin", "size": "small"}
MOST_FOR_PLAIN = 35_000  # positions in one round: above that, the plain search takes minutes


def swarm(*grapplers: dict[str, Any]) -> AnyScenario:
    """With a stake so high that forcing through, and so every wound, has to be searched."""
    table = {"target": KNIGHT, "grapplers": grapplers, "motives": {"grapplers": {"stake": 50}}}
    return load_scenario({"system": "swarm", "encounter": {"rounds": 10}, **table})


def cases() -> Iterator[tuple[str, AnyScenario]]:
    yield "built-in swarm", load_scenario("swarm")
    yield "built-in mecha", load_scenario("mecha")
    for hp in (3, 4, 5, 6):
        yield f"8 goblins of {hp} HP, 10 rounds", swarm({**GOBLIN, "count": 8, "hp": hp})
    ogre = {"name": "Ogre", "hp": 10, "size": "large"}
    yield "7 goblins of 3 HP and an ogre, 10 rounds", swarm({**GOBLIN, "count": 7, "hp": 3}, ogre)
    yield "built-in mecha, 20 rounds", change_scenario("mecha", {"encounter.rounds": 20})


def run() -> None:
    print(f"{'':42}{'positions a round':>18}{'by rounds':>11}{'plain':>9}")
    for name, scenario in cases():
        game, started = scenario.setup.fight(), time.process_time()
        positions = len(RoundSearch(game, scenario.motives).graph.states)
        by_rounds, plain = time.process_time() - started, "-"
        if positions <= MOST_FOR_PLAIN:
            game, started = scenario.setup.fight(), time.process_time()
            Search(game, scenario.motives).outlook(game.start())
            plain = f"{time.process_time() - started:.2f} s"
        print(f"{name:42}{positions:18,}{by_rounds:9.2f} s{plain:>9}", flush=True)
