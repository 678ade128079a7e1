"""The valuers of a Bhakashal fight: the exact tables, and the evaluator."""

from functools import cached_property, lru_cache

from ...rules.bhakashal.fight import Fight, Position
from ...solver.answer import Basis
from ...solver.budget import ADVICE_BUDGET, Work
from ...solver.fight.estimated.fight import EstimatedFight
from ...solver.fight.estimated.limits import unfamiliar
from ...solver.fight.exact.limits import cannot_solve, left_out
from ...solver.fight.exact.solved import SolvedFight
from ...solver.fight.solver import FightSolver
from ...solver.playouts import Sample
from ...solver.progress import Progress
from ...solver.scenario import AnyScenario, bhakashal_only
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame

_LEAST_ROUNDS = 4


def fight_budget(rounds: int, budget: Work) -> Work:
    """The work that the exact tables may take. Whoever waits at all expects to wait longer for a longer fight."""
    return budget if budget.fits(ADVICE_BUDGET) else budget.part(max(_LEAST_ROUNDS, rounds))


class FightValuers:
    """A Bhakashal fight's valuers: the exact tables, which serve only simple effects, and the evaluator."""

    def __init__(self, scenario: AnyScenario) -> None:
        self.scenario = bhakashal_only(scenario, "advice on a fight")
        self.fight = Fight(self.scenario.setup)
        self.game = SolvedGame(self.fight, scenario.motives)
        self._tables = lru_cache(maxsize=2)(self._tables_up_to)
        setup = self.fight.setup
        self._unsolved = (*cannot_solve(setup), *["full effects"] * (setup.house_rules.effects == "full"))
        self._unfamiliar = unfamiliar(setup, scenario.motives)

    @cached_property
    def estimate(self) -> EstimatedFight:
        """The evaluator."""
        return EstimatedFight(self.fight, self.scenario.motives)

    def _tables_up_to(self, tops: tuple[int, ...]) -> tuple[SolvedFight, Work]:
        tables = SolvedFight(self.fight, self.scenario.motives, tops)
        return tables, tables.work()

    def exact(self, state: Position, budget: Work) -> FightSolver:
        """The exact tables. It raises `TooLarge` unless they cover `state` and fit `budget`."""
        if self._unsolved:
            raise TooLarge(f"there is no exact solver for a fight with {', '.join(self._unsolved)}")
        setup = self.fight.setup
        healed = any(map(int.__gt__, state.hp, setup.hp))
        tables, work = self._tables(tuple(fighter.max_hp for fighter in setup.fighters) if healed else setup.hp)
        work.check(fight_budget(setup.encounter.rounds, budget), "Use fewer grapplers, fewer HP or higher floors")
        if not tables.covers(state):
            raise TooLarge("the exact tables don't cover this position")
        return tables

    def basis(self, exact: bool) -> Basis:
        """How either valuer gets its figures."""
        setup = self.fight.setup
        ignored = () if setup.house_rules.effects == "full" else left_out(setup)
        learned = "a learned evaluator judges the fight" + self._caution(", so its chances may be further off")
        return Basis(True, left_out=ignored) if exact else Basis(False, learned, None, ignored, self._unfamiliar)

    def _caution(self, so: str) -> str:
        return f". It was not trained on {' or '.join(self._unfamiliar)}{so}" if self._unfamiliar else ""

    def played_out(self, progress: Progress | None = None, fights: int | None = None) -> tuple[Sample, Basis]:
        """The evaluator's own fights from the start: so many `fights`, or else enough for a margin of 2 points."""
        sample, played = self.estimate.played_out(self.fight.start(), progress, fights)
        method = f"{played:,} fights played by a learned evaluator, with most of their luck taken out"
        method += self._caution(", so it may play them poorly")
        return sample, self.basis(False)._replace(method=method, margin=sample.margin)
