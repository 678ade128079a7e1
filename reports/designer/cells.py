"""One cell of a sweep or a comparison: whether it can be asked, what it would take, and its figures."""

from collections.abc import Mapping
from dataclasses import replace

from ...agents.advisor.contest_odds import odds_seconds
from ...agents.advisor.fight_answer import advisor_to_solve, simulate, solve_seconds
from ...agents.advisor.questions import odds, solve
from ...files.scenario import load_scenario
from ...files.sweep import DIGITS, STAKES, Figures, Question, Value
from ...files.tables import Table, from_table
from ...rules import BadInput, Side
from ...rules.systems import need_bidding, system_of
from ...solver.answer import Answer, Solution, plain
from ...solver.scenario import AnyScenario
from .changes import Changes

_LONGEST_NOTE = 1000
_SECONDS_A_CELL = 0.02  # to check it, send it and save it
_SECONDS_FOR_ANY_GAME = 2  # its size is known only once it is solved


def check_question(scenario: AnyScenario, question: Question) -> None:
    """Refuse a question whose parts don't go together, or that this system can't answer."""
    if question.scope == "contest" and system_of(scenario.setup).odds is None:
        raise BadInput(
            f"the {scenario.system} system has no single contest. Leave out `contest`, and vary or set rounds"
        )
    for name in ("held", "opens", "simulate"):
        if getattr(question, name):
            need_bidding(scenario.setup, f"`{name}`")
    if question.scope == "fight" and (question.held or question.opens):
        raise BadInput("`held` and `opens` are for one contest. A whole fight starts free, and rolls initiative")
    for name in ("simulate", "estimate"):
        if getattr(question, name) and (question.exact or question.scope == "contest"):
            raise BadInput(f"`{name}` estimates whole fights, so it can't go with `exact` or `contest`")


def expected_seconds(scenario: AnyScenario, question: Question) -> float:
    """From the cell's size, never from the clock."""
    if not system_of(scenario.setup).bidding:
        return _SECONDS_FOR_ANY_GAME if question.scope == "fight" else _SECONDS_A_CELL
    if question.scope == "contest":
        return _SECONDS_A_CELL + odds_seconds(scenario, question.opens, question.held, question.exact)
    return _SECONDS_A_CELL + solve_seconds(scenario, question.exact, question.estimate, question.simulate)


def with_fewer_fights(scenario: AnyScenario, question: Question, fights: int | None) -> Question:
    """The question asked of only so many `fights`, unless this Bhakashal fight is one that is solved exactly."""
    if not fights or advisor_to_solve(scenario, estimate=question.estimate).method().exact:
        return question
    return replace(question, simulate=fights)


def solve_cell(scenario: Table, question: Table, fights: int | None = None) -> Table:
    """A job, so it takes and gives plain data. With `fights`, an estimate is a rough one from so many."""
    loaded = load_scenario(scenario)
    return dict(plain(figures(loaded, with_fewer_fights(loaded, from_table(Question, question), fights))))


def assumed_in(cell: AnyScenario, changes: Changes, given: AnyScenario, question: Question) -> dict[str, Value]:
    """Both stakes, and whatever else the `changes` to the `given` scenario make different without naming it."""
    own, usual = (_settings(each, question.scope == "fight") for each in (cell, given))
    found: dict[str, Value] = {name: round(cell.motives[side].stake, DIGITS) for name, side in STAKES.items()}
    found |= {name: own[name] for name in own if own[name] != usual[name] and name not in (*changes, *STAKES)}
    notes = " ".join(note for note in cell.notes if note not in given.notes)
    return found | ({"note": notes[:_LONGEST_NOTE]} if notes else {})


def _settings(scenario: AnyScenario, whole_fight: bool) -> dict[str, Value]:
    """What a story or a motive can set, as `vary` would name it."""
    found = {f"{side}.{key}": value for side in Side for key, value in vars(scenario.motives[side]).items()}
    found |= vars(scenario.setup.encounter) if whole_fight else {}
    return {
        name: str(value).lower() if value is None or isinstance(value, bool) else value
        for name, value in {"story": scenario.story, **found}.items()
        if not isinstance(value, tuple)
    }


def figures(scenario: AnyScenario, question: Question) -> Figures:
    """Solve one cell, and round its figures as they are stored."""
    answer: Answer
    if question.simulate:
        answer = simulate(scenario, question.simulate)
    elif question.scope == "contest":
        answer = odds(scenario, opens=question.opens, held=question.held, exact=question.exact)
    else:
        answer = solve(scenario, exact=question.exact, progress=lambda _: None, estimate=question.estimate)
    p, value, lost = map(_rounded, (answer.p, answer.value, answer.hp_lost))
    margin, gives_up = answer.basis.margin, isinstance(answer, Solution) and answer.gives_up
    margin = margin and round(margin, DIGITS)
    return Figures(p, value, lost, answer.exact, answer.method, margin, gives_up, list(answer.basis.left_out))


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(figure, DIGITS) + 0.0 for name, figure in figures.items()}
