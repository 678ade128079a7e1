"""One contest: the kernels beside plain search, a scalar sweep and OpenSpiel, and whole commands beside bare Numba."""

import json
import math
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from grapplewise.agents import Advice, advise, odds
from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.files import change_scenario, load_scenario, save_scenario
from grapplewise.rules import Side
from grapplewise.rules.bhakashal import Contest
from grapplewise.rules.bhakashal.bidding import Bidding, Stage
from grapplewise.rules.game import SIDES
from grapplewise.solver.bidding.contest import SolvedContest
from grapplewise.solver.budget import ADVICE_BUDGET
from grapplewise.solver.kernels.compiled import Stopwatch
from grapplewise.solver.reads import TYPICAL
from grapplewise.solver.solved import SolvedGame

from ._measure import grapplewise, process, timed
from ._open_spiel import alpha_beta_value
from ._plain import memoised_search, scalar_odds

FIGHTS = Path(__file__).parents[1] / "tests" / "data" / "fights"
POSITION = {"scores": [30, 26, 25, 24], "opens": "target", "contest": True}
DETERMINED = change_scenario("alley", {"motives.grapplers": "determined"})
SPIDERS = change_scenario(
    "alley", {"grapplers": [{"name": "Spider", "count": 4, "class": "Spider", "level": 2, "dex": 2, "hp": 8}]}
)
GIANTS = load_scenario(
    {
        "target": {"name": "Giant", "level": 12, "hp": 120},
        "grapplers": [{"name": "Ogre", "count": 4, "level": 6, "hp": 60}],
        "motives": {"grapplers": "determined"},
    }
)
ONE_FUNCTION = "import numba\n@numba.njit(cache=True)\ndef twice(x):\n    return 2 * x\ntwice(1)\n"


def agree(first: float, second: float) -> None:
    if not math.isclose(first, second, abs_tol=1e-9):
        raise SystemExit(f"The answers differ: {first} and {second}")


def _position(advice: Advice) -> tuple[SolvedGame[Bidding], Bidding]:
    return SolvedGame(Contest(advice.scenario.setup), advice.scenario.motives), advice.bidding.position.bidding


def one_position() -> None:
    advice, fast = timed(lambda: advise("alley", **POSITION, reasons=False), 21)
    game, root = _position(advice)
    outlook, plain = timed(lambda: memoised_search(game, root), 1)
    agree(outlook.value(Side.TARGET, game.motives.target, advice.since), advice.value["target"])
    print(
        f"One position, default motives: {fast * 1e3:.1f} ms; plain memoised Python {plain:.1f} s; {plain / fast:.0f}×"
    )
    ask = (
        "advise",
        "alley",
        "--scores",
        ",".join(map(str, POSITION["scores"])),
        "--opens",
        "target",
        "--contest",
        "--json",
    )
    fresh = median(json.loads(grapplewise(*ask).out)["seconds"] for _ in range(5))
    print(f"The same in a fresh process: {fresh * 1e3:.1f} ms; {plain / fresh:.0f}×")
    print(f"One position, both determined: {timed(lambda: advise(DETERMINED, **POSITION, reasons=False))[1]:.3f} s")


def every_roll(folder: Path) -> None:
    answer, fast = timed(lambda: odds(DETERMINED, opens="target"))
    solved = SolvedContest(Contest(DETERMINED.setup, opens=Side.TARGET), DETERMINED.motives)
    outlook, scalar = timed(lambda: scalar_odds(solved), 3)
    agree(outlook.held, answer.p["held"])
    memory = grapplewise("odds", "alley", "--grapplers-motive", "determined").megabytes
    print(f"Odds, both determined: {fast:.2f} s, {memory:.0f} MB; scalar sweep {scalar:.2f} s; {scalar / fast:.1f}×")
    answer, seconds = timed(lambda: odds(SPIDERS), 3)
    print(f"Odds, four hired Spiders: {seconds:.2f} s, exact: {answer.exact}")
    save_scenario(GIANTS, path := folder / "giants.toml")
    for command in (("advise", "--scores", "30,26,25,24,22", "--opens", "target"), ("odds",)):
        ran = grapplewise(*command, str(path), "--json")
        exact = json.loads(ran.out)["exact"]
        print(
            f"120 HP against 4 × 60, whole `{command[0]}`: {ran.seconds:.1f} s, {ran.megabytes:.0f} MB, exact: {exact}"
        )


def reads() -> None:
    for motive in ("desperate", {"stake": 12, "spite": 1}):
        fighter, motives = {"name": "Ansa", "hp": 100}, dict.fromkeys(("target", "grapplers"), motive)
        duel = load_scenario({"target": fighter, "grapplers": [fighter | {"name": "Brel"}], "motives": motives})
        print(f"Against typical, 100 HP each, {motive}: {against_typical(duel, (26, 27), Side.TARGET)[0] * 1e3:.1f} ms")
    rng, found = Random(0), []
    for path in sorted(FIGHTS.glob("*.toml")):
        fight = load_scenario(path).one_contest()
        for side in SIDES * 10:
            scores = tuple(bonus + rng.randint(9, 20) for bonus in Contest(fight.setup).bonuses)
            found.append(against_typical(fight, scores, side))
    seconds, exact = zip(*found, strict=True)
    print(
        f"Against typical, {len(found)} high rolls of the real fights: median {median(seconds) * 1e3:.1f} ms, "
        f"slowest {max(seconds):.2f} s, {sum(exact)} exact"
    )


def against_typical(scenario, scores: tuple[int, ...], opener: Side) -> tuple[float, bool]:
    game = SolvedGame(Contest(scenario.setup), scenario.motives)
    root = Bidding(scores, scenario.setup.hp, (0,) * len(scores), opener, Stage.SPENDING, False)
    stopwatch = Stopwatch()
    exact = AdvisedPosition(game, root, ADVICE_BUDGET, TYPICAL).exact
    return stopwatch.seconds, exact


def open_spiel() -> None:
    ruthless = change_scenario("alley", {"motives.target": "ruthless", "motives.grapplers": "ruthless"})
    for scores, hp in (([26, 25, 24, 13], [4, 3, 3, 3]), ([27, 26, 24, 13], [6, 4, 3, 3])):
        advice, fast = timed(
            lambda scores=scores, hp=hp: advise(
                ruthless, scores=scores, hp=hp, opens="target", contest=True, reasons=False
            )
        )
        value, slow = timed(lambda it=advice: alpha_beta_value(*_position(it)), 1)
        agree(value, advice.value["target"])
        print(f"OpenSpiel, {scores}, HP {hp}: both {value:g}; {fast * 1e3:.1f} ms to {slow:.3f} s; {slow / fast:.0f}×")


def whole_process(folder: Path) -> None:
    (bare := folder / "bare.py").write_text(ONE_FUNCTION)
    ask = ("advise", "alley", "--rolls", "19,19,18,5", "--opens", "target")
    pairs = [(grapplewise(*ask).seconds, process(str(bare)).seconds) for _ in range(6)][1:]
    advise, load = map(median, zip(*pairs, strict=True))
    print(f"Whole `advise`, warm: {advise:.2f} s; loading one cached Numba function {load:.2f} s; {advise / load:.2f}×")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        one_position()
        every_roll(Path(folder))
        reads()
        open_spiel()
        whole_process(Path(folder))
