"""The built-in agents, ranked on the ladder of tasks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import FigureBase

from ...agents.arena import arena
from ...agents.arena.figures import Figure
from ...agents.arena.standings import Figures, Standings
from ...agents.networks.shipped import shipped_networks
from ...bouts.tasks import get_task
from ...rules import Side
from ..charts import PALETTE, Chart
from ..document import Basis, Document, Exhibit, Section
from ..words import listed, percent
from ._publish import publish

_PLAYERS = ("exact", "card", "cheapest-lead:2", "never", "all-in", "random")
_CONTESTS = ("alley-bid-v0", "pair-bid-v0", "duel-bid-v0")
_FIGHT = "duel-encounter-v0"
_FIGHTS = 1000
_COLUMNS = {
    "exploitability": "Exploitability",
    "value": "Value",
    "regret": "Regret",
    "best_share": "Best moves",
    "best_share_passing_wrong": "Best moves where passing is wrong",
}
_MEANINGS = (
    "Figures are in HP, averaged over both seats. Exploitability is what an agent gets less than the optimum against "
    "an exact best response. Value is what it gets against best play. Regret is the value that it gives away at each "
    "real decision, and best moves are the share of those that it gets right. Every task is constant-sum, with both "
    "sides ruthless. The networks are the ones that ship with this release."
)


def build(folder: Path) -> None:
    agents = [*_PLAYERS, *shipped_networks()]
    standings = [arena(task, agents, rival="exact", games=_FIGHTS) for task in (*_CONTESTS, _FIGHT)]
    publish(folder, "leaderboard", study(standings))


def ranked(standings: Standings) -> dict[str, Figures]:
    """By exploitability where it is known, and then by value. An agent that failed has no place."""
    scored = {name: each.figures for name, each in standings.agents.items() if each.figures}
    unknown = Figure(0.0)
    order = sorted(
        scored, key=lambda name: (scored[name].get("exploitability", unknown).mean, -scored[name]["value"].mean)
    )
    return {name: scored[name] for name in order}


def study(standings: Sequence[Standings]) -> Document:
    """The first task, which must have exploitabilities, gives the headline and the chart."""
    rivals = [(name, own["exploitability"]) for name, own in ranked(standings[0]).items() if name != "exact"]
    best = listed([f"{name} ({_shown('exploitability', figure)} HP)" for name, figure in rivals[:3]])
    lead = f"On {standings[0].task}, the least exploitable agents after the solver itself are {best}."
    sections = [_section(each, chart=each is standings[0]) for each in standings]
    return Document("The agents' leaderboard", f"{lead} {_MEANINGS}", sections)


def _shown(key: str, figure: Figure | None) -> str:
    if figure is None:
        return "-"
    shown = percent if key.startswith("best_share") else lambda hp: f"{round(hp, 3) + 0.0:.3f}"
    return shown(figure.mean) + (f" ({' to '.join(map(shown, figure.interval))})" if figure.interval else "")


def _section(standings: Standings, chart: bool) -> Section:
    agents = ranked(standings)
    keys = [key for key in _COLUMNS if any(key in figures for figures in agents.values())]
    table = [["Agent", *map(_COLUMNS.__getitem__, keys)]]
    table += [[name, *(_shown(key, figures.get(key)) for key in keys)] for name, figures in agents.items()]
    sampled = f"{standings.games:,} games from each seat on shared dice, with 95% intervals. Close places may be luck"
    basis = Basis(standings.exact, "every roll, and every position that follows" if standings.exact else sampled)
    optimum = standings.optimum or {}
    caption = f"Best play is worth {listed([f'{optimum[side]:.3f} HP to the {side}' for side in Side])}."
    remarks = [f"{name} has no place: {each.error}." for name, each in standings.agents.items() if each.error]
    exhibit = Exhibit(get_task(standings.task).about, caption, basis, table, _chart(agents) if chart else None)
    return Section(standings.task, remarks, [exhibit])


def _chart(agents: Mapping[str, Figures]) -> Chart:
    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        bars = axes.barh(list(agents), [own["exploitability"].mean for own in agents.values()], 0.6, color=PALETTE[0])
        axes.bar_label(bars, fmt="%.3f", padding=3)
        axes.set(xlabel="Exploitability (HP; lower is better)", xmargin=0.12)
        axes.invert_yaxis()

    return Chart(draw, 0.8 + 0.3 * len(agents), 5.5)
