"""Turns of a bidding in which a side could pay for the lead, and what the advisor thinks of paying in each."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.bhakashal.contest import Contest
from ...solver.bidding.endings import Endings
from ...solver.bidding.opponents import Opponent, with_habit
from ...solver.bidding.turn import Turn
from ...solver.budget import ADVICE_BUDGET
from ...solver.outlook import ANY_MARK
from ...solver.reads import TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame
from ..advisor.learning import Reader
from ..advisor.position import AdvisedPosition
from .policy import Bidder, RuleReader, whole_turn
from .tactics import ONE_CONTEST, Fact, Rule, most_worth_paying

_LONGEST = 30  # of the side's turns in one bidding
_MOST_WASTED = 0.5  # of the stake: a bidding is followed no further, since no card would go on
_BUDGET = ADVICE_BUDGET._replace(seconds=0.003)
_WIDER = (2, 3, 5)  # with one turn each, an opener may want a lead that costs so many HP to take back


class Lead(NamedTuple):
    """One way to take the lead. `facts` are those that a rule may ask about."""

    turn: Turn
    facts: Mapping[Fact, int]
    value: float = 0  # over spending no HP


class Bid(NamedTuple):
    """A turn in which the side could pay for a lead. `leads` are by the HP that each costs to take back."""

    weight: float  # how often it comes up
    leads: Mapping[int, Lead]
    best: float  # the value of the advised turn, over spending no HP
    pays: bool  # whether that turn does
    follows: bool = False  # it comes up only if the side took the lead in the bid before it


class Leads:
    """Finds `side`'s leads that cost each of `prices` to take back, as a rule of a card would buy them."""

    def __init__(self, game: SolvedGame[Bidding], side: Side, prices: Iterable[int]) -> None:
        rules = [Rule.for_price(price, most_worth_paying(game.motives[side])) for price in prices]
        self._game, self._reader = game, RuleReader(game.setup, game.floors, side, rules)
        self._bidders = {rule.price: Bidder(game, side, [rule]) for rule in rules}

    def at(self, state: Bidding, known: Mapping[Fact, int] = ONE_CONTEST) -> dict[int, Lead]:
        """Those that cost HP. `known` are the facts that the bidding doesn't show."""
        moves, paid, facts = (each[0].tolist() for each in self._reader.read_state(state))
        return {
            price: Lead(whole_turn(self._game, bidder, state), dict(zip(Fact, facts[place], strict=True)) | dict(known))
            for place, (price, bidder) in enumerate(self._bidders.items())
            if moves[place] and paid[place]
        }


class Bids:
    """Plays biddings for `side`. The advisor expects the other side to bid by `read`, or with none to play best."""

    def __init__(self, scenario: BhakashalScenario, side: Side, read: Read | None) -> None:
        self._scenario, self._side, self._read, self._rng = scenario, side, read, Random(0)
        self._game = game = SolvedGame(Contest(scenario.setup), scenario.motives)
        self._leads = Leads(game, side, (0, *_WIDER * (game.rules.bidding == "single")))

    def after_roll(
        self, state: Bidding, endings: Endings | None = None, known: Mapping[Fact, int] = ONE_CONTEST
    ) -> list[Bid]:
        """The bids against one habit, which is drawn by weight. Without `endings`, this contest decides the fight."""
        read = self._read or TYPICAL
        habit = with_habit(self._rng.choices(read.limits, read.weights)[0])
        return self._followed(state, habit, Reader(dict.fromkeys(Side, read)), endings, known)

    def _followed(
        self, state: Bidding, habit: Opponent, seen: Reader, endings: Endings | None, known: Mapping[Fact, int]
    ) -> list[Bid]:
        """The side takes every lead that it can, since a card may go on in a bidding war that the advisor would leave.

        Where the advisor would open with a pass, the bids that follow that pass are added.
        """
        game, found, after_a_pass = self._game, list[Bid](), list[Bid]()
        may_waste = _MOST_WASTED * game.motives[self._side].stake
        while state.stage is not Stage.OVER and len(found) < _LONGEST and may_waste >= 0:
            turn = (with_habit(0) if state.turn is self._side else habit).turn(game, state)
            if state.turn is self._side and (leads := self._leads.at(state, known)):
                found.append(bid := self._weighed(state, leads, seen, endings)._replace(follows=bool(found)))
                if state.stage is Stage.SPENDING and not bid.pays:
                    later = seen.after_turn(self._scenario, state, turn)
                    after_a_pass = self._followed(turn.after(state, game.rules), habit, later, endings, known)
                turn, _, value = bid.leads[min(leads)]
                may_waste -= bid.best - value
            seen, state = seen.after_turn(self._scenario, state, turn), turn.after(state, game.rules)
        return found + after_a_pass

    def _weighed(self, state: Bidding, leads: Mapping[int, Lead], seen: Reader, endings: Endings | None) -> Bid:
        game, side, read = self._game, self._side, self._read and seen.now(self._scenario, state)
        solved = AdvisedPosition(game, state, _BUDGET, read, endings=endings, soonest=True)
        advised = solved.turn(state)
        idle, best, *values = (
            solved.outlook(each.after(state, game.rules)).value(side, game.motives[side], ANY_MARK)
            for each in (with_habit(0).turn(game, state), advised, *(lead.turn for lead in leads.values()))
        )
        valued = {price: leads[price]._replace(value=value - idle) for price, value in zip(leads, values, strict=True)}
        return Bid(0, valued, max(best, idle, *values) - idle, advised.hp > 0)
