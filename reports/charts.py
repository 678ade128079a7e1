"""Charts in one style. They use no pyplot state, and the same chart always gives the same bytes."""

import hashlib
import io
import logging
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure, FigureBase
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..rules import Result, Side
from ..rules.errors import quote
from .words import percent

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
GREY = "#999999"
SIDE_COLOURS = {Side.TARGET: PALETTE[0], Side.GRAPPLERS: PALETTE[1]}
RESULT_COLOURS = {Result.ESCAPED: PALETTE[0], Result.STANDOFF: GREY, Result.HELD: PALETTE[1]}
INK = "#202124"  # in a page, this becomes the colour of its text

_log = logging.getLogger(__name__)

_MARKERS = "osD^v"
_MOST_MARKED = 30
_LEAST_LABELLED = 0.08
_UNDATED: Mapping[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": dict.fromkeys(["CreationDate", "Creator", "Producer"]),
}
_STYLE = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK),
    "text.parse_math": False,  # a name may have dollar signs in it
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GREY,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.handlelength": 1.4,
    "svg.fonttype": "none",
    "svg.hashsalt": "grapplewise",
}


class Chart(NamedTuple):
    """Sizes are in inches. At the default width, its text can be read on a phone."""

    draw: Callable[[FigureBase], None]
    height: float = 2.7
    width: float = 4.1


class ChartLine(NamedTuple):
    """One line of a line chart, with its label and colour."""

    label: str
    values: Sequence[float]
    colour: str
    estimated: Sequence[bool] = ()  # those points are drawn hollow


def picture(chart: Chart, kind: str, transparent: bool = False) -> bytes:
    """The chart as a png, svg or pdf file. An svg keeps its text as text, for the viewer's own fonts to draw."""
    data, missing = _drawn(chart, kind, transparent, [])
    if missing and kind != "svg":
        if families := _families_with(missing):
            data, missing = _drawn(chart, kind, transparent, families)
        if missing:
            letters = quote("".join(map(chr, missing)))
            _log.warning("No font here has %s, so the chart shows boxes. Install one, or write an .svg", letters)
    return data


def _drawn(chart: Chart, kind: str, transparent: bool, families: list[str]) -> tuple[bytes, list[int]]:
    """The file, and the characters that neither the usual font nor these families have."""
    fonts = {"font.family": ["sans-serif", *families]}
    with style.context(["default", _STYLE, fonts]), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        figure, file = Figure((chart.width, chart.height), layout="constrained"), io.BytesIO()
        chart.draw(figure)
        figure.savefig(file, format=kind, dpi=150, metadata=_UNDATED[kind], transparent=transparent)
    codes = re.findall(r"Glyph (\d+) ", " ".join(str(each.message) for each in caught))
    return file.getvalue(), list(dict.fromkeys(map(int, codes)))


def _families_with(codes: list[int]) -> list[str]:
    """From the system's font files, since matplotlib's own list of them lacks any that were installed after it."""
    families = []
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that is damaged, or only has bitmaps
            font = FT2Font(path)
            left = [code for code in codes if not font.get_char_index(code)]
            if left != codes and "lastresort" not in font.family_name.casefold().replace(" ", ""):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                codes = left
        if not codes:
            break
    return families


def inline_svg(chart: Chart) -> str:
    """The chart as part of a page: it takes the page's width, font and ink, and shares no id with another chart."""
    svg = picture(chart, "svg", transparent=True).decode()
    own = hashlib.sha256(svg.encode()).hexdigest()[:6]

    def mended(tag: re.Match[str]) -> str:
        text = re.sub(r' (xmlns(:\w+)?|version)="[^"]*"|(?<=<g) id="[^"]*"', "", tag[0])
        text = re.sub(r'( id="|url\(#|href="#)', rf"\1c{own}", text).replace(INK, "currentColor")
        return re.sub(r"font-family: [^;\"]*;? ?", "", " ".join(text.split()))

    return re.sub(r"<[^<>]+>", mended, svg[svg.index("<svg") :])


def short(text: object, most: int = 22) -> str:
    """A user's words as a label."""
    label = str(text)
    label = label if len(label) <= most else label[: most - 1] + "…"
    return " " + label if label.startswith("_") else label  # a legend would leave it out


def legend(axes: Axes) -> None:
    """Under the whole figure, where it covers no data."""
    handles, labels = axes.get_legend_handles_labels()
    figure = axes.figure
    inches = sum(0.42 + 0.072 * len(label) for label in labels)
    columns = len(labels) if inches < figure.bbox.width / figure.dpi else 2
    figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def as_percent(axis: Any) -> None:
    """Label an axis of shares from 0 to 1 as percentages."""
    axis.set_major_formatter(PercentFormatter(1))


def whole_numbers(axis: Any) -> None:
    """Put an axis's ticks on whole numbers only."""
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def draw_lines(axes: Axes, across: Sequence[float], lines: Sequence[ChartLine]) -> None:
    """Draw a line chart. Each line has a marker of its own too, so that colour is never the only sign."""
    for (label, values, colour, estimated), marker in zip(lines, _MARKERS, strict=False):
        shown = marker if len(values) <= _MOST_MARKED else ""
        axes.plot(across[: len(values)], values, color=colour, marker=shown, markersize=4.5, label=label)
        if hollow := [(x, y) for x, y, rough in zip(across, values, estimated, strict=False) if rough]:
            axes.plot(*zip(*hollow, strict=True), marker, color=colour, markerfacecolor="white", markersize=6)
    axes.grid(axis="y")


def draw_shares(
    axes: Axes, rows: Sequence[tuple[str, Mapping[Result, float]]], names: Mapping[Result, str], label: str
) -> None:
    """A bar for each row, split among the results. Its name stands above it, which leaves a phone the full width."""
    places, starts = range(len(rows)), [0.0] * len(rows)
    for result, name in names.items():
        shares = [chances[result] for _, chances in rows]
        bars = axes.barh(places, shares, 0.5, starts, color=RESULT_COLOURS[result], label=name)
        labels = [
            (f"{share:.0%}" if share < 0.995 else percent(share)) * (share >= _LEAST_LABELLED) for share in shares
        ]
        axes.bar_label(bars, labels, label_type="center", color="black" if result is Result.STANDOFF else "white")
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    for place, (name, _) in enumerate(rows):
        axes.text(0, place - 0.29, name, va="bottom")
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.6, -0.7), yticks=[], xlabel=label)
    axes.spines["left"].set_visible(False)
    as_percent(axes.xaxis)
    legend(axes)


def shares_height(rows: int) -> float:
    """The height in inches of a chart with so many bars of shares."""
    return 1 + 0.5 * rows


def draw_cells(
    axes: Axes, values: Any, texts: Sequence[Sequence[str]], colours: Any, limits: tuple[float, float]
) -> QuadMesh:
    """A heat map of `values[row][column]`, with row 0 at the bottom and a cell at each whole number."""
    edges = [[place - 0.5 for place in range(size + 1)] for size in (len(values[0]), len(values))]
    mesh = axes.pcolormesh(*edges, values, cmap=colours, vmin=limits[0], vmax=limits[1])
    for row, own in enumerate(texts):
        for column, text in enumerate(own):
            if text:
                red, green, blue, alpha = mesh.to_rgba(values[row][column])
                ink = INK if alpha < 0.5 else "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
                axes.text(column, row, text, ha="center", va="center_baseline", color=ink, fontsize=8.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh
