"""A user's own agent, in any of its shapes, as a `Policy` whose moves are checked and whose failures are named."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..rules import BadInput, Move, Policy
from ..rules.errors import quote
from ..solver.bidding.batch import BadMove, check_chances, checked
from ..solver.play.bout import Bout
from ..solver.play.observation import Masks, Observations
from ..solver.play.policies import Decide, NamedAgent, Observing, Remembering, as_played
from .jobs.job import error_text
from .memory import WithMemory
from .networks.sb3_agent import Model, SB3Agent

Act = Callable[[Observations, Masks], Any]


@runtime_checkable
class Agent(Protocol):
    """A way to play any game that it knows."""

    def policy(self, bout: Bout, /) -> Policy[Any]:
        """How it plays `bout.game`, from either seat. It raises `BadInput` for a game that it can't play."""


@runtime_checkable
class Batched(Protocol):
    """A player who takes many decisions in one call."""

    def act(self, observations: Observations, masks: Masks, rng: np.random.Generator, /) -> Any: ...


@runtime_checkable
class _AnyPolicy(Policy[Any], Protocol):
    pass


class AgentFailed(BadInput):
    """A user's code raised, or moved illegally."""


class TooSlow(AgentFailed):
    """A user's code passed the time limit."""


class _Overdue(BaseException):
    """Not an `Exception`, which the agent's own code might catch."""


_called_at: list[float] = []  # of each call into a user's code that has not yet returned


@contextmanager
def time_limited(seconds: float) -> Iterator[None]:
    """Within this, any one call into a user's code is stopped after `seconds`. It needs Unix, and the main thread."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def check(*_: object) -> None:
        if _called_at and time.monotonic() - _called_at[-1] > seconds:
            raise _Overdue(f"it passed the time limit of {seconds:g} s for one answer")

    handler, tick = signal.signal(signal.SIGALRM, check), min(1, seconds / 4)
    timer = signal.setitimer(signal.ITIMER_REAL, tick, tick)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def _call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Say whose code failed. What it prints goes to standard error, so that JSON output stays whole."""
    _called_at.append(time.monotonic())
    try:
        with redirect_stdout(sys.stderr):
            return function(*arguments)
    except _Overdue as error:
        raise TooSlow(f"{name}: {error}") from None
    except BadMove as error:
        raise AgentFailed(f"{name}: {error}") from None
    except (Exception, SystemExit) as error:
        raise AgentFailed(f"{name}: raised {error_text(error)}") from error
    finally:
        _called_at.pop()


def import_named(name: str, folder: Path) -> tuple[ModuleType, Any]:
    """The module and the object that `module:attribute` names. `folder` is searched first."""
    path, _, attributes = name.partition(":")
    if path.endswith(".py") or not all(part.isidentifier() for part in (*path.split("."), *attributes.split("."))):
        raise BadInput(f"{quote(name)} must be module:callable, as in my_agent:act for act in my_agent.py")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        module = found = _call(name, import_module, path)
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


def users_agent(name: str, found: Any, files: tuple[Path, ...] = (), unmasked: bool = False) -> NamedAgent:
    """The one place that tells the shapes apart. With `unmasked`, a masked action is played as environments play it."""
    agent = partial(NamedAgent, name, files=files, own_code=True, source=found)
    match found:
        case type():
            raise BadInput(f"{name} is a class. Name an instance of it, or a function")
        case SB3Agent() | Model():
            try:
                model = found if isinstance(found, SB3Agent) else SB3Agent(found)
            except BadInput as error:
                raise AgentFailed(f"{name}: {error}") from None
            return agent(partial(_model_policy, name, model, unmasked), source=model)
        case _ if bots := _spiel_bots(found):
            if bots is not found and type(found).__module__ == "pyspiel":  # in the other seat, some crash the process
                raise AgentFailed(
                    f"{name}: a compiled bot may know only one seat. Give a pair, with the target's first"
                )
            return agent(partial(_spiel_policy, name, bots), only_sampled=True)
        case _ if hasattr(found, "action_probabilities"):
            return agent(partial(_spiel_policy, name, found))
        case Agent() if callable(found.policy):
            return agent(lambda bout: _checked_policy(name, _call(name, found.policy, bout), bout))
        case _AnyPolicy():
            return agent(partial(_checked_policy, name, found))
        case _ if hasattr(found, "new_game"):
            return agent(partial(_memory_policy, name, found, unmasked))
        case Batched() if not callable(found):
            return agent(_Checked(name, found.act, unmasked).policy)
        case _ if callable(found):
            return agent(_Checked(name, partial(_by_function, found), unmasked).policy)
    raise BadInput(
        f"{name} is neither a function of an observation and a mask, a model, an OpenSpiel policy or bot, nor an agent "
        "with policy(bout) or new_game()"
    )


def _model_policy(name: str, model: SB3Agent, unmasked: bool, bout: Bout) -> Policy[Any]:
    bids_only = model.bids_only(bout)
    if not _call(name, model.has_memory):
        return _Checked(name, model.decider(unmasked), unmasked).policy(bout, bids_only)
    if bids_only:
        raise BadInput("a model with memory that was trained on one contest can't play a whole fight. Train one for it")
    return WithMemory(name, lambda: _Checked(name, model.decider(unmasked), unmasked), bout)


def _memory_policy(name: str, found: Any, unmasked: bool, bout: Bout) -> Policy[Any]:
    one, other = (_call(name, found.new_game) for _ in range(2))
    if not callable(one) or one == other:
        raise AgentFailed(
            f"{name}: new_game() must return a new function of an observation and a mask each time, since several "
            "games may be played at once"
        )
    return WithMemory(name, lambda: _Checked(name, partial(_by_function, _call(name, found.new_game)), unmasked), bout)


def _spiel_bots(found: Any) -> Sequence[Any]:
    """A bot for each seat, from one bot or from a pair. Whoever has one has imported OpenSpiel."""
    bots, spiel = found if isinstance(found, list | tuple) else (found, found), sys.modules.get("pyspiel")
    return bots if spiel and len(bots) == 2 and all(isinstance(bot, spiel.Bot) for bot in bots) else ()


def _spiel_policy(name: str, found: Any, bout: Bout) -> Policy[Any]:
    from .spiel_agents import SpielBots, SpielPolicy

    return (SpielBots if isinstance(found, list | tuple) else SpielPolicy)(found, bout, partial(_call, name))


def _by_function(act: Act, observations: Observations, masks: Masks, _: np.random.Generator) -> Any:
    """If `act.batched` is true, it takes and gives a row for each position."""
    if getattr(act, "batched", False):
        return act(observations, masks)
    answers = []
    for observation, mask in zip(observations, masks, strict=True):
        _called_at[-1] = time.monotonic()  # the time limit is for one answer
        answers.append(act(observation, mask))
    return answers


@dataclass(frozen=True, eq=False)
class _Checked:
    name: str
    decide: Decide
    unmasked: bool

    def policy(self, bout: Bout, bids_only: bool = False) -> Observing:
        return Observing(self, bout, bids_only=bids_only)

    def __call__(self, observations: Observations, masks: Masks, rng: np.random.Generator) -> NDArray[Any]:
        def answer() -> NDArray[Any]:
            answers = self.decide(np.array(observations, order="C"), masks.copy(), rng)  # it may write on these
            moves = [Move("masked")] * masks.shape[1]
            if self.unmasked:
                return as_played(checked(answers, np.ones_like(masks), moves), masks)
            return checked(answers, masks, moves)

        return np.asarray(_call(self.name, answer))


def _checked_policy(name: str, policy: Policy[Any], bout: Bout) -> Policy[Any]:
    if not hasattr(policy, "see"):
        return _CheckedPolicy(name, policy, bout)
    if not hasattr(policy, "new_game"):
        raise AgentFailed(f"{name}: a policy with see(state, move) also needs new_game(), which returns a fresh one")
    return _CheckedRemembering(name, policy, bout)


@dataclass(frozen=True)
class _CheckedPolicy:
    name: str
    policy: Policy[Any]
    bout: Bout

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        return list(_call(self.name, self._choices, state))

    def _choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        legal = self.bout.game.moves(state)
        choices = [(move, chance) for move, chance in self.policy.choices(state) if chance]
        for move, _ in choices:
            if move not in legal:
                raise BadMove(f"illegal move: {quote(move)} is not legal here")
        check_chances(np.array([[chance for _, chance in choices]]))
        return choices


class _CheckedRemembering(_CheckedPolicy, Remembering):
    policy: Any

    def see(self, state: Any, move: Move) -> None:
        _call(self.name, self.policy.see, state, move)

    def new_game(self) -> Self:
        return type(self)(self.name, _call(self.name, self.policy.new_game), self.bout)
