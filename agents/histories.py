"""Games whose states hold every roll and move so far, for a policy that depends on how a position was reached."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..rules import CHANCE, BadInput, Ending, Health, Move, Policy, Side
from ..rules.game import Mover
from ..solver.play.bout import Bout

MOST_HISTORIES = 50_000  # to search them all in some seconds


class History(NamedTuple):
    """A position, and how it was reached.

    `actions` are OpenSpiel's: each move's number, and each roll's place among the chances.
    """

    position: Any
    actions: tuple[int, ...] = ()


class ByHistory(ABC):
    """A policy that needs the whole history. One that is not `weighable` can only play games, one after another."""

    weighable = True

    @abstractmethod
    def choices_after(self, history: History, /) -> Sequence[tuple[Move, float]]: ...

    @abstractmethod
    def restart(self) -> None:
        """A new game begins."""

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        raise BadInput("an OpenSpiel policy or bot needs the history of its game, so it plays only in the arena")


class InHistories:
    """Any policy, as one for `Histories`."""

    def __init__(self, policy: Policy[Any]) -> None:
        self._policy = policy

    def choices(self, history: History) -> Sequence[tuple[Move, float]]:
        policy = self._policy
        return policy.choices_after(history) if isinstance(policy, ByHistory) else policy.choices(history.position)


class Histories:
    """A bout's game, with a `History` for a state."""

    def __init__(self, bout: Bout) -> None:
        self._bout, self._game, self.actions = bout, bout.game, bout.game.actions

    def start(self) -> History:
        return History(self._bout.start)

    def after(self, state: History, move: Move) -> History:
        return History(self._game.after(state.position, move), (*state.actions, self._bout.actions.numbers[move]))

    def after_roll(self, state: History, roll: int) -> History:
        place = [each for each, _ in self.chances(state)].index(roll)
        return History(self._game.after_roll(state.position, roll), (*state.actions, place))

    def mover(self, state: History) -> Mover:
        return self._game.mover(state.position)

    def moves(self, state: History) -> Sequence[Move]:
        return self._game.moves(state.position)

    def chances(self, state: History) -> Sequence[tuple[int, float]]:
        return self._game.chances(state.position)

    def ending(self, state: History) -> Ending:
        return self._game.ending(state.position)

    def health(self, state: History, side: Side) -> Health:
        return self._game.health(state.position, side)

    def features(self, state: History) -> Sequence[float]:
        return self._game.features(state.position)

    def describe(self, state: History) -> str:
        return self._game.describe(state.position)


def few_histories(bout: Bout) -> bool:
    """Whether there are at most `MOST_HISTORIES`."""
    game, waiting = bout.game, [bout.start]
    for _ in range(MOST_HISTORIES):
        if (mover := game.mover(state := waiting.pop())) is CHANCE:
            waiting += [game.after_roll(state, roll) for roll, _ in game.chances(state)]
        elif mover is not None:
            waiting += [game.after(state, move) for move in game.moves(state)]
        if not waiting:
            return True
    return False
