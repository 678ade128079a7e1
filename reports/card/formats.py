"""The layouts of a card."""

import json
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from rich.cells import cell_len

from ...agents.advisor.answers import assumptions
from ...agents.cards.maker import Card
from ...files.card import plan_table
from ...files.scenario import scenario_table
from ..markup import markdown_table, markdown_text, render_html
from .face import Grid, Lines, face

_WIDTH = 100


def card_html(card: Card) -> str:
    """One self-contained page, with no script, that prints on half a sheet."""
    return render_html("card/card.html", face=face(card))


def card_text(card: Card) -> str:
    shown = face(card)
    rules = [_wrapped(rule, f"  {number}. ") for number, rule in enumerate(shown.rules, start=1)]
    terms = [_wrapped(f"{term} {meaning}", "  ") for term, meaning in shown.terms]
    blocks = [
        [shown.title, shown.subtitle],
        [*_columns(shown.grids[0]), "", *_columns(shown.grids[1]), _wrapped(shown.key)],
        [_wrapped(f"SPENDING. {shown.how}"), *rules],
        terms,
        [_wrapped(f"THE FIGHT. {shown.fight}"), *_labelled(shown.habits)],
        [_wrapped(f"THE COST. {shown.costs_are}"), *_labelled(shown.costs)],
        [_wrapped(shown.assumes)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)


def _labelled(lines: Lines) -> list[str]:
    width = max(len(label) for label, _ in lines) + 2
    return [_wrapped(text, f"  {label + ':':<{width}}") for label, text in lines]


def _columns(grid: Grid) -> list[str]:
    rows = [grid.header, *(["  " * jack + row[0], *row[1:]] for row, jack in zip(grid.rows, grid.jack, strict=True))]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    gaps = [[" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return [
        "   ".join([row[0] + own[0], *map(str.__add__, own[1:], row[1:])]) for row, own in zip(rows, gaps, strict=True)
    ]


def card_markdown(card: Card) -> str:
    shown, text = face(card), markdown_text
    blocks = [
        f"# {text(shown.title)}",
        f"{text(shown.subtitle)}.",
        *(markdown_table(grid.header, grid.rows) for grid in shown.grids),
        text(shown.key),
        "## Spending",
        text(shown.how),
        "\n".join(f"{number}. {text(rule)}" for number, rule in enumerate(shown.rules, start=1)),
        " ".join(f"**{term}** {text(meaning)}" for term, meaning in shown.terms),
        "## The fight",
        text(shown.fight),
        "\n".join(f"- **{label}:** {text(line)}" for label, line in shown.habits),
        "## The cost",
        text(shown.costs_are),
        "\n".join(f"- **{label}:** {text(line)}" for label, line in shown.costs),
        text(shown.assumes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def card_json(card: Card) -> dict[str, Any]:
    """The stored card: its plan, then a record of its words, its costs and what it was made for."""
    shown = face(card)
    costs = {
        name: {**vars(cost), "recovered": cost.recovered, "exact": cost.exact} for name, cost in card.costs.items()
    }
    return {
        **plan_table(card.plan),
        "words": {
            "how": shown.how,
            "rules": shown.rules,
            "terms": [*map(" ".join, shown.terms)],
            "habits": dict(shown.habits),
        },
        "against": card.against,
        "held": card.held,
        "costs": costs,
        "exact": card.exact,
        "habits_exact": card.habits_exact,
        **assumptions(card.scenario),
        "scenario": scenario_table(card.scenario),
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
