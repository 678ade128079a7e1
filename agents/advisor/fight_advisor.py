"""The advisor for whole fights, which chooses between the exact solution and an estimate."""

import logging
import threading
from collections.abc import Sequence
from functools import cached_property
from time import monotonic
from typing import NamedTuple

from ...rules import Move
from ...rules.bhakashal.fight import State, sheet
from ...solver.bidding.endings import Endings
from ...solver.bidding.estimate import METHOD
from ...solver.budget import EXACT_BUDGET, Work
from ...solver.fight.exact.solution import Progress
from ...solver.fight.exact.solved import SolvedFight
from ...solver.fight.lookahead import Lookahead
from ...solver.fight.rough import RoughFight
from ...solver.outlook import Outlook
from ...solver.scenario import AnyScenario, bhakashal_only
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame

_log = logging.getLogger(__name__)

# Time is allowed by the round, since whoever asks for a long fight expects to wait for it.
_BUDGET_A_ROUND = Work(15, 2e9)
_LEAST_ROUNDS = 4
_SPARE_SECONDS = 8  # worth spending so that healing never means solving again
_SECONDS_BETWEEN_NOTICES = 2


class Cancelled(Exception):
    """The solving was called off. What was solved by then is kept."""


class Method(NamedTuple):
    """How an answer was got."""

    estimated: str | None = None  # in what way it is an estimate, if it is one

    @property
    def exact(self) -> bool:
        return self.estimated is None

    @property
    def how(self) -> str:
        """One plain clause."""
        return "exact for the whole fight" if self.exact else f"an estimate: {self.estimated}"


_FULL = Method("the fight is solved for simple effects, and a condition counts for one contest")
_OVERRULED = Method("the GM's changes count only for the next rolls")
_SHORTENED = Method(METHOD)
_ROUGH = Method("the fight is too large to solve, so later contests are judged from sampled rolls")


def fight_budget(rounds: int, exact: bool = False) -> Work:
    return (EXACT_BUDGET if exact else _BUDGET_A_ROUND).part(max(_LEAST_ROUNDS, rounds))


def notices(doing: str) -> Progress:
    """Progress as lines in the log, once the work has turned out to be long."""
    due = monotonic() + _SECONDS_BETWEEN_NOTICES / 2

    def notice(share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _SECONDS_BETWEEN_NOTICES
            _log.info("%s: %.0f%%", doing, 100 * share)

    return notice


class FightAdvisor:
    """Advice for any state of a scenario's engine, and a `Policy` for both sides. Threads may share it.

    It solves whatever a question needs. With `exact` it works longer, and raises `TooLarge` rather than estimate.
    """

    def __init__(self, scenario: AnyScenario, exact: bool = False) -> None:
        self.scenario = bhakashal_only(scenario, "advice on a fight")
        self.fight = self.scenario.setup.fight()
        self.game = SolvedGame(self.fight, scenario.motives)
        self._exact = exact
        self._budget = fight_budget(self.fight.setup.encounter.rounds, exact)
        self._healed: Lookahead | None = None

    def _solver_up_to(self, tops: tuple[int, ...]) -> Lookahead:
        fight, motives = self.fight, self.scenario.motives
        needed = SolvedFight(fight, motives, tops)
        if not (work := needed.work()).fits(self._budget):
            if not self._exact:
                return self._rough
            raise TooLarge(
                f"solving this fight exactly would take about {work} or more, and the limit is {self._budget}. "
                "Use fewer grapplers, fewer HP or higher floors, or leave out --exact for an estimate"
            )
        most = tuple(fighter.max_hp for fighter in fight.setup.fighters)
        spare = Work(max(_SPARE_SECONDS, 1.5 * work.seconds), _BUDGET_A_ROUND.memory / 2)
        return whole if most != tops and (whole := SolvedFight(fight, motives, most)).work().fits(spare) else needed

    @cached_property
    def _rough(self) -> RoughFight:
        return RoughFight(self.fight, self.scenario.motives)

    @cached_property
    def solver(self) -> Lookahead:
        """The one that serves the fight from its start."""
        return self._solver_up_to(self.fight.setup.hp)

    def _solver_for(self, state: State) -> Lookahead:
        for solver in (self.solver, self._healed):
            if solver and (not isinstance(solver, SolvedFight) or solver.covers(state.hp)):
                return solver
        self._healed = self._solver_up_to(tuple(map(max, state.hp, self.fight.setup.hp)))
        return self._healed

    @property
    def ready(self) -> bool:
        """Whether it is solved already, in memory or on disk."""
        return self.solver.ready

    def prepare(
        self, progress: Progress | None = None, cancel: threading.Event | None = None, state: State | None = None
    ) -> None:
        """Solve now, for the whole fight or only from `state` on.

        `progress` is told the share that is done, and setting `cancel` raises `Cancelled`.
        """

        def on_the_way(share: float) -> None:
            if cancel and cancel.is_set():
                raise Cancelled
            if progress:
                progress(share)

        state = state or self.fight.start()
        self._solver_for(state).prepare(on_the_way, state)
        if progress:
            progress(1.0)

    def method(self, state: State | None = None) -> Method:
        """How advice for `state` is got; by default, for the start."""
        state = state or self.fight.start()
        solver = self._solver_for(state)
        if not isinstance(solver, SolvedFight):
            return _ROUGH
        if state.now.bidding and not solver.bids_exactly(state.now.bidding):
            return _SHORTENED
        return _FULL if sheet.full(self.fight.setup) else _OVERRULED if state.marks else Method()

    def outlook(self, state: State) -> Outlook:
        """How the fight ends from any state, a roll or the end included."""
        return self._solver_for(state).outlook(state)

    def options(self, state: State) -> list[tuple[Move, Outlook]]:
        """Each move of the solved game, and how the fight ends after it."""
        return self._solver_for(state).options(state)

    def choices(self, state: State) -> Sequence[tuple[Move, float]]:
        return self._solver_for(state).choices(state)

    def turn(self, state: State) -> list[Move]:
        """The best move; or every point of the best bid or top-up, with the closing pass if the engine asks for one."""
        return self._solver_for(state).turn(state)

    def endings(self, state: State) -> Endings:
        """How the fight goes on from each way that the bidding in `state` can end."""
        if state.now.bidding is None:
            raise ValueError("there is no bidding")
        return self._solver_for(state).endings(state, state.now.bidding)
