"""The stored results of `sweep` and `compare`. They hold no timings, so the same question gives the same bytes."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from ..rules import BadInput, Result, Side
from ..rules.errors import at
from ..rules.fields import Limits
from ..rules.systems import system_of
from ..solver.answer import plain
from ..solver.scenario import AnyScenario
from .migrations import as_played
from .scenario import load_scenario, scenario_table
from .tables import Table, from_table, read_at, read_value, to_table
from .text import check_format, decode, read_bytes

FORMAT = 2
MOST_CELLS = 10_000
MOST_FIGHTS = 1_000_000
STAKES = {f"{side}.stake": side for side in Side}  # as a cell's `assumed` names them
DIGITS = 9  # few enough to hide the order in which threads added things up
_MOST_BYTES = 50_000_000

Value = int | float | str
_Words = Annotated[str, Limits(1, 1000)]
_Chance = Annotated[float, Limits(0, 1)]


@dataclass(frozen=True)
class Question:
    """What is asked of every cell."""

    scope: Literal["contest", "fight"] = "contest"
    held: bool = False
    opens: Side | None = None
    exact: bool = False  # refuse rather than estimate
    simulate: Annotated[int, Limits(1, MOST_FIGHTS)] | None = None  # fights to play by the scenario's own effects
    estimate: bool = False  # never solve a whole fight exactly


@dataclass(frozen=True)
class Goal:
    """The chance that a designer wants for one result, by the system's name for it."""

    result: _Words
    chance: _Chance


@dataclass(frozen=True)
class Figures:
    """What was found for one scenario of a sweep.

    `p` is by the system's names for the results; `value` and `hp_lost` are by side.
    """

    p: Mapping[str, float]
    value: Mapping[str, float]
    hp_lost: Mapping[str, float]
    exact: bool
    method: str | None = None  # how an estimate was made
    margin: float | None = None  # a sample's chances are within this, at 95%
    gives_up: bool = False  # whether the grapplers leave before any die
    left_out: Sequence[str] = ()  # what the scenario says and the figures ignore

    @property
    def measures(self) -> dict[str, float]:
        """Every figure, by the name of its column."""
        sided = {f"{side}_{name}": getattr(self, name)[side] for name in ("value", "hp_lost") for side in Side}
        return {**self.p, **sided}


@dataclass(frozen=True)
class Cell:
    """The scenario with some changes, and its figures or else why it has none.

    `assumed` has both stakes, and whatever else the changes made different, as a story does the rounds.
    """

    changes: Mapping[str, Value]
    figures: Figures | None
    error: str | None = None
    assumed: Mapping[str, Value] = field(default_factory=dict)

    def to_json(self) -> Table:
        """The cell as a results file holds it."""
        assumed = {"assumed": dict(self.assumed)} if self.assumed else {}
        return {"changes": dict(self.changes), **plain(self.figures or {}), "error": self.error, **assumed}


class Combination(NamedTuple):
    """One value of everything that is varied, with its cells across the range."""

    changes: Mapping[str, Value]
    places: list[int]  # of its cells, from 0
    miss: float | None  # the furthest that any of them is from the goal; None if one has no figures
    margin: float  # the widest of theirs


@dataclass(frozen=True)
class Results:
    """A sweep's cells are a whole grid, with the last name changing fastest. A comparison's first is its baseline."""

    kind: Literal["sweep", "compare"]
    scenario: AnyScenario
    question: Question
    cells: tuple[Cell, ...]
    linked: tuple[tuple[str, ...], ...] = ()  # names that move together
    across: tuple[str, ...] = ()  # the names over which the goal is to hold
    goal: Goal | None = None

    @property
    def varied(self) -> dict[str, list[Value]]:
        """Each name's values, in the order that they were asked for."""
        found: dict[str, dict[Value, None]] = {}
        for cell in self.cells:
            for name, value in cell.changes.items():
                found.setdefault(name, {})[value] = None
        return {name: list(values) for name, values in found.items()}

    @property
    def result_names(self) -> dict[Result, str]:
        """The results that a cell can have."""
        setup = self.scenario.setup
        results = system_of(setup).contest_results if self.question.scope == "contest" else Result
        return {result: setup.RESULT_NAMES[result] for result in results}

    @property
    def solved(self) -> list[Figures]:
        return [cell.figures for cell in self.cells if cell.figures]

    def ranked(self) -> list[Combination]:
        """Nearest to the goal first. Equal misses go by the sum of their cells' misses. With no goal there are none."""
        if not (goal := self.goal):
            return []
        places: dict[tuple[tuple[str, Value], ...], list[int]] = {}
        for place, cell in enumerate(self.cells):
            varied = tuple(each for each in cell.changes.items() if each[0] not in self.across)
            places.setdefault(varied, []).append(place)
        found = []
        for varied, own in places.items():
            solved = [figures for place in own if (figures := self.cells[place].figures)]
            misses = [round(abs(each.p[goal.result] - goal.chance), DIGITS) for each in solved]
            miss = max(misses) if len(solved) == len(own) else None
            margin = max((each.margin or 0.0 for each in solved), default=0.0)
            found.append(((miss is None, miss or 0.0, sum(misses)), Combination(dict(varied), own, miss, margin)))
        return [combination for _, combination in sorted(found, key=lambda pair: pair[0])]

    def to_json(self) -> Table:
        """All that a results file holds."""
        ranked = [
            {"changes": each.changes, "miss": each.miss, "margin": each.margin or None, "cells": each.places}
            for each in self.ranked()
        ]
        return {
            "format": FORMAT,
            "kind": self.kind,
            "exact": all(cell.figures and cell.figures.exact for cell in self.cells),
            "question": dict.fromkeys(asdict(self.question)) | to_table(self.question),
            "linked": plain(self.linked),
            "across": list(self.across),
            **({"goal": to_table(self.goal), "ranked": ranked} if self.goal else {}),
            "cells": [cell.to_json() for cell in self.cells],
            "story": self.scenario.story,
            "notes": self.scenario.notes,
            "scenario": scenario_table(self.scenario, fixed=True),
        }


def results_text(results: Results) -> str:
    """A sweep's or a comparison's results, as the text of a JSON file."""
    return json.dumps(results.to_json(), indent=2, allow_nan=False) + "\n"


def load_results(path: str | os.PathLike[str]) -> Results:
    """The results in a JSON file that `sweep` or `compare` wrote."""
    try:
        try:
            table = json.loads(decode(read_bytes(Path(path), _MOST_BYTES)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise BadInput(f"this is not the JSON that sweep or compare writes: {error}") from None
        check_format(_part(table, "format", object), FORMAT)
        return _results(table)
    except ValueError as error:  # BadInput, or a number too long to read
        raise BadInput(f"{os.fspath(path)}: {error}") from None


def _part(table: object, key: str, kind: type) -> Any:
    if not isinstance(table, dict) or key not in table or not isinstance(table[key], kind):
        raise BadInput(f"this is not what sweep or compare writes: {key} is missing, or of the wrong kind")
    return table[key]


def _results(table: Table) -> Results:
    kind = read_value(Literal["sweep", "compare"], _part(table, "kind", str))
    cells = []
    for number, entry in enumerate(_part(table, "cells", list), start=1):
        with at(f"cell {number}"):
            cells.append(_cell(entry))
    scenario, question = (_part(table, key, dict) for key in ("scenario", "question"))
    results = Results(
        kind,
        load_scenario(as_played(scenario)),
        from_table(Question, question),
        tuple(cells),
        read_at("linked", tuple[tuple[_Words, ...], ...], table.get("linked", [])),
        read_at("across", tuple[_Words, ...], table.get("across", [])),
        read_at("goal", Goal, table["goal"]) if "goal" in table else None,
    )
    if not cells or any(figures.p.keys() != set(results.result_names.values()) for figures in results.solved):
        raise BadInput("there are no cells, or their results are not all those of the scenario's system")
    if kind == "sweep" and len({tuple(cell.changes) for cell in cells}) > 1:
        raise BadInput("the cells of a sweep must all change the same things")
    varied, linked = results.varied.keys(), [name for names in results.linked for name in names]
    if not {*linked, *results.across} <= varied or len(set(linked)) < len(linked) or not all(results.linked):
        raise BadInput("linked and across must name what the cells change, and nothing is linked twice")
    if kind == "compare" and (linked or results.across or results.goal):
        raise BadInput("only a sweep has linked, across or a goal")
    if results.goal and results.goal.result not in results.result_names.values():
        raise BadInput("the goal is not for a result that the cells have")
    return results


def _values(entry: Any, key: str) -> dict[str, Value]:
    return {
        read_value(_Words, name): read_value(_Words if isinstance(value, str) else float, value)
        for name, value in _part(entry, key, dict).items()
    }


def _cell(entry: Any) -> Cell:
    changes = _values(entry, "changes")
    assumed = _values(entry, "assumed") if "assumed" in entry else {}
    if assumed and not all(isinstance(assumed.get(name), int | float) for name in STAKES):
        raise BadInput("assumed must have a number for each side's stake")
    if (error := _part(entry, "error", object)) is not None:
        return Cell(changes, None, read_value(_Words, error), assumed)
    p = {name: read_value(_Chance, chance) for name, chance in _part(entry, "p", dict).items()}
    value, lost = (
        {side.value: read_value(float, _part(_part(entry, key, dict), side, object)) for side in Side}
        for key in ("value", "hp_lost")
    )
    method = read_value(_Words | None, _part(entry, "method", object))
    margin = read_value(_Chance | None, _part(entry, "margin", object))
    gives_up = read_at("gives_up", bool, entry.get("gives_up", False))
    left_out = [*read_at("left_out", tuple[_Words, ...], entry.get("left_out", []))]
    figures = Figures(p, value, lost, _part(entry, "exact", bool), method, margin, gives_up, left_out)
    return Cell(changes, figures, None, assumed)
