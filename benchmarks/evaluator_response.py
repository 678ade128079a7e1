"""What MaskablePPO gains over the evaluator's own play, after training against it on `gate`."""

import time
from pathlib import Path

from grapplewise.agents.arena.matches import play_match
from grapplewise.agents.registry import load_agent
from grapplewise.agents.training.response import trained_response
from grapplewise.rules import Side
from grapplewise.solver.play.bout import Bout

from ._measure import with_interval

STEPS, GAMES = 250_000, 400


def run() -> None:
    bout = Bout.encounter(Path(__file__).parents[1] / "tests/data/fights/gate.toml", rules="full", general=True)
    agent, started = load_agent("estimate"), time.process_time()
    learner, evaluator = trained_response([bout], agent, STEPS, seed=1).policy(bout), agent.policy(bout)
    print(f"{STEPS:,} steps took {(time.process_time() - started) / 60:.1f} minutes of CPU")
    own = [play_match(bout, dict.fromkeys(Side, evaluator), str(game)) for game in range(GAMES)]
    for side in Side:
        ends = (play_match(bout, {side: learner, side.other: evaluator}, str(game)) for game in range(GAMES))
        gains = [bout.worth(end, side) - bout.worth(usual, side) for end, usual in zip(ends, own, strict=True)]
        percents = [100 * gain / bout.motives[side].stake for gain in gains]
        print(f"As the {side}, it gains {with_interval(percents)}% of the stake")
