"""Every agent behind one interface, and their names."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os.path import isdir, isfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol

from ..bouts.bout import Bout
from ..rules import BadInput, Policy
from ..rules.errors import fold, nearest, quote
from ..solver.bidding.opponents import FIXED_NAMES, fixed_opponent
from .jobs.job import digest
from .networks.network import RUN_POLICY, NetworkPolicy, load_network, network_policy, shipped_networks
from .user_agents import Act, CheckedPolicy, FunctionPolicy, import_named, observe

EXACT = "exact"
_CARD = "card"


class Agent(Protocol):
    """A way to play any game that it knows."""

    def policy(self, bout: Bout, /) -> Policy[Any]:
        """How it plays `bout.game`, from either seat. It raises `BadInput` for a game that it can't play."""


@dataclass(frozen=True)
class NamedAgent:
    """`files` are what it was read from. `own_code` marks a user's, which may depend on more than those."""

    name: str
    policy: Callable[[Bout], Policy[Any]]
    files: tuple[Path, ...] = ()
    own_code: bool = False

    @property
    def fingerprint(self) -> str:
        contents = []
        for path in self.files:
            with suppress(OSError):
                contents.append(digest(path.read_bytes()))
        return " ".join(contents)


AgentSource = str | Agent | Act


def agent_names() -> list[str]:
    """The built-in agents."""
    return [*FIXED_NAMES, EXACT, _CARD, *shipped_networks()]


def make_policy(source: AgentSource, bout: Bout) -> Policy[Any]:
    return load_agent(source).policy(bout)


def load_agent(source: AgentSource, folder: str | Path = "") -> NamedAgent:
    """An agent from a built-in's name, a network's or a card's path, `module:callable`, a function, or an `Agent`.

    Paths and modules are looked for in `folder`, by default the current one.
    """
    if isinstance(source, NamedAgent):
        return source
    if not isinstance(source, str):
        return _users(getattr(source, "__name__", type(source).__name__), source)
    name = source.strip()
    if not name.isprintable():
        raise BadInput(f"unknown agent {quote(name)}")
    if built_in := _built_in(name):
        return built_in
    path = Path(folder, name)
    if path.suffix.lower() == ".json":
        weights = path.with_suffix(".safetensors")  # a network has a JSON file too
        return _trained(name, weights) if isfile(weights) else _stored_card(name, path)  # noqa: PTH113
    if name and (path.suffix == ".safetensors" or isfile(path) or isdir(path)):  # noqa: PTH112, PTH113 (any length)
        return _trained(name, path)
    if ":" in name:
        module, found = import_named(name, Path(folder).absolute())
        return _users(name, found, filter(None, [getattr(module, "__file__", None)]))
    likely = nearest(name, agent_names())
    hint = f"Use one of: {', '.join(agent_names())}, a trained policy's or a card's path, or module:callable"
    raise BadInput(f"unknown agent {quote(name)}. {f'Did you mean {quote(likely)}?' if likely else hint}")


def in_batches(policy: Policy[Any], bout: Bout) -> Any:
    """`policy` for a contest, as a `BatchPolicy` if it is a network."""
    if not isinstance(policy, NetworkPolicy):
        return policy
    return SimpleNamespace(
        choices=policy.choices,
        choose=lambda positions: policy.best(observe(bout, positions), positions.mask),
        by_reach=True,
    )


def _built_in(name: str) -> NamedAgent | None:
    if fold(name.partition(":")[0]) in (fold(each.partition(":")[0]) for each in FIXED_NAMES):
        opponent = fixed_opponent(name)
        return NamedAgent(opponent.name, lambda bout: opponent.policy(bout.solved))
    if fold(name) == EXACT:
        return NamedAgent(EXACT, _best_play)
    if fold(name) == _CARD:
        return NamedAgent(_CARD, partial(_card_policy, _CARD))
    shipped = (each for each in shipped_networks() if fold(each) == fold(name))
    return next((NamedAgent(each, partial(network_policy, each)) for each in shipped), None)


def _best_play(bout: Bout) -> Policy[Any]:
    if not bout.full:
        return bout.solution
    from .advisor.fight_advisor import FightAdvisor

    return FightAdvisor(bout.scenario)


def _card_policy(source: str | Path, bout: Bout) -> Policy[Any]:
    from .card import card_policy

    return card_policy(source, bout)


def _stored_card(name: str, path: Path) -> NamedAgent:
    from ..files.card import load_plan

    load_plan(path)  # a bad file is refused now, not in the middle of a run
    return NamedAgent(name, partial(_card_policy, path), (path,))


def _trained(name: str, path: Path) -> NamedAgent:
    load_network(path)  # as for a card
    weights = path / RUN_POLICY if path.is_dir() else path
    return NamedAgent(name, partial(network_policy, path), (weights, weights.with_suffix(".json")))


def _users(name: str, found: Any, files: Iterable[str] = ()) -> NamedAgent:
    paths = tuple(map(Path, files))
    if isinstance(found, type):
        raise BadInput(f"{name} is a class. Name an instance of it, or a function")
    if callable(getattr(found, "policy", None)):
        return NamedAgent(name, partial(CheckedPolicy, name, found.policy), paths, own_code=True)
    if not callable(found):
        raise BadInput(f"{name} is neither a function of an observation and a mask, nor an agent with policy(bout)")
    return NamedAgent(name, partial(FunctionPolicy, name, found), paths, own_code=True)
