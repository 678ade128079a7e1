"""The book of stock NPCs: a card for each against characters of three levels, and what holds in all of them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ...agents.advisor.advisor import Advisor
from ...agents.advisor.fight_valuers import fight_solver
from ...agents.cards.decisions import Decisions
from ...agents.cards.habits import Fitter
from ...agents.cards.maker import CardMaker
from ...agents.cards.tactics import Action, Rule
from ...agents.jobs import Job, run_jobs
from ...files.scenario import load_scenario, scenario_table
from ...files.text import write_whole
from ...rules import BadInput, Side
from ...rules.bhakashal.templates import MONSTERS
from ...solver.reads import TYPICAL
from ...solver.scenario import BhakashalScenario
from ..card.face import CardLine, face, gain_text
from ..markup import markdown_text
from ..words import percent

STOCK = ("zero-levels", "mercenaries", "spiders", "spartan")
_CHARACTERS = {1: (8, 7), 5: (30, 5), 9: (52, 3)}  # HP and AC, by level
CELLS = [(name, level) for name in (*STOCK, *MONSTERS) for level in _CHARACTERS]
_SHARES, _LIMITS = (0.1, 0.2, 0.3, 0.5, 0.7, 0.9), (1, 2, 3, 4, 6)
_ROLLS = {
    "criticals": "to turn a blow into a critical",
    "resists": "to make a save against a critical",
    "initiative": "to go first",
}
_FIRST_PAGE = """\
# The book of stock NPCs

## When to spend HP

{sentences}

Each is the best plain rule over all {count} fights below. Its worth is an estimate, in HP a fight over never spending
in that way, and so is each figure in brackets. Contests are against `typical`, our guess at people's habits. The rest
is as the learned evaluator values it. A fight's own card does better.

The hero is a Myrmidon with STR +1, DEX +1 and a sword: {heroes}.
People come to arrest him, and monsters to eat him.
[Cards](../../docs/cards.md) explains the rules and the method. To print any card with its dice, for your own character:

```sh
grapplewise card --grapplers bear --target "Korr, Myrmidon 5, hp 30, sword" --out bear.html
```
"""


def _scenario(name: str, level: int) -> BhakashalScenario:
    hp, ac = _CHARACTERS[level]
    hero = {"name": "Hero", "class": "Myrmidon", "level": level, "hp": hp, "ac": ac, "str": 1, "dex": 1}
    gang = scenario_table(load_scenario(name))["grapplers"] if name in STOCK else [{"template": name}]
    return load_scenario({"target": hero | {"weapon": "sword"}, "grapplers": gang})


def study_cell(name: str, level: int) -> dict[str, Any]:
    """One fight's card, and what each plain rule would gain in it."""
    scenario, side = _scenario(name, level), Side.GRAPPLERS
    advisor, maker = Advisor(scenario), CardMaker(scenario, side)
    fitter = Fitter(Decisions(fight_solver(advisor), side, lambda _: None))
    gains = {roll: [fitter.gain(**{roll: most}) for most in _LIMITS] for roll in _ROLLS}
    lines, stake = fitter.lines(advisor), scenario.motives[side].stake
    for when, last in (("last", True), ("earlier", False)):
        contests = {kind: each for kind, each in lines.contests.items() if kind.last is last}
        rules = (Rule(Action.TAKE, limit=round(share * stake)) for share in _SHARES)
        gains[when] = [maker.gain_in_a_fight((rule,), contests, TYPICAL) for rule in rules]
    card = maker.card(lines=lines)
    shown = face(card)
    worst = card.worst_case._replace(hp=abs(card.worst_case.hp))
    risk = f"at worst {'gain' if card.worst_case.hp >= 0 else 'lose'} {gain_text(worst)}"
    spending = f"{' '.join(shown.rules)} In a last round these gain {gain_text(card.gain)}, and {risk}."
    words = [line._replace(words=spending) if line.label == "Contests" else line for line in shown.habits]
    words += [] if shown.rules else [CardLine("Contests", shown.how, "")]
    return {"gains": gains, "stake": stake, "lines": [list(line) for line in words]}


def _sentences(cells: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    def best(rule: str, options: Sequence[float]) -> tuple[float, float]:
        return max(zip(map(fmean, zip(*(cell["gains"][rule] for cell in cells), strict=True)), options, strict=True))

    for rule, when in (("last", "In the last round"), ("earlier", "Before then")):
        gain, share = best(rule, _SHARES)
        yield f"{when}, pay up to {percent(share, False)} of what a win is worth to take the lead ({gain:+.2f} HP)."
    for rule, purpose in _ROLLS.items():
        gain, most = best(rule, _LIMITS)
        if round(gain, 2) > 0:
            yield f"Pay up to {most} HP {purpose} ({gain:+.2f} HP)."
        else:
            yield f"Don’t pay {purpose}: even the best limit, {most} HP, gains nothing ({round(gain, 2) + 0:+.2f} HP)."


def _pages(cells: Mapping[tuple[str, int], Mapping[str, Any]]) -> Iterator[str]:
    for (name, level), cell in cells.items():
        if level == min(own for other, own in cells if other == name):
            yield f"## {load_scenario(name).title if name in STOCK else name.capitalize()}"
        yield f"**Against level {level},** a win is worth {cell['stake']:.3g} HP."
        yield "\n".join(
            f"- {label}: {markdown_text(words)}{f' ({worth})' * bool(worth)}" for label, words, worth in cell["lines"]
        )


def build(folder: Path) -> None:
    jobs = [Job(study_cell, {"name": name, "level": level}, f"{name}, level {level}") for name, level in CELLS]
    cells = {}
    for cell, outcome in zip(CELLS, run_jobs(jobs, title="Cards"), strict=True):
        if outcome.error:
            raise BadInput(f"{outcome.job.name}: {outcome.error}")
        cells[cell] = outcome.result
    first = _FIRST_PAGE.format(
        sentences="\n".join(f"{number}. {each}" for number, each in enumerate(_sentences([*cells.values()]), start=1)),
        count=len(cells),
        heroes="; ".join(f"{hp} HP and AC {ac} at level {level}" for level, (hp, ac) in _CHARACTERS.items()),
    )
    write_whole(
        folder / "cards.md", "\n\n".join([first.rstrip(), *_pages(cells), "Rebuilt by `grapplewise study cards`.\n"])
    )
