"""The evaluator on the real fights: its chances beside played fights, its lead over `scripted`, and its speed."""

import json
import time
from pathlib import Path
from random import Random
from statistics import fmean, quantiles

import numpy as np

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.files import load_scenario
from grapplewise.rules import Move, Policy, Side
from grapplewise.rules.bhakashal.fight import Position
from grapplewise.rules.game import play_out
from grapplewise.solver.fight.estimated.fight import EstimatedFight
from grapplewise.solver.fight.estimated.playouts import BATCH, SharedDice, play
from grapplewise.solver.fight.scripted import Scripted
from grapplewise.solver.outlook import ANY_MARK, Outlook

from ._measure import grapplewise, with_interval
from .evaluator_exact import miss, turn_starts

FIGHTS = sorted((Path(__file__).parent.parent / "tests/data/fights").glob("*.toml"))
PLAYED, AGAINST, ADVISED = 2000, 60, 3


class Against(EstimatedFight):
    """The evaluator in one seat and a `rival` in the other, so that their fights too can have the luck taken out."""

    def __init__(self, advisor: Advisor, side: Side, rival: Policy[Position]) -> None:
        super().__init__(advisor.fight, advisor.scenario.motives)
        self._side, self._rival = side, rival

    def turn(self, state: Position) -> list[Move]:
        return super().turn(state) if self.game.mover(state) is self._side else [self._rival.choices(state)[0][0]]


def leads(advisor: Advisor, rival: Policy[Position], fights: int) -> list[list[float]]:
    """By seat, for each set of dice: what it gets more than `rival` does there, in percent of the stake."""
    start, motives, ends = advisor.game.start(), advisor.scenario.motives, {}
    for side in Side:
        match = Against(advisor, side, rival)
        dice = (SharedDice(number // BATCH).of_fight(number % BATCH) for number in range(fights))
        ends[side] = Outlook(*np.array([play(match, start, each).outlook for each in dice]).T)
    gaps = ([ends[seat].value(side, motives[side], ANY_MARK) for seat in (side, side.other)] for side in Side)
    return [list(100 * (ours - theirs) / motives[side].stake) for side, (ours, theirs) in zip(Side, gaps, strict=True)]


def advice_seconds(advisor: Advisor) -> list[float]:
    """CPU time for the best turn and every option, with nothing remembered."""
    game, seconds = advisor.game, []
    for seed in range(ADVISED):
        for state in turn_starts(game, dict.fromkeys(Side, advisor), Random(seed)):
            started, fresh = time.process_time(), Advisor(advisor.scenario)
            fresh.turn(state), fresh.options(state)
            seconds.append(time.process_time() - started)
    return seconds


def run() -> None:
    print(f"Percent escaped; the miss in points; fights and advice in CPU time\n{'':12}", end="")
    print("quoted  played   miss  fights/s  advice p95  solve s     MB  lead over scripted")
    misses, all_leads, all_seconds = [], [], []
    for path in FIGHTS:
        advisor = Advisor(load_scenario(path))
        game, rng = advisor.game, Random(0)
        quoted, started = advisor.outlook(game.start()), time.process_time()
        ends = [play_out(game, game.start(), dict.fromkeys(Side, advisor), rng) for _ in range(PLAYED)]
        speed = PLAYED / (time.process_time() - started)
        played = Outlook.mixed((Outlook.at(game, end, game.ending(end).result), 1 / PLAYED) for end in ends)
        lead, seconds = list(np.mean(leads(advisor, Scripted(game), AGAINST), axis=0)), advice_seconds(advisor)
        solved = grapplewise("solve", str(path), "--json")
        misses, all_leads, all_seconds = [*misses, miss(quoted, played)], all_leads + lead, all_seconds + seconds
        print(
            f"{path.stem:12}{100 * quoted.escaped:6.0f}{100 * played.escaped:8.0f}{misses[-1]:7.1f}{speed:10.0f}"
            f"{quantiles(seconds, n=20)[-1]:12.3f}{json.loads(solved.out)['seconds']:9.1f}{solved.megabytes:7.0f}"
            f"  {with_interval(lead)}",
            flush=True,
        )
    print(f"Miss: mean {fmean(misses):.1f}, worst {max(misses):.1f}. Lead: {with_interval(all_leads)}.", end=" ")
    print(f"Advice p95: {quantiles(all_seconds, n=20)[-1]:.3f} s.")
