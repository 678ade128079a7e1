"""How fights turn out: the rounds held and the HP lost."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from matplotlib.figure import FigureBase

from ...rules import Side
from ...solver.answer import Basis
from ..bidding import losing_text, side_name
from ..charts import SIDE_COLOURS, Chart, as_percent, legend, short, whole_numbers
from ..designer.findings import Findings
from ..document import Exhibit, Section
from ..words import counted, listed, number, percent, said

_MOST_BARS = 14


def section(found: Findings) -> Section:
    """The section on how long the target is held, and what each side loses."""
    played, setup, fight = found.played, found.scenario.setup, found.fight
    basis = played.basis
    held = Counter(dict.fromkeys(range(min(setup.encounter.rounds, _MOST_BARS - 1) + 1), 0) | played.rounds_held)
    rounds = _histogram(
        "Rounds held",
        f"{setup.target.name} is held at some point in {percent(1 - held[0] / played.fights, False)} of fights. "
        f"Over all fights, {setup.target.pronouns.he} is held for "
        f"{counted(round(played.mean(held), 1), 'round')} on average.",
        basis,
        f"Rounds that end with {short(setup.target.name, 14)} held",
        {Side.GRAPPLERS: ("Share of fights", held)},
    )
    losses = [losing_text(setup, side, f"{number(fight.hp_lost[side], fight.exact)} HP") for side in Side]
    caption = said(setup, f"{listed(losses)} on average, paid and struck" + (" (exact)" if fight.exact else ""))
    names = {side: said(setup, f"{side_name(setup, side)} ").rstrip(" .") for side in Side}
    lost = {side: (names[side], played.hp_lost[side]) for side in Side}
    return Section("How fights go", [], [rounds, _histogram("HP lost", caption, basis, "HP lost in the fight", lost)])


def _histogram(
    title: str, caption: str, basis: Basis, label: str, counts: Mapping[Side, tuple[str, Counter[int]]]
) -> Exhibit:
    top = max(max(own) for _, own in counts.values())
    width = top // _MOST_BARS + 1
    bins = [range(start, start + width) for start in range(0, top + 1, width)]
    shares = {
        side: (name, [sum(own[each] for each in span) / own.total() for span in bins])
        for side, (name, own) in counts.items()
    }
    table = [[title, *(name for name, _ in shares.values())]]
    for place, span in enumerate(bins):
        name = f"{span[0]}–{span[-1]}" if width > 1 else str(span[0])
        table.append([name, *(percent(own[place], False) for _, own in shares.values())])
    return Exhibit(title, caption, basis, table, Chart(partial(_draw, label, bins, shares), 2.6))


def _draw(label: str, bins: list[range], shares: Mapping[Side, tuple[str, list[float]]], figure: FigureBase) -> None:
    axes, width = figure.subplots(), 0.8 * len(bins[0]) / len(shares)
    for place, (side, (name, own)) in enumerate(shares.items()):
        middles = [(span[0] + span[-1]) / 2 + (place - (len(shares) - 1) / 2) * width for span in bins]
        axes.bar(middles, own, width, color=SIDE_COLOURS[side], label=short(name))
    axes.set(xlabel=label, ylabel="Share of fights")
    axes.grid(axis="y")
    as_percent(axes.yaxis)
    whole_numbers(axes.xaxis)
    if len(shares) > 1:
        legend(axes)
