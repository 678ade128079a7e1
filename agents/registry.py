"""Every agent by its name, or by whatever else a user gives."""

import os
import re
from dataclasses import replace
from functools import cache, partial
from os.path import isdir, isfile
from pathlib import Path
from typing import Any, cast

from ..rules import BadInput, Policy
from ..rules.bhakashal.fight import Fight
from ..rules.errors import fold, nearest, quote
from ..solver.bidding.opponents import FIXED_NAMES, fixed_opponent
from ..solver.fight.ways import CompiledPolicy, Way
from ..solver.play.bout import Bout
from ..solver.play.policies import NamedAgent
from ..solver.reads import TYPICAL, Read
from .networks.files import RUN_POLICY, load_network
from .networks.network import Network
from .networks.sb3_agent import Model, SB3Agent
from .networks.shipped import shipped_networks, shipped_policy, shipped_unfamiliar
from .networks.training_range import unfamiliar_to
from .user_agents import Act, Agent, Batched, import_named, users_agent

__all__ = ["EXACT", "AgentSource", "NamedAgent", "agent_names", "load_agent", "make_policy"]

EXACT = "exact"
_CARD = "card"
_SIMULATIONS = 100
_MODEL_FILES = (".safetensors", ".zip", ".pt", ".pth", ".pkl")

AgentSource = str | os.PathLike[str] | NamedAgent | Agent | Policy[Any] | Model | SB3Agent | Batched | Act


def _best_play(bout: Bout) -> Policy[Any]:
    return bout.solution if bout.solvable else _advisor(bout, estimate=False)


def _advisor(bout: Bout, estimate: bool) -> Policy[Any]:
    from .advisor.advisor import Advisor

    if bout.is_contest and not estimate:
        return bout.solution  # which says why there is none
    if bout.is_contest:
        raise BadInput("estimate: it plays only whole fights")
    return Advisor(bout.scenario, estimate=estimate)


def _mcts(simulations: int, bout: Bout) -> Policy[Any]:
    from .mcts import Mcts

    return Mcts(bout, simulations)


def _scripted(bout: Bout) -> Policy[Any]:
    from ..solver.fight.scripted import Scripted

    if bout.is_contest or not bout.has_bidding:
        raise BadInput("scripted: it plays only whole Bhakashal fights")
    return Scripted(cast(Fight, bout.engine), bout.motives)


def _adaptive(bout: Bout) -> Policy[Any]:
    from .adaptive import Adaptive

    return Adaptive(bout)


def _typical(bout: Bout) -> Policy[Any]:
    from .adaptive import Typical

    return Typical(bout)


def _card_policy(source: str | Path, bout: Bout) -> Policy[Any]:
    from .card import card_policy

    return card_policy(source, bout)


_BUILT_IN = {
    agent.name: agent
    for agent in (
        NamedAgent(EXACT, _best_play),
        NamedAgent(
            "estimate", partial(_advisor, estimate=True), compiled=CompiledPolicy(Way.ESTIMATE), only_sampled=True
        ),
        NamedAgent("adaptive", _adaptive, only_sampled=True),
        NamedAgent("typical", _typical, habits=TYPICAL, compiled=CompiledPolicy(Way.TYPICAL)),
        NamedAgent("scripted", _scripted, compiled=CompiledPolicy(Way.SCRIPTED)),
        NamedAgent(_CARD, partial(_card_policy, _CARD)),
        *(
            NamedAgent(name, partial(shipped_policy, name), unfamiliar=partial(shipped_unfamiliar, name))
            for name in shipped_networks()
        ),
    )
}


def agent_names() -> list[str]:
    """The built-in agents."""
    return [*FIXED_NAMES, *_BUILT_IN, "mcts:N"]


def make_policy(name: AgentSource, bout: Bout) -> Policy[Any]:
    """How an agent plays `bout`, from either seat. `name` is anything that an environment takes as its opponent."""
    return load_agent(name).policy(bout)


def load_agent(
    source: AgentSource, folder: str | Path = "", *, unmasked: bool = False, name: str | None = None
) -> NamedAgent:
    """An agent from a built-in's name, a network's or a card's path, `module:callable`, or a user's own object.

    Paths and modules are looked for in `folder`, by default the current one. With `unmasked`, a user's function, model
    or network ignores the masks. `name` replaces its own.
    """
    match source:
        case NamedAgent():
            agent = source
        case Network():
            agent = NamedAgent("network", source.policy)
        case str() | os.PathLike():
            agent = _by_name(os.fspath(source).strip(), folder, unmasked)
        case _:
            return users_agent(name or str(getattr(source, "__name__", type(source).__name__)), source, (), unmasked)
    return replace(agent, name=name) if name else agent


def _by_name(name: str, folder: str | Path, unmasked: bool) -> NamedAgent:
    if not name.isprintable():
        raise BadInput(f"unknown agent {quote(name)}")
    if built_in := _built_in(name):
        return built_in
    path = Path(folder, name)
    if path.suffix.lower() == ".json":
        weights = path.with_suffix(".safetensors")  # a network has a JSON file too
        return _trained(name, weights, unmasked) if isfile(weights) else _stored_card(name, path)  # noqa: PTH113
    if name and (path.suffix in _MODEL_FILES or isfile(path) or isdir(path)):  # noqa: PTH112, PTH113 (any length)
        return _trained(name, path, unmasked)
    if ":" in name:
        module, found = import_named(name, Path(folder).absolute())
        return users_agent(name, found, tuple(map(Path, filter(None, [getattr(module, "__file__", None)]))), unmasked)
    if name and isfile(f"{path}.zip"):  # noqa: PTH113 (as `model.save(name)` leaves it)
        return _trained(name, Path(f"{path}.zip"), unmasked)
    likely = nearest(name, agent_names())
    hint = f"Use one of: {', '.join(agent_names())}, a trained policy's or a card's path, or module:callable"
    raise BadInput(f"unknown agent {quote(name)}. {f'Did you mean {quote(likely)}?' if likely else hint}")


def _built_in(name: str) -> NamedAgent | None:
    if fold(name.partition(":")[0]) in (fold(each.partition(":")[0]) for each in FIXED_NAMES):
        opponent = fixed_opponent(name)
        habits = None if opponent.kind == "random" else Read.of(opponent.name)
        compiled = CompiledPolicy(Way.HABIT, habits.limits[0]) if habits else CompiledPolicy(Way.RANDOM)
        return NamedAgent(opponent.name, lambda bout: opponent.policy(bout.solved), habits=habits, compiled=compiled)
    if found := re.fullmatch(r"mcts(?::_?(.*))?", fold(name)):
        if not re.fullmatch(r"0*([2-9]|[1-9][0-9]{1,5})", simulations := found[1] or str(_SIMULATIONS)):
            raise BadInput(f"{quote(name)} needs a number of simulations, from 2 to 999999, as in mcts:100")
        return NamedAgent(f"mcts:{int(simulations)}", partial(_mcts, int(simulations)), only_sampled=True)
    return _BUILT_IN.get(fold(name))


def _stored_card(name: str, path: Path) -> NamedAgent:
    from .card import load_tactics

    load_tactics(path)  # a bad file is refused now, not in the middle of a run
    return NamedAgent(name, partial(_card_policy, path), (path,))


def _trained(name: str, path: Path, unmasked: bool) -> NamedAgent:
    network = replace(load_network(path), masked=False) if unmasked else load_network(path)
    weights = path / RUN_POLICY if path.is_dir() else path

    def policy(bout: Bout) -> Policy[Any]:
        try:
            return network.policy(bout)
        except BadInput as error:
            raise error.at(name) from None

    return NamedAgent(
        name, policy, (weights, weights.with_suffix(".json")), unfamiliar=cache(partial(unfamiliar_to, network))
    )
