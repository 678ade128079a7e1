"""The README's picture: when Byam should spend in the alley."""

from pathlib import Path

from matplotlib.figure import FigureBase

from ...files.scenario import load_scenario
from ...files.text import write_whole
from ...rules import Side
from ...solver.answer import Basis
from ..charts import Chart, picture
from ..designer.spending import situations, spending_map
from ..report.spending import draw_map, title
from ..words import basis_text, motives_text

_KEY = "A number is the HP to pay: over the gap to deter an answer, or under it for a tie. A dot says to concede."


def build(folder: Path) -> None:
    alley = load_scenario("alley")
    maps = [spending_map(alley, each) for each in situations(alley.setup) if each.side is Side.TARGET]
    basis = basis_text(Basis(all(each.exact for each in maps)), "one contest")
    motives = motives_text(alley.motives).replace("; ", ";\n")

    def draw(figure: FigureBase) -> None:
        above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=[5, 1]).flat
        for panel, found in zip(above.subfigures(1, len(maps), squeeze=False).flat, maps, strict=True):
            panel.suptitle(title(alley.setup, found.situation), fontweight="bold")
            draw_map(alley.setup, found, panel)
        note = f"{_KEY}\nThe dashed line is half HP. {basis}\nMotives: {motives}."
        below.text(0.01, 0.5, note, fontsize=8, va="center")

    write_whole(folder / "when-to-spend.png", picture(Chart(draw, 4, 7.6), "png"))
