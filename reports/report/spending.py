"""Heat maps of when to spend."""

from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import FigureBase

from ...rules import Side, bhakashal
from ...rules.bhakashal.bidding import NO_ROLL
from ..charts import GREY, INK, Chart, draw_cells, short
from ..designer.findings import Findings
from ..designer.spending import Situation, Spend, SpendingMap
from ..document import Exhibit, Section
from ..words import listed, number
from .basis import of_positions

_HUES = {Side.TARGET: "Blues", Side.GRAPPLERS: "Oranges"}
_HOW_TO_READ = (
    "Below, the dice have fallen and a fighter is some points short of the lead. That is the gap. A number is the HP "
    "to pay now. What that gains over conceding is in brackets in a table, and is the shade in a chart. A dot says to "
    "concede. In a blank cell, the floor or the cap forbids closing the gap. A chart's dashed line is half HP. "
    "Fighters who aren't named rolled too low to matter."
)
_DOLLAR_AUCTION = (
    "Against a rival who can answer, this is an auction in which the loser pays too. Best play may overpay to put off "
    "the rival, pay a point short to settle for a tie, or concede a small gap when the rival has more HP to spare. "
    "A typical player, who is our guess at people's habits, ignores such threats and stops at a personal limit."
)


def section(found: Findings) -> Section:
    """The section with a map for each position in which a fighter is short of the lead."""
    setup = found.contest.scenario.setup
    # With no rival, a map would only repeat the stake and the floor.
    alone = [f"{title(setup, each)}. {_in_short(setup, each)}" for each in found.maps if each.situation.kind == "alone"]
    exhibits = [_exhibit(setup, each) for each in found.maps if each.situation.kind != "alone"]
    return Section("When to spend", [*alone, _HOW_TO_READ, _DOLLAR_AUCTION], exhibits, paired=True)


def _exhibit(setup: bhakashal.Setup, found: SpendingMap) -> Exhibit:
    table = [["HP left", *(f"Gap {gap}" for gap in found.gaps)]]
    for hp, row in reversed(list(zip(found.totals, found.cells, strict=True))):
        table.append([str(hp), *(f"{cell.pays} (+{number(cell.gain)})" if cell.pays else _mark(cell) for cell in row)])
    chart = Chart(partial(draw_map, setup, found), 1 + 0.19 * max(len(found.totals), 8))
    caption = f"{_position(setup, found.situation)} {_in_short(setup, found)}"
    return Exhibit(title(setup, found), caption, of_positions(found.exact), table, chart)


def title(setup: bhakashal.Setup, found: SpendingMap) -> str:
    """Who is short of the lead in this map, and against whom."""
    situation = found.situation
    aims = {
        "alone": "buying the only critical",
        "outbid": "outbidding a critical",
        "second": "buying a second critical",
    }
    by = "" if situation.whose_hp == situation.who else f", by {setup.target.name}'s HP"
    against = "" if situation.kind == "alone" else f", against {'a typical player' if found.against else 'best play'}"
    return f"{setup.fighters[situation.who].name}: {aims[situation.kind]}{by}{against}"


def _position(setup: bhakashal.Setup, situation: Situation) -> str:
    scores = zip(setup.fighters, situation.scores, strict=True)
    rivals = [
        f"{fighter.name} has {score}"
        for who, (fighter, score) in enumerate(scores)
        if who != situation.who and score != NO_ROLL
    ]
    others = listed(rivals) if rivals else "Nobody else can reach a critical"
    alone = " The other grappler has no HP to spare." if situation.kind == "second" else ""
    return f"{others}, and {setup.fighters[situation.who].name} needs {situation.scores[situation.who]}.{alone}"


def _in_short(setup: bhakashal.Setup, found: SpendingMap) -> str:
    rows = zip(found.totals, found.cells, strict=True)
    paying = {hp: [gap for gap, cell in zip(found.gaps, row, strict=True) if cell.pays] for hp, row in rows}
    if not any(paying.values()):
        return "It never pays to spend."
    name, top = setup.fighters[found.situation.whose_hp].name, found.totals[-1]
    if not (gaps := paying[top]):
        about = "about " if len(found.totals) < top else ""
        return f"It pays to spend only with {name} on {about}{max(hp for hp in paying if paying[hp])} HP or less."
    if gaps == found.gaps:
        return f"With {name} on full HP, it pays to spend at every gap shown."
    which = f"up to {gaps[-1]}" if 1 < len(gaps) == gaps[-1] else listed([*map(str, gaps)], "or")
    return f"With {name} on full HP, it pays to spend at a gap of {which}."


def _mark(cell: Spend) -> str:
    return str(cell.pays) if cell.pays else "·" if cell.affordable else ""


def draw_map(setup: bhakashal.Setup, found: SpendingMap, figure: FigureBase) -> None:
    """Draw what to pay, by the HP left and the points short of the lead."""
    axes, fighter = figure.subplots(), setup.fighters[found.situation.whose_hp]
    gains = np.array(
        [[cell.gain if cell.pays else -1 if cell.affordable else np.nan for cell in row] for row in found.cells]
    )
    hues = colormaps[_HUES[found.situation.side]](np.linspace(0.25, 0.95, 64))
    colours = ListedColormap(hues).with_extremes(under=(GREY, 0.16), bad=(GREY, 0))
    texts = [[*map(_mark, row)] for row in found.cells]
    mesh = draw_cells(axes, gains, texts, colours, (0, np.nanmax(gains, initial=0.5)))
    axes.set_xticks(range(len(found.gaps)), map(str, found.gaps))
    axes.set_yticks(range(len(found.totals)), map(str, found.totals))
    axes.set(xlabel="Points short of the lead", ylabel=f"{short(fighter.name, 14)}'s HP")
    if below := sum(hp < fighter.half for hp in found.totals):
        axes.axhline(below - 0.5, color=INK, linewidth=0.8, linestyle="--")
    if (gains >= 0).any():
        bar = figure.colorbar(mesh, label="Gain over conceding (HP)", aspect=25)
        bar.outline.set_visible(False)
