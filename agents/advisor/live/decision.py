"""One decision of a running fight, weighed by the fight from there on."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from ....bouts.replay import Moment
from ....rules import PASS, Side
from ....solver.answer import EXACT, Basis
from ....solver.bidding.turn import Turn
from ....solver.outlook import Outlook
from ....solver.reads import Read
from ..advice import Advice, Moves
from ..advisors import Advisor


class Decision:
    """With a `read`, a bidding is played against it. `share` is the part of the usual work that this may take."""

    def __init__(self, advisor: Advisor, moment: Moment, read: Read | None = None, share: float = 1) -> None:
        assert moment.side is not None
        self.advisor, self.moment, self._share = advisor, moment, share
        self.side: Side = moment.side
        self.since = Outlook.at(moment.fight, moment.state)
        self._against = against = read and self._weigh(read)
        self.best: Moves = against.moves if against else moment.closed(tuple(advisor.turn(moment.state)))
        self.basis = Basis.weakest([advisor.method(moment.state), against.basis if against else EXACT])

    def _weigh(self, read: Read | None) -> Advice:
        # Imported here, as they load the compiled code, which a system with no bidding has no use for.
        from ....solver.bidding.position import ADVICE_BUDGET
        from ..bid import weigh

        assert self.moment.bidding is not None
        endings, budget = cast(Any, self.advisor).endings(self.moment.state), ADVICE_BUDGET.part(self._share)
        return weigh(self.advisor.scenario, self.moment.bidding, read, endings, budget, self.since, read is not None)

    def outlook(self, moves: Moves) -> Outlook:
        """How the fight ends after any legal turn."""
        if self._against:
            return self._against.bid.option(Turn.of(self._against.bid.root, moves)).outlook
        return self.advisor.after_turn(self.moment.state, moves)

    def value(self, moves: Moves) -> float:
        return self.outlook(moves).value(self.side, self.advisor.scenario.motives[self.side], self.since)

    @cached_property
    def explained(self) -> Advice | None:
        """A bidding, with its runners-up and reasons."""
        if self.moment.bidding is None:
            return None
        from ..bid import explain

        return explain(self._against or self._weigh(None))

    @property
    def turns(self) -> list[Moves]:
        """The best turn, and those that are worth comparing with it."""
        others = [option.move for option in self.explained.options] if self.explained else self._plain_turns()
        return list(dict.fromkeys([self.best, *others]))

    def _plain_turns(self) -> Iterator[Moves]:
        """Each move, and each number of times that it can be made in one turn. A top-up must reach a better result."""
        start, legal = self.moment, self.advisor.game.moves
        prompt = start.fight.prompt(start.state) if start.by_points else None
        goals = [need - prompt.total for need, _ in prompt.needs] if prompt else []
        for move in legal(start.state):
            later = start.after(move)
            moves: Moves = (move,)
            turns = [moves]
            while move != PASS and start.same_turn(later) and move in legal(later.state):
                later, moves = later.after(move), (*moves, move)
                turns.append(moves)
            yield from (start.closed(turn) for turn in turns if move == PASS or not goals or len(turn) in goals)
