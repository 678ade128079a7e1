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
from ..words import paragraphs
from .face import face
from .habits import HabitWords
from .wording import RuleWords

_WIDTH = 100


def card_html(card: Card) -> str:
    """One self-contained page, with no script, that prints on one sheet."""
    return render_html("card/card.html", face=face(card))


def card_text(card: Card) -> str:
    """For a terminal. An arrow marks each order."""
    shown = face(card)
    blocks = [
        [shown.title, shown.subtitle, *map(wrapped, filter(None, [shown.warning, shown.story]))],
        [*columns([shown.header, *shown.rows], "<", indent=0), wrapped(shown.key)],
    ]
    for title, steps in shown.parts:
        blocks.append([title])
        for label, rule, orders, small in steps:
            blocks[-1] += [wrapped(f"{label}: {rule}", "  "), *(wrapped(each, "    ==> ") for each in orders)]
            blocks[-1] += [wrapped(small, "    ")] * bool(small)
    return paragraphs(*blocks, [wrapped(shown.foot)]) + "\n"


def wrapped(text: str, lead: str = "") -> str:
    """In lines that fit a terminal, the first of them after `lead`."""
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False)


def card_markdown(card: Card) -> str:
    """Each order is in bold."""
    shown, text = face(card), markdown_text
    blocks = [f"# {text(shown.title)}", f"{text(shown.subtitle)}.", text(shown.warning), text(shown.story)]
    blocks += [markdown_table(shown.header, shown.rows), text(shown.key)]
    for title, steps in shown.parts:
        lines = []
        for label, rule, orders, small in steps:
            lines += [f"- {text(f'{label}: {rule}')}", *(f"  - **{text(each)}**" for each in orders)]
            lines += [f"  - {text(small)}"] * bool(small)
        blocks += [f"## {text(title)}", "\n".join(lines)]
    return "\n\n".join(filter(None, [*blocks, text(shown.foot)])) + "\n"


def _gain_json(gain: Gain) -> dict[str, Any]:
    return gain._asdict() | {"exact": gain.exact}


def card_json(card: Card) -> dict[str, Any]:
    """The stored card: its tactics, then a record of its words, its costs and what it was made for."""
    figures, tactics, spending = card.figures, card.tactics, card.spending
    words, habits = (
        RuleWords(card.scenario.setup, tactics.side),
        HabitWords(card.scenario.setup, tactics.side, tactics.habits),
    )
    costs = {
        name: {**vars(cost), "recovered": cost.recovered, "exact": cost.exact} for name, cost in figures.costs.items()
    }
    lines = {str(topic): habits.order(topic) for topic in card.lines.worths}
    return {
        "format": FORMAT,
        **to_table(card.tactics),
        "words": {"how": words.how(tactics.rules), "rules": [*map(words.rule, tactics.rules)], "habits": lines},
        "worths": {str(topic): worth for topic, worth in card.lines.worths.items()},
        "advisor": spending and {"agrees": spending.agrees, "given_away": spending.given_away},
        "read": card.read.habits,
        "gain": _gain_json(figures.gain),
        "worst_case": _gain_json(figures.worst_case),
        "from": card.likeness and card.likeness._asdict() | {"agent_gain": _gain_json(card.likeness.agent_gain)},
        "gives_up": card.lines.gives_up,
        "against": card.against,
        "held": card.held,
        "costs": costs,
        "exact": figures.exact,
        "habits_exact": card.lines.exact,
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
