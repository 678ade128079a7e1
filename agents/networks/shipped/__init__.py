"""The networks that ship. A name may have several files, as NAME.GAME.safetensors."""

from functools import cache
from pathlib import Path

from ....bouts.bout import Bout
from ....bouts.policies import Observing
from ....bouts.tasks import TASKS
from ....rules import BadInput
from ..files import load_network
from ..network import Network

_FOLDER = Path(__file__).parent


def shipped_networks() -> list[str]:
    return sorted({path.name.partition(".")[0] for path in _FOLDER.glob("*.safetensors")})


@cache
def shipped_files(name: str) -> dict[str, Network]:
    return {path.stem.partition(".")[2]: load_network(path) for path in sorted(_FOLDER.glob(f"{name}.*.safetensors"))}


def shipped_policy(name: str, bout: Bout) -> Observing:
    """A file named after a task serves only that task. Otherwise: one for the whole game, or one for its bidding."""
    networks = shipped_files(name)
    for game, network in sorted(networks.items(), key=lambda each: each[0] not in TASKS):
        serves = game not in TASKS or TASKS[game].bout.scenario == bout.scenario
        if serves and network.fits(bout.encoder, bout.actions):
            return network.policy(bout)
    try:
        return networks["bidding"].policy(bout)
    except BadInput as error:
        raise error.at(name) from None
