"""The advisor: it asks the exact valuer of a fight where that fits the budget, and the estimating one elsewhere."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Protocol

from ...rules import Game, Move
from ...rules.systems import system_of
from ...solver.answer import Basis
from ...solver.outlook import Outlook
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from ...solver.search import TooLarge


class Patience(Enum):
    """How long whoever asks will wait for an exact answer."""

    NONE = "only estimates"
    AT_ONCE = "exact if that takes no noticeable time"
    WAIT = "exact if that takes up to a minute or so"
    EXACT = "exact, or refused"


class Valuer(Protocol):
    """Says how a fight ends from a position, and what to do in it."""

    def outlook(self, state: Any, /) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""

    def turn(self, state: Any, /) -> list[Move]:
        """The best move, or all the moves of the best turn where a turn has several."""

    def after_turn(self, state: Any, moves: Sequence[Move], /) -> Outlook:
        """How the fight ends after any legal turn."""

    def choices(self, state: Any, /) -> Sequence[tuple[Move, float]]:
        """The next move of `turn`, as a `Policy` gives it."""


class Valuers(Protocol):
    """A system's exact valuer and its estimating one, for one scenario."""

    @property
    def fight(self) -> Game[Any]:
        """The engine."""

    @property
    def game(self) -> Game[Any]:
        """The engine, less the moves that the motives forbid."""

    @property
    def estimate(self) -> Valuer: ...

    def exact(self, state: Any, patience: Patience, /) -> Valuer:
        """`TooLarge`, with the cause, if there is none for `state` that can be had with such patience."""

    def basis(self, exact: bool, /) -> Basis:
        """How either valuer gets its figures."""

    def prepare(self, valuer: Any, state: Any, progress: Progress | None, /) -> None:
        """Do now whatever long work the first question about `state` would need of `valuer`."""


class Advisor:
    """Advice for any state of a scenario's fight, and a `Policy` for both sides. Threads may share it.

    It chooses its valuer by the fight's size, never by the clock, so every machine gives the same answer. With `wait`
    it waits for an exact solution that fits. With `exact` it raises `TooLarge` rather than estimate. With `estimate`
    it never solves exactly. `valuers` are by default those of the scenario's system.
    """

    def __init__(
        self,
        scenario: AnyScenario,
        exact: bool = False,
        wait: bool = False,
        estimate: bool = False,
        valuers: Valuers | None = None,
    ) -> None:
        self.scenario = scenario
        self.valuers: Valuers = valuers or system_of(scenario.setup).valuers.load()(scenario)
        self.fight: Any = self.valuers.fight
        self.game: Any = self.valuers.game
        asked = ((estimate, Patience.NONE), (exact, Patience.EXACT), (wait, Patience.WAIT))
        self.patience = next((patience for given, patience in asked if given), Patience.AT_ONCE)

    def _exact(self, state: Any) -> Valuer | None:
        if self.patience is Patience.NONE:
            return None
        try:
            return self.valuers.exact(self._or_start(state), self.patience)
        except TooLarge:
            if self.patience is Patience.EXACT:
                raise
            return None

    def _or_start(self, state: Any) -> Any:
        return self.fight.start() if state is None else state

    def valuer(self, state: Any = None) -> Valuer:
        """The one that serves `state`; by default, the start."""
        return self._exact(state) or self.valuers.estimate

    def method(self, state: Any = None) -> Basis:
        """How advice for `state` is got; by default, for the start."""
        return self.valuers.basis(self._exact(state) is not None)

    def prepare(self, progress: Progress | None = None, state: Any = None) -> None:
        """Do now whatever long work the first question would need: for the whole fight, or only from `state` on."""
        self.valuers.prepare(self.valuer(state), self._or_start(state), progress)
        if progress:
            progress(1.0)

    def outlook(self, state: Any) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""
        return self.valuer(state).outlook(state)

    def turn(self, state: Any) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        return self.valuer(state).turn(state)

    def after_turn(self, state: Any, moves: Sequence[Move]) -> Outlook:
        """How the fight ends after any legal turn."""
        return self.valuer(state).after_turn(state, moves)

    def options(self, state: Any) -> list[tuple[Move, Outlook]]:
        """Each move that the motive allows, and how the fight ends after it."""
        return [(move, self.after_turn(state, [move])) for move in self.game.moves(state)]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        return self.valuer(state).choices(state)
