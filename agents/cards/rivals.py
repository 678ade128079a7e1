"""What following a card is worth in one contest, against a read, best play or one who knows the card."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from ...rules import PASS, Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...solver.answer import tidy
from ...solver.bidding.batch import Player
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.endings import ended
from ...solver.bidding.matchup import matchup, matchup_work
from ...solver.bidding.odds import read_odds
from ...solver.bidding.opponents import Opponent, with_habit
from ...solver.bidding.turn import Turn
from ...solver.budget import ADVICE_BUDGET, Work
from ...solver.kernels.arrays import Floats
from ...solver.outlook import TOLERANCE, Outlook, preference
from ...solver.reads import NEVER, Read
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame
from ..advisor.position import AdvisedPosition
from .policy import Bidder, whole_turn
from .rolls import Rolls, some_rolls
from .tactics import Rule, most_worth_paying

Against = Read | Opponent | None  # an `Opponent` only for `random`; None is best play

_SAMPLES = 400  # rolls that are solved
_PLAYED = 1000  # rolls that are only played
_EXPLOITED = 400  # rolls that are played against one who knows the card
_LEAST_ROLLS = 30
_LONG_WAR = 30  # HP that each side could pay
_EXACT = Work(8, 1.2e9)  # in `matchup_work`'s terms, of which a card takes about a third
_EXACT_FOR_A_READ = ADVICE_BUDGET._replace(seconds=1.5)
_QUICK = ADVICE_BUDGET._replace(seconds=1.5e-3)  # for one sampled roll


class Gain(NamedTuple):
    """HP a contest, over never spending."""

    hp: float
    margin: float | None = None  # of an estimate, at 95%, as far as the sampling goes

    @classmethod
    def of(cls, gains: Floats, rolls: Rolls) -> "Gain":
        """The estimate from a gain on each of these rolls."""
        return cls(tidy(float(rolls.weights @ gains)), rolls.margin(gains))

    @property
    def exact(self) -> bool:
        """Whether it is no estimate."""
        return self.margin is None


@dataclass(frozen=True)
class Cost:
    """In HP a contest, against one opponent: what the card gives away to the best response, and what `never` does."""

    given_away: float
    gap: float
    margin: float | None = None  # of an estimate of `given_away`, at 95%, as far as the sampling goes

    @property
    def exact(self) -> bool:
        """Whether it is no estimate."""
        return self.margin is None

    @property
    def recovered(self) -> float | None:
        """The share of the gap that the card wins back, if there is a gap."""
        return 1 - self.given_away / self.gap if self.gap else None


class Judge:
    """Weighs `side`'s rules: exactly where every roll can be followed, and otherwise on a sample of rolls."""

    def __init__(self, contest: SolvedContest, side: Side) -> None:
        self.contest, self.game, self.side = contest, contest.game, side
        self._followable = matchup_work(contest).fits(_EXACT)
        self._start = Outlook.at(self.game, self.game.start())

    def sample(self, count: int, seed: int = 1) -> Rolls:
        """About so many rolls, or fewer where a bidding war can be long.

        Rules are fitted with another seed, so that they can't look good by fitting these.
        """
        target, *gang = self.contest.budgets
        count = max(_LEAST_ROLLS, count * _LONG_WAR // max(_LONG_WAR, min(target, sum(gang))))
        return some_rolls(self.contest, self.side, most_worth_paying(self.game.motives[self.side]), count, seed)

    def worth(self, outlook: Outlook) -> float:
        """In HP, to the side."""
        return outlook.value(self.side, self.game.motives[self.side], self._start)

    def gain(self, rules: Sequence[Rule], read: Read) -> Gain:
        """Against a read."""
        if self._followable:
            return Gain(tidy(np.subtract(*self._exactly(rules, read))))
        rolls = self.sample(_PLAYED)
        return Gain.of(self.by_roll(rules, read, rolls) - self.by_roll((), read, rolls), rolls)

    def worst_case(self, rules: Sequence[Rule]) -> Gain:
        """Against the best response to the card. An estimate tries only his plainer ways to bid."""
        if self._followable:
            return Gain(tidy(np.subtract(*self._matched(rules, {}))))
        rolls = self.sample(_EXPLOITED)
        card, never = (
            np.array([self.worth(exploiter.outlook(root)) for root in rolls.biddings(self.contest)])
            for exploiter in (_Exploiter(self.game, self.side, each) for each in (rules, ()))
        )
        return Gain.of(card - never, rolls)

    def cost(self, rules: Sequence[Rule], against: Against) -> Cost:
        """What the rules give away to the best response to this opponent."""
        contest, other = self.contest, self.side.other
        if self._followable and not isinstance(against, Read):
            best = matchup(contest, {other: against}) if against else contest.odds()
            return _cost(self.worth(best) - self._matched(rules, {other: against or contest}))
        if self._followable and isinstance(against, Read):
            with suppress(TooLarge):
                best = read_odds(contest, self.side, against, _EXACT_FOR_A_READ)
                return _cost(self.worth(best) - self._exactly(rules, against))
        rolls = self.sample(_SAMPLES)
        solved = (
            AdvisedPosition(self.game, root, _QUICK, against, responder=self.side) for root in rolls.biddings(contest)
        )
        if isinstance(against, Read):
            tops = np.array([self.worth(it.outlook(it.root)) for it in solved])
            values = np.array([self.by_roll(each, against, rolls) for each in (rules, ())])
        else:
            players, rng = [Bidder(self.game, self.side, each) for each in (rules, ())], Random(1)
            rows = np.array(
                [(self.worth(it.outlook(it.root)), *(self._played(it, each, rng) for each in players)) for it in solved]
            )
            tops, values = rows[:, 0], rows[:, 1:].T
        # A lucky game against `random` may beat the best on average. Otherwise the best is at least what was got.
        short = (tops if isinstance(against, Opponent) else np.maximum(tops, values.max(axis=0))) - values
        unsure = rolls._replace(drawn=0 * rolls.drawn) if isinstance(against, Opponent) else rolls
        return _cost(short @ rolls.weights, unsure.margin(short[0]))

    def by_roll(self, rules: Sequence[Rule], read: Read, rolls: Rolls) -> Floats:
        """What the rules are worth against a read, on each roll."""
        game, bidder = self.game, Bidder(self.game, self.side, rules)
        roots = rolls.biddings(self.contest)
        return np.array([self.against_read(root, lambda at, _: whole_turn(game, bidder, at), read) for root in roots])

    def against_read(self, root: Bidding, own: Callable[[Bidding, float], Turn], read: Read) -> float:
        """The value from `root` on. `own` gives the side's turn, from a position and its chance of coming up."""
        game, value, total = self.game, 0.0, sum(read.weights)
        waiting = [(root, {limit: weight / total for limit, weight in zip(read.limits, read.weights, strict=True)})]
        while waiting:
            state, habits = waiting.pop()
            if state.stage is Stage.OVER:
                value += sum(habits.values()) * self.worth(ended(game, state, None))
            elif state.turn is self.side:
                waiting.append((own(state, sum(habits.values())).after(state, game.rules), habits))
            else:
                alike = defaultdict[Turn, dict[int, float]](dict)
                for limit, chance in habits.items():
                    alike[with_habit(limit).turn(game, state)][limit] = chance
                waiting += ((turn.after(state, game.rules), some) for turn, some in alike.items())
        return value

    def _matched(self, rules: Sequence[Rule], other: dict[Side, Player]) -> Floats:
        """The value of the rules, and that of never spending."""
        players = Bidder(self.game, self.side, rules), with_habit(NEVER)
        return np.array([self.worth(matchup(self.contest, other | {self.side: player})) for player in players])

    def _exactly(self, rules: Sequence[Rule], read: Read) -> Floats:
        values = [self._matched(rules, {self.side.other: with_habit(limit)}) for limit in read.limits]
        return np.asarray(np.average(values, axis=0, weights=read.weights))

    def _played(self, solved: AdvisedPosition, bidder: Bidder, rng: Random) -> float:
        game, state = self.game, solved.root
        while state.stage is not Stage.OVER:
            if state.turn is self.side:
                state = whole_turn(game, bidder, state).after(state, game.rules)
            elif solved.against:
                state = game.after(state, rng.choice(game.moves(state)))
            else:
                state = solved.turn(state).after(state, game.rules)
        return self.worth(ended(game, state, None))


class _Exploiter:
    """One who knows `side`'s rules. He passes, takes the cheapest lead, or buys one that they won't answer."""

    def __init__(self, game: SolvedGame[Bidding], side: Side, rules: Sequence[Rule]) -> None:
        self._game, self._side, self._card = game, side, Bidder(game, side, rules)
        self._most = most_worth_paying(game.motives[side.other])
        prices = sorted({rule.limit + 1 for rule in rules})
        self._jumps = [Bidder(game, side.other, [Rule.for_price(price, self._most)]) for price in prices]

    def outlook(self, state: Bidding) -> Outlook:
        game, side = self._game, self._side
        while state.stage is not Stage.OVER and state.turn is side:
            state = whole_turn(game, self._card, state).after(state, game.rules)
        if state.stage is Stage.OVER:
            return ended(game, state, None)
        jumps = (whole_turn(game, each, state) for each in self._jumps)
        unanswered = next((each for each in jumps if each.points and not self._answers(each, state)), Turn.of(state))
        turns = dict.fromkeys([Turn.of(state), with_habit(self._most).turn(game, state), unanswered])
        return max(
            (self.outlook(turn.after(state, game.rules)) for turn in turns),
            key=lambda each: preference(each, side.other, game.motives[side.other], game.motives[side]),
        )

    def _answers(self, turn: Turn, state: Bidding) -> bool:
        later = turn.after(state, self._game.rules)
        return later.stage is not Stage.OVER and self._card.choices(later)[0][0] != PASS


def _cost(short: Floats, margin: float | None = None) -> Cost:
    given_away, gap = (round(hp, 10) if hp > TOLERANCE else 0.0 for hp in short.tolist())
    return Cost(given_away, gap, margin)
