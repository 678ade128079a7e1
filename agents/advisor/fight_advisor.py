"""The advisor for whole fights, which chooses between the exact tables and the evaluator."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from ...rules import Move
from ...rules.bhakashal.fight import Fight, Position
from ...solver.answer import Basis
from ...solver.bidding.endings import Endings
from ...solver.budget import EXACT_BUDGET, Work
from ...solver.fight.estimated.fight import EstimatedFight
from ...solver.fight.estimated.limits import unfamiliar
from ...solver.fight.exact.limits import cannot_solve, left_out
from ...solver.fight.exact.solved import SolvedFight
from ...solver.fight.solver import FightSolver
from ...solver.outlook import Outlook
from ...solver.playouts import Sample
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario, bhakashal_only
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame

_AT_ONCE = Work(0.3, 1.5e8)
# Time is allowed by the round, since whoever asks for a long fight expects to wait for it.
_BUDGET_A_ROUND = Work(15, 2e9)
_LEAST_ROUNDS = 4
_LEARNED = "a learned evaluator judges the fight, one step ahead"


def fight_budget(rounds: int, exact: bool = False) -> Work:
    """For the exact tables, when someone will wait for them."""
    return (EXACT_BUDGET if exact else _BUDGET_A_ROUND).part(max(_LEAST_ROUNDS, rounds))


class FightAdvisor:
    """Advice for any state of a scenario's engine, and a `Policy` for both sides. Threads may share it.

    Under simple effects it uses the exact tables if they can be had at once, or with `wait` in about a minute.
    With `exact` it works for longer, and raises `TooLarge` rather than estimate. With `estimate` it never uses them.
    """

    def __init__(self, scenario: AnyScenario, exact: bool = False, wait: bool = False, estimate: bool = False) -> None:
        self.scenario = bhakashal_only(scenario, "advice on a fight")
        self.fight = Fight(self.scenario.setup)
        self.game = SolvedGame(self.fight, scenario.motives)
        setup = self.fight.setup
        self._exact, self._solvable = (
            exact,
            not (estimate or setup.house_rules.effects == "full" or cannot_solve(setup)),
        )
        self._budget = fight_budget(setup.encounter.rounds, exact) if wait or exact else _AT_ONCE
        self._tables = lru_cache(maxsize=2)(self._tables_up_to)
        self._unfamiliar = unfamiliar(setup, scenario.motives)

    def _tables_up_to(self, tops: tuple[int, ...]) -> SolvedFight | None:
        tables = SolvedFight(self.fight, self.scenario.motives, tops)
        if (work := tables.work()).fits(self._budget):
            return tables
        if self._exact:
            raise TooLarge(
                f"solving this fight exactly would take about {work} or more, and the limit is {self._budget}. "
                "Use fewer grapplers, fewer HP or higher floors, or leave out `exact` for an estimate"
            )
        return None

    @cached_property
    def _estimate(self) -> EstimatedFight:
        return EstimatedFight(self.fight, self.scenario.motives)

    @property
    def solver(self) -> FightSolver:
        """The one that serves the fight's start."""
        return self._solver_for(self.fight.start())

    def _solver_for(self, state: Position) -> FightSolver:
        if self._solvable:
            setup = self.fight.setup
            healed = any(map(int.__gt__, state.hp, setup.hp))
            tables = self._tables(tuple(fighter.max_hp for fighter in setup.fighters) if healed else setup.hp)
            if tables and tables.covers(state):
                return tables
        return self._estimate

    def prepare(self, progress: Progress | None = None, state: Position | None = None) -> None:
        """Solve the exact tables now, if they are used: for the whole fight, or only from `state` on."""
        state = state or self.fight.start()
        if isinstance(tables := self._solver_for(state), SolvedFight):
            tables.prepare(progress, state)
        if progress:
            progress(1.0)

    def method(self, state: Position | None = None) -> Basis:
        """How advice for `state` is got; by default, for the start."""
        setup = self.fight.setup
        ignored = () if setup.house_rules.effects == "full" else left_out(setup)
        if isinstance(self._solver_for(state or self.fight.start()), SolvedFight):
            return Basis(True, left_out=ignored)
        return Basis(False, _LEARNED + self._caution(", so its chances may be further off"), left_out=ignored)

    def _caution(self, so: str) -> str:
        return f". It was not trained on {' or '.join(self._unfamiliar)}{so}" if self._unfamiliar else ""

    def outlook(self, state: Position) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""
        return self._solver_for(state).outlook(state)

    def after_turn(self, state: Position, moves: Sequence[Move]) -> Outlook:
        """How the fight ends after any legal turn."""
        return self._solver_for(state).after_turn(state, moves)

    def options(self, state: Position) -> list[tuple[Move, Outlook]]:
        """Each move of the solved game, and how the fight ends after it."""
        return [(move, self.after_turn(state, [move])) for move in self.game.moves(state)]

    def choices(self, state: Position) -> Sequence[tuple[Move, float]]:
        return self._solver_for(state).choices(state)

    def turn(self, state: Position) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        return self._solver_for(state).turn(state)

    def endings(self, state: Position) -> Endings:
        """How the fight goes on from each way that the bidding in `state` can end, below a floor too."""
        if state.bidding is None:
            raise ValueError("there is no bidding")
        return self._solver_for(state).endings(state)

    def played_out(self, progress: Progress | None = None, fights: int | None = None) -> tuple[Sample, Basis]:
        """The evaluator's own fights from the start: so many `fights`, or else enough for a margin of 2 points."""
        sample, played = self._estimate.played_out(self.fight.start(), progress, fights)
        method = f"{played:,} fights played by a learned evaluator, with most of their luck taken out"
        method += self._caution(", so it may play them poorly")
        return sample, self.method()._replace(exact=False, method=method, margin=sample.margin)
