"""The advisor for any system: exact where the game is small, and otherwise an estimate from practice games."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, reduce
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple, cast

from ...rules import Move, Policy, Side
from ...rules.rounds import RoundGame
from ...rules.systems import system_of, words_for
from ...solver.answer import EXACT, Basis
from ...solver.outlook import ANY_MARK, Z95, Outlook, unminded_in_step
from ...solver.playouts import Round, Sample, follow, sample_of
from ...solver.practice import Practice
from ...solver.progress import Progress, part
from ...solver.rounds import graph
from ...solver.rounds.search import RoundSearch
from ...solver.scenario import AnyScenario
from ...solver.search import Search, TooLarge

# Work is counted in positions, or in moves and rolls played: a few seconds, and half of one for a decision.
MOST_POSITIONS = 150_000  # for a game with no faster solver; five times as many with `exact`
NEAR_THE_END = 1_500  # positions: so few are searched even in a game that is too large
PRACTICE = 160_000
PLAYED_OUT = 100_000
FOR_A_DECISION = 10_000  # of practice from there, and as many again to try each move out
_LEAST_GAMES = 30
_ESTIMATE = Basis(False, "the game is too large to solve, so moves are judged by playing it out many times")


class _Tried(NamedTuple):
    best: Move
    options: list[tuple[Move, Outlook]]


class GameAdvisor:
    """An `Advisor` that knows only the `Game` interface. A side in `fixed` keeps to that policy in the exact solution.

    It always waits for an exact solution that fits, so `wait` changes nothing.
    """

    def __init__(
        self,
        scenario: AnyScenario,
        exact: bool = False,
        wait: bool = False,
        estimate: bool = False,
        fixed: Mapping[Side, Policy[Any]] | None = None,
    ) -> None:
        self.scenario, self.words = scenario, words_for(scenario.setup)
        self.fight = self.game = self.words.game
        self._rounds = cast(RoundGame[Any], self.game) if system_of(scenario.setup).alike_rounds else None
        self._exact, self._estimate, self._fixed = exact, estimate, fixed
        self._practice: Practice[Any] | None = None
        self._solution_from = lru_cache(64)(self._solve_from)
        self._tried = lru_cache(1024)(self._try_moves)

    @cached_property
    def _whole(self) -> RoundSearch[Any] | Search[Any] | None:
        """The exact solution from the start, if it fits."""
        motives, most = self.scenario.motives, 5 if self._exact else 1
        try:
            if self._rounds:
                return RoundSearch(self._rounds, motives, self._fixed, graph.BUDGET * most)
            search = Search(self.game, motives, self._fixed, MOST_POSITIONS * most)
            search.outlook(self.game.start())
        except TooLarge as error:
            if not self._exact:
                return None
            rounds = error.rounds_that_fit if isinstance(error, graph.OverBudget) else 0
            fewer = f"`rounds={rounds}`, which fits" if rounds else "fewer rounds"
            raise TooLarge(
                f"{error}. Try {fewer}; fewer fighters or HP; or leave out `exact` for an estimate"
            ) from None
        return search

    def _solve_from(self, state: Any) -> RoundSearch[Any] | Search[Any] | None:
        if self._estimate:
            return None
        whole = self._whole
        if whole and (whole.covers(state) if isinstance(whole, RoundSearch) else state in whole.solved):
            return whole
        # A search of its own, so that whether it fits doesn't depend on what was asked before.
        search = Search(self.game, self.scenario.motives, most_states=NEAR_THE_END)
        try:
            search.outlook(state)
        except TooLarge:
            return None
        return search

    def practised(self, progress: Progress | None = None) -> Practice[Any]:
        """A quick policy, which is nearly as good as an estimate's `choices`."""
        if self._practice is None:
            practice, rng = Practice(self.game, self.scenario.motives, self.words.round), Random(0)
            for tenth in range(10):
                part(progress, 0, 1)(tenth / 10)
                practice.practise(self.game.start(), PRACTICE // 10, rng)
            self._practice = practice
        return self._practice

    def prepare(self, progress: Progress | None = None) -> None:
        if not self.method().exact:
            self.practised(progress)

    def method(self, state: Any = None) -> Basis:
        return EXACT if self._solution_from(self.game.start() if state is None else state) else _ESTIMATE

    def outlook(self, state: Any) -> Outlook:
        if solution := self._solution_from(state):
            return solution.outlook(state)
        if isinstance(self.game.mover(state), Side):
            tried = self._tried(state)
            return dict(tried.options)[tried.best]
        return _mean(_games(self.practised(), [state])[0])

    def options(self, state: Any) -> list[tuple[Move, Outlook]]:
        if not (solution := self._solution_from(state)):
            return self._tried(state).options
        return [
            (move, self._seen_from(state, move, solution.outlook(self.game.after(state, move))))
            for move in self.game.moves(state)
        ]

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        solution = self._solution_from(state)
        return solution.choices(state) if solution else [(self._tried(state).best, 1.0)]

    def turn(self, state: Any) -> list[Move]:
        return [self.choices(state)[0][0]]

    def after_turn(self, state: Any, moves: Sequence[Move]) -> Outlook:
        *earlier, last = moves
        return dict(self.options(reduce(self.game.after, earlier, state)))[last]

    def course(self, progress: Progress | None = None) -> tuple[list[Round[Any]], Sample | None]:
        """How the fight goes from its start, and for an estimate the games that it is from.

        A game whose rounds are not alike is told as one round.
        """
        start, motives = self.game.start(), self.scenario.motives
        solution = self._solution_from(start)
        if isinstance(solution, RoundSearch):
            return list(solution.course()), None
        if solution:
            return follow(self.game, solution, motives, by_round=self._rounds is not None).rounds, None
        practice, rng = self.practised(part(progress, 0, 0.6)), Random(1)
        length = fmean(practice.play(start, rng)[1] for _ in range(_LEAST_GAMES))
        games = max(100, int(round(PLAYED_OUT / length, -2)))
        followed = follow(self.game, practice, motives, games, by_round=self._rounds is not None)
        return followed.rounds, sample_of(followed.outlook, games)

    def _seen_from(self, state: Any, move: Move, outlook: Outlook) -> Outlook:
        later = self.game.after(state, move)
        return outlook.after_blows(*unminded_in_step(self.game, self.scenario.motives, state, move, later))

    def _try_moves(self, state: Any) -> _Tried:
        """The move that practice prefers, unless another does clearly better on the same dice."""
        side, moves, practice = Side(str(self.game.mover(state))), self.game.moves(state), self.practised().copy()
        practice.practise(state, FOR_A_DECISION, Random(0))
        games = _games(practice, [self.game.after(state, move) for move in moves])
        ends = {
            move: [self._seen_from(state, move, end) for end in own] for move, own in zip(moves, games, strict=True)
        }
        usual, motive = practice.choices(state)[0][0], self.scenario.motives[side]

        def sure_gain(move: Move) -> float:
            pairs = zip(ends[move], ends[usual], strict=True)
            gains = [end.value(side, motive, ANY_MARK) - other.value(side, motive, ANY_MARK) for end, other in pairs]
            return fmean(gains) - Z95 * stdev(gains) / math.sqrt(len(gains))

        return _Tried(max([usual, *moves], key=sure_gain), [(move, _mean(own)) for move, own in ends.items()])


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
