"""A user's own agent: a function of an observation and a mask, or an object that makes policies."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..bouts.bout import Bout
from ..bouts.observation import BiddingEncoder, Masks, Observations
from ..rules import BadInput, Move, Policy, Side
from ..rules.errors import quote
from ..solver.bidding.batch import BadMove, Positions, ask, check_chances, checked
from .jobs.job import error_text

Act = Callable[[Observations, Masks], Any]


class AgentFailed(BadInput):
    """A user's code raised, or moved illegally."""


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    """Say whose code failed. What it prints goes to standard error, so that --json stays whole."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except BadMove as error:
        raise AgentFailed(f"{name}: {error}") from None
    except (Exception, SystemExit) as error:
        raise AgentFailed(f"{name}: raised {error_text(error)}") from error


def import_named(name: str, folder: Path) -> tuple[ModuleType, Any]:
    """The module and the object that `module:attribute` names. `folder` is searched first."""
    path, _, attributes = name.partition(":")
    if path.endswith(".py") or not all(part.isidentifier() for part in (*path.split("."), *attributes.split("."))):
        raise BadInput(f"{quote(name)} must be module:callable, as in my_agent:act for act in my_agent.py")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        with _blamed_on(name):
            module = found = import_module(path)
    except AgentFailed as failed:
        cause = failed.__cause__
        if isinstance(cause, ModuleNotFoundError) and f"{path}.".startswith(f"{cause.name}."):
            raise BadInput(f"{name}: there is no module {quote(path)}, in this folder or installed") from None
        raise
    for attribute in attributes.split("."):
        if not hasattr(found, attribute):
            raise BadInput(f"{name}: {path} has no {quote(attributes)}")
        found = getattr(found, attribute)
    return module, found


def observe(bout: Bout, positions: Positions) -> Observations:
    """The environment's observations of positions in a contest."""
    assert isinstance(bout.encoder, BiddingEncoder)
    flags = positions.turn is Side.TARGET, positions.answering
    return bout.encoder.encode_many(positions.start, *flags, positions.budgets, positions.reaches)


class FunctionPolicy:
    """`act(observation, mask)` gives an action's number, or a probability for each. It isn't asked about forced moves.

    If `act.batched` is true, it takes and gives a row for each of many positions.
    """

    by_reach = True  # as a contest's observation is

    def __init__(self, name: str, act: Act, bout: Bout) -> None:
        self.name, self.act, self.bout = name, act, bout

    def _answers(self, observations: Observations, masks: Masks) -> NDArray[Any]:
        # Copies, since it may write on what it is given.
        given = np.ascontiguousarray(observations), masks.copy()
        with _blamed_on(self.name):
            answers = self.act(*given) if getattr(self.act, "batched", False) else list(map(self.act, *given))
            return checked(answers, masks, self.bout.actions.moves)

    def choose(self, positions: Positions) -> NDArray[Any]:
        return self._answers(observe(self.bout, positions), positions.mask)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        bout, legal = self.bout, self.bout.game.moves(state)
        if len(legal) == 1:
            return [(legal[0], 1.0)]
        (answer,) = self._answers(np.array([bout.encoder.encode(state)], np.float32), bout.actions.mask(legal)[None])
        if answer.ndim == 0:
            return [(bout.actions.moves[answer], 1.0)]
        return [(bout.actions.moves[action], float(answer[action])) for action in np.flatnonzero(answer)]


class CheckedPolicy:
    """The policy that a user's agent makes, with its moves checked."""

    def __init__(self, name: str, make: Callable[[Bout], Policy[Any]], bout: Bout) -> None:
        self.name, self.bout = name, bout
        with _blamed_on(name):
            self._policy = make(bout)
        self.by_reach = getattr(self._policy, "by_reach", False)

    def choose(self, positions: Positions) -> NDArray[Any]:
        with _blamed_on(self.name):
            return ask(self._policy, positions)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        legal = self.bout.game.moves(state)
        with _blamed_on(self.name):
            choices = [(move, chance) for move, chance in self._policy.choices(state) if chance]
            for move, _ in choices:
                if move not in legal:
                    raise BadMove(f"illegal move: {quote(move)}")
            check_chances(np.array([[chance for _, chance in choices]]))
        return choices
