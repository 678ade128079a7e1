"""A network trained to beat one agent. What it takes from the agent is a lower bound on its exploitability."""

from collections.abc import Sequence

from ...solver.play.bout import Bout
from ...solver.play.policies import NamedAgent
from ..networks.network import Network
from .plan import Plan
from .run import check_extra, lean_torch


def trained_response(bouts: Sequence[Bout], agent: NamedAgent, steps: int, seed: int) -> Network:
    """A network trained to beat `agent`, from both seats of `bouts`. In a whole fight it starts from `ppo`."""
    check_extra()
    from .ppo import Ppo

    with lean_torch():
        learner = Ppo(Plan(steps=steps, seed=seed % 2**31, start="ppo" if bouts[0].is_fight else None), bouts, agent)
        learner.learn(0, steps, seed % 2**31, lambda _: None)
    return learner.network()
