"""One opponent in one contest: the paths to search a card on, and what following a card gives away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from ...files.card import Rule
from ...rules import Side
from ...rules.bhakashal.bidding import Bidding, Stage
from ...solver.bidding.batch import Player
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.matchup import matchup, matchup_work
from ...solver.bidding.odds import read_odds
from ...solver.bidding.opponents import Opponent
from ...solver.bidding.position import SolvedPosition
from ...solver.budget import BUDGET, Work
from ...solver.kernels.card_search import Paths
from ...solver.outlook import TOLERANCE, Z95, Outlook
from .paths import payoff, traced_paths, walked_paths
from .policy import Bidder
from .rolls import some_rolls
from .vocabulary import Vocabulary

BEST_PLAY = "exact"
_SAMPLES = 400

# In `matchup_work`'s terms. A card takes about a third of that, except that every move of `random` has to be followed.
_EXACT = Work(60, 1.2e9)
_EXACT_FOR_RANDOM = Work(8, 1.2e9)
_QUICK = Work(1.5e-3, BUDGET.memory)  # for one position of a contest that is too large
_TRACED_ROLLS = 40_000  # divided by the vocabulary's limit, since the paths from a roll grow with it
_WALKED_ROLLS = 1500
_REPLIES = {True: 2500, False: 10_000}  # by whether each has to be solved
_MOST_SCORED = 20_000  # replies, after which an estimate makes do with fewer rolls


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


class Rival:
    """`side`'s opponent in `contest`: a fixed one, or with None the equilibrium."""

    def __init__(self, contest: SolvedContest, side: Side, opponent: Opponent | None) -> None:
        self.contest, self.game, self.side, self.opponent = contest, contest.game, side, opponent
        self.name = opponent.name if opponent else BEST_PLAY
        self._work = matchup_work(contest)
        self.exact = self._work.fits(_EXACT_FOR_RANDOM if self.name == "random" else _EXACT)
        self._paths: dict[float, Paths] = {}
        self._replies = 0

    def paths(self, words: Vocabulary, effort: float) -> Paths:
        """`effort` is a share of the usual number of rolls."""
        if effort not in self._paths:
            traced = self._work.fits(_EXACT)
            count = _TRACED_ROLLS / max(2, words.limit) if traced else _WALKED_ROLLS
            rolls = some_rolls(self.contest, self.side, words.limit, int(count * effort), seed=0)
            if traced:
                self._paths[effort] = traced_paths(self.contest, words, self.opponent, rolls)
            else:
                replies, rng = int(_REPLIES[self.opponent is None] * effort), Random(0)
                self._paths[effort] = walked_paths(
                    self.contest, words, lambda state: self._reply(state, rng), rolls, replies
                )
        return self._paths[effort]

    def cost(self, rules: Sequence[Rule], words: Vocabulary) -> Cost:
        """Only an estimate needs `words`."""
        card = Bidder(self.game, self.side, rules)
        if not self.exact:
            return self._sampled(card, words)
        value = self._value(card) if rules else self._never
        return Cost(_tidy(self._best - value), _tidy(self._best - self._never))

    def _worth(self, outlook: Outlook) -> float:
        return outlook.value(self.side, self.game.motives[self.side], Outlook.at(self.game, self.game.start()))

    def _value(self, player: Player) -> float:
        return self._worth(matchup(self.contest, {self.side: player, self.side.other: self.opponent or self.contest}))

    @cached_property
    def _never(self) -> float:
        return self._value(Opponent("never"))

    @cached_property
    def _best(self) -> float:
        """The value of the best response."""
        if self.opponent is None:
            return self._worth(self.contest.odds())
        if read := self.opponent.read:
            outlook, margin = read_odds(self.contest.contest, self.game.motives, self.side, read, _EXACT_FOR_RANDOM)
            if margin is None:
                return self._worth(outlook)
        return self._worth(matchup(self.contest, {self.side.other: self.opponent}))

    def _reply(self, state: Bidding, rng: Random) -> Bidding:
        """The opponent's whole turn, at any size."""
        self._replies += 1
        if self.opponent is None:
            return SolvedPosition(self.game, state, _QUICK).turn(state).after(state, self.game.rules)
        if self.opponent.kind != "random":
            return self.opponent.turn(self.game, state).after(state, self.game.rules)
        while state.turn is not self.side and state.stage is not Stage.OVER:
            state = self.game.after(state, rng.choice(self.game.moves(state)))
        return state

    def _played(self, state: Bidding, player: Bidder, replies: dict[Bidding, Bidding], rng: Random) -> float:
        while state.stage is not Stage.OVER:
            if state.turn is self.side:
                state = self.game.after(state, player.choices(state)[0][0])
            else:
                state = replies.get(state) or replies.setdefault(state, self._reply(state, rng))
        return payoff(self.game, state, self.side)

    def _sampled(self, card: Bidder, words: Vocabulary) -> Cost:
        """From other rolls than the search saw, so that a card can't look good by fitting those."""
        rolls, rng = some_rolls(self.contest, self.side, words.limit, _SAMPLES, seed=1).shuffled(), Random(1)
        never, short, last_reply = Bidder(self.game, self.side, ()), [], self._replies + _MOST_SCORED
        for root in rolls.biddings(self.contest):
            replies: dict[Bidding, Bidding] = {}
            values = [self._played(root, player, replies, rng) for player in (card, never)]
            best = self._worth(
                SolvedPosition(self.game, root, _QUICK, self.opponent, responder=self.side).outlook(root)
            )
            # A lucky game against `random` may beat the best on average. Otherwise the best is at least what was got.
            best = best if self.name == "random" else max(best, *values)
            short.append([best - value for value in values])
            if self._replies > last_reply:
                break
        rolls = rolls.first(len(short))
        terms = rolls.weights[:, None] * short
        given_away, gap = terms.sum(axis=0).tolist()
        # A roll that is always drawn adds no error, unless the opponent's moves are drawn too.
        unsure = 1 if self.name == "random" else 1 - rolls.drawn
        return Cost(_tidy(given_away), _tidy(gap), float(Z95 * np.sum(terms[:, 0] ** 2 * unsure) ** 0.5))


def _tidy(hp: float) -> float:
    return round(hp, 10) if hp > TOLERANCE else 0.0
