"""The built-in agents, ranked on the ladder of tasks."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from matplotlib.figure import FigureBase

from ...agents.arena import arena
from ...agents.arena.figures import Figure
from ...agents.arena.standings import Figures, Standings
from ...rules import Side
from ...solver.answer import Basis
from ...solver.play.tasks import get_task
from ..charts import PALETTE, Chart
from ..document import Document, Exhibit, Section
from ..words import listed, percent
from ._publish import publish

_BIDDERS = "exact,card,cheapest-lead:2,never,all-in,random,ppo,taught"
# A task, its agents, their rival, the games from each seat where they are sampled, and whether to find best responses.
RUNS = (
    ("alley-bid-v0", _BIDDERS, "exact", 2, True),
    ("alley-bid-v0", "mcts:100", "exact", 100, False),
    ("pair-bid-v0", _BIDDERS, "exact", 2, True),
    ("duel-bid-v0", _BIDDERS, "exact", 2, True),
    ("duel-encounter-v0", f"{_BIDDERS},scripted", "exact", 400, True),
    ("duel-encounter-v0", "estimate", "exact", 400, False),
    ("duel-encounter-v0", "mcts:100", "exact", 20, False),
    ("rosters-full-v1", "ppo,scripted,random", "estimate", 1000, False),
    ("crowds-full-v1", "ppo,scripted,random", "estimate", 1000, False),
)
_COLUMNS = {
    "exploitability": "Exploitability",
    "value": "Value",
    "regret": "Regret",
    "best_share_passing_wrong": "Best moves: should act",
    "best_share_passing_right": "Best moves: should pass",
    "margin": "Margin over estimate",
}
_MEANINGS = (
    "Figures are in HP, averaged over both seats. Exploitability is what an agent gets less than the optimum against "
    "an exact best response, and half of NashConv. Value is what it gets against best play. Regret is the value that "
    "it gives away at each real decision, and best moves are the share of those that it gets right. A margin is what "
    "it gets above an even share. Every task is constant-sum. The networks are the ones that ship. "
    "In whole fights, ppo was taught by estimate and then trained against it."
)


def build(folder: Path) -> None:
    """Play every run, and write the leaderboard to `folder`."""
    standings = [
        arena(task, agents.split(","), rival=rival, games=games, exploitability=exploit)
        for task, agents, rival, games, exploit in RUNS
    ]
    publish(folder, "leaderboard", study(standings))


def ranked(runs: Sequence[Standings]) -> dict[str, Figures]:
    """By exploitability if the first run is exact, and then by value or margin. One that failed has no place."""
    scored = {name: each.figures for run in runs for name, each in run.agents.items() if each.figures}
    scored |= {each.agent: each.figures for run in runs if not run.optimum for each in run.pairings}
    by_exploitability = runs[0].exact

    def place(name: str) -> tuple[float, float]:
        own = scored[name]
        exploitability = own.get("exploitability", Figure(float("inf"))).mean if by_exploitability else 0
        return exploitability, -(own.get("value") or own["margin"]).mean

    return {name: scored[name] for name in sorted(scored, key=place)}


def study(standings: Sequence[Standings]) -> Document:
    """Runs of one task share a table. The first, which must have exploitabilities, gives the headline and the chart."""
    first = {name: own["exploitability"] for name, own in ranked(standings[:1]).items()}
    rivals = [f"{name} ({_shown('exploitability', figure)} HP)" for name, figure in first.items() if name != "exact"]
    lead = f"On {standings[0].task}, the least exploitable agents after the solver itself are {listed(rivals[:3])}."
    tasks = [list(runs) for _, runs in groupby(standings, lambda run: run.task)]
    sections = [_section(runs, _chart(first) if runs is tasks[0] else None) for runs in tasks]
    return Document("The agents' leaderboard", f"{lead} {_MEANINGS}", sections)


def _shown(key: str, figure: Figure | None) -> str:
    if figure is None:
        return "-"
    shown = percent if key.startswith("best_share") else lambda hp: f"{round(hp, 3) + 0.0:.3f}"
    spread = figure.interval and figure.interval[0] < figure.interval[1]
    return shown(figure.mean) + (f" ({' to '.join(map(shown, figure.interval or ()))})" if spread else "")


def _command(run: Standings) -> str:
    words = f"grapplewise arena --task {run.task} --agents {','.join(run.agents)} --rival {run.rival}"
    exploited = any("exploitability" in each.figures for each in run.agents.values())
    return words + f" --games {run.games}" * (not run.exact) + " --no-exploitability" * (not exploited)


def _section(runs: Sequence[Standings], chart: Chart | None) -> Section:
    agents, task, optimum = ranked(runs), runs[0].task, runs[0].optimum
    keys = [key for key in _COLUMNS if any(key in figures for figures in agents.values())]
    table = [["Agent", *map(_COLUMNS.__getitem__, keys)]]
    table += [[name, *(_shown(key, figures.get(key)) for key in keys)] for name, figures in agents.items()]
    exact = all(run.exact for run in runs)
    sampled = "figures with a 95% interval are from games on shared dice, and close places may be luck"
    basis = Basis(exact, "every roll, and every position that follows" if exact else sampled)
    worth = [f"{optimum[side]:.3f} HP to the {side}" for side in Side] if optimum else []
    caption = f"Best play is worth {listed(worth)}." if worth else "The optimum is not known."
    remarks = [f"{name} has no place: {each.error}." for run in runs for name, each in run.agents.items() if each.error]
    commands = [_command(run) for run in runs if run.rival]
    return Section(task, [*commands, *remarks], [Exhibit(get_task(task).about, caption, basis, table, chart)])


def _chart(exploitabilities: Mapping[str, Figure]) -> Chart:
    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        bars = axes.barh(list(exploitabilities), [own.mean for own in exploitabilities.values()], 0.6, color=PALETTE[0])
        axes.bar_label(bars, fmt="%.3f", padding=3)
        axes.set(xlabel="Exploitability (HP; lower is better)", xmargin=0.12)
        axes.invert_yaxis()

    return Chart(draw, 0.8 + 0.3 * len(exploitabilities), 5.5)
