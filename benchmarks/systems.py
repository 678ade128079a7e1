"""CPU time to solve swarms and mecha exactly: round by round, as `solve` does, beside the plain search.

Then the estimate that any system gets when it is too large, beside exact answers.
"""

import time
from collections.abc import Iterator
from typing import Any

from grapplewise.agents import solve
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


def machines(target_hp: int, count: int, hp: int, rounds: int) -> AnyScenario:
    changes = {"target.hp": target_hp, "grapplers.hp": hp, "grapplers.count": count, "encounter.rounds": rounds}
    return change_scenario("mecha", changes)


def estimates() -> None:
    solvable = {
        "built-in mecha": load_scenario("mecha"),
        "built-in mecha, an arrest": change_scenario("mecha", {"story": "arrest"}),
        "mecha of 24 HP each, 8 rounds": machines(24, 1, 24, 8),
        "mecha against two, 2 rounds": machines(12, 2, 12, 2),
        "built-in swarm": load_scenario("swarm"),
        "8 goblins of 4 HP, 10 rounds": swarm({**GOBLIN, "count": 8, "hp": 4}),
    }
    print(f"\n{'':42}{'worst chance off by':>20}{'worst value off by':>20}{'estimating':>12}")
    for name, scenario in solvable.items():
        truth, started = solve(scenario, exact=True), time.process_time()
        found, seconds = solve(scenario, estimate=True, progress=lambda _: None), time.process_time() - started
        chance = max(abs(found.p[result] - p) for result, p in truth.p.items())
        value = max(abs(found.value[side] - hp) for side, hp in truth.value.items())
        print(f"{name:42}{100 * chance:13.1f} points{value:17.2f} HP{seconds:10.1f} s", flush=True)
    started = time.process_time()
    large = solve(machines(60, 3, 40, 5), progress=lambda _: None)
    print(f"Mecha of 60 HP against three of 40, 5 rounds: {time.process_time() - started:.1f} s, exact {large.exact}")


def run() -> None:
    exact_answers()
    estimates()


def exact_answers() -> None:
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
