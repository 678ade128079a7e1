"""A sweep with a goal, as text and as Markdown: the verdict, and the best few combinations across the range."""

from collections.abc import Iterator
from typing import NamedTuple

from ...files.sweep import Cell, Combination, Goal, Results
from ..columns import columns
from ..designer.changes import changes_text
from ..designer.contenders import BEST
from ..markup import markdown_table, markdown_text
from ..words import counted, listed, number, paragraphs, percent, points, sentence
from .tables import (
    assumed,
    assumed_columns,
    basis_words,
    failures,
    giving_up,
    heading,
    measure_name,
    methods,
    notes_on_changes,
)
from .wording import combination_words

CLOSE = 0.05  # the miss up to which a combination comes close
_NEXT, _MOST_ROWS, _BAR = 5, 24, 20


class _Block(NamedTuple):
    """Some sentences, and a table with its header first."""

    lines: list[str]
    rows: list[list[str]]
    align: str


def best(results: Results) -> list[Combination]:
    """The few combinations that are shown, the nearest to the goal first."""
    return [each for each in results.ranked()[:BEST] if each.miss is not None]


def goal_text(results: Results) -> str:
    """For example: held 60% of the time, at every step of target.level and grapplers.level."""
    assert results.goal
    steps = f", at every step of {listed(results.across)}" if results.across else ""
    return f"{results.goal.result} {number(100 * results.goal.chance)}% of the time{steps}"


def _exact(results: Results, combination: Combination) -> bool:
    return all((found := results.cells[place].figures) and found.exact for place in combination.places)


def _miss_text(results: Results, combination: Combination) -> str:
    miss = 100 * (combination.miss or 0)
    if _exact(results, combination):
        return counted(round(miss, 1), "point")
    margin = f" (±{points(combination.margin)})" if combination.margin else ""
    return f"an estimated {counted(round(miss, int(miss < 200 * CLOSE)), 'point')}{margin}"


def verdict(results: Results) -> str:
    """Whether anything comes close, in a sentence or two."""
    if not (found := best(results)):
        return "No combination could be worked out in full."
    first, near = found[0], f"within {counted(100 * CLOSE, 'point')}{' throughout' * bool(results.across)}"
    miss, tried = first.miss or 0, len(results.ranked())
    who = f"The best of {tried:,}" if tried > 1 else "It"
    misses = f"{who} misses by {_miss_text(results, first)}{' at worst' * bool(results.across)}"
    doubt = ", so it could be on either side of that line" * (abs(miss - CLOSE) < first.margin)
    if miss <= CLOSE:
        return f"The goal can be met to {near}. {misses}{doubt}."
    return f"No combination comes close: none is {near}. {misses}{doubt}."


def _spread(results: Results, combination: Combination) -> float:
    assert results.goal
    chances = [found.p[results.goal.result] for at in combination.places if (found := results.cells[at].figures)]
    return max(chances) - min(chances)


def _hints(results: Results) -> Iterator[str]:
    """Why the best is not close: no combination is steady enough, or the values tried may stop too soon."""
    if not (found := best(results)) or (found[0].miss or 0) <= CLOSE:
        return
    spread = min(_spread(results, each) for each in results.ranked() if each.miss is not None)
    if spread > 2 * CLOSE:
        yield f"Even the steadiest changes by about {counted(round(100 * spread), 'point')} across the range."
        return
    varied = results.varied
    for name, value in found[0].changes.items():
        numbers = [each for each in varied[name] if not isinstance(each, str)]
        if len(numbers) > 2 and value in (min(numbers), max(numbers)):
            yield f"Its {name}={value} is at the end of the values tried, so one beyond may do better."


def _bar(chance: float, goal: Goal) -> str:
    """From 0% to 100%, cut at the goal."""
    filled, mark = round(chance * _BAR), round(goal.chance * _BAR)
    bar = "█" * filled + "·" * (_BAR - filled)
    return f"{bar[:mark]}|{bar[mark:]}"


def _combination(results: Results, rank: int, combination: Combination) -> _Block:
    goal, cells = results.goal, [results.cells[place] for place in combination.places]
    assert goal

    def chance(cell: Cell) -> float:
        return cell.figures.p[goal.result] if cell.figures else 0.0

    ends = (percent(end(map(chance, cells)), _exact(results, combination)) for end in (min, max))
    span, typed = " to ".join(dict.fromkeys(ends)), changes_text(combination.changes)
    lines = [
        f"{rank}. {sentence(combination_words(combination.changes))}",
        f"{measure_name(goal.result)} {span}: it misses by {_miss_text(results, combination)}"
        + " at worst" * bool(results.across)
        + (f". That is {typed}." if typed else "."),
    ]
    if len(cells) > _MOST_ROWS:
        furthest = sorted(range(len(cells)), key=lambda place: -abs(chance(cells[place]) - goal.chance))[:_MOST_ROWS]
        lines.append(f"These are the {_MOST_ROWS} furthest from the goal, of {len(cells):,}.")
        cells = [cells[place] for place in sorted(furthest)]
    header, *assumptions = assumed_columns(results, cells)
    rows = [[*results.across, measure_name(goal.result), "0 to 100%, goal at |", "Basis", *header]]
    for cell, own in zip(cells, assumptions, strict=True):
        figure = percent(chance(cell), bool(cell.figures and cell.figures.exact))
        steps = (str(cell.changes[name]) for name in results.across)
        rows.append([*steps, figure, _bar(chance(cell), goal), basis_words(cell.figures), *own])
    return _Block(lines, rows, ">" * (len(results.across) + 1) + "<")


def _blocks(results: Results) -> Iterator[_Block]:
    for rank, combination in enumerate(best(results), start=1):
        yield _combination(results, rank, combination)
    if others := [each for each in results.ranked()[BEST : BEST + _NEXT] if each.miss is not None]:
        rows = [[changes_text(each.changes), _miss_text(results, each)] for each in others]
        yield _Block(["The next best:"], [["Combination", "Misses by"], *rows], "<")


def _opening(results: Results) -> list[str]:
    return [f"Goal: {goal_text(results)}.", " ".join([verdict(results), *_hints(results)]), *giving_up(results)]


def _notes(results: Results) -> list[str]:
    notes = [*assumed(results), *notes_on_changes(results)]
    shown = [found for each in best(results) for at in each.places if (found := results.cells[at].figures)]
    notes += methods(shown)
    if results.question.scope == "fight" and any(figures.margin for figures in results.solved):
        notes.append(
            "± is the 95% margin, in points. Every cell has the same dice, and contenders may get more fights."
        )
    notes.append(f"A .csv or .json from --out has every cell ({len(results.cells):,}), with its own basis.")
    return notes + failures(results)


def goal_table(results: Results) -> str:
    """For a terminal."""
    blocks = (
        [first, *(f"   {line}" for line in more), *columns(rows, align, indent=3)]
        for (first, *more), rows, align in _blocks(results)
    )
    return paragraphs([heading(results), *_opening(results)], *blocks, _notes(results)) + "\n"


def goal_markdown(results: Results) -> str:
    """The same, with a heading for each combination."""
    parts = [f"# {markdown_text(heading(results))}", *map(markdown_text, _opening(results))]
    for (first, *more), (header, *rows), _ in _blocks(results):
        parts += [f"## {markdown_text(first.rstrip('.:'))}", *map(markdown_text, more)]
        parts.append(markdown_table(header, rows, len(header)))
    return "\n\n".join([*parts, "\n".join(f"- {markdown_text(note)}" for note in _notes(results))]) + "\n"
