"""The valuers of any system: a search where the game is small, and otherwise practice games."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple, cast

from ...rules import Game, Move, Policy, Side
from ...rules.rounds import RoundGame
from ...rules.systems import system_of, words_for
from ...rules.words import Words
from ...solver.answer import EXACT, Basis
from ...solver.budget import BUDGET, LONG_BUDGET, Work
from ...solver.motives import Motives
from ...solver.outlook import ANY_MARK, Z95, Outlook, blow_discount_in_step
from ...solver.playouts import Round, Sample, follow, sample_of
from ...solver.practice import Practice
from ...solver.progress import Progress, part
from ...solver.rounds import graph
from ...solver.rounds.search import RoundSearch
from ...solver.scenario import AnyScenario
from ...solver.search import Search, TooLarge

# Work is counted in positions, or in moves and rolls played: a few seconds, and half of one for a decision.
MOST_POSITIONS = 150_000  # in `BUDGET`, for a game with no faster solver
NEAR_THE_END = 1_500  # positions: so few are searched even in a game that is too large
PRACTICE = 160_000
PLAYED_OUT = 100_000
FOR_A_DECISION = 10_000  # of practice from there, and as many again to try each move out
_LEAST_GAMES = 30
_ESTIMATE = Basis(False, "the game is too large to solve, so moves are judged by playing it out many times")

Course = tuple[list[Round[Any]], Sample | None]  # how a fight goes, and for an estimate the games that this is from


def _seen_from(game: Game[Any], motives: Motives, state: Any, move: Move, outlook: Outlook) -> Outlook:
    return outlook.after_blows(*blow_discount_in_step(game, motives, state, move, game.after(state, move)))


class Searched:
    """The exact valuer. A turn is one move."""

    def __init__(self, game: Game[Any], motives: Motives, search: RoundSearch[Any] | Search[Any]) -> None:
        self._game, self._motives, self._search = game, motives, search
        self.outlook, self.choices = search.outlook, search.choices

    def prepare(self, progress: Progress | None, state: Any) -> None:
        """It is solved already."""

    def covers(self, state: Any) -> bool:
        """Whether `state` has been solved."""
        return self._search.covers(state) if isinstance(self._search, RoundSearch) else state in self._search.solved

    def turn(self, state: Any) -> list[Move]:
        """The best move."""
        return [self.choices(state)[0][0]]

    def after_turn(self, state: Any, moves: Sequence[Move]) -> Outlook:
        """How the game ends after these moves."""
        state, last = reduce(self._game.after, moves[:-1], state), moves[-1]
        return _seen_from(self._game, self._motives, state, last, self.outlook(self._game.after(state, last)))

    def course(self, by_round: bool, progress: Progress | None) -> Course:
        """How the fight goes under best play, over every way that it can go."""
        if isinstance(self._search, RoundSearch):
            return list(self._search.course()), None
        return follow(self._game, self._search, self._motives, by_round=by_round).rounds, None


class _Tried(NamedTuple):
    best: Move
    outlooks: dict[Move, Outlook]


class Practised:
    """The estimating valuer: both sides learn from practice games, and each move is then tried on the same dice."""

    def __init__(self, words: Words[Any], motives: Motives) -> None:
        self._words, self._game, self._motives = words, words.game, motives
        self._practice: Practice[Any] | None = None
        self._tried = lru_cache(1024)(self._try_moves)

    def practised(self, progress: Progress | None = None) -> Practice[Any]:
        """A quick policy, which is nearly as good as `choices`."""
        if self._practice is None:
            practice, rng = Practice(self._game, self._motives, self._words.round), Random(0)
            for tenth in range(10):
                part(progress, 0, 1)(tenth / 10)
                practice.practise(self._game.start(), PRACTICE // 10, rng)
            self._practice = practice
        return self._practice

    def prepare(self, progress: Progress | None, state: Any) -> None:
        """Play the practice games now."""
        self.practised(progress)

    def outlook(self, state: Any) -> Outlook:
        """The mean ending of many games from `state`."""
        if isinstance(self._game.mover(state), Side):
            return self.after_turn(state, self.turn(state))
        return _mean(_games(self.practised(), [state])[0])

    def turn(self, state: Any) -> list[Move]:
        """The move that did best."""
        return [self._tried(state).best]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        """The move of `turn`, as a `Policy` gives it."""
        return [(self._tried(state).best, 1.0)]

    def after_turn(self, state: Any, moves: Sequence[Move]) -> Outlook:
        """The mean ending of many games after these moves."""
        return self._tried(reduce(self._game.after, moves[:-1], state)).outlooks[moves[-1]]

    def course(self, by_round: bool, progress: Progress | None) -> Course:
        """How the fight goes, over a sample of games."""
        practice, rng = self.practised(part(progress, 0, 0.6)), Random(1)
        length = fmean(practice.play(self._game.start(), rng)[1] for _ in range(_LEAST_GAMES))
        games = max(100, int(round(PLAYED_OUT / length, -2)))
        followed = follow(self._game, practice, self._motives, games, by_round=by_round)
        return followed.rounds, sample_of(followed.outlook, games)

    def _try_moves(self, state: Any) -> _Tried:
        """The move that practice prefers, unless another does clearly better on the same dice."""
        game, practice = self._game, self.practised().copy()
        side, moves = Side(str(game.mover(state))), game.moves(state)
        practice.practise(state, FOR_A_DECISION, Random(0))
        games = _games(practice, [game.after(state, move) for move in moves])
        ends = {
            move: [_seen_from(game, self._motives, state, move, end) for end in own]
            for move, own in zip(moves, games, strict=True)
        }
        usual, motive = practice.choices(state)[0][0], self._motives[side]

        def sure_gain(move: Move) -> float:
            pairs = zip(ends[move], ends[usual], strict=True)
            gains = [end.value(side, motive, ANY_MARK) - other.value(side, motive, ANY_MARK) for end, other in pairs]
            return fmean(gains) - Z95 * stdev(gains) / math.sqrt(len(gains))

        return _Tried(max([usual, *moves], key=sure_gain), {move: _mean(own) for move, own in ends.items()})


class GameValuers:
    """The valuers for any `Game`. A side in `fixed` keeps to that policy in the exact solution.

    A search is always given `BUDGET`, since it serves the whole fight. For whoever waits it is given `LONG_BUDGET`.
    """

    def __init__(self, scenario: AnyScenario, fixed: Mapping[Side, Policy[Any]] | None = None) -> None:
        self._motives, self._fixed, words = scenario.motives, fixed, words_for(scenario.setup)
        self.fight = self.game = words.game
        self.estimate = Practised(words, scenario.motives)
        self._by_rounds = system_of(scenario.setup).alike_rounds
        self._whole, self._near_the_end = lru_cache(2)(self._solve_whole), lru_cache(64)(self._solve_from)

    def exact(self, state: Any, budget: Work) -> Searched:
        """The search from the start, or else one from `state`. It raises `TooLarge` if neither fits."""
        whole = self._whole(1 if budget.fits(BUDGET) else round(LONG_BUDGET.seconds / BUDGET.seconds))
        if isinstance(whole, Searched) and whole.covers(state):
            return whole
        if found := self._near_the_end(state):
            return found
        raise TooLarge(whole if isinstance(whole, str) else "too many positions follow from this one")

    def _solve_whole(self, budgets: int) -> Searched | str:
        """The solution from the start, or why there is none."""
        try:
            if self._by_rounds:
                rounds = cast(RoundGame[Any], self.game)
                search = RoundSearch(rounds, self._motives, self._fixed, graph.BUDGET * budgets)
                return Searched(self.game, self._motives, search)
            plain = Search(self.game, self._motives, self._fixed, MOST_POSITIONS * budgets)
            plain.outlook(self.game.start())
        except TooLarge as error:
            fit = error.rounds_that_fit if isinstance(error, graph.OverBudget) else 0
            fewer = f"`rounds={fit}`, which fits" if fit else "fewer rounds"
            return f"{error}. Try {fewer}, or fewer fighters or HP"
        return Searched(self.game, self._motives, plain)

    def _solve_from(self, state: Any) -> Searched | None:
        """A search of its own, so that whether it fits doesn't depend on what was asked before."""
        search = Search(self.game, self._motives, most_states=NEAR_THE_END)
        try:
            search.outlook(state)
        except TooLarge:
            return None
        return Searched(self.game, self._motives, search)

    def basis(self, exact: bool) -> Basis:
        """How either valuer gets its figures."""
        return EXACT if exact else _ESTIMATE


def _games(practice: Practice[Any], states: Sequence[Any]) -> list[list[Outlook]]:
    """As many games from each state, on the same dice."""
    ends: list[list[Outlook]] = [[] for _ in states]
    steps = 0
    while steps < FOR_A_DECISION or len(ends[0]) < _LEAST_GAMES:
        for state, own in zip(states, ends, strict=True):
            end, taken = practice.play(state, Random(len(own)))
            own.append(end)
            steps += taken
    return ends


def _mean(ends: Sequence[Outlook]) -> Outlook:
    return Outlook.mixed((end, 1 / len(ends)) for end in ends)
