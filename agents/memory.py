"""Players of observations that remember their game, such as a recurrent network or a stack of frames."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from ..rules import BadInput, Move, Side
from ..solver.play.bout import Bout
from ..solver.play.policies import Decide, Observing, Remembering


class WithMemory(Remembering):
    """An agent that remembers what it has seen in a game.

    For each seat of each game, `start` makes a player. It is asked about each of that seat's choices, in order.

    That is what a learner meets in an environment. A player that has missed some choices is asked about those first.
    """

    def __init__(self, name: str, start: Callable[[], Decide], bout: Bout) -> None:
        self._name, self._start, self._bout = name, start, bout
        self._players: dict[Side, Observing] = {}
        self._missed: dict[Side, list[Any]] = {side: [] for side in Side}
        self._asked: tuple[Any, Sequence[tuple[Move, float]]] | None = None  # since the last move

    def new_game(self) -> Self:
        return type(self)(self._name, self._start, self._bout)

    def _chooser(self, state: Any) -> Side | None:
        game = self._bout.game
        return side if isinstance(side := game.mover(state), Side) and len(game.moves(state)) > 1 else None

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        if (side := self._chooser(state)) is None:
            return [(self._bout.game.moves(state)[0], 1.0)]
        if self._asked is None:
            if side not in self._players:
                self._players[side] = Observing(self._start(), self._bout)
            missed, self._missed[side] = self._missed[side], []
            self._asked = state, [self._players[side].choices(each) for each in (*missed, state)][-1]
        elif self._asked[0] != state:
            raise BadInput(f"{self._name}: it has memory, so it can play a game, but can't be asked about any position")
        return self._asked[1]

    def see(self, state: Any, move: Move) -> None:
        if (side := self._chooser(state)) and not (self._asked and self._asked[0] == state):
            self._missed[side].append(state)
        self._asked = None
