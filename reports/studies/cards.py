"""Recommended cards for the stock NPCs in each motive, and how much of best play each recovers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...agents.cards.maker import USUAL, CardMaker
from ...agents.cards.rivals import Cost
from ...agents.jobs import Job, run_jobs
from ...files.scenario import change_scenario, load_scenario
from ...files.text import write_whole
from ...rules import BadInput, Side
from ...solver.motives import MOTIVES, Motives
from ..card import card_html
from ..card.face import HOW, NO_RULES
from ..card.wording import RuleWords
from ..markup import markdown_table, markdown_text
from ..words import motive_text, percent

STOCK = ("zero-levels", "mercenaries", "spiders", "spartan")
CELLS = [("alley", "hired"), *((name, motive) for name in STOCK for motive in MOTIVES)]
_INTRODUCTION = """\
# Cards for the stock NPCs

Each line-up is a built-in scenario that faces the alley's Byam, who is {target}.
[Cards](../../docs/cards.md) explains the method.

## What the cards recover

The figures are for one contest, with Byam free and either side opening with equal chance. The **gap** is what the
grapplers' best response is worth over never spending, in HP. The shares are how much of it a card wins back: the
default card, which is the one recommended below, or the card tuned for that opponent with `--against`. {basis}
"""
_HEADER = [
    "Line-up",
    "Motive",
    *(f"{who}: {what}" for who in ("Best play", "All-in") for what in ("gap", "default", "tuned")),
]


def study_cell(name: str, motive: str) -> dict[str, Any]:
    """One line-up in one motive. The default motive's card is also printed, which takes solving the whole fight."""
    scenario = change_scenario(name, {"motives.grapplers": motive})
    maker, words = CardMaker(scenario, Side.GRAPPLERS), RuleWords(scenario.setup, Side.GRAPPLERS)
    card = maker.card() if scenario.motives == Motives() else None
    rules = card.plan.rules if card else maker.rules()
    usual = list((card.costs if card else maker.costs(rules)).values())
    tuned = [cost for each in USUAL for cost in maker.costs(maker.rules((each,)), (each,)).values()]
    return {
        "figures": [cell for own, other in zip(usual, tuned, strict=True) for cell in _figures(own, other)],
        "exact": all(cost.exact for cost in usual),
        "rules": [words.rule(rule) for rule in rules],
        "terms": list(words.terms(rules)),
        "html": card and card_html(card),
    }


def _figures(usual: Cost, tuned: Cost) -> list[str]:
    shares = (
        "–" if cost.recovered is None else "−" * (cost.recovered < 0) + percent(abs(cost.recovered))
        for cost in (usual, tuned)
    )
    return ["≈" * (not usual.exact) + figure for figure in (f"{usual.gap:.3f}", *shares)]


def build(folder: Path) -> None:
    jobs = [Job(study_cell, {"name": name, "motive": motive}, f"{name}, {motive}") for name, motive in CELLS]
    cells = {}
    for key, outcome in zip(CELLS, run_jobs(jobs, title="Cards"), strict=True):
        if outcome.error:
            raise BadInput(f"{outcome.job.name}: {outcome.error}")
        cells[key] = outcome.result
    (folder / "cards").mkdir(exist_ok=True)
    for (name, _), cell in cells.items():
        if cell["html"]:
            write_whole(folder / "cards" / f"{name}.html", cell["html"])
    write_whole(folder / "cards.md", "\n\n".join(_blocks(cells)) + "\n")


def _blocks(cells: dict[tuple[str, str], Any]) -> Iterator[str]:
    exact = all(cell["exact"] for cell in cells.values())
    basis = (
        "Every figure is exact, over every roll." if exact else "Figures marked ≈ are estimates, and the rest exact."
    )
    yield _INTRODUCTION.format(target=motive_text(Motives().target), basis=basis).strip()
    yield markdown_table(_HEADER, [[*key, *cell["figures"]] for key, cell in cells.items()], left=2)
    yield "## How to read the rules"
    yield HOW
    terms: dict[str, str] = {}
    for term, meaning in (pair for cell in cells.values() for pair in cell["terms"]):
        terms[term] = max(meaning, terms.get(term, ""), key=len)
    yield "\n".join(
        [
            "- **Spare HP** are those above the motive's floor.",
            *(f"- **{term}** {text}" for term, text in terms.items()),
        ]
    )
    yield "To print any of them with its dice and its lines on the whole fight:"
    yield "```sh\ngrapplewise card spiders --grapplers-motive desperate --out spiders.html\n```"
    for (name, motive), cell in cells.items():
        if (name, motive) == next(key for key in cells if key[0] == name):
            yield f"## {markdown_text(load_scenario(name).title)} (`{name}`)"
        yield (
            f"**{motive}**{motive_text(MOTIVES[motive]).removeprefix(motive)}"
            + f": [to print](cards/{name}.html)" * bool(cell["html"])
        )
        yield "\n".join(f"{number}. {markdown_text(rule)}" for number, rule in enumerate(cell["rules"], 1)) or NO_RULES
    yield "Rebuilt by `grapplewise study cards`."
