"""The screen, laid out as one printable page, as Markdown, as text or as JSON."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...agents.cards.fights import Limits
from ...agents.cards.screen import KINDS, UNTIL, Screen
from ...files.tables import to_table
from ...rules.bhakashal.fight import attacks
from ...solver.reads import NEVER
from ...solver.stories import STORIES, Story
from ..markup import markdown_table, markdown_text, render_html
from ..words import counted, house_rules_text, paragraphs, percent, points, sentence
from .formats import wrapped
from .round import bidding_rule, contest_rule

TITLE = "The GM’s screen: when NPCs spend HP"


class _Sheet(NamedTuple):
    stories: list[tuple[str, str]]  # each one's name, and how it goes
    rows: list[tuple[str, str, list[list[str]]]]  # a kind, who they are, and each cell's lines
    notes: list[tuple[str, str]]
    foot: str


def cell_lines(limits: Limits) -> list[str]:
    """For example: Pay up to 2 for the lead; 4 in the last round."""
    lead, last, _, low, *top_ups = limits
    lines = [f"Pay {'up to ' * (lead > 1)}{lead} for the lead" if lead else "Pay nothing for the lead"]
    spare = [f"if the hero can spare {f'{low} or less' if low else 'nothing'}"] * (low != NEVER)
    if last != lead:
        lines.append(", or ".join([f"{last} in the last round", *spare]))
    elif spare:
        lines.append(f"don’t stop {spare[0]}")
    purposes = "to go first", "to make a save", "for a critical blow"
    return lines + [f"{hp} {purpose}" for hp, purpose in zip(top_ups, purposes, strict=True) if hp]


def _story(story: Story) -> str:
    ends = f"round {story.rounds}" + (f", or after {counted(story.secure, 'round')} held" if story.secure else "")
    return f"{sentence(story.if_held.format(name='the hero'))} Last round: {ends}."


def _sheet(screen: Screen) -> _Sheet:
    rules, cells = screen.house_rules, screen.cells
    reckless = " or ".join(name for name, story in STORIES.items() if story.grapplers.motive.floor != "half")
    careful = " or ".join(name for name, story in STORIES.items() if story.target.motive.floor == "half")
    capped = "" if rules.hp_cap is None else f", up to {rules.hp_cap} on a roll"
    notes = {
        "How to use it": (
            "Find the NPCs’ row, and the column for what happens if they win. Each time that they are behind, buy the "
            "cheapest lead if it costs no more HP than the cell says. Always take a lead that excess alone can buy."
        ),
        "HP to spare": f"The hero can spare all but the last HP, or in a {careful} only those above half{capped}.",
        "When to stop": (
            f"Once the hero has paid over {UNTIL} HP on a roll, go on only if the hero can spare no more than the cell "
            f"says. NPCs never pay below half HP, except in {reckless}."
        ),
        "The contest": f"All roll d20 + their grapple bonus. {contest_rule(rules, 'the hero')}",
        "The bidding": bidding_rule(rules),
        "Other rolls": (
            "Pay on them only where the cell says so. A save is a holder’s, to strike from the hold. "
            f"A critical blow is an attack of {attacks.CRITICAL_HIT}."
        ),
    }
    if changed := house_rules_text(rules):
        notes["House rules"] = f"{changed.replace('=', ': ').replace('_', ' ')}."
    (kind, story), worst = min(cells.items(), key=lambda each: each[1].worst)
    kept = "the advisor gains too little over never paying to compare these rules with"
    if screen.kept:
        share, margin = screen.kept
        kept = (
            f"these rules keep {percent(share, False)} (± {points(margin)} points) of what the advisor’s spending "
            "gains over never paying"
        )
    foot = (
        f"Estimated against a typical player, on line-ups that it was not fitted on: {kept}. In the worst line-up "
        f"({kind.lower()}, {story}) they do {abs(worst.worst):.1%} of the stake "
        f"{'worse' if worst.worst < 0 else 'better'} than never paying."
    )
    rows = [
        (kind, each.about, [cell_lines(cells[kind, story].limits) for story in STORIES]) for kind, each in KINDS.items()
    ]
    return _Sheet([(name.capitalize(), _story(story)) for name, story in STORIES.items()], rows, [*notes.items()], foot)


def screen_html(screen: Screen) -> str:
    """One self-contained page, with no script, that prints on one sheet."""
    return render_html("card/screen.html", title=TITLE, sheet=_sheet(screen))


def screen_markdown(screen: Screen) -> str:
    """The same table and notes."""
    stories, rows, notes, foot = _sheet(screen)
    header, about = ["", *(name for name, _ in stories)], ["", *(about for _, about in stories)]
    body = [[f"{kind} ({who})", *map("; ".join, cells)] for kind, who, cells in rows]
    blocks = [f"# {TITLE}", markdown_table(header, [about, *body], left=len(header))]
    blocks += [f"**{label}.** {markdown_text(text)}" for label, text in notes]
    return "\n\n".join([*blocks, markdown_text(foot)]) + "\n"


def screen_text(screen: Screen) -> str:
    """A terminal is too narrow for the table, so each kind has a paragraph."""
    stories, rows, notes, foot = _sheet(screen)
    kinds = (
        [
            f"{kind} ({who})",
            *(wrapped("; ".join(cell), f"  {name + ':':8}") for (name, _), cell in zip(stories, cells, strict=True)),
        ]
        for kind, who, cells in rows
    )
    about, rest = ([wrapped(f"{label}: {text}") for label, text in each] for each in (stories, notes))
    return paragraphs([TITLE], *kinds, about, rest, [wrapped(foot)]) + "\n"


def _limits_json(limits: Limits) -> dict[str, int | None]:
    return limits._asdict() | {"low": None if limits.low == NEVER else limits.low}


def screen_json(screen: Screen) -> dict[str, Any]:
    """Each cell's limits and figures. All are estimates."""
    cells = [
        {"kind": kind, "story": story, **cell._asdict(), "limits": _limits_json(cell.limits)}
        for (kind, story), cell in screen.cells.items()
    ]
    kept, margin = screen.kept or (None, None)
    return {"cells": cells, "kept": kept, "margin": margin, "exact": False, "house_rules": to_table(screen.house_rules)}


SCREEN_LAYOUTS: Mapping[str, Callable[[Screen], str]] = {
    ".txt": screen_text,
    ".md": screen_markdown,
    ".html": screen_html,
    ".htm": screen_html,
}
