"""The evaluator beside the exact solver, on fights that can be solved and that it was not trained on."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files import load_scenario
from grapplewise.rules import Side
from grapplewise.rules.game import fair_dice, play_steps
from grapplewise.solver.budget import Work
from grapplewise.solver.fight.exact.solved import SolvedFight
from grapplewise.solver.fight.random_fights import random_fight
from grapplewise.solver.fight.solver import FightSolver
from grapplewise.solver.outlook import ANY_MARK, Outlook
from grapplewise.solver.scenario import BhakashalScenario

HELD_OUT = 24
FIGHTS, QUOTED = 60, 3  # from each seat in a scenario; and those of them in which the quoted chances are checked


def listed() -> list[BhakashalScenario]:
    cases = json.loads((Path(__file__).parent.parent / "tests/data/solved-fights.json").read_text())
    return [load_scenario(case["scenario"]) for case in cases]


def held_out() -> Iterator[BhakashalScenario]:
    """Random fights that can be solved, from a seed that no training uses, and not foregone conclusions."""
    rng = Random("held out")
    while True:
        scenario = load_scenario(random_fight(rng, solvable=True))
        work = (solved := SolvedFight(scenario.setup.fight(), scenario.motives)).work()
        right_size = work.fits(Work(1.0, 1e9)) and work.seconds > 0.1
        if right_size and max(solved.outlook(solved.game.start()).p.values()) < 0.95:
            yield scenario


def miss(one: Outlook, other: Outlook) -> float:
    """In points, for the result that is missed by most."""
    return 100 * max(abs(chance - other.p[result]) for result, chance in one.p.items())


def turn_starts(game, solvers, rng: Random) -> list:
    """Where each turn of one fight begins, when each side's solver plays its turns whole."""
    starts, turn = [], []

    def choose(side: Side, state):
        if not turn:
            starts.append(state)
            turn.extend(solvers[side].turn(state))
        return turn.pop(0)

    list(play_steps(game, game.start(), choose, fair_dice(game, rng)))
    return starts


def against_best_play(exact: FightSolver, advisor: Advisor, side: Side) -> tuple[float, list[float]]:
    """What `side` gives away in a fight, in percent of its stake, and the miss of the chances quoted at its turns."""
    game, motive, given, misses = exact.game, exact.motives[side], 0.0, []
    for seed in range(FIGHTS):
        for state in turn_starts(game, {side: advisor.valuer(), side.other: exact}, Random(seed)):
            if game.mover(state) is side and len(game.moves(state)) > 1:
                best, taken = exact.outlook(state), exact.after_turn(state, advisor.turn(state))
                given += best.value(side, motive, ANY_MARK) - taken.value(side, motive, ANY_MARK)
                misses += [miss(advisor.outlook(state), best)] if seed < QUOTED else []
    return 100 * given / FIGHTS / motive.stake, misses


def _figures(scenario: BhakashalScenario) -> dict[str, float]:
    exact, advisor = Advisor(scenario, exact=True).valuer(), Advisor(scenario, estimate=True)
    true, (sample, _) = exact.outlook(exact.game.start()), advisor.bhakashal.played_out()
    seats = [against_best_play(exact, advisor, side) for side in Side]
    return {
        "quoted at the start": miss(advisor.outlook(exact.game.start()), true),
        "quoted at each turn": fmean(seats[0][1] + seats[1][1]),
        "solve --estimate": miss(sample.outlook, true),
        "given away: target": seats[0][0],
        "given away: grapplers": seats[1][0],
    }


def run() -> None:
    print("Misses are in points, and what is given away in percent of the stake.")
    fresh = held_out()
    for name, scenarios in (("listed", listed()), ("held-out", [next(fresh) for _ in range(HELD_OUT)])):
        rows = [*map(_figures, scenarios)]
        print(f"{f'{len(rows)} {name} fights':24}    mean   worst")
        for figure in rows[0]:
            numbers = [row[figure] for row in rows]
            print(f"{figure:24}{fmean(numbers):8.2f}{max(numbers):8.1f}", flush=True)
