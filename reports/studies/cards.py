"""The book of stock NPCs: the orders on each one's card, against characters of three levels."""

from pathlib import Path

from ...agents.card import make_card
from ...agents.jobs import Job, run_jobs
from ...files.scenario import load_scenario, scenario_table
from ...files.text import write_whole
from ...rules import BadInput
from ...rules.bhakashal.templates import MONSTERS
from ..card.face import face
from ..markup import markdown_text

STOCK = ("zero-levels", "mercenaries", "spiders", "spartan")
_CHARACTERS = {1: (8, 7), 5: (30, 5), 9: (52, 3)}  # HP and AC, by level
CELLS = [(name, level) for name in (*STOCK, *MONSTERS) for level in _CHARACTERS]
_FIRST_PAGE = """\
# The book of stock NPCs

These are the orders on each stock NPC's card, in the order of a round. [The screen](screen.md) is for any NPC.

The hero is a Myrmidon with STR +1, DEX +1 and a sword: {heroes}.
People come to arrest him, and monsters to eat him or carry him off.
[Cards](../../docs/cards.md) explains the method. To print any card with its dice and rules, for your own character:

```sh
grapplewise card --grapplers bear --target "Korr, Myrmidon 5, hp 30, sword" --out bear.html
```"""


def page(name: str, level: int) -> str:
    """One fight's orders, as Markdown."""
    hp, ac = _CHARACTERS[level]
    hero = {"name": "Hero", "class": "Myrmidon", "level": level, "hp": hp, "ac": ac, "str": 1, "dex": 1}
    gang = scenario_table(load_scenario(name))["grapplers"] if name in STOCK else [{"template": name}]
    shown = face(make_card({"target": hero | {"weapon": "sword"}, "grapplers": gang}))
    steps = (step for part in shown.parts for step in part.steps if step.orders)
    lines = "\n".join(f"- {step.label}: {markdown_text(' '.join(step.orders))}" for step in steps)
    return f"**Against level {level}.** {markdown_text(shown.foot)}\n\n{lines}"


def build(folder: Path) -> None:
    """Write the book."""
    jobs = [Job(page, {"name": name, "level": level}, f"{name}, level {level}") for name, level in CELLS]
    heroes = "; ".join(f"{hp} HP and AC {ac} at level {level}" for level, (hp, ac) in _CHARACTERS.items())
    blocks = [_FIRST_PAGE.format(heroes=heroes)]
    for (name, level), outcome in zip(CELLS, run_jobs(jobs, title="Cards"), strict=True):
        if outcome.error:
            raise BadInput(f"{outcome.job.name}: {outcome.error}")
        if level == min(_CHARACTERS):
            blocks.append(f"## {load_scenario(name).title if name in STOCK else name.capitalize()}")
        blocks.append(outcome.result)
    write_whole(folder / "cards.md", "\n\n".join([*blocks, "Rebuilt by `grapplewise study cards`.\n"]))
