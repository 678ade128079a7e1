"""What PPO gains over the evaluator's own play, after training against it on one table fight at a time.

Each response starts from the shipped `ppo`. A gain is in percent of the side's stake, with a 95% interval. It is a
lower bound on what a best response would gain.
"""

import time
from pathlib import Path

import numpy as np

from grapplewise.agents.networks.shipped import shipped_network
from grapplewise.agents.registry import load_agent
from grapplewise.agents.training.curve import values_against
from grapplewise.agents.training.response import trained_response
from grapplewise.files import load_scenario
from grapplewise.rules import Side
from grapplewise.solver.outlook import Z95
from grapplewise.solver.play.bout import Bout
from grapplewise.solver.play.fight_episode import FightEpisode

FIGHTS = ("bear", "spell", "watch")
STEPS, GAMES = 1_400_000, 10_000


def run(steps: int = STEPS, games: int = GAMES) -> None:
    print(f"{steps:,} steps of training for each fight, and {games:,} games for each figure")
    print(f"{'Fight':8}{'Seat':11}{'Shipped ppo':>14}{'Response':>14}  CPU minutes")
    agent = load_agent("estimate")
    for name in FIGHTS:
        started = time.process_time()
        bout = Bout.for_npcs(load_scenario(Path(__file__).parents[1] / f"tests/data/fights/{name}.toml"))
        networks = shipped_network("ppo", bout), trained_response([bout], agent, steps, seed=1)
        own = [FightEpisode(bout, seed, dict.fromkeys(Side, agent.compiled)) for seed in range(games)]
        for side in Side:
            usual, percent, cells = np.array([each.gain(side) for each in own]), 100 / bout.motives[side].stake, ""
            for network in networks:
                values = values_against([bout], network, side, agent.name, games)
                margin = Z95 * np.sqrt((values.var(ddof=1) + usual.var(ddof=1)) / games)
                cells += f"{percent * (values.mean() - usual.mean()):+8.1f} ± {percent * margin:.1f}"
            print(f"{name:8}{side:11}{cells}  {(time.process_time() - started) / 60:.1f}", flush=True)
