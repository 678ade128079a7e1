"""Planning and running a sweep or a comparison. Every cell is checked before any is solved."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random
from statistics import fmean
from typing import NamedTuple

from ...agents.jobs import Job, run_jobs
from ...files.scenario import scenario_table
from ...files.sweep import MOST_CELLS, Cell, Figures, Question, Results
from ...files.tables import to_table
from ...rules import BadInput
from ...rules.systems import system_of
from ...solver.scenario import AnyScenario
from ...solver.search import TooLarge
from .cells import assumed_in, check_question, expected_seconds, solve_cell, with_fewer_fights
from .changes import Axis, Changes, changed, changes_text, read_axis, read_changes, read_goal
from .contenders import FIGHTS, search, shares

_TIMED_CELLS = 12


class Plan(NamedTuple):
    """Cells that are known to be valid, and not too many."""

    unsolved: Results  # with no figures
    scenarios: list[AnyScenario]  # one for each cell

    def run(self, workers: int | None = None, cluster: str | None = None, fresh: bool = False) -> Results:
        """A cell that fails stops no other. The arguments are those of `run_jobs`."""
        results, run = self.unsolved, partial(run_jobs, workers=workers, cluster=cluster, fresh=fresh)
        question = to_table(results.question)

        def solve(fights: dict[int, int | None], title: str) -> Results:
            nonlocal results
            cells = list(results.cells)
            jobs = (
                Job(
                    solve_cell,
                    {"scenario": scenario_table(self.scenarios[place]), "question": question, "fights": count},
                    changes_text(cells[place].changes),
                )
                for place, count in fights.items()
            )
            for place, (_, found, error) in zip(fights, run(jobs, title=title), strict=True):
                cells[place] = replace(cells[place], figures=None if error else Figures(**found), error=error)
            results = replace(results, cells=tuple(cells))
            return results

        if results.goal and _may_be_rough(results):
            return search(results, solve)
        return solve(dict.fromkeys(range(len(results.cells))), results.kind.capitalize())


def _may_be_rough(results: Results) -> bool:
    """Whether cells far from the goal can do with fewer fights than the question would take."""
    question = results.question
    return system_of(results.scenario.setup).bidding and question in (
        Question("fight"),
        Question("fight", estimate=True),
    )


def plan_sweep(
    scenario: AnyScenario,
    vary: Sequence[str],
    question: Question,
    hours: float = math.inf,
    across: Sequence[str] = (),
    goal: str | None = None,
) -> Plan:
    """Every combination of the values in `vary`, at every step of `across`. A `goal`, as `held=60%`, ranks them."""
    if not (vary or across):
        raise BadInput("say what to vary, as in `vary=level=1..5` `vary=group=1..4`")
    axes = _axes(scenario, vary, across)
    shape = " × ".join(f"{axis.size:,}" for axis in axes)
    _check_size(math.prod(axis.size for axis in axes), f" ({shape})" if len(axes) > 1 else "")
    steps = product(*(axis.steps() for axis in axes))
    cells = [{name: value for step in each for name, value in step.items()} for each in steps]
    linked = tuple(axis.names for axis in axes if axis.names[1:])
    ranged = tuple(name for axis in axes[len(vary) :] for name in axis.names)
    results = Results("sweep", scenario, question, (), linked, ranged)
    check_question(scenario, question)
    if goal is not None:
        results = replace(results, goal=read_goal(goal, results.result_names.values()))
    return _plan(results, cells, hours, math.prod(axis.size for axis in axes[: len(vary)]))


def plan_comparison(
    scenario: AnyScenario, vary: Sequence[str], together: Sequence[str], question: Question, hours: float = math.inf
) -> Plan:
    """The scenario as it is, then each value in `vary` alone, then each set of changes in `together`."""
    if not (vary or together):
        raise BadInput("say what to compare, as in `vary=bidding=open,single` or `with=bidding=single,tie=target`")
    axes = _axes(scenario, vary)
    _check_size(1 + sum(axis.size for axis in axes) + len(together), "")
    cells = [*(step for axis in axes for step in axis.steps()), *(read_changes(scenario, each) for each in together)]
    check_question(scenario, question)
    results, scenarios = _plan(Results("compare", scenario, question, ()), cells, hours, len(cells))
    # A value that the scenario already has only names the baseline.
    pairs = list(zip(results.cells, scenarios, strict=True))
    usual = {name: value for cell, other in pairs if other == scenario for name, value in cell.changes.items()}
    kept = [(_cell(results, usual, scenario), scenario), *(pair for pair in pairs if pair[1] != scenario)]
    return Plan(replace(results, cells=tuple(cell for cell, _ in kept)), [each for _, each in kept])


def _axes(scenario: AnyScenario, vary: Sequence[str], across: Sequence[str] = ()) -> list[Axis]:
    axes = [*(read_axis(scenario, text) for text in vary), *(read_axis(scenario, text, "across") for text in across)]
    names = [name for axis in axes for name in axis.names]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise BadInput(f"{twice} is given twice. List its values once, with commas between")
    return axes


def _check_size(cells: int, shape: str) -> None:
    if cells > MOST_CELLS:
        raise TooLarge(
            f"this grid has {cells:,} cells{shape}, and the limit is {MOST_CELLS:,}. Vary fewer things, or take "
            "longer steps, as in hp=4..40:4"
        )


def _seconds(results: Results, scenario: AnyScenario, combinations: int) -> float:
    """For the average cell. With a goal, only some get each number of fights."""
    question = results.question
    if not (results.goal and _may_be_rough(results)) or with_fewer_fights(scenario, question, 1) == question:
        return expected_seconds(scenario, question)
    each = (expected_seconds(scenario, replace(question, simulate=fights)) for fights in FIGHTS)
    return sum(share * seconds for share, seconds in zip(shares(combinations), each, strict=True))


def _plan(results: Results, cells: Sequence[Changes], hours: float, combinations: int) -> Plan:
    """`results` has all but its cells."""
    scenario, question = results.scenario, results.question
    if question.scope == "fight" and question.exact and any("effects" in changes for changes in cells):
        raise BadInput("an exact fight has simple effects. To vary effects, leave out `exact`")
    # A sample first, so that a grid too long to solve is not even checked.
    sample = Random(0).sample(cells, min(len(cells), _TIMED_CELLS))
    needed = len(cells) * fmean(_seconds(results, changed(scenario, each), combinations) for each in sample) / 3600
    if not needed <= hours:
        raise TooLarge(
            f"these {len(cells):,} cells would take about {needed:.2g} hours on two cores, and the limit is "
            f"{hours:g}. Vary fewer things, use fewer HP or rounds, or allow it with `hours={math.ceil(needed)}`"
        )
    scenarios = [changed(scenario, changes) for changes in cells]
    return Plan(replace(results, cells=tuple(map(partial(_cell, results), cells, scenarios))), scenarios)


def _cell(results: Results, changes: Changes, scenario: AnyScenario) -> Cell:
    return Cell(changes, None, None, assumed_in(scenario, changes, results.scenario, results.question))
