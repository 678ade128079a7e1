"""Results as text, as Markdown and as rows for a spreadsheet."""

from collections import defaultdict
from collections.abc import Sequence

from ...files.sweep import STAKES, Cell, Figures, Results
from ...rules import Side
from ...rules.systems import system_of
from .. import words
from ..columns import columns
from ..designer.changes import GROUP, changes_text
from ..markup import markdown_table, markdown_text
from ..spreadsheet import Cell as Entry
from ..words import counted, decimals, gives_up_text, listed, motive_text, number, percent, points, with_own_motive

_MOST_FAILURES = 10
_SIDED = {
    "target_value": "Target's value",
    "grapplers_value": "Grapplers' value",
    "target_hp_lost": "Target's HP lost",
    "grapplers_hp_lost": "Grapplers' HP lost",
}
_SHORT = dict(zip(_SIDED, ["Value T", "Value G", "Lost T", "Lost G"], strict=True))


def measure_name(measure: str) -> str:
    """As a heading."""
    return _SIDED.get(measure, measure.capitalize())


def is_chance(measure: str) -> bool:
    """Whether a measure is the chance of a result. The others are in HP."""
    return measure not in _SIDED


def figure_text(measure: str, figure: float, exact: bool) -> str:
    """An estimate has fewer digits."""
    return percent(figure, exact) if is_chance(measure) else decimals(figure, 1 + exact)


def shift_text(measure: str, shift: float, exact: bool) -> str:
    """In percentage points for a chance."""
    chance = is_chance(measure)
    return decimals(100 * shift if chance else shift, exact + (not chance), sign="+") if shift else "0"


def basis_words(figures: Figures | None) -> str:
    """For example: estimate ±2."""
    if figures is None:
        return "failed"
    basis = "exact" if figures.exact else f"estimate ±{points(figures.margin)}" if figures.margin else "estimate"
    return basis + ", they give up" * figures.gives_up


def cell_name(results: Results, cell: Cell) -> str:
    """Its changes. A comparison's first cell is the scenario as given."""
    text = changes_text(cell.changes)
    if results.kind == "compare" and cell is results.cells[0]:
        return f"As given ({text})" if len(cell.changes) == 1 else "As given"
    return text


def heading(results: Results) -> str:
    """The scenario's title, and what was asked of it."""
    question, scenario = results.question, results.scenario
    if question.scope == "fight":
        rounds = "" if "rounds" in results.varied else f", up to {counted(scenario.setup.encounter.rounds, 'round')}"
        asked = f"the whole fight{rounds}"
    else:
        opens = {Side.TARGET: ", the target opening", Side.GRAPPLERS: ", the grapplers opening", None: ""}
        asked = f"{system_of(scenario.setup).contest}{' while held' if question.held else ''}{opens[question.opens]}"
    return f"{scenario.title}: {asked}" if scenario.title else asked[0].upper() + asked[1:]


def measures_of(results: Results) -> list[str]:
    """Each result's chance, then each side's value and HP lost."""
    return [*results.result_names.values(), *_SIDED]


def _stakes_vary(results: Results) -> bool:
    """Whether any row's stake is not the scenario's."""
    return any(stake_varies(results, name) for name in STAKES)


def stake_varies(results: Results, name: str) -> bool:
    """Whether any row has another stake than the scenario's, for the side of this name in `STAKES`."""
    given = number(results.scenario.motives[STAKES[name]].stake)
    return any(number(float(cell.assumed[name])) != given for cell in results.cells if cell.assumed)


def _also_assumed(cell: Cell) -> str:
    return changes_text({name: value for name, value in cell.assumed.items() if name not in STAKES})


def assumed_columns(results: Results, cells: Sequence[Cell]) -> list[list[str]]:
    """Header first, what each of these cells assumed that the notes under them don't say. Often that is nothing."""
    found = []
    if _stakes_vary(results):
        for name, header in zip(STAKES, ("Stake T", "Stake G"), strict=True):
            found.append([header, *(number(float(cell.assumed[name])) if cell.assumed else "" for cell in cells)])
    if any(also := [*map(_also_assumed, cells)]):
        found.append(["Also assumed", *also])
    return [list(row) for row in zip(*found, strict=True)] or [[] for _ in range(len(cells) + 1)]


def _table(results: Results) -> tuple[list[list[str]], int]:
    """The rows, header first, and how many columns name the cell."""
    measures, compared = measures_of(results), results.kind == "compare"
    names = [""] if compared else list(results.varied)
    header, *assumptions = assumed_columns(results, results.cells)
    rows = [[*names, *(_SHORT.get(measure, measure_name(measure)) for measure in measures), "Basis", *header]]
    baseline = results.cells[0].figures if compared else None
    for cell, assumption in zip(results.cells, assumptions, strict=True):
        own, exact = (cell.figures.measures, cell.figures.exact) if cell.figures else ({}, True)
        named = [cell_name(results, cell)] if compared else map(str, cell.changes.values())
        shown = (figure_text(measure, own[measure], exact) if own else "" for measure in measures)
        rows.append([*named, *shown, basis_words(cell.figures), *assumption])
        if baseline and own and cell is not results.cells[0]:
            shifts = {each: own[each] - baseline.measures[each] for each in measures}
            texts = (shift_text(*each, exact and baseline.exact) for each in shifts.items())
            rows.append(["  change", *texts, "", *[""] * len(header)])
    return rows, len(names)


def giving_up(results: Results) -> list[str]:
    """What goes in the first lines, if the grapplers leave before any die."""
    count = sum(figures.gives_up for figures in results.solved)
    return [gives_up_text(f"{count:,} of the {counted(len(results.cells), 'row')}")] if count else []


def _motives(results: Results, stake: str) -> str:
    motives, whole = results.scenario.motives, results.question.scope == "fight"
    own = with_own_motive(results.scenario)
    texts = (
        f"{side} {motive_text(motives[side], whole, stake * stake_varies(results, name), side in own)}"
        for name, side in STAKES.items()
    )
    return f"{'; '.join(texts)}."


def assumed(results: Results, stake: str = "the row's stake") -> list[str]:
    """What every cell rests on, except where it is varied. `stake` has the words for one that differs among them."""
    scenario, question, whole = results.scenario, results.question, results.question.scope == "fight"
    lines = [
        f"{label}{', unless varied' * (label != 'Note')}: {_motives(results, stake) if label == 'Motives' else text}"
        for label, text in words.assumed(scenario, whole)
    ]
    if scenario.story and not any(cell.assumed for cell in results.cells):
        lines.append("This file does not record each row's stakes. Under a story, they follow the maximum HP.")
    if system_of(scenario.setup).bidding:
        if whole and any(figures.exact for figures in results.solved):
            lines.append("Exact fights have simple effects.")
        elif not (whole or question.held or question.opens):
            lines.append("Initiative is rolled, with no HP spent on it.")
    if left_out := dict.fromkeys(part for figures in results.solved for part in figures.left_out):
        lines.append(f"The figures leave out {listed(list(left_out))}.")
    return lines


def notes_on_changes(results: Results) -> list[str]:
    """What follows from the things that are varied."""
    notes = []
    if _stakes_vary(results):
        notes.append("Stake T and Stake G are what a win is worth to the target and the grapplers, in HP.")
    if any(name.endswith(".hp") for name in results.varied):
        notes.append("A fighter on full HP stays on full HP as hp changes, unless max_hp is varied too.")
    if GROUP in results.varied:
        notes.append("A group is the first so many grapplers, and then copies of them in the same order.")
    return notes


def methods(solved: Sequence[Figures]) -> list[str]:
    """How the estimates among these were made."""
    used = [*dict.fromkeys(figures.method for figures in solved if figures.method)]
    more = " Rows differ, and the CSV or JSON has each one's." * bool(used[1:])
    return [f"ESTIMATE: {used[0]}.{more}"] if used else []


def _notes(results: Results) -> list[str]:
    key = "Both sides are solved again for each row. Value and Lost are in HP, for the target (T) and grapplers (G)."
    notes = [key, *assumed(results)]
    if results.kind == "compare":
        usual = changes_text(results.cells[0].changes)
        notes.insert(
            1, f"A change is from the scenario as given{f' ({usual})' if usual else ''}; for a chance, in points."
        )
    notes += notes_on_changes(results)
    notes += methods(results.solved)
    if results.question.scope == "fight" and len({figures.exact for figures in results.solved}) > 1:
        notes.append("To get every row in the same way, add --estimate.")
    if any(figures.margin for figures in results.solved):
        notes.append("± is the 95% margin on each chance, in points.")
    if idle := _idle(results):
        in_contest = results.question.scope == "contest"
        notes.append(f"No figure changes with {listed(idle, 'or')}." + " Try --fight." * in_contest)
    return notes + failures(results)


def failures(results: Results) -> list[str]:
    """A line for each of the first cells that failed."""
    failed = [f"FAILED {cell_name(results, cell)}: {cell.error}" for cell in results.cells if cell.error]
    more = len(failed) - _MOST_FAILURES
    return failed[:_MOST_FAILURES] + [f"And {more:,} more failed."] * (more > 0)


def _idle(results: Results) -> list[str]:
    """The names that make no difference."""
    idle = []
    for name in results.varied:
        alike: dict[object, list[Figures]] = defaultdict(list)
        for place, cell in enumerate(results.cells):
            others = () if results.kind == "compare" and not place else cell.changes.items()
            if cell.figures:
                alike[tuple(each for each in others if each[0] != name)].append(cell.figures)
        groups = [group for group in alike.values() if len(group) > 1]
        if groups and all(each == group[0] for group in groups for each in group):
            idle.append(name)
    return idle


def results_table(results: Results) -> str:
    """For a terminal, with its notes."""
    rows, left = _table(results)
    lines = columns(rows, "<" * left + ">" * len(measures_of(results)) + "<", indent=0)
    return "\n".join([heading(results), *giving_up(results), "", *lines, "", *_notes(results)]) + "\n"


def results_markdown(results: Results) -> str:
    """The same table and notes."""
    (header, *rows), left = _table(results)
    notes = "\n".join(f"- {markdown_text(note)}" for note in _notes(results))
    above = "\n\n".join(map(markdown_text, [heading(results), *giving_up(results)]))
    return f"# {above}\n\n{markdown_table(header, rows, left)}\n\n{notes}\n"


def results_rows(results: Results) -> tuple[list[str], list[list[Entry]]]:
    """A header and a row for each cell. A comparison leaves blank what a row doesn't change."""
    names, measures = list(results.varied), measures_of(results)
    context = " ".join([f"{heading(results)}.", *assumed(results)])
    ranks = {place: [rank, each.miss] for rank, each in enumerate(results.ranked(), start=1) for place in each.places}
    rows: list[list[Entry]] = []
    for place, cell in enumerate(results.cells):
        found = cell.figures
        own = [*map(found.measures.get, measures), found.exact, found.margin, found.method] if found else []
        blank = [None] * (len(measures) + 3)
        assumptions = f"{context} In this row: {also}" if (also := _also_assumed(cell)) else context
        rows.append([*map(cell.changes.get, names), *(own or blank), cell.error, assumptions])
        rows[-1] += [found.gives_up if found else None, *map(cell.assumed.get, STAKES), *ranks.get(place, [])]
    last = ["gives_up", *(f"{side}_stake" for side in STAKES.values()), *["rank", "miss"] * bool(ranks)]
    return [*names, *measures, "exact", "margin", "method", "error", "assumptions", *last], rows
