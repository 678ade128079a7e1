"""The evaluator on the real fights: its chances beside played fights, its lead over `scripted`, and its speed."""

import json
import time
from ctypes import addressof
from pathlib import Path
from random import Random
from statistics import fmean, quantiles

import numpy as np

from grapplewise.agents.advisor.advisor import Advisor
from grapplewise.agents.advisor.decide import decide
from grapplewise.agents.advisor.decision import Question
from grapplewise.agents.advisor.learning import Reader, stated_reads
from grapplewise.agents.advisor.reasons import advice_on
from grapplewise.files import load_scenario
from grapplewise.rules import Side
from grapplewise.rules.bhakashal.fight import Position
from grapplewise.rules.bhakashal.fight.state import Player
from grapplewise.solver.fight.estimated.fight import EstimatedFight, search_with
from grapplewise.solver.fight.play import Play, play_on
from grapplewise.solver.fight.ways import Way
from grapplewise.solver.outlook import ANY_MARK, Outlook

from ._measure import grapplewise, with_interval
from .evaluator_exact import miss, turn_starts

FIGHTS = sorted((Path(__file__).parent.parent / "tests/data/fights").glob("*.toml"))
PLAYED, AGAINST, ADVISED = 2000, 400, 3


def endings(estimate: EstimatedFight, target: Way, grapplers: Way, fights: int) -> Outlook:
    """How each of so many fights really ends, with its luck left in. Each field is an array."""
    fight, ends = estimate.fight, []
    for number in range(fights):
        play = Play(state=fight.start().state)
        play.way[Player.TARGET], play.way[Player.GRAPPLERS] = target, grapplers
        play.rng.counter = Random(number).getrandbits(62)
        play_on(estimate.match, play, addressof(search_with(estimate.network)))
        end = Position(play.state.copied())
        ends.append(np.add(Outlook.at(fight, end, fight.ending(end).result), play.blows.at))
    return Outlook(*np.transpose(ends))


def leads(estimate: EstimatedFight) -> list[float]:
    """For each pair of fights with the seats swapped: what it gets more than `scripted`, in percent of the stake."""
    as_target = endings(estimate, Way.ESTIMATE, Way.SCRIPTED, AGAINST)
    as_grapplers = endings(estimate, Way.SCRIPTED, Way.ESTIMATE, AGAINST)
    gains = []
    for side, own, rivals in ((Side.TARGET, as_target, as_grapplers), (Side.GRAPPLERS, as_grapplers, as_target)):
        motive = estimate.motives[side]
        gains.append(100 * (own.value(side, motive, ANY_MARK) - rivals.value(side, motive, ANY_MARK)) / motive.stake)
    return list(np.mean(gains, axis=0))


def advice_seconds(advisor: Advisor) -> list[float]:
    """CPU time for each piece of advice in a few fights, against a typical player, with a new advisor each time."""
    scenario, seconds = advisor.scenario, []
    for seed in range(ADVISED):
        for state in turn_starts(advisor.game, dict.fromkeys(Side, advisor), Random(seed)):
            started = time.process_time()
            advice_on(decide(Question(scenario, state, Reader(stated_reads(scenario)))))
            seconds.append(time.process_time() - started)
    return seconds


def run() -> None:
    print(f"Percent escaped; the miss in points; fights and advice in CPU time\n{'':12}", end="")
    print("quoted  played   miss  fights/s  advice p95  solve  its s     MB  lead over scripted")
    misses, all_leads, all_seconds, gaps = [], [], [], []
    for path in FIGHTS:
        advisor = Advisor(load_scenario(path))
        estimate = EstimatedFight(advisor.fight, advisor.scenario.motives)
        quoted, started = advisor.outlook(advisor.game.start()), time.process_time()
        played = Outlook(*np.mean(endings(estimate, Way.ESTIMATE, Way.ESTIMATE, PLAYED), axis=1))
        speed = PLAYED / (time.process_time() - started)
        lead, seconds = leads(estimate), advice_seconds(advisor)
        answer = json.loads((solved := grapplewise("solve", str(path), "--json")).out)
        gaps.append(abs(answer["p"]["escaped"] - played.escaped))
        misses, all_leads, all_seconds = [*misses, miss(quoted, played)], all_leads + lead, all_seconds + seconds
        print(
            f"{path.stem:12}{100 * quoted.escaped:6.0f}{100 * played.escaped:8.0f}{misses[-1]:7.1f}{speed:10.0f}"
            f"{quantiles(seconds, n=20)[-1]:12.3f}{100 * answer['p']['escaped']:7.0f}{answer['seconds']:7.1f}"
            f"{solved.megabytes:7.0f}  {with_interval(lead)}",
            flush=True,
        )
    print(f"Miss: mean {fmean(misses):.1f}, worst {max(misses):.1f}. Lead: {with_interval(all_leads)}.", end=" ")
    print(f"Advice p95: {quantiles(all_seconds, n=20)[-1]:.3f} s. `solve` is at most {100 * max(gaps):.1f} points off.")
