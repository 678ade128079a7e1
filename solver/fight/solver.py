"""What the exact tables and the evaluator both offer: the outlook of any position, and the best turn in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from ...rules import PASS, Move, Result
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.bhakashal.fight.state import BY_POINTS
from ...rules.compiled import load
from ..bidding.endings import Endings
from ..motives import Motives
from ..outlook import Outlook, blow_discount_in_step
from ..progress import Progress
from ..solved import SolvedGame


class FightSolver(ABC):
    """Gives any position's outlook and best turn. It is a `Policy` for both sides, which threads may share."""

    def __init__(self, fight: Fight, motives: Motives) -> None:
        load()
        self.fight, self.setup, self.motives = fight, fight.setup, motives
        self.game = SolvedGame(fight, motives)
        self._planned: dict[Position, Move] = {}

    @abstractmethod
    def outlook(self, position: Position) -> Outlook:
        """How the fight ends from any position, a roll or the end included."""

    def outlook_ahead(self, position: Position) -> Outlook:
        """The same, as the search of an earlier decision sees it."""
        return self.outlook(position)

    def quoted(self, position: Position, outlook: Outlook) -> Outlook:
        """The outlook of `position`, or of a turn in it, with the chances to quote."""
        return outlook

    @abstractmethod
    def turn(self, position: Position) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""

    @abstractmethod
    def endings(self, position: Position) -> Endings:
        """How the fight goes on from each way that the bidding in `position` can end, below a floor too."""

    def prepare(self, progress: Progress | None = None, position: Position | None = None) -> None:  # noqa: B027
        """Do now whatever long work the first question about `position` would need. By default there is none."""

    def is_same_turn(self, position: Position, moves: Sequence[Move], later: Position) -> bool:
        """Whether the turn of points that `moves` began is still open, or the same bidding."""
        if position.step not in BY_POINTS or later.step is not position.step:
            return False
        same_mover = self.game.mover(later) is self.game.mover(position)
        return position.step is Step.BIDDING or (PASS not in moves and same_mover)

    def after_turn(self, position: Position, moves: Iterable[Move]) -> Outlook:
        """How the fight ends after any legal moves, seen from `position`."""
        made, later, target, grapplers = list(moves), position, 0.0, 0.0
        for move in made:
            before, later = later, self.game.after(later, move)
            blows = blow_discount_in_step(self.game, self.motives, before, move, later)
            target, grapplers = target + blows[0], grapplers + blows[1]
        outlook = self.outlook(later) if self.is_same_turn(position, made, later) else self.outlook_ahead(later)
        return outlook.after_blows(target, grapplers)

    def after_result(self, position: Position, result: Result) -> Outlook:
        """How the fight ends if the bidding in `position` ends now, with this result."""
        later = self.fight.after_result(position, result)
        return self.outlook_ahead(later).after_blows(
            *blow_discount_in_step(self.game, self.motives, position, None, later)
        )

    def options(self, position: Position) -> list[tuple[Move, Outlook]]:
        """Each move of the solved game, and how the fight ends after it."""
        return [(move, self.after_turn(position, [move])) for move in self.game.moves(position)]

    def choices(self, position: Position) -> Sequence[tuple[Move, float]]:
        """A turn is worked out once, and then played a point at a time."""
        planned = self._planned
        if position not in planned:
            planned, here = {}, position
            *points, last = self.turn(position)
            for move in points:
                planned[here], here = move, self.game.after(here, move)
            planned[here], self._planned = last, planned
        return [(planned[position], 1.0)]
