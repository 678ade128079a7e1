"""Planning and running a sweep or a comparison. Every cell is checked before any is solved."""

import math
from collections.abc import Sequence
from itertools import product
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from ...agents.jobs import Job, run_jobs
from ...files.scenario import scenario_table
from ...files.sweep import MOST_CELLS, Cell, Figures, Question, Results
from ...files.tables import to_table
from ...rules import BadInput
from ...solver.scenario import AnyScenario
from ...solver.search import TooLarge
from .cells import check_question, expected_seconds, solve_cell
from .changes import Axis, Changes, changed, changes_text, read_axis, read_changes

_TIMED_CELLS = 12


class Plan(NamedTuple):
    """Cells that are known to be valid, and not too many."""

    kind: Literal["sweep", "compare"]
    scenario: AnyScenario
    question: Question
    cells: list[tuple[Changes, AnyScenario]]

    @property
    def unsolved(self) -> Results:
        """The results' shape, with no figures."""
        return Results(self.kind, self.scenario, self.question, tuple(Cell(each, None) for each, _ in self.cells))

    def run(self, workers: int | None = None, cluster: str | None = None, fresh: bool = False) -> Results:
        """A cell that fails stops no other. The arguments are those of `run_jobs`."""
        question = to_table(self.question)
        jobs = (
            Job(solve_cell, {"scenario": scenario_table(scenario), "question": question}, changes_text(changes))
            for changes, scenario in self.cells
        )
        outcomes = run_jobs(jobs, workers=workers, cluster=cluster, fresh=fresh, title=self.kind.capitalize())
        cells = (
            Cell(changes, None if outcome.error else Figures(**outcome.result), outcome.error)
            for (changes, _), outcome in zip(self.cells, outcomes, strict=True)
        )
        return Results(self.kind, self.scenario, self.question, tuple(cells))


def plan_sweep(scenario: AnyScenario, vary: Sequence[str], question: Question, hours: float = math.inf) -> Plan:
    """Every combination of the values in `vary`."""
    if not vary:
        raise BadInput("say what to vary, as in `vary=level=1..5` `vary=group=1..4`")
    axes = _axes(scenario, vary)
    shape = " × ".join(f"{axis.size:,}" for axis in axes)
    _check_size(math.prod(axis.size for axis in axes), f" ({shape})" if len(axes) > 1 else "")
    names = [axis.name for axis in axes]
    cells = [dict(zip(names, values, strict=True)) for values in product(*(axis.values() for axis in axes))]
    return _plan("sweep", scenario, question, cells, hours)


def plan_comparison(
    scenario: AnyScenario, vary: Sequence[str], together: Sequence[str], question: Question, hours: float = math.inf
) -> Plan:
    """The scenario as it is, then each value in `vary` alone, then each set of changes in `together`."""
    if not (vary or together):
        raise BadInput("say what to compare, as in `vary=bidding=open,single` or `with=bidding=single,tie=target`")
    axes = _axes(scenario, vary)
    _check_size(1 + sum(axis.size for axis in axes) + len(together), "")
    alone = [{axis.name: value} for axis in axes for value in axis.values()]
    plan = _plan("compare", scenario, question, [*alone, *(read_changes(scenario, each) for each in together)], hours)
    # A value that the scenario already has only names the baseline.
    usual = {name: value for changes, other in plan.cells if other == scenario for name, value in changes.items()}
    return plan._replace(cells=[(usual, scenario), *(cell for cell in plan.cells if cell[1] != scenario)])


def _axes(scenario: AnyScenario, vary: Sequence[str]) -> list[Axis]:
    axes = [read_axis(scenario, text) for text in vary]
    names = [axis.name for axis in axes]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadInput(f"`vary`: {twice} is given twice. List its values once, with commas between")
    return axes


def _check_size(cells: int, shape: str) -> None:
    if cells > MOST_CELLS:
        raise TooLarge(
            f"this grid has {cells:,} cells{shape}, and the limit is {MOST_CELLS:,}. Vary fewer things, or take "
            "longer steps, as in hp=4..40:4"
        )


def _plan(
    kind: Literal["sweep", "compare"], scenario: AnyScenario, question: Question, cells: Sequence[Changes], hours: float
) -> Plan:
    check_question(scenario, question)
    if (
        question.scope == "fight"
        and not (question.simulate or question.estimate)
        and any("effects" in changes for changes in cells)
    ):
        raise BadInput("an exact fight has simple effects. To vary effects, add `estimate` or `simulate=2000`")
    # A sample first, so that a grid too long to solve is not even checked.
    sample = Random(0).sample(cells, min(len(cells), _TIMED_CELLS))
    needed = len(cells) * fmean(expected_seconds(changed(scenario, each), question) for each in sample) / 3600
    if not needed <= hours:
        raise TooLarge(
            f"these {len(cells):,} cells would take about {needed:.2g} hours on two cores, and the limit is "
            f"{hours:g}. Vary fewer things, use fewer HP or rounds, or allow it with `hours={math.ceil(needed)}`"
        )
    return Plan(kind, scenario, question, [(changes, changed(scenario, changes)) for changes in cells])
