"""What following a card is worth in one contest, against a read, best play or one who knows the card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from ...rules import Policy, Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...solver.answer import tidy
from ...solver.bidding.batch import Player
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.endings import ended
from ...solver.bidding.matchup import matchup, matchup_work
from ...solver.bidding.odds import exact_read_odds
from ...solver.bidding.opponents import Opponent
from ...solver.bidding.position import SolvedPosition
from ...solver.budget import ADVICE_BUDGET, Work
from ...solver.kernels.arrays import Floats
from ...solver.kernels.card_play import AGAINST_EXPLOITER, AGAINST_READ
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.reads import TYPICAL, Read
from .policy import Bidder
from .rolls import Rolls, many_rolls, some_rolls
from .tactics import Rule
from .trials import Cases, Trial, most_worth_paying

Against = Read | Opponent | None  # an `Opponent` only for `random`; None is best play

_SAMPLES = 400
_EXPLOITED_SAMPLES = 10_000
_EXACT = Work(8, 1.2e9)  # in `matchup_work`'s terms, of which a card takes about a third
_EXACT_FOR_A_READ = ADVICE_BUDGET._replace(seconds=1.5)
_QUICK = ADVICE_BUDGET._replace(seconds=1.5e-3)  # for one sampled roll
_NEVER = Opponent("never")


class Gain(NamedTuple):
    """HP a contest, over never spending."""

    hp: float
    margin: float | None = None  # of an estimate, at 95%, as far as the sampling goes

    @property
    def exact(self) -> bool:
        return self.margin is None


@dataclass(frozen=True)
class Cost:
    """In HP a contest, against one opponent: what the card gives away to the best response, and what `never` does."""

    given_away: float
    gap: float
    margin: float | None = None  # of an estimate of `given_away`, at 95%, as far as the sampling goes

    @property
    def exact(self) -> bool:
        return self.margin is None

    @property
    def recovered(self) -> float | None:
        """The share of the gap that the card wins back, if there is a gap."""
        return 1 - self.given_away / self.gap if self.gap else None


class Judge:
    """Weighs `side`'s rules. Its samples are not the search's, so a card can't look good by fitting them."""

    def __init__(self, contest: SolvedContest, side: Side) -> None:
        self.contest, self.game, self.side = contest, contest.game, side
        self._followable = matchup_work(contest).fits(_EXACT)
        self._start = Outlook.at(self.game, self.game.start())

    @cached_property
    def _rolls(self) -> Rolls:
        return many_rolls(self.contest, seed=1)

    def sample(self, count: int) -> Rolls:
        return some_rolls(self.contest, self.side, most_worth_paying(self.game.motives[self.side]), count, seed=1)

    def worth(self, outlook: Outlook) -> float:
        return outlook.value(self.side, self.game.motives[self.side], self._start)

    def _followed(self, rules: Sequence[Rule], read: Read, rolls: Rolls, finding: int = AGAINST_READ) -> Floats:
        """By roll, the value of the card and that of never spending."""
        trial, cases = Trial(self.contest, self.side, read), Cases.of(self.contest, rolls)
        return np.array([trial.follow(each, cases, finding == AGAINST_EXPLOITER)[finding] for each in (rules, ())])

    def _matched(self, rules: Sequence[Rule], other: dict[Side, Player]) -> list[float]:
        players = Bidder(self.game, self.side, rules), _NEVER
        return [self.worth(matchup(self.contest, other | {self.side: player})) for player in players]

    def gain(self, rules: Sequence[Rule], read: Read) -> Gain:
        card, never = self._followed(rules, read, rolls := self._rolls)
        return Gain(tidy(rolls.weights @ (card - never)), None if rolls.whole else rolls.margin(card - never))

    def worst_case(self, rules: Sequence[Rule]) -> Gain:
        """Against the best response to the card. An estimate tries only his plainer ways to bid."""
        if not rules:
            return Gain(0.0)
        if self._followable:
            own, idle = self._matched(rules, {})
            return Gain(tidy(own - idle))
        card, never = self._followed(rules, TYPICAL, rolls := self.sample(_EXPLOITED_SAMPLES), AGAINST_EXPLOITER)
        return Gain(tidy(rolls.weights @ (card - never)), rolls.margin(card - never))

    def cost(self, rules: Sequence[Rule], against: Against) -> Cost:
        contest, other = self.contest, self.side.other
        if isinstance(against, Read):
            if self._rolls.whole and (best := exact_read_odds(contest, self.side, against, _EXACT_FOR_A_READ)):
                return _cost(self.worth(best) - self._followed(rules, against, self._rolls) @ self._rolls.weights)
        elif self._followable:
            best = matchup(contest, {other: against}) if against else contest.odds()
            return _cost(self.worth(best) - np.array(self._matched(rules, {other: against or contest})))
        rolls = self.sample(_SAMPLES)
        solved = (
            SolvedPosition(self.game, root, _QUICK, against, responder=self.side) for root in rolls.biddings(contest)
        )
        if isinstance(against, Read):
            values, tops = self._followed(rules, against, rolls), [self.worth(it.outlook(it.root)) for it in solved]
        else:
            players, rng = [Bidder(self.game, self.side, each) for each in (rules, ())], Random(1)
            rows = [
                (self.worth(it.outlook(it.root)), *(self._played(it, each, rng) for each in players)) for it in solved
            ]
            tops, values = np.array(rows)[:, 0].tolist(), np.array(rows)[:, 1:].T
        # A lucky game against `random` may beat the best on average. Otherwise the best is at least what was got.
        short = (tops if isinstance(against, Opponent) else np.maximum(tops, values.max(axis=0))) - values
        unsure = rolls._replace(drawn=0 * rolls.drawn) if isinstance(against, Opponent) else rolls
        return _cost(short @ rolls.weights, unsure.margin(short[0]))

    def _played(self, solved: SolvedPosition, player: Policy[Bidding], rng: Random) -> float:
        game, state = self.game, solved.root
        while state.stage is not Stage.OVER:
            if state.turn is self.side:
                state = game.after(state, player.choices(state)[0][0])
            elif solved.against:
                state = game.after(state, rng.choice(game.moves(state)))
            else:
                state = solved.turn(state).after(state, game.rules)
        return self.worth(ended(game, state, None))


def _cost(short: Floats, margin: float | None = None) -> Cost:
    given_away, gap = (round(hp, 10) if hp > TOLERANCE else 0.0 for hp in short.tolist())
    return Cost(given_away, gap, margin)
