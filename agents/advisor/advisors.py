"""What an advisor can be asked, and which one serves a scenario."""

from collections.abc import Sequence
from typing import Any, Protocol

from ...rules import Game, Move
from ...rules.systems import system_of
from ...solver.answer import Basis
from ...solver.outlook import Outlook
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario


class Advisor(Protocol):
    """Advice for any state of a scenario's fight, and a `Policy` for both sides.

    Only an advisor chooses between an exact answer and an estimate. It chooses by size, never by the clock.
    """

    @property
    def scenario(self) -> AnyScenario: ...

    @property
    def fight(self) -> Game[Any]:
        """The engine."""

    @property
    def game(self) -> Game[Any]:
        """The engine, less the moves that the solver never makes."""

    def prepare(self, progress: Progress | None = None) -> None:
        """Do now whatever long work the first question would need."""

    def method(self, state: Any = None, /) -> Basis:
        """How advice for `state` is got; by default, for the start."""

    def outlook(self, state: Any, /) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""

    def options(self, state: Any, /) -> list[tuple[Move, Outlook]]:
        """Each move of `game`, and how the fight ends after it."""

    def choices(self, state: Any, /) -> Sequence[tuple[Move, float]]: ...

    def turn(self, state: Any, /) -> list[Move]:
        """The best move, or all the moves of the best turn where a turn has several."""

    def after_turn(self, state: Any, moves: Sequence[Move], /) -> Outlook:
        """How the fight ends after any legal turn."""


def advisor_for(scenario: AnyScenario, **how: bool) -> Advisor:
    """`exact` raises `TooLarge` rather than estimate, and `estimate` never solves exactly.

    `wait` uses exact tables wherever they fit, in a system whose advice would otherwise not wait for them.
    """
    advisor: Advisor = system_of(scenario.setup).advisor.load()(scenario, **how)
    return advisor
