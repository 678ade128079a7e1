"""The house-rule switches, ranked by how far they move the alley's odds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import FigureBase

from ...files.scenario import change_scenario
from ...files.sweep import Figures, Question
from ...files.tables import keys_of, seldom_keys
from ...rules import BadInput, Result, bhakashal
from ...solver.answer import Basis
from ...solver.scenario import AnyScenario
from ..charts import GREY, PALETTE, Chart, legend
from ..designer.changes import changes_text, every_value
from ..designer.grids import plan_comparison
from ..document import Document, Exhibit, Section
from ..sweep.tables import shift_text
from ..words import listed, motives_text, percent
from ._publish import publish

FIGHTS = 3_000
# The switches that take any number, at values that a table might try.
_NUMBERED = {
    "hp_cap": ["hp_cap=0", "hp_cap=1", "hp_cap=3"],
    "critical": ["critical=23", "critical=27"],
    "multipliers": ["multipliers.Myrmidon=1", "multipliers.Spider=1.5"],
}
_QUESTIONS = {
    "Whole fight": Question("fight", exact=True),
    "Contest": Question(exact=True),
    "Contest, held": Question(held=True, exact=True),
}
_FIGHT = next(iter(_QUESTIONS))


class Change(NamedTuple):
    """One setting's figures before and after, by question."""

    switch: str
    setting: str
    figures: Mapping[str, tuple[Figures, Figures]]

    def moved(self, question: str) -> float:
        """The share of all games that end differently."""
        before, after = self.figures[question]
        return sum(abs(after.p[result] - before.p[result]) for result in Result) / 2


def build(folder: Path) -> None:
    """Solve every setting, and write the study to `folder`."""
    publish(folder, "house-rules", study(change_scenario("alley", {"house_rules.effects": "simple"}), FIGHTS))


def settings(scenario: AnyScenario) -> dict[str, list[str]]:
    """Every switch but the seldom used. A new one that takes a number is refused until it has values here."""
    return {
        switch: _NUMBERED.get(switch) or [f"{switch}={value}" for value in every_value(scenario, switch)]
        for switch in keys_of(bhakashal.HouseRules)
        # `ability_scores` changes how a stat line is read, and no fight.
        if switch not in ("ability_scores", *seldom_keys(bhakashal.HouseRules))
    }


def _compared(scenario: AnyScenario, changes: Sequence[str], question: Question) -> list[tuple[str, Figures]]:
    found = []
    for cell in plan_comparison(scenario, [], changes, question).run().cells:
        if cell.figures is None:
            raise BadInput(f"{changes_text(cell.changes)}: {cell.error}")
        found.append((changes_text(cell.changes), cell.figures))
    return found


def ranked_changes(scenario: AnyScenario, fights: int) -> list[Change]:
    """Full effects have no exact solution, so those fights are played."""
    switches = {setting: switch for switch, own in settings(scenario).items() for setting in own}
    found: dict[str, dict[str, tuple[Figures, Figures]]] = {}
    for name, question in _QUESTIONS.items():
        solvable = [each for each, switch in switches.items() if name != _FIGHT or switch != "effects"]
        (_, baseline), *others = _compared(scenario, solvable, question)
        if name == _FIGHT:
            others += _compared(scenario, ["effects=full"], Question("fight", simulate=fights))[1:]
        for setting, figures in others:
            found.setdefault(setting, {})[name] = baseline, figures
    changes = [Change(switches[setting], setting, figures) for setting, figures in found.items()]
    return sorted(changes, key=lambda change: [-round(change.moved(name), 6) for name in _QUESTIONS])


def study(scenario: AnyScenario, fights: int) -> Document:
    """The ranking and every setting's effect. Full effects are estimated from so many `fights`."""
    changes = ranked_changes(scenario, fights)
    strongest = [*{change.switch: change for change in reversed(changes)}.values()]
    strongest.sort(key=changes.index)
    top = [f"{each.setting} ({_points(each.moved(_FIGHT))} points)" for each in strongest[:3]]
    felt = {each.switch for each in changes if max(map(each.moved, _QUESTIONS)) >= 0.01}
    slight = [each.switch for each in strongest if each.switch not in felt]
    lead = f"The settings that move the whole fight furthest are {listed(top)}."
    lead += f" No setting of {listed(slight, 'or')} moves any of the odds by a point." if slight else ""
    before = changes[0].figures[_FIGHT][0].p
    method = [
        "Each setting is changed alone, and both sides are solved again. A shift is the share of all games that end "
        "differently, in percentage points. A switch is ranked by its furthest setting over the whole fight; for a "
        "switch that takes a number, that depends on the numbers tried.",
        f"The baseline has simple effects and otherwise the default rules. Its fight ends "
        f"{listed([f'{result} {percent(before[result])}' for result in Result])}. Motives: "
        f"{motives_text(scenario.motives)}. With other fighters or motives the order may differ: try compare.",
    ]
    sections = [Section("Ranking", method, [_ranking(strongest)]), Section("Every setting", [], [_settings(changes)])]
    return Document("Which house rules matter in the alley", lead, sections)


def _points(share: float) -> str:
    return f"{100 * share:.1f}" if share > 5e-4 else "<0.1" if share > 1e-9 else "0"


def _name(change: Change) -> str:
    return change.setting if change.figures[_FIGHT][1].exact else f"{change.setting} (estimate)"


def _basis(changes: Sequence[Change]) -> Basis:
    rough = [(each.setting, after) for each in changes if not (after := each.figures[_FIGHT][1]).exact]
    marked = [f"{setting}, from {own.method}, within {_points(own.margin or 0)} points (95%)" for setting, own in rough]
    return Basis(True, f"every figure but the whole fight under {listed(marked)}, which is an estimate")


def _ranking(changes: Sequence[Change]) -> Exhibit:
    table = [["Switch, at its furthest", *_QUESTIONS]]
    table += [[_name(each), *(_points(each.moved(name)) for name in _QUESTIONS)] for each in changes]

    def draw(figure: FigureBase) -> None:
        axes = figure.subplots()
        for place, (name, colour) in enumerate(zip(_QUESTIONS, (PALETTE[0], PALETTE[4], GREY), strict=True)):
            rows = [row + 0.27 * (place - 1) for row in range(len(changes))]
            axes.barh(rows, [100 * each.moved(name) for each in changes], 0.27, color=colour, label=name)
        axes.set_yticks(range(len(changes)), map(_name, changes))
        axes.set(xlabel="Games that end differently (percentage points)", ylim=(len(changes) - 0.5, -0.5))
        axes.grid(axis="x")
        legend(axes)

    return Exhibit("Shift in the odds", "In percentage points.", _basis(changes), table, Chart(draw, 5, 6.4))


def _settings(changes: Sequence[Change]) -> Exhibit:
    def shifts(change: Change, name: str) -> str:
        before, after = change.figures[name]
        results = (Result.ESCAPED, Result.HELD)
        return " / ".join(shift_text(key, after.p[key] - before.p[key], after.exact) for key in results)

    table = [
        ["Setting", *_QUESTIONS],
        *([_name(each), *(shifts(each, name) for name in _QUESTIONS)] for each in changes),
    ]
    return Exhibit("Which way it goes", "The change in escaped / held, in percentage points.", _basis(changes), table)
