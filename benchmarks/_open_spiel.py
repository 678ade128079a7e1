"""A thin adapter from the game interface to OpenSpiel's `alpha_beta_search`."""

from types import SimpleNamespace

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from grapplewise.rules import Side
from grapplewise.solver import Outlook

_SIDES = tuple(Side)
_TYPE = SimpleNamespace(
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
)


class _State:
    def __init__(self, game, root, state):
        self.game, self.root, self.state = game, root, state

    def clone(self):
        return _State(self.game, self.root, self.state)

    def current_player(self):
        return _SIDES.index(self.game.mover(self.state))

    def is_terminal(self):
        return self.game.mover(self.state) is None

    def legal_actions(self):
        return self.game.moves(self.state)

    def apply_action(self, move):
        self.state = self.game.after(self.state, move)

    def player_return(self, player):
        end, side = Outlook.at(self.game, self.state, self.game.ending(self.state).result), _SIDES[player]
        return end.value(side, self.game.motives[side], Outlook.at(self.game, self.root))


def alpha_beta_value(game, root):
    """The value of a constant-sum position to the side that is to move."""
    if not game.motives.constant_sum:
        raise ValueError("alpha-beta needs a constant-sum game")
    peer = SimpleNamespace(get_type=lambda: _TYPE, num_players=lambda: 2)
    return alpha_beta_search(peer, _State(game, root, root), maximum_depth=10_000)[0]
