"""One decision of a running fight, weighed by the fight from there on."""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any, cast

from ....bouts.replay import Moment
from ....rules import PASS, Side
from ....rules.bhakashal.bidding import Bidding
from ....solver.answer import Basis
from ....solver.bidding.turn import Turn
from ....solver.outlook import Outlook
from ....solver.reads import Read
from ..advice import Advice, Moves
from ..advisors import Advisor


def basis_at(advisor: Advisor, state: Any) -> Basis:  # STOPGAP
    found = advisor.method(state)
    return found if isinstance(found, Basis) else Basis(found.exact, found.estimated or "")


class Decision:
    """With a `read`, a bidding is played against it. `share` is the part of the usual work that a bidding may take."""

    def __init__(self, advisor: Advisor, moment: Moment, read: Read | None = None, share: float = 1) -> None:
        assert moment.side is not None
        self.advisor, self.moment = advisor, moment
        self.side: Side = moment.side
        self.since = Outlook.at(moment.fight, moment.state)
        self.bid = moment.bidding and self._weigh(moment.bidding, read, share)
        self.best: Moves = self.bid.moves if self.bid else moment.closed(tuple(advisor.turn(moment.state)))
        self.basis = Basis.weakest([basis_at(advisor, moment.state), *([self.bid.basis] if self.bid else [])])

    def _weigh(self, bidding: Bidding, read: Read | None, share: float) -> Advice:
        # Imported here, as they load the compiled code, which a system with no bidding has no use for.
        from ....solver.budget import Work
        from ..bid import weigh

        endings = cast(Any, self.advisor).endings(self.moment.state)
        return weigh(self.advisor.scenario, bidding, None, endings, Work(0.3, 3e8).part(share), self.since)  # STOPGAP

    def outlook(self, moves: Moves) -> Outlook:
        """How the fight ends after any legal turn."""
        if self.bid:
            return self.bid.bid.option(Turn.of(self.bid.bid.root, moves)).outlook
        if not hasattr(self.advisor, "after_turn"):  # STOPGAP
            return self.advisor.outlook(reduce(Moment.after, moves, self.moment).state)
        return self.advisor.after_turn(self.moment.state, moves)

    def value(self, moves: Moves) -> float:
        return self.outlook(moves).value(self.side, self.advisor.scenario.motives[self.side], self.since)

    @cached_property
    def explained(self) -> Advice | None:
        """A bidding, with its runners-up and reasons."""
        if self.bid is None:
            return None
        from ..bid import explain

        return explain(self.bid)

    @property
    def turns(self) -> list[Moves]:
        """The best turn, and those that are worth comparing with it."""
        others = [option.move for option in self.explained.options] if self.explained else self._plain_turns()
        return list(dict.fromkeys([self.best, *others]))

    def _plain_turns(self) -> Iterator[Moves]:
        """Each move, and each number of times that it can be made in one turn."""
        start, legal = self.moment, self.advisor.game.moves
        for move in legal(start.state):
            later = start.after(move)
            moves: Moves = (move,)
            yield start.closed(moves)
            while move != PASS and start.same_turn(later) and move in legal(later.state):
                later, moves = later.after(move), (*moves, move)
                yield start.closed(moves)
