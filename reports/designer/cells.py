"""One cell of a sweep or a comparison: whether it can be asked, what it would take, and its figures."""

from collections.abc import Mapping

from ...agents.advisor.contest_odds import odds_seconds
from ...agents.advisor.fight_answer import simulate, solve_seconds
from ...agents.advisor.questions import odds, solve
from ...files.scenario import load_scenario
from ...files.sweep import Figures, Question
from ...files.tables import Table, from_table
from ...rules import BadInput
from ...rules.systems import need_bidding, system_of
from ...solver.answer import Answer, Solution, plain
from ...solver.scenario import AnyScenario

_DIGITS = 9  # few enough to hide the order in which threads added things up
_SECONDS_A_CELL = 0.02  # to check it, send it and save it
_SECONDS_FOR_ANY_GAME = 2  # its size is known only once it is solved


def check_question(scenario: AnyScenario, question: Question) -> None:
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


def solve_cell(scenario: Table, question: Table) -> Table:
    """A job, so it takes and gives plain data."""
    return dict(plain(figures(load_scenario(scenario), from_table(Question, question))))


def figures(scenario: AnyScenario, question: Question) -> Figures:
    answer: Answer
    if question.simulate:
        answer = simulate(scenario, question.simulate)
    elif question.scope == "contest":
        answer = odds(scenario, opens=question.opens, held=question.held, exact=question.exact)
    else:
        answer = solve(scenario, exact=question.exact, progress=lambda _: None, estimate=question.estimate)
    p, value, lost = map(_rounded, (answer.p, answer.value, answer.hp_lost))
    margin, gives_up = answer.basis.margin, isinstance(answer, Solution) and answer.gives_up
    margin = margin and round(margin, _DIGITS)
    return Figures(p, value, lost, answer.exact, answer.method, margin, gives_up, list(answer.basis.left_out))


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(figure, _DIGITS) + 0.0 for name, figure in figures.items()}
