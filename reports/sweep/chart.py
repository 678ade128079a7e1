"""The chart that suits a result: bars, lines or heat maps, with a panel for each value of any further names."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import FigureBase

from ...files.sweep import STAKES, Cell, Results, Value
from ...rules import BadInput, Result
from .. import charts
from ..charts import Chart, ChartLine, short
from ..designer.changes import Changes, changes_text
from ..words import number
from .goal import best, goal_text, verdict
from .tables import assumed, cell_name, figure_text, giving_up, heading, is_chance, measure_name, stake_varies

_MOST_PANELS, _MOST_BARS, _MOST_TICKS, _MOST_LINES = 24, 60, 20, 4
_MOST_NUMBERED = (14, 30)  # a heat map's columns and rows that have room for their figures
_MOST_STEPS = 12  # that are labelled across a goal's range
_WIDTH = 6.8
_LETTERS_AN_INCH = 17

Varied = Mapping[str, Sequence[Value]]


class _Grid(NamedTuple):
    """One measure of a sweep. The first name runs across, and the second is the lines or the rows."""

    cells: Mapping[frozenset[tuple[str, Value]], Cell]
    varied: Varied
    measure: str

    def row(self, others: Changes) -> tuple[list[float], list[bool]]:
        """The figures across, and which are estimates."""
        name, values = next(iter(self.varied.items()))
        cells = (self.cells.get(frozenset({**others, name: value}.items())) for value in values)
        found = [cell and cell.figures for cell in cells]
        rough = [bool(each and not each.exact) for each in found]
        return [each.measures[self.measure] if each else math.nan for each in found], rough


def _moving(varied: Varied) -> Varied:
    """The names with more than one value, those with numbers first."""
    moving = [(name, values) for name, values in varied.items() if len(values) > 1]
    return dict(sorted(moving, key=lambda pair: not _numbers(pair[1])))


def _numbers(values: Sequence[Value]) -> bool:
    return not any(isinstance(value, str) for value in values)


def _as_bars(results: Results) -> bool:
    moving = _moving(results.varied)
    return results.kind == "compare" or not moving or (len(moving) == 1 and not _numbers(*moving.values()))


def _joined(results: Results) -> Results:
    """With one name for those that are linked. It has the first one's values, if they tell the steps apart."""
    cells = [dict(cell.changes) for cell in results.cells]
    for names in results.linked:
        steps = [tuple(changes[name] for name in names) for changes in cells]
        by_first = len({step[0] for step in steps}) == len(set(steps))
        label = f"{names[0]} (with {', '.join(names[1:])})" if by_first else ", ".join(names)
        for place, step in enumerate(steps):
            value = step[0] if by_first else ", ".join(map(str, step))
            pairs = ((label, value) if each[0] in names else each for each in cells[place].items())
            cells[place] = dict(pairs)
    joined = (replace(cell, changes=changes) for cell, changes in zip(results.cells, cells, strict=True))
    return replace(results, cells=tuple(joined), linked=())


def check_chart(results: Results) -> None:
    """Refuse a chart that could not be read."""
    if results.goal:
        return
    results = _joined(results)
    if _as_bars(results) and (cells := len(results.cells)) > _MOST_BARS:
        raise BadInput(f"a chart has room for {_MOST_BARS} bars, and this has {cells:,}. Write a table instead")
    panels = math.prod(map(len, [*_moving(results.varied).values()][2:]))
    if results.kind == "sweep" and panels > _MOST_PANELS:
        raise BadInput(
            f"a chart has room for {_MOST_PANELS} panels, and this needs {panels:,}: one for each combination past "
            "the first two that are varied. Put the longest first, or write a table instead"
        )


def results_chart(results: Results, measure: str | None = None) -> Chart:
    """Without `measure`, it shows every result where there is room, and otherwise the grapplers' win."""
    if results.goal:
        return _framed(results, _contenders(results, measure or results.goal.result))
    if _as_bars(joined := _joined(results)):
        return _framed(results, _bars(results, measure))
    varied = _moving(joined.varied)
    cells = {frozenset((name, cell.changes[name]) for name in varied): cell for cell in joined.cells}
    grid = _Grid(cells, varied, measure or results.result_names[Result.HELD])
    return _framed(results, _panels(grid) if len(varied) > 1 else _curves(results, grid, measure))


def _framed(results: Results, chart: Chart) -> Chart:
    """With its title above, and below what it rests on, since a picture travels alone."""
    estimates, failed = sum(not each.exact for each in results.solved), len(results.cells) - len(results.solved)
    basis = f"Estimates, marked ~ or hollow: {estimates} of {len(results.cells)}." if estimates else "All exact."
    fixed = changes_text({name: own[0] for name, own in results.varied.items() if len(own) == 1})
    notes = [*giving_up(results), basis, *[f"Failed, and left blank: {failed}."] * bool(failed)]
    notes = [f"Goal: {goal_text(results)}.", verdict(results), *notes] if results.goal else notes
    notes += assumed(results, "a stake that varies")
    notes += _stakes(results)
    notes += [f"Throughout: {fixed}."] * bool(fixed and results.kind == "sweep")
    lines = textwrap.wrap(" ".join(notes), int(chart.width * _LETTERS_AN_INCH))
    foot = 0.1 + 0.14 * len(lines)

    def draw(figure: FigureBase) -> None:
        figure.suptitle(short(heading(results), 75), fontweight="bold")
        above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=[chart.height, foot]).flat
        chart.draw(above)
        below.text(0.01, 0.5, "\n".join(lines), fontsize=7.5, va="center")

    return Chart(draw, chart.height + foot + 0.3, chart.width)


def _stakes(results: Results) -> list[str]:
    """The range of each stake that is not the scenario's throughout."""
    notes = []
    for name, side in STAKES.items():
        if stake_varies(results, name):
            stakes = [float(cell.assumed[name]) for cell in results.cells if cell.assumed]
            notes.append(
                f"Stake for the {side}: {' to '.join(dict.fromkeys(map(number, (min(stakes), max(stakes)))))} HP."
            )
    return notes


def _label(measure: str) -> str:
    return f"Chance: {measure}" if is_chance(measure) else f"{measure_name(measure)} (HP)"


def _bars(results: Results, measure: str | None) -> Chart:
    names = results.result_names
    solved = [(short(cell_name(results, cell), 70), cell.figures) for cell in results.cells if cell.figures]
    rows = [(name if figures.exact else f"{name} ~", figures) for name, figures in solved]

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        if measure is None:
            shares = [(name, {result: own.p[key] for result, key in names.items()}) for name, own in rows]
            charts.draw_shares(axes, shares, {result: measure_name(name) for result, name in names.items()}, "Chance")
            return
        figures = [own.measures[measure] for _, own in rows]
        bars = axes.barh(range(len(rows)), figures, 0.6, color=charts.PALETTE[0])
        axes.bar_label(bars, [figure_text(measure, own.measures[measure], own.exact) for _, own in rows], padding=3)
        axes.set_yticks(range(len(rows)), [textwrap.fill(name, 30) for name, _ in rows])
        axes.set(xlabel=_label(measure), ylim=(len(rows) - 0.5, -0.5), xmargin=0.15)
        if is_chance(measure):
            charts.as_percent(axes.xaxis)

    return Chart(draw, charts.shares_height(len(rows)), _WIDTH)


def _contenders(results: Results, measure: str) -> Chart:
    """A line across the range for each of the best combinations."""
    goal, shown = results.goal, best(results)
    steps = [*dict.fromkeys(tuple(cell.changes[name] for name in results.across) for cell in results.cells)]
    lines = []
    for rank, (each, colour) in enumerate(zip(shown, charts.PALETTE, strict=False), start=1):
        found = [figures for place in each.places if (figures := results.cells[place].figures)]
        label = short(f"{rank}. {changes_text(each.changes) or 'As given'}", 90)
        lines.append(
            ChartLine(label, [own.measures[measure] for own in found], colour, [not own.exact for own in found])
        )

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        charts.draw_lines(axes, range(len(steps)), lines)
        ticks = range(0, len(steps), math.ceil(len(steps) / _MOST_STEPS))
        axes.set_xticks(ticks, ["\n".join(short(value, 10) for value in steps[at]) for at in ticks])
        axes.set(xlabel=short(", ".join(results.across), 90), ylabel=_label(measure))
        if is_chance(measure):
            axes.set_ylim(-0.02, 1.02)
            charts.as_percent(axes.yaxis)
        if goal and measure == goal.result:
            axes.axhline(goal.chance, color=charts.GREY, linewidth=1, linestyle="--", label="The goal", zorder=1)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center")

    return Chart(draw, 4.2 + 0.15 * len(results.across), _WIDTH)


def _curves(results: Results, grid: _Grid, measure: str | None) -> Chart:
    shown = {name: charts.RESULT_COLOURS[result] for result, name in results.result_names.items()}
    lines = []
    for name, colour in ({measure: charts.PALETTE[0]} if measure else shown).items():
        figures, rough = grid._replace(measure=name).row({})
        lines.append(ChartLine(measure_name(name), figures, colour, rough))

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        _draw_lines(axes, grid, lines)
        if measure is None:
            axes.set_ylabel("Chance")
            charts.legend(axes)

    return Chart(draw, 3.6, _WIDTH)


def _draw_lines(axes: Axes, grid: _Grid, lines: Sequence[ChartLine]) -> None:
    name, values = next(iter(grid.varied.items()))
    order = np.argsort(values)
    rising = [
        line._replace(values=[line.values[at] for at in order], estimated=[line.estimated[at] for at in order])
        for line in lines
    ]
    charts.draw_lines(axes, [float(values[at]) for at in order], rising)
    axes.set(xlabel=short(name, 60), ylabel=_label(grid.measure))
    if all(isinstance(value, int) for value in values):
        charts.whole_numbers(axes.xaxis)
    if is_chance(grid.measure):
        axes.update_datalim([(float(values[0]), 0)])
        charts.as_percent(axes.yaxis)


def _panels(grid: _Grid) -> Chart:
    (_, across), (second, down), *further = grid.varied.items()
    names = [name for name, _ in further]
    panels = [dict(zip(names, values, strict=True)) for values in product(*(values for _, values in further))]
    columns = len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3
    rows, as_lines = math.ceil(len(panels) / columns), _numbers(across) and len(down) <= _MOST_LINES
    every = [cell.figures.measures[grid.measure] for cell in grid.cells.values() if cell.figures]

    def draw(figure: FigureBase) -> None:
        table = figure.subplots(rows, columns, squeeze=False, sharey=True)
        for spare in table.flat[len(panels) :]:
            spare.remove()
        for place, (axes, panel) in enumerate(zip(table.flat, panels, strict=False)):
            found = {f"{second}={value}": grid.row({**panel, second: value}) for value in down}
            if as_lines:
                coloured = zip(found.items(), charts.PALETTE, strict=False)
                _draw_lines(
                    axes, grid, [ChartLine(short(name, 40), row[0], ink, row[1]) for (name, row), ink in coloured]
                )
            else:
                mesh = _draw_map(axes, grid, list(found.values()), (min(every), max(every)))
            axes.set_title(textwrap.fill(short(changes_text(panel), 80), 40))
            if place % columns:
                axes.set_ylabel("")
        if as_lines:
            charts.legend(table.flat[0])
        else:
            bar = figure.colorbar(mesh, ax=table.flat[: len(panels)], label=_label(grid.measure), aspect=25 * rows)
            if is_chance(grid.measure):
                charts.as_percent(bar.ax.yaxis)

    height = 3.2 if as_lines else 1.4 + 0.26 * min(len(down), _MOST_NUMBERED[1])
    width = 3.2 if as_lines else max(3.2, 0.6 + 0.42 * min(len(across), _MOST_NUMBERED[0]))
    return Chart(draw, rows * height + 0.3, max(_WIDTH, columns * width + 1.6))


def _draw_map(
    axes: Axes, grid: _Grid, rows: Sequence[tuple[list[float], list[bool]]], limits: tuple[float, float]
) -> QuadMesh:
    (first, across), (second, down), *_ = grid.varied.items()
    roomy = len(across) <= _MOST_NUMBERED[0] and len(down) <= _MOST_NUMBERED[1]

    def text(figure: float, rough: bool) -> str:
        shown = f"{100 * figure:.0f}" if is_chance(grid.measure) else f"{figure:.1f}"
        return "~" * rough + (shown if roomy and not math.isnan(figure) else "")

    texts = [[text(*each) for each in zip(*row, strict=True)] for row in rows]
    mesh = charts.draw_cells(axes, [figures for figures, _ in rows], texts, "cividis", limits)
    for axis, name, values in ((axes.xaxis, first, across), (axes.yaxis, second, down)):
        ticks = range(0, len(values), math.ceil(len(values) / _MOST_TICKS) if _numbers(values) else 1)
        axis.set_ticks(ticks, [short(values[at], 16) for at in ticks])
        axis.set_label_text(short(name, 40))
    if not _numbers(across):
        axes.tick_params("x", labelrotation=90 if len(across) > 3 else 0)
    return mesh
