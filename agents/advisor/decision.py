"""A question about one position, and the decision that answers it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ...rules import PASS, Move, Result, Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.systems import system_of
from ...solver.answer import Basis, MoveT, Option, gap, tidy
from ...solver.bidding.turn import Turn
from ...solver.budget import ADVICE_BUDGET, Work
from ...solver.outlook import Outlook
from ...solver.scenario import AnyScenario
from .advice import Moves
from .advisor import Advisor
from .learning import Reader

if TYPE_CHECKING:
    from ...solver.bidding.position import Against


class Question(NamedTuple):
    """A request for what the side to move should do in `state`, a position of the scenario's fight.

    A bidding is played `against` best play, a fixed opponent, or what a `Reader` has seen of the other side.
    `advisors` gives the advisor for a scenario. With none, `state` is a `Bidding`, and that contest decides the fight.
    A bidding is estimated if it is more work than `budget`, or with `exact` refused.
    """

    scenario: AnyScenario
    state: Any
    against: "Against | Reader" = None
    advisors: Callable[[AnyScenario], Advisor] | None = Advisor
    budget: Work = ADVICE_BUDGET
    exact: bool = False

    @property
    def bidding(self) -> Bidding | None:
        """None if the decision is of another kind."""
        if self.advisors is None:
            return cast(Bidding, self.state)
        return self.state.bidding if system_of(self.scenario.setup).bidding else None

    def at(self, bidding: Bidding) -> "Question":
        """The same question at another point of the bidding."""
        fight = self.advisors and self.advisors(self.scenario).bhakashal.fight
        return self._replace(state=fight.with_bidding(self.state, bidding) if fight else bidding)

    def after(self, turn: Turn) -> "Question | None":
        """The other side's question once `turn` is played, or None if that ends the bidding."""
        assert self.bidding
        after, against = turn.after(self.bidding, self.scenario.setup.house_rules), self.against
        if after.stage is Stage.OVER:
            return None
        if isinstance(against, Reader):
            against = against.after_turn(self.scenario, self.bidding, turn)
        fight = self.advisors and self.advisors(self.scenario).fight
        state = reduce(fight.after, (*turn.moves, PASS), self.state) if fight else after
        return self._replace(state=state, against=against)


class Decision(ABC):
    """The `best` turn for `side`, and how the fight ends after any other. Losses and values count from `since`."""

    question: Question
    side: Side
    since: Outlook

    @property
    @abstractmethod
    def basis(self) -> Basis:
        """How its figures so far were got."""

    @property
    @abstractmethod
    def best(self) -> Moves:
        """A whole turn, with its closing pass if it has one."""

    @abstractmethod
    def outlook(self, moves: Moves) -> Outlook:
        """How the fight ends after any legal turn."""

    @abstractmethod
    def ending(self, result: Result) -> Outlook:
        """How the fight ends if the bidding ends now, with `result`."""

    def reply(self, turn: Turn) -> Turn | None:
        """The other side's answer to a bid, if it plays as was assumed and that leaves no doubt."""
        return None

    def turn_starting(self, move: Move) -> Turn | None:
        """The best bid that begins with the point `move`, where that is known exactly."""
        return None

    def value(self, outlook: Outlook) -> float:
        """In HP, to `side`."""
        return tidy(outlook.value(self.side, self.question.scenario.motives[self.side], self.since))

    def option(self, moves: Moves) -> Option[Moves]:
        """Any legal turn, with what it gives away against the best."""
        value = self.value(outlook := self.outlook(moves))
        return Option(moves, outlook, value, gap(self.value(self.outlook(self.best)), value))

    def quoted(self, option: Option[MoveT]) -> Option[MoveT]:
        """An option with the chances to quote. Its value moves as the best turn's does, so its gap still holds."""
        if not (advisors := self.question.advisors):
            return option
        quote, best = partial(advisors(self.question.scenario).quoted, self.question.state), self.outlook(self.best)
        value = tidy(option.value + self.value(quote(best)) - self.value(best))
        return option._replace(outlook=quote(option.outlook), value=value)


class BestPlay(Decision):
    """The advisor's own turn, which assumes best play by the other side."""

    def __init__(self, question: Question, advisor: Advisor) -> None:
        self.question, self._advisor, self._state = question, advisor, question.state
        self.side = Side(str(advisor.fight.mover(self._state)))
        self.since, self._outlooks = Outlook.at(advisor.fight, self._state), dict[Moves, Outlook]()

    @cached_property
    def basis(self) -> Basis:
        return self._advisor.method(self._state)

    @cached_property
    def best(self) -> Moves:
        return tuple(self._advisor.turn(self._state))

    def outlook(self, moves: Moves) -> Outlook:
        if moves not in self._outlooks:
            self._outlooks[moves] = self._advisor.after_turn(self._state, moves)
        return self._outlooks[moves]

    def ending(self, result: Result) -> Outlook:
        return self._advisor.fight_solver(self._state).after_result(self._state, result)

    def reply(self, turn: Turn) -> Turn | None:
        later = self.question.after(turn)
        return Turn.of(later.bidding, self._advisor.turn(later.state)) if later and later.bidding else None

    def turn_starting(self, move: Move) -> Turn | None:
        later, bidding = self._advisor.game.after(self._state, move), self.question.bidding
        return Turn.of(bidding, [move, *self._advisor.turn(later)]) if bidding and self.basis.exact else None
