"""What `compare`, `sweep` and `results` share: their flags, and where their results go."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ..files.sweep import MOST_FIGHTS, Question, Results, results_text
from ..files.text import write_whole
from ..rules import BadInput, Side
from ..rules.errors import pick, printable
from ..rules.systems import system_of
from ..solver.scenario import AnyScenario
from .flags import with_flags
from .output import Writer, checked_ending

_PICTURES = (".png", ".svg", ".pdf")
_IN_A_CELL = ("--exact", "--rule", "--set")  # the flags that a cell's error can name
_VARY = (
    "A key and its values, as in level=1..5, target.hp=4..20:4, group=1..4 or bidding=open,single. A fighter's key "
    "with no side is the grapplers'. With no values, a house rule, a motive or story takes all of its own. Names "
    'that are joined by ; move together, as in "level=1..9; hp=6..54:6". Repeatable.'
)
_ACROSS = "The range over which the goal is to hold, written as for --vary. Repeatable."
_GOAL = "A result and its chance, as in held=60%. It ranks the combinations by their furthest miss across the range."
_OUT = (
    "Write it here too: .csv, .md, .txt, .json (which `results` opens), or a chart as .png, .svg or .pdf. Repeatable."
)
_MEASURE = "What a chart shows: a result such as held; or target_value, grapplers_hp_lost and the like."
_SCOPE = "Ask about the whole fight, or one contest. By default it is one contest, except for a swarm or mecha."
_SIMULATE = "Estimate from N whole fights, played with the scenario's own effects."

Vary = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUES", help=_VARY)]
Across = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUES", help=_ACROSS)]
Goal = Annotated[str | None, typer.Option(metavar="RESULT=CHANCE", help=_GOAL)]
WholeFight = Annotated[bool | None, typer.Option("--fight/--contest", help=_SCOPE, show_default=False)]
Held = Annotated[bool, typer.Option("--held", help="The target is already held when the contest starts.")]
Opens = Annotated[
    str | None, typer.Option(metavar="SIDE", help="Who spends first in the contest. Default: by initiative.")
]
Exact = Annotated[bool, typer.Option("--exact", help="Solve each cell exactly or mark it failed; never estimate.")]
Estimate = Annotated[bool, typer.Option("--estimate", help="Estimate every whole fight, as solve --estimate does.")]
Simulate = Annotated[int | None, typer.Option(min=1, max=MOST_FIGHTS, metavar="N", help=_SIMULATE)]
Hours = Annotated[float, typer.Option(min=0, metavar="H", help="Refuse work that would take longer.")]
Out = Annotated[list[Path] | None, typer.Option(metavar="FILE", help=_OUT)]
Measure = Annotated[str | None, typer.Option(metavar="NAME", help=_MEASURE)]


def read_question(
    scenario: AnyScenario,
    fight: bool | None,
    held: bool,
    opens: str | None,
    exact: bool,
    simulate: int | None,
    estimate: bool,
) -> Question:
    """What a sweep or a comparison asks of each scenario, from its flags."""
    whole = (not system_of(scenario.setup).bidding or bool(simulate) or estimate) if fight is None else fight
    opener = None if opens is None else Side(pick(opens, map(str, Side), "side for --opens"))
    return Question("fight" if whole else "contest", held, opener, exact, simulate, estimate)


class Output(NamedTuple):
    """Where a sweep's results go, and in what form."""

    files: list[Path]
    writer: Writer
    measure: str | None
    as_json: bool

    def checked(self, results: Results) -> "Output":
        """Find out what can't be written now, from `results` with no figures yet, and not after the work."""
        from ..reports.sweep.tables import measures_of

        endings = {checked_ending(path, (".csv", ".md", ".txt", ".json", *_PICTURES)) for path in self.files}
        for path in self.files:
            self.writer.check(path)
        if endings.intersection(_PICTURES):
            from ..reports.sweep.chart import check_chart

            check_chart(results)
        elif self.measure is not None:
            raise BadInput("--measure is for a chart. Add --out chart.png")
        return self._replace(measure=self.measure and pick(self.measure, measures_of(results), "--measure"))

    def give(self, results: Results) -> None:
        """The exit status is 1 if no cell was solved."""
        cells = (replace(each, error=each.error and with_flags(each.error, _IN_A_CELL)) for each in results.cells)
        results = replace(results, cells=tuple(cells))
        for path in self.files:
            if results.solved or path.suffix.lower() not in _PICTURES:
                with self.writer.writing(path):
                    self._write(path, results)
                typer.echo(f"Wrote {printable(path)}", err=True)
        print(results_text(results) if self.as_json else _laid_out(results, ".txt"), end="")
        if not results.solved:
            raise typer.Exit(1)

    def _write(self, path: Path, results: Results) -> None:
        from ..reports.spreadsheet import write_csv
        from ..reports.sweep.tables import results_rows

        if (ending := path.suffix.lower()) == ".csv":
            write_csv(path, *results_rows(results))
        elif ending in _PICTURES:
            from ..reports.charts import picture
            from ..reports.sweep.chart import results_chart

            write_whole(path, picture(results_chart(results, self.measure), ending[1:]))
        else:
            write_whole(path, results_text(results) if ending == ".json" else _laid_out(results, ending))


def _laid_out(results: Results, ending: str) -> str:
    """As .md or .txt: the best few combinations if there is a goal, and otherwise every cell."""
    from ..reports.sweep.goal import goal_markdown, goal_table
    from ..reports.sweep.tables import results_markdown, results_table

    markdown, text = (goal_markdown, goal_table) if results.goal else (results_markdown, results_table)
    return (markdown if ending == ".md" else text)(results)
