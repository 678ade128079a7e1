"""Recommended spending rules for the stock NPCs in each motive, and what they are worth."""

from pathlib import Path

from ...agents.cards.maker import CardMaker
from ...agents.cards.rivals import Gain
from ...agents.jobs import Job, run_jobs
from ...files.scenario import change_scenario
from ...files.text import write_whole
from ...rules import BadInput, Side
from ...solver.motives import MOTIVES, Motives
from ...solver.reads import TYPICAL
from ..card.wording import RuleWords
from ..markup import markdown_table
from ..words import motive_text

STOCK = ("zero-levels", "mercenaries", "spiders", "spartan")
CELLS = [("alley", "hired"), *((name, motive) for name in STOCK for motive in MOTIVES)]
_HEADER = ["Line-up", "Motive", "The card gains", "Best play gains", "Worst case", "The rules"]
_PAGE = """\
# Cards for the stock NPCs

Each line-up is a built-in scenario that faces the alley's Byam, who is {target}.
[Cards](../../docs/cards.md) explains the method, and how to read the rules.

The figures are HP over never spending, in one contest with Byam free and either side opening. The first two are against
`typical`, which is our guess at people's habits. The worst case is against a perfect opponent who knows the card.
Figures marked ≈ are estimates, and the rest are exact.

{table}

To print any of them with its dice and its lines on the whole fight:

```sh
grapplewise card spiders --grapplers-motive desperate --out spiders.html
```

Rebuilt by `grapplewise study cards`.
"""


def study_cell(name: str, motive: str) -> list[str]:
    """One line-up in one motive, as its row of the table."""
    scenario = change_scenario(name, {"motives.grapplers": motive})
    maker, words = CardMaker(scenario, Side.GRAPPLERS), RuleWords(scenario.setup, Side.GRAPPLERS)
    rules, judge = maker.rules(), maker.judge
    gain, short = judge.gain(rules, TYPICAL), judge.cost(rules, TYPICAL)
    gains = gain, Gain(gain.hp + short.given_away, short.margin), judge.worst_case(rules)
    figures = [(f"{each.hp:.3f}" if each.exact else f"≈{each.hp:.2f}").replace("-", "−") for each in gains]
    return [name, motive, *figures, " ".join(map(words.rule, rules)) or "Spend nothing."]


def build(folder: Path) -> None:
    jobs = [Job(study_cell, {"name": name, "motive": motive}, f"{name}, {motive}") for name, motive in CELLS]
    rows = []
    for outcome in run_jobs(jobs, title="Cards"):
        if outcome.error:
            raise BadInput(f"{outcome.job.name}: {outcome.error}")
        rows.append(outcome.result)
    table = markdown_table(_HEADER, rows, left=len(_HEADER))
    write_whole(folder / "cards.md", _PAGE.format(target=motive_text(Motives().target), table=table))
