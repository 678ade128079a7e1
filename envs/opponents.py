"""What an environment takes as its opponent."""

from collections import OrderedDict
from importlib import import_module
from typing import Any

from ..rules import BadInput, Policy
from ..rules.errors import quote
from ..solver.fight.ways import CompiledPolicy
from ..solver.play.bout import Bout
from ..solver.play.policies import NamedAgent, Observing, Remembering

_MOST_KEPT = 64  # policies, since some hold large tables


class Opponent:
    """An agent from its name, or a user's function, model, agent or policy. Copies of an environment share it.

    One that can't play `bout` is refused at once. `decide` is its answer to many observations, if it has one.
    """

    def __init__(self, source: Any, bout: Bout) -> None:
        if source is None or isinstance(source, int | float | list | tuple | dict):
            raise BadInput(f"an opponent is an agent's name, a function, a model or a Policy, not {quote(source)}")
        self.source, self._bout = source, bout
        # Agents are built on the environments, so they are looked up only when one is used.
        self.agent: NamedAgent = import_module("..agents.registry", __package__).load_agent(source)
        self._policies: OrderedDict[Bout, Policy[Any]] = OrderedDict()
        self._written, policy = self._files_written(), self.policy(bout)
        self.remembers = isinstance(policy, Remembering)
        self.observes = isinstance(policy, Observing)
        self.decide = policy.decide if isinstance(policy, Observing) and not policy.bids_only else None

    def is_from(self, source: Any) -> bool:
        """Whether loading `source` would give this again. A file that has been written since is another opponent."""
        same = source is self.source or (isinstance(source, str) and source == self.source)
        return same and self._written == self._files_written()

    def _files_written(self) -> list[int]:
        return [path.stat().st_mtime_ns for path in self.agent.files if path.is_file()]

    def policy(self, bout: Bout) -> Policy[Any]:
        """Its policy for one of the bouts."""
        if bout not in self._policies:
            self._policies[bout] = self.agent.policy(bout)
            if len(self._policies) > _MOST_KEPT:
                self._policies.popitem(last=False)
        return self._policies[bout]

    def player(self, bout: Bout) -> Policy[Any] | CompiledPolicy:
        """What an episode is to play for it."""
        return (bout.is_fight and self.agent.compiled) or self.policy(bout)

    def __reduce__(self) -> tuple[Any, ...]:
        return Opponent, (self.source, self._bout)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Opponent":
        memo[id(self.source)] = self.source  # the environment's `spec` holds it too
        return self
