"""Turns of the bidding that come up in a side's fights, and what the advisor thinks of taking the lead in each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from ...rules import PASS
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.bhakashal.contest import Contest
from ...rules.bhakashal.fight import Fight, Position, Step
from ...rules.bhakashal.fight.flight import would_be_caught
from ...rules.game import draw
from ...solver.bidding.endings import Endings
from ...solver.bidding.opponents import with_habit
from ...solver.bidding.position import SolvedPosition
from ...solver.bidding.turn import Turn
from ...solver.budget import ADVICE_BUDGET
from ...solver.outlook import ANY_MARK
from ...solver.progress import Progress
from ...solver.reads import TYPICAL, Read
from ...solver.solved import SolvedGame
from .decisions import Decision, Decisions
from .fights import is_last
from .policy import Bidder
from .reading import FACTS, Reader, seats_of
from .tactics import Action, Fact, Rule
from .trials import most_worth_paying

_CONTESTS, _TURNS, _MOST_ROLLS = 32, 14, 100  # for each contest, it stops at so many turns or so many rolls
_LEAST_SHARE = 0.1  # of a fight's contests: what a kind counts for, however rare, since the GM may still meet it
_BUDGET = ADVICE_BUDGET._replace(seconds=0.01)
_WIDER = (2, 3, 5)  # with one turn each, an opener may want a lead that costs so many HP to take back


class Lead(NamedTuple):
    """One way to take the lead. `facts` are those that a rule may ask about."""

    hp: int
    value: float  # over spending nothing
    facts: Mapping[Fact, int]


class Bid(NamedTuple):
    """A turn in which the side could pay for a lead. `leads` are by the HP that each costs to take back."""

    weight: float  # times a fight
    leads: Mapping[int, Lead]
    best: float  # the value of the advisor's turn, over spending nothing
    pays: bool  # whether the advisor does


def situation(fight: Fight, state: Position) -> dict[Fact, bool]:
    """The facts about a contest that its bidding doesn't show."""
    return {Fact.LAST: is_last(fight.facts, state.state), Fact.CHASED: would_be_caught(fight.facts, state.state)}


class Bids:
    """The other side bids by a `read`, or with none as well as it can."""

    def __init__(self, decisions: Decisions, read: Read | None) -> None:
        self._decisions, self._read, self._rng = decisions, read, Random(0)
        self.side, self._solver, self._motive = decisions.side, decisions.solver, decisions.game.motives[decisions.side]
        self._game = game = SolvedGame(Contest(decisions.game.setup), decisions.game.motives)
        self.most, self._single = most_worth_paying(self._motive), game.rules.bidding == "single"
        rules = {by: Rule(Action.TAKE, by, self.most) for by in (0, *_WIDER * self._single)}
        self._bidders = {by: Bidder(game, self.side, [rule]) for by, rule in rules.items()}
        self._reader = Reader(game.setup, game.floors, self.side, [*rules.values()])

    def sample(self, progress: Progress) -> list[Bid]:
        contests, found = [*self._contests()], list[Bid]()
        for place, (state, weight) in enumerate(contests):
            progress(place / len(contests))
            found += self._rolled_again(state, weight)
        return found

    def _contests(self) -> Iterator[Decision]:
        """Some of each kind. A kind that the fights never took to the last round is put there too."""
        fight, kinds = self._solver.fight, defaultdict[tuple[bool, ...], list[Decision]](list)
        for each in self._decisions.contests:
            kinds[each.state.held, *situation(fight, each.state).values()].append(each)
        last = fight.setup.encounter.rounds
        for (held, _, chased), alike in [*kinds.items()]:
            if (held, True, chased) not in kinds:
                moved = (Decision(Position(state.state.copied(round=last)), weight * 1e-3) for state, weight in alike)
                kinds[held, True, chased] = [*moved]
        total = sum(weight for _, weight in self._decisions.contests)
        shares = [max(sum(weight for _, weight in alike), _LEAST_SHARE * total / 2) for alike in kinds.values()]
        for alike, share in zip(kinds.values(), shares, strict=True):
            count = max(2, round(_CONTESTS * share**0.5 / sum(each**0.5 for each in shares)))
            for state, _ in self._rng.choices(alike, [weight for _, weight in alike], k=count):
                yield Decision(state, share / count)

    def _rolled_again(self, state: Position, weight: float) -> list[Bid]:
        """How the fight goes on doesn't depend on the dice, so one set of endings serves every roll."""
        fight, found, endings, rolls = self._solver.fight, list[Bid](), None, 0
        known = situation(fight, state)
        while len(found) < _TURNS and rolls < _MOST_ROLLS:
            rolled, rolls = state, rolls + 1
            while rolled.step is Step.CONTEST:
                rolled = fight.after_roll(rolled, self._rng.randint(1, 20))
            assert rolled.bidding
            endings = endings or self._solver.endings(rolled)
            found += self._turns(rolled.bidding, endings, known)
        return [bid._replace(weight=weight / rolls) for bid in found]

    def _turns(self, state: Bidding, endings: Endings, known: Mapping[Fact, bool]) -> Iterator[Bid]:
        game, read = self._game, self._read or TYPICAL
        habit = with_habit(draw(list(zip(read.limits, _shares(read), strict=True)), self._rng))
        while state.stage is not Stage.OVER:
            turn = habit.turn(game, state) if state.turn is not self.side else with_habit(0).turn(game, state)
            if state.turn is self.side and (leads := self._leads(state)):
                solved = SolvedPosition(game, state, _BUDGET, self._read, endings=endings, soonest=True)
                turn = solved.turn(state)
                idle, best, *values = (
                    solved.outlook(each.after(state, game.rules)).value(self.side, self._motive, ANY_MARK)
                    for each in (with_habit(0).turn(game, state), turn, *(lead for lead, _ in leads.values()))
                )
                weighed = {
                    by: Lead(lead.hp, value - idle, facts | dict(known))
                    for (by, (lead, facts)), value in zip(leads.items(), values, strict=True)
                }
                yield Bid(0, weighed, max(best, idle, *values) - idle, turn.hp > 0)
            state = turn.after(state, game.rules)

    def _leads(self, state: Bidding) -> dict[int, tuple[Turn, dict[Fact, int]]]:
        """Those that cost HP."""
        moves, paid, facts = self._reader.read_state(state, seats_of(state))
        leads = {}
        for place, (by, bidder) in enumerate(self._bidders.items()):
            if moves[0, place] and paid[0, place] and (not by or state.stage is Stage.SPENDING):
                later, points = state, []
                while (move := bidder.choices(later)[0][0]) != PASS:
                    later = self._game.after(later, move)
                    points.append(move)
                leads[by] = Turn.of(state, points), dict(zip(FACTS, facts[0, place].tolist(), strict=True))
        return leads


def _shares(read: Read) -> list[float]:
    return [weight / sum(read.weights) for weight in read.weights]
