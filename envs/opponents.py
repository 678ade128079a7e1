"""What an environment takes as its opponent."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np

from ..bouts.bout import Bout
from ..bouts.observation import Ints, Masks, Observations
from ..rules import BadInput, Policy
from ..rules.errors import quote


class _Agent(Protocol):
    def policy(self, bout: Bout, /) -> Policy[Any]: ...


Opponent = str | Policy[Any] | _Agent | Callable[[Observations, Masks], Any]


class Batched(Protocol):
    """A player who can take many decisions in one call."""

    def act(self, observations: Observations, masks: Masks, rng: np.random.Generator, /) -> Ints: ...


def opponent_policy(opponent: Opponent, bout: Bout) -> Policy[Any]:
    """The policy for a `Policy`, an agent or its name, or a function of an observation and a mask."""
    if hasattr(opponent, "choices"):
        return cast(Policy[Any], opponent)
    if not (isinstance(opponent, str) or hasattr(opponent, "policy") or callable(opponent)):
        raise BadInput(f"an opponent is an agent, its name, a Policy or a function, not {quote(opponent)}")
    # Agents are built on the environments, so they are looked up only when one is used.
    return cast(Policy[Any], import_module("..agents.registry", __package__).make_policy(opponent, bout))
