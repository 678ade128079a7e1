"""The networks that ship. A name may have several files, as NAME.GAME.safetensors."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ....rules import BadInput, Policy
from ....solver.play.bout import Bout
from ....solver.play.tasks import TASKS
from ....solver.scenario import AnyScenario
from ..files import load_network
from ..network import Network
from ..training_range import unfamiliar_to

_FOLDER = Path(__file__).parent


def shipped_networks() -> list[str]:
    """The names of the networks that come with the package."""
    return sorted({path.name.partition(".")[0] for path in _FOLDER.glob("*.safetensors")})


@cache
def shipped_files(name: str) -> dict[str, Network]:
    """The networks that make up one shipped agent, by the part of the game that each plays."""
    return {path.stem.partition(".")[2]: load_network(path) for path in sorted(_FOLDER.glob(f"{name}.*.safetensors"))}


def _plain(bout: Bout) -> AnyScenario:
    """Its scenario, whichever effects it is played with."""
    setup = bout.scenario.setup
    return replace(bout.scenario, setup=replace(setup, house_rules=replace(setup.house_rules, effects="simple")))


def shipped_network(name: str, bout: Bout) -> Network:
    """The network with which a shipped agent plays this bout. A file named after a task serves only that task."""
    networks = shipped_files(name)
    for game, network in networks.items():
        if game in TASKS and network.fits(bout.encoder, bout.actions) and _plain(TASKS[game].bout) == _plain(bout):
            return network
    return networks["fight" if bout.is_fight and "fight" in networks else "bidding"]


def shipped_policy(name: str, bout: Bout) -> Policy[Any]:
    """The policy with which a shipped agent plays this bout."""
    try:
        return shipped_network(name, bout).policy(bout)
    except BadInput as error:
        raise error.at(name) from None


def shipped_unfamiliar(name: str, scenario: AnyScenario) -> Sequence[str]:
    """What this scenario has that the shipped bidding network was not trained on."""
    return unfamiliar_to(shipped_files(name)["bidding"], scenario)
