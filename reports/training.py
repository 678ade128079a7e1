"""A training run's learning curve, as a line of text, a table and a chart."""

from pathlib import Path

from matplotlib.figure import FigureBase

from ..agents.training.checkpoint import Row, Run
from ..files.text import write_whole
from .charts import Chart, picture
from .spreadsheet import write_csv

_FIGURES = {
    "regret": "exact regret per real decision, HP",
    "sampled_regret": "regret per real decision in sampled games, HP",
    **{
        f"against_{rival}": f"value against {rival}, over both seats, HP" for rival in ("scripted", "typical", "random")
    },
    "reward": "mean reward in training, HP",
    "loss": "loss",
}


def row_text(row: Row) -> str:
    """One point of a learning curve, as a line for a terminal."""
    figures = [f"{name.replace('_', ' ')} {row[name]:.4f}" for name in _FIGURES if name in row]
    return f"{int(row['steps']):>12,} steps  {row['cpu_seconds']:>6.0f} s of CPU  {'  '.join(figures)}"


def write_curve_table(run: Run, folder: Path) -> None:
    """Write a run's learning curve to `curve.csv` in `folder`."""
    columns = list(dict.fromkeys(name for row in run.curve for name in row))
    write_csv(folder / "curve.csv", columns, [[row.get(name) for name in columns] for row in run.curve])


def write_curve_chart(run: Run, folder: Path) -> None:
    """Chart the most telling figure that the run has, as `curve.png` in `folder`."""
    name = next(name for name in _FIGURES if all(name in row for row in run.curve))

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        axes.plot([row["steps"] for row in run.curve], [row[name] for row in run.curve], marker="o")
        axes.set(xlabel="steps", ylabel=_FIGURES[name], xlim=(0, None))
        axes.set_ylim(bottom=None if name.startswith(("reward", "against")) else 0)
        axes.set_title(f"{run.plan.method} on {run.plan.task or 'a scenario'}, seed {run.plan.seed}")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.locator_params("x", nbins=5)
        axes.grid()

    write_whole(folder / "curve.png", picture(Chart(draw, 3.6, 6.4), "png"))
