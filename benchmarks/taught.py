"""The taught network beside the advisor's estimate, on the positions of the benchmark `estimate`."""

from itertools import islice

import numpy as np

from grapplewise.agents.advisor.position import AdvisedPosition
from grapplewise.agents.arena.figures import figure
from grapplewise.agents.networks.network import Network
from grapplewise.agents.networks.shipped import shipped_files
from grapplewise.rules import PASS
from grapplewise.solver import Outlook
from grapplewise.solver.bidding.table import Table
from grapplewise.solver.bidding.turn import Turn
from grapplewise.solver.play.observation import BID_ACTIONS, BiddingEncoder

from .estimate import SMALL, positions

POSITIONS = 200


def network_turn(network: Network, table: Table) -> Turn:
    game, state, moves = table.game, table.root, []
    encoder = BiddingEncoder(game)
    while True:
        (action,) = network.act(encoder.encode(state)[None], BID_ACTIONS.mask(game.moves(state))[None])
        if (move := BID_ACTIONS.moves[action]) == PASS:
            return Turn.of(table.root, moves)
        state = game.after(state, move)
        moves.append(move)


def regret(table: Table, turn: Turn) -> float:
    """What a whole turn gives away, in HP, with best play afterwards."""
    game, root = table.game, table.root
    best, played = (
        table.outlook(state).value(root.turn, game.motives[root.turn], Outlook.at(game, root))
        for state in (root, turn.after(root, game.rules))
    )
    return best - played


def run() -> None:
    network = shipped_files("taught")["bidding"]
    taught, estimate = np.transpose(
        [
            (
                regret(table, network_turn(network, table)),
                regret(table, AdvisedPosition(table.game, table.root, SMALL).turn(table.root)),
            )
            for table in islice(positions(seed=2), POSITIONS)
        ]
    )
    for name, regrets in (("estimate", estimate), ("taught", taught), ("taught less estimate", taught - estimate)):
        found = figure(regrets)
        assert found and found.interval
        print(f"{name:21} mean regret {found.mean:.3f} HP (95%: {found.interval[0]:.3f} to {found.interval[1]:.3f})")
