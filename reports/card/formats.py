"""The layouts of a card."""

import json
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from ...agents.cards.maker import Card
from ...agents.cards.rivals import Gain
from ...files.card import FORMAT
from ...files.scenario import scenario_table
from ...files.tables import to_table
from ...solver.answer import assumptions
from ..columns import columns
from ..markup import markdown_table, markdown_text, render_html
from ..words import labelled
from .face import Face, Grid, Lines, face

_WIDTH = 100


def card_html(card: Card) -> str:
    """One self-contained page, with no script, that prints on half a sheet."""
    return render_html("card/card.html", face=face(card))


def card_text(card: Card) -> str:
    shown = face(card)
    rules = [_wrapped(rule, f"  {number}. ") for number, rule in enumerate(shown.rules, start=1)]
    blocks = [
        [shown.title, shown.subtitle, *[_wrapped(shown.warning)] * bool(shown.warning)],
        ["WHAT MATTERS MOST", *_labelled(_with_worths(shown)), _wrapped(shown.fight, "  ")],
        ["SPENDING IN A CONTEST", *rules, _wrapped(shown.how, "  ")],
        [*_columns(shown.grids[0]), "", *_columns(shown.grids[1]), _wrapped(shown.key)],
        ["WHAT THE SPENDING IS WORTH", *_labelled(shown.worth), _wrapped(shown.worth_is, "  ")],
        [*map(_wrapped, labelled(shown.assumes))],
    ]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)


def _with_worths(shown: Face) -> Lines:
    return [(label, f"{words} ({worth})" if worth else words) for label, words, worth in shown.habits]


def _labelled(lines: Lines) -> list[str]:
    width = max((len(label) for label, _ in lines), default=0) + 2
    return [_wrapped(text, f"  {label + ':':<{width}}") for label, text in lines]


def _columns(grid: Grid) -> list[str]:
    rows = [grid.header, *(["  " * jack + row[0], *row[1:]] for row, jack in zip(grid.rows, grid.jack, strict=True))]
    return columns(rows, indent=0)


def card_markdown(card: Card) -> str:
    shown, text = face(card), markdown_text
    blocks = [
        f"# {text(shown.title)}",
        f"{text(shown.subtitle)}.",
        text(shown.warning),
        "## What matters most",
        _bullets(_with_worths(shown)),
        text(shown.fight),
        "## Spending in a contest",
        "\n".join(f"{number}. {text(rule)}" for number, rule in enumerate(shown.rules, start=1)),
        text(shown.how),
        "## The dice",
        *(markdown_table(grid.header, grid.rows) for grid in shown.grids),
        text(shown.key),
        "## What the spending is worth",
        _bullets(shown.worth),
        text(shown.worth_is),
        _bullets(shown.assumes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _bullets(lines: Lines) -> str:
    return "\n".join(f"- **{label}:** {markdown_text(line)}" for label, line in lines)


def _gain_json(gain: Gain) -> dict[str, Any]:
    return gain._asdict() | {"exact": gain.exact}


def card_json(card: Card) -> dict[str, Any]:
    """The stored card: its tactics, then a record of its words, its costs and what it was made for."""
    shown = face(card)
    costs = {
        name: {**vars(cost), "recovered": cost.recovered, "exact": cost.exact} for name, cost in card.costs.items()
    }
    habits = {line.label: line.words for line in shown.habits}
    return {
        "format": FORMAT,
        **to_table(card.tactics),
        "words": {"how": shown.how, "rules": shown.rules, "habits": habits},
        "worths": {str(topic): worth for topic, worth in card.lines.worths.items()},
        "read": card.read.habits,
        "gain": _gain_json(card.gain),
        "worst_case": _gain_json(card.worst_case),
        "from": card.likeness and card.likeness._asdict() | {"agent_gain": _gain_json(card.likeness.agent_gain)},
        "gives_up": card.lines.gives_up,
        "against": card.against,
        "held": card.held,
        "costs": costs,
        "exact": card.exact,
        "habits_exact": card.habits_exact,
        **assumptions(card.scenario),
        "scenario": scenario_table(card.scenario, fixed=True),
    }


def _stored(card: Card) -> str:
    return json.dumps(card_json(card), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


LAYOUTS: Mapping[str, Callable[[Card], str]] = {
    ".txt": card_text,
    ".md": card_markdown,
    ".html": card_html,
    ".htm": card_html,
    ".json": _stored,
}
