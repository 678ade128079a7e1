"""Each fast solver beside the plain one that could do its work, in CPU time. Both must give the same value."""

import gc
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grapplewise.agents.arena.exact import pair_outlook
from grapplewise.agents.arena.fight_response import exploited
from grapplewise.agents.registry import load_agent
from grapplewise.files import load_scenario
from grapplewise.rules import PASS, Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import Bidding, Stage
from grapplewise.rules.game import play_steps
from grapplewise.solver import Outlook, Search
from grapplewise.solver.bidding.batch import Rival
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.bidding.matchup import matchup
from grapplewise.solver.bidding.opponents import ALL_IN, RANDOM
from grapplewise.solver.bidding.position import SolvedPosition
from grapplewise.solver.budget import EXACT_BUDGET
from grapplewise.solver.fight.exact.points import At, Point
from grapplewise.solver.fight.exact.solution import Solution
from grapplewise.solver.kernels import many_biddings
from grapplewise.solver.outlook import ANY_MARK
from grapplewise.solver.play.biddings import contests_of, new_rows
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.rounds.search import RoundSearch
from grapplewise.solver.scenario import AnyScenario

from .contest import DETERMINED, agree

ROOT = Path(__file__).parents[1]
FILES = {
    "Table": "solver/bidding/table.py solver/kernels/one_position.py",
    "Sweep": "solver/bidding/sweep.py solver/kernels/every_roll.py",
    "HabitSearch": "solver/bidding/habit_response.py solver/kernels/against_habits.py",
    "PolicyGraph": "solver/bidding/policy_graph.py solver/bidding/response.py solver/bidding/matchup.py "
    "solver/kernels/following.py",
    "fight_response": "agents/arena/fight_response.py",
    "many_biddings": "solver/kernels/many_biddings.py solver/play/biddings.py",
    "RoundSearch": "solver/rounds/graph.py solver/rounds/search.py",
    "The exact tables": "solver/fight/exact/*.py solver/kernels/fight_steps.py",
}


class Case(NamedTuple):
    """Each function gives the target's value. `beside` names the plain path."""

    path: str
    work: str
    fast: Callable[[], float]
    plain: Callable[[], float]
    beside: str = "Search"


def duel(target_hp: int, grappler_hp: int) -> AnyScenario:
    """One round, one on one."""
    return load_scenario(
        {
            "target": {"name": "Ansa", "hp": target_hp, "level": 9},
            "grapplers": [{"name": "Brel", "hp": grappler_hp, "level": 9}],
            "motives": {"target": "ruthless", "grapplers": "ruthless"},
            "house_rules": {"effects": "simple"},
            "encounter": {"rounds": 1},
        }
    )


def value(scenario: AnyScenario, outlook: Outlook) -> float:
    return outlook.value(Side.TARGET, scenario.motives.target, ANY_MARK)


def contest_of(scenario: AnyScenario) -> SolvedContest:
    return SolvedContest(Contest(scenario.setup), scenario.motives)


def one_position() -> Iterator[Case]:
    game = contest_of(DETERMINED).game

    def root(*scores: int) -> Bidding:
        return Bidding(scores, game.setup.hp, (0,) * len(scores), Side.TARGET, Stage.SPENDING, False)

    def solved(state: Bidding, against=None) -> Callable[[], float]:
        return lambda: value(DETERMINED, SolvedPosition(game, state, EXACT_BUDGET, against).outlook(state))

    def searched(state: Bidding, fixed=None) -> Callable[[], float]:
        return lambda: value(DETERMINED, Search(game, game.motives, fixed).outlook(state))

    two, three = root(28, 26, 24, 5), root(30, 26, 25, 24)
    all_in, followed = {Side.GRAPPLERS: ALL_IN.policy(game)}, solved(three, Rival("all-in", ALL_IN))
    yield Case("Table", "A position with two grapplers bidding", solved(two), searched(two))
    yield Case("HabitSearch", "The same, against all-in", solved(two, ALL_IN), searched(two, all_in))
    yield Case("HabitSearch", "The same, with three bidding", solved(three, ALL_IN), followed, "PolicyGraph")


def every_roll() -> Iterator[Case]:
    pair = duel(12, 12)
    game = contest_of(pair).game

    def searched(fixed=None) -> Callable[[], float]:
        return lambda: value(pair, Search(game, game.motives, fixed).outlook(game.start()))

    def by_tables() -> float:
        contest = contest_of(DETERMINED)
        return value(DETERMINED, matchup(contest, dict.fromkeys(Side, contest)))

    def response() -> float:
        return value(pair, matchup(contest_of(pair), {Side.GRAPPLERS: RANDOM}))

    yield Case("Sweep", "A duel's odds", lambda: value(pair, contest_of(pair).odds()), searched())
    yield Case(
        "Sweep", "The alley's odds", lambda: value(DETERMINED, contest_of(DETERMINED).odds()), by_tables, "Table"
    )
    yield Case("PolicyGraph", "A duel's response to random", response, searched({Side.GRAPPLERS: RANDOM.policy(game)}))


def side_by_side() -> Case:
    """Rolls of the alley, as an environment plays them. The target is shown each position, and passes."""
    bout = Bout.contest(DETERMINED)
    game, bonuses = bout.bidding_game, Contest(bout.scenario.setup).bonuses
    scores = np.array([*product(range(1, 21), range(1, 21), range(1, 21), [1])]) + bonuses
    policy = ALL_IN.policy(game)

    def compiled() -> float:
        contests, zeros = contests_of([(game, bout.start)]), np.zeros(len(scores), np.int64)
        rows = new_rows(contests, zeros, np.pad(scores - game.rules.critical + 1, ((0, 0), (0, 1))), zeros)
        rows[:, many_biddings.FIXED_SIDE], rows[:, many_biddings.LIMIT] = 1, ALL_IN.limit
        while len(going := np.flatnonzero(rows[:, many_biddings.STAGE] != many_biddings.OVER)):
            many_biddings.observe(contests, rows, going)
            many_biddings.advance(contests, rows, going, zeros[going], zeros[going])
        return many_biddings.settle(contests, rows, np.arange(len(rows)))[0][:, 0].mean()

    def choose(side: Side, state: Bidding):
        if side is Side.GRAPPLERS:
            return policy.choices(state)[0][0]
        bout.encoder.encode(state)
        return PASS

    def one_by_one() -> float:
        total = 0.0
        for own in scores.tolist():
            root = Bidding(tuple(own), game.setup.hp, (0,) * len(own), Side.TARGET, Stage.SPENDING, False)
            *_, (_, _, end) = play_steps(game, root, choose, lambda _: 0)
            total += bout.gain(end, Side.TARGET, game.ending(end).result)
        return total / len(scores)

    return Case("many_biddings", f"{len(scores):,} contests, with observations", compiled, one_by_one, "play_steps")


def whole_fights() -> Iterator[Case]:
    pair, mecha = duel(8, 6), load_scenario("mecha")
    bout, network, fight = Bout.encounter(pair), load_agent("ppo"), mecha.setup.fight()
    yield Case(
        "fight_response",
        "A one-round duel's response to ppo",
        lambda: exploited(bout, network, Side.TARGET),
        lambda: bout.worth(pair_outlook(bout, {Side.TARGET: network.policy(bout)}), Side.TARGET),
    )
    yield Case(
        "The exact tables",
        "The same duel, solved",
        lambda: value(pair, Outlook(*Solution(pair.setup, pair.motives).outlooks(Point(1, At.FREE, 0, 0))[-1])),
        lambda: value(pair, Search(bout.game, pair.motives).outlook(bout.start)),
    )
    yield Case(
        "RoundSearch",
        "The built-in mecha, solved",
        lambda: value(mecha, RoundSearch(fight, mecha.motives).outlook(fight.start())),
        lambda: value(mecha, Search(fight, mecha.motives).outlook(fight.start())),
    )


def cpu_time(work: Callable[[], float]) -> tuple[float, float]:
    gc.collect()  # what an earlier search left is not this one's cost
    started = time.process_time()
    return work(), time.process_time() - started


def run() -> None:
    print(f"{'Path':17}{'Lines':>6}  {'Work':38}{'Time':>10}  {'Beside':12}{'Its time':>10}")
    for case in (*one_position(), *every_roll(), side_by_side(), *whole_fights()):
        case.fast()  # compiles, or loads
        if case.beside != "Search":
            case.plain()
        (found, fast), (expected, plain) = cpu_time(case.fast), cpu_time(case.plain)
        agree(found, expected)
        lines = sum(len(path.read_text().splitlines()) for name in FILES[case.path].split() for path in ROOT.glob(name))
        print(
            f"{case.path:17}{lines:6}  {case.work:38}{1e3 * fast:7.1f} ms  {case.beside:12}{1e3 * plain:7.0f} ms"
            f"{plain / fast:7.0f}×",
            flush=True,
        )
