"""A position in a bidding, of any size."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding
from ...solver.bidding.batch import Rival
from ...solver.bidding.endings import Endings
from ...solver.bidding.estimate import EstimatedPosition
from ...solver.bidding.position import Against, SolvedPosition
from ...solver.bidding.table import ContestGame
from ...solver.bidding.turn import Turn
from ...solver.budget import Work
from ...solver.outlook import Outlook
from .fallback import exact_or_estimate

T = TypeVar("T")


class AdvisedPosition:
    """A `SolvedPosition`, until that refuses the root or a later position, and from then on an `EstimatedPosition`.

    With `exact_only`, or against a `Rival`, who has no estimate, it raises `TooLarge` instead.
    """

    def __init__(
        self,
        game: ContestGame,
        root: Bidding,
        budget: Work,
        against: Against = None,
        *,
        responder: Side | None = None,
        endings: Endings | None = None,
        soonest: bool = False,
        exact_only: bool = False,
    ) -> None:
        self.root, self.against, self._exact_only = root, against, exact_only

        def made(kind: type[SolvedPosition]) -> SolvedPosition:
            return kind(game, root, budget, against, responder=responder, endings=endings, soonest=soonest)

        self._estimated = partial(made, EstimatedPosition)
        self._solved = self._choose(partial(made, SolvedPosition), self._estimated)

    def _choose(self, exact: Callable[[], T], estimate: Callable[[], T]) -> T:
        return exact() if isinstance(self.against, Rival) else exact_or_estimate(exact, estimate, self._exact_only)

    def _ask(self, question: Callable[[SolvedPosition, Bidding], T], state: Bidding) -> T:
        def estimate() -> T:
            self._solved = self._estimated()
            return question(self._solved, state)

        return self._choose(lambda: question(self._solved, state), estimate)

    @property
    def method(self) -> str | None:
        """How it estimates, or None if every answer so far is exact."""
        return self._solved.method

    @property
    def exact(self) -> bool:
        """Whether every answer so far is exact."""
        return self.method is None

    def outlook(self, state: Bidding) -> Outlook:
        """How the game ends from `state`, which follows from the root."""
        return self._ask(SolvedPosition.outlook, state)

    def turn(self, state: Bidding) -> Turn:
        """The best turn from `state`. For the opponent it is his `reply`, or else no spending."""
        return self._ask(SolvedPosition.turn, state)

    def reply(self, state: Bidding) -> Turn | None:
        """The turn of the side that is to move, unless it is left to chance or to a habit that isn't known."""
        return self._ask(SolvedPosition.reply, state)
