"""How the advice shifts with the stake."""

from collections.abc import Sequence
from functools import partial

from matplotlib.figure import FigureBase

from ...rules import Side
from ...rules.game import WIN
from ...solver.answer import Basis
from ..bidding import side_name
from ..charts import GREY, SIDE_COLOURS, Chart, ChartLine, as_percent, draw_lines, legend
from ..designer.findings import AtStake, Findings
from ..document import Exhibit, Section
from ..words import number, percent
from .basis import of_all, of_positions

_AIMS = {"alone": "Gap, no rival", "outbid": "Gap, outbidding"}


def section(found: Findings) -> Section:
    """The section that solves one contest again at other stakes."""
    meaning = (
        "The stake is what a win is worth to a side, in HP. It is the number here that is most a matter of opinion, so "
        "these figures change it for one side at a time, and solve both sides again. The last columns are the "
        "widest gap that is worth paying to close: with no rival who can reach a critical, and when outbidding one."
    )
    return Section("If the stake changes", [meaning], [_odds(found, side) for side in Side])


def _odds(found: Findings, side: Side) -> Exhibit:
    tried, setup = found.stakes[side], found.contest.scenario.setup
    rough = [not each.odds.exact for each in tried]
    names = {Side.TARGET: "Escapes", Side.GRAPPLERS: "Held"}
    lines = [ChartLine(names[own], [each.odds.p[WIN[own]] for each in tried], SIDE_COLOURS[own], rough) for own in Side]
    table = [["Stake", *names.values(), "HP paid", *(_AIMS[each.kind] for each in tried[0].gaps)]]
    for each in tried:
        chances = (percent(each.odds.p[WIN[own]], each.odds.exact) for own in Side)
        table.append([number(each.stake), *chances, number(each.odds.hp_spent[side]), *map(str, each.gaps.values())])
    first, last = (_buys(each, side) for each in (tried[0], tried[-1]))
    title = f"The odds, by the stake for {side_name(setup, side)}"
    chart = Chart(partial(_draw_odds, found, side, lines))
    basis = Basis.weakest([of_all(each.odds for each in tried), of_positions(all(each.gaps_exact for each in tried))])
    return Exhibit(title, f"{first} {last}", basis, table, chart)


def _buys(tried: AtStake, side: Side) -> str:
    paid, wins = number(tried.odds.hp_spent[side]), percent(tried.odds.p[WIN[side]], tried.odds.exact)
    return f"At a stake of {number(tried.stake)}, that side wins {wins} of contests and pays {paid} HP on average."


def _draw_odds(found: Findings, side: Side, lines: Sequence[ChartLine], figure: FigureBase) -> None:
    """Stakes stand at even steps, since the scenario's own may be far beyond the rest."""
    axes, stakes = figure.subplots(), [each.stake for each in found.stakes[side]]
    draw_lines(axes, range(len(stakes)), lines)
    own = stakes.index(found.scenario.motives[side].stake)
    axes.axvline(own, color=GREY, linewidth=1, linestyle="--", label="This scenario", zorder=1)
    axes.set_xticks(range(len(stakes)), map(number, stakes))
    axes.set(xlabel=f"Stake for the {side} (HP)", ylabel="Chance in one contest", ylim=(0, 1.1 * axes.get_ylim()[1]))
    as_percent(axes.yaxis)
    legend(axes)
