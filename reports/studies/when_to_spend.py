"""The manual's picture: when Byam should spend in the alley."""

from pathlib import Path

from matplotlib.figure import FigureBase

from ...files.scenario import load_scenario
from ...files.text import write_whole
from ...rules import Side
from ...solver.answer import Basis
from ..charts import Chart, picture
from ..designer.spending import spending_maps
from ..report.spending import draw_map, title
from ..words import basis_text, motives_text

_KEY = "A number is the HP to pay: over the gap to deter an answer, or under it for a tie. A dot says to concede."


def build(folder: Path) -> None:
    """Draw the picture, and write it to `folder`."""
    alley = load_scenario("alley")
    maps = [
        each for each in spending_maps(alley) if each.situation.side is Side.TARGET and each.situation.kind == "outbid"
    ]
    basis = basis_text(Basis(all(each.exact for each in maps)), "one contest")
    motives = motives_text(alley.motives).replace("; ", ";\n")

    def draw(figure: FigureBase) -> None:
        above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=[5, 1]).flat
        for panel, found in zip(above.subfigures(1, len(maps), squeeze=False).flat, maps, strict=True):
            panel.suptitle(title(alley.setup, found).replace(", ", ",\n"), fontweight="bold")
            draw_map(alley.setup, found, panel)
        note = f"{_KEY}\nThe dashed line is half HP. {basis}\nMotives: {motives}."
        below.text(0.01, 0.5, note, fontsize=8, va="center")

    write_whole(folder / "when-to-spend.png", picture(Chart(draw, 4, 7.6), "png"))
