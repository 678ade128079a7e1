"""An arena's standings as text and as rows for a spreadsheet."""

from collections.abc import Mapping, Sequence

from ..agents.arena.figures import Figure, Score
from ..agents.arena.standings import Figures, Standings
from ..rules import Side
from .columns import columns
from .spreadsheet import Cell
from .words import assumed, labelled, percent

_SCORES = {
    "value": "Value",
    "exploitability": "Exploitability",
    "exploitability_at_least": "Exploitability, at least",
    "regret": "Regret",
    "best_share": "Best moves",
    "rating": "Rating",
}
_BY_CASE = {
    "regret_passing_wrong": "Should act: regret",
    "best_share_passing_wrong": "best moves",
    "regret_passing_right": "Should pass: regret",
    "best_share_passing_right": "best moves",
}
_PAIRS = {
    "value_as_target": "As target",
    "value_as_grapplers": "As grapplers",
    "margin": "Margin",
    "behind_as_target": "Behind, as target",
    "behind_as_grapplers": "Behind, as grapplers",
}
_MEANINGS = {
    "value": "Value: against best play, over both seats.",
    "exploitability": "Exploitability: what it gets less than the optimum against an exact best response.",
    "exploitability_at_least": "Exploitability, at least: a lower bound, from a trained response. A better may exist.",
    "regret": "Regret and best moves: for each real decision against best play.",
    "regret_passing_right": "Should act, should pass: the same, by whether passing is a best move. Read them together.",
    "rating": "Rating: a fit to the margins in this field. Punishing a weak rival can lift it above best play's.",
    "margin": "Margin: what the agent gets above an even share, over both seats.",
    "behind_as_target": "Behind: how much more the first agent got against that rival, on the same dice.",
}


def arena_text(standings: Standings) -> str:
    """The arena's standings, for a terminal."""
    lines = [f"{standings.task}: {standings.about}."]
    if bout := standings.bout:
        lines += labelled(assumed(bout.scenario, not bout.is_contest))
    if standings.optimum:
        worth = " and ".join(f"{standings.optimum[side]:.3f} HP to the {side}" for side in Side)
        lines.append(f"Under best play it is worth {worth}.")
    scores = [((name,), each.figures) for name, each in standings.agents.items() if each.figures]
    pairs = [((each.agent, each.rival), each.figures) for each in standings.pairings]
    for heads, titles, rows in (
        (["Agent"], _SCORES, scores),
        (["Agent"], _BY_CASE, scores),
        (["Agent", "Against"], _PAIRS, pairs),
    ):
        if any(key in figures for key in titles for _, figures in rows):
            lines += ["", *_table(heads, titles, rows)]
    shown = {key for _, figures in (*scores, *pairs) for key in figures}
    if shown:
        lines += ["", _method(standings), *(meaning for key, meaning in _MEANINGS.items() if key in shown)]
    remarks = [f"{name}: {each.note}." for name, each in standings.agents.items() if each.note]
    remarks += [f"FAILED {name}: {each.error}" for name, each in standings.agents.items() if each.error]
    return "\n".join([*lines, "", *remarks] if remarks else lines)


def _method(standings: Standings) -> str:
    if standings.exact:
        return "All figures are exact, and in HP."
    return (
        f"Figures are in HP. Those with ± are estimates, with 95% intervals, from {standings.games:,} games from each "
        f"seat on shared dice (seed {standings.seed})."
    )


def _table(heads: list[str], titles: Mapping[str, str], rows: Sequence[tuple[Sequence[str], Figures]]) -> list[str]:
    keys = [key for key in titles if any(key in figures for _, figures in rows)]
    cells = [[*heads, *(titles[key] for key in keys)]]
    cells += [[*names, *(_cell(key, figures.get(key)) for key in keys)] for names, figures in rows]
    return columns(cells, "<" * len(heads) + ">", indent=0)


def _cell(key: str, figure: Figure | None) -> str:
    if figure is None:
        return "-"
    share = key.startswith("best_share")
    text = percent(figure.mean) if share else f"{round(figure.mean, 3) + 0.0:.3f}"
    if figure.interval is None:
        return text
    half = max(abs(end - figure.mean) for end in figure.interval)
    return f"{text} ±{half * 100:.1f}" if share else f"{text} ±{half:.3f}"


def arena_rows(standings: Standings) -> tuple[list[str], list[list[Cell]]]:
    """A header and a row for each agent, with `_low` and `_high` columns for the figures that have estimates."""
    by_agent = {name: dict(each.figures) for name, each in standings.agents.items()}
    keys = [*Score._fields, "rating"]
    if standings.rival is not None:
        keys += [f"rival_{key}" for key in _PAIRS]
        for each in standings.pairings:
            by_agent[each.agent] |= {f"rival_{key}": figure for key, figure in each.figures.items()}
    table: dict[str, dict[str, float]] = {key: {} for key in keys}
    for name, figures in by_agent.items():
        for key, (mean, interval) in figures.items():
            table[key][name] = mean
            for end, bound in zip(("low", "high"), interval or (), strict=False):
                table.setdefault(f"{key}_{end}", {})[name] = bound
    rows: list[list[Cell]] = [
        [name, standings.task, *(column.get(name) for column in table.values()), each.error]
        for name, each in standings.agents.items()
    ]
    return ["agent", "task", *table, "error"], rows
