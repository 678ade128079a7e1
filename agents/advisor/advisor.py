"""The advisor: it asks the exact valuer of a fight where that fits the budget, and the estimating one elsewhere."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ...rules import Game, Move
from ...rules.systems import system_of
from ...solver.answer import Basis
from ...solver.budget import ADVICE_BUDGET, EXACT_BUDGET, LONG_BUDGET, Work
from ...solver.outlook import Outlook
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario
from .fallback import exact_or_estimate

if TYPE_CHECKING:
    from ...solver.fight.solver import FightSolver
    from .fight_valuers import FightValuers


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

    def prepare(self, progress: Progress | None, state: Any, /) -> None:
        """Do now whatever long work the first question about `state` would need."""


ValuerT = TypeVar("ValuerT", bound=Valuer, covariant=True)


class Valuers(Protocol[ValuerT]):
    """A system's exact valuer and its estimating one, for one scenario."""

    @property
    def fight(self) -> Game[Any]:
        """The engine."""

    @property
    def game(self) -> Game[Any]:
        """The engine, less the moves that the motives forbid."""

    @property
    def estimate(self) -> ValuerT:
        """The one that serves any state."""

    def exact(self, state: Any, budget: Work, /) -> ValuerT:
        """The exact one. It raises `TooLarge`, with the cause, if there is none for `state` within `budget`."""

    def basis(self, exact: bool, /) -> Basis:
        """How either valuer gets its figures."""


def _valuers_for(scenario: AnyScenario) -> Valuers[Valuer]:
    """Imported on use, since each kind loads code that the other has no use for."""
    if system_of(scenario.setup).bidding:
        from .fight_valuers import FightValuers

        return FightValuers(scenario)
    from .game_valuers import GameValuers

    return GameValuers(scenario)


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
        valuers: Valuers[Valuer] | None = None,
    ) -> None:
        self.scenario = scenario
        self.valuers = valuers or _valuers_for(scenario)
        self.fight, self.game = self.valuers.fight, self.valuers.game
        self.budget = None if estimate else EXACT_BUDGET if exact else LONG_BUDGET if wait else ADVICE_BUDGET
        self._exact_only = exact

    @cached_property
    def bhakashal(self) -> "FightValuers":
        """`valuers`, in a fight that is known to be Bhakashal's. Their `fight` has all of that engine's methods."""
        from .fight_valuers import FightValuers

        if not isinstance(self.valuers, FightValuers):
            raise TypeError(f"a {self.scenario.system} fight has no Bhakashal valuers")
        return self.valuers

    def _exact(self, valuers: Valuers[ValuerT], state: Any) -> ValuerT | None:
        if (budget := self.budget) is None:
            return None
        return exact_or_estimate(lambda: valuers.exact(self._or_start(state), budget), lambda: None, self._exact_only)

    def _or_start(self, state: Any) -> Any:
        return self.fight.start() if state is None else state

    def valuer(self, state: Any = None) -> Valuer:
        """The one that serves `state`; by default, the start."""
        return self._exact(self.valuers, state) or self.valuers.estimate

    def fight_solver(self, state: Any = None) -> "FightSolver":
        """`valuer`, in a fight that is known to be Bhakashal's."""
        return self._exact(self.bhakashal, state) or self.bhakashal.estimate

    def method(self, state: Any = None) -> Basis:
        """How advice for `state` is got; by default, for the start."""
        return self.valuers.basis(self._exact(self.valuers, state) is not None)

    def prepare(self, progress: Progress | None = None, state: Any = None) -> None:
        """Do now whatever long work the first question would need: for the whole fight, or only from `state` on."""
        self.valuer(state).prepare(progress, self._or_start(state))
        if progress:
            progress(1.0)

    def outlook(self, state: Any) -> Outlook:
        """How the fight ends from any state, a roll or the end included, with the chances that advice quotes."""
        return self.quoted(state, self.valuer(state).outlook(state))

    def quoted(self, state: Any, outlook: Outlook) -> Outlook:
        """A valuer's outlook for `state` or for a turn in it. The evaluator's is checked by playing fights out."""
        return self.fight_solver(state).quoted(state, outlook) if system_of(self.scenario.setup).bidding else outlook

    def turn(self, state: Any) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        return self.valuer(state).turn(state)

    def after_turn(self, state: Any, moves: Sequence[Move]) -> Outlook:
        """How the fight ends after any legal turn, by the valuer alone."""
        return self.valuer(state).after_turn(state, moves)

    def options(self, state: Any) -> list[tuple[Move, Outlook]]:
        """Each move that the motive allows, and how the fight ends after it."""
        return [(move, self.after_turn(state, [move])) for move in self.game.moves(state)]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        """The next move of `turn`, as a `Policy` gives it."""
        return self.valuer(state).choices(state)
