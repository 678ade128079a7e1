"""The network that a run of PPO goes on from."""

from ...rules import BadInput
from ...rules.errors import fold
from ...solver.play.bout import Bout
from ..networks.files import load_network
from ..networks.network import Network
from ..networks.shipped import shipped_network, shipped_networks


def starting_network(name: str, bout: Bout) -> Network:
    """A shipped agent's network for this bout, or the one at a path. One that PPO can't train there is refused."""
    network = shipped_network(fold(name), bout) if fold(name) in shipped_networks() else load_network(name)
    try:
        network.policy(bout)
        if not (network.summarises or network.fits(bout.encoder, bout.actions)):
            raise BadInput("it plays this game through another game's observations, so it can't be trained on it")
        if (network.activation, network.masked, network.scaling) != ("relu", True, None):
            raise BadInput("ppo goes on only from a network that has ReLU, masks and no scaling, as `train` makes")
    except BadInput as error:
        raise error.at(name) from None
    return network
