"""One cell of a sweep or a comparison: whether it can be asked, what it would take, and its figures."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ...agents.advisor.answers import by_side, chances, values
from ...agents.advisor.fight_advisor import FightAdvisor, fight_budget
from ...agents.advisor.questions import odds, solve
from ...files.scenario import load_scenario
from ...files.sweep import Figures, Question
from ...files.tables import Table, from_table
from ...rules import BadInput, bhakashal
from ...solver.bidding.contest import SolvedContest
from ...solver.budget import BUDGET, EXACT_BUDGET
from ...solver.fight.exact.solved import SolvedFight
from ...solver.outlook import Outlook
from ...solver.playouts import sample_outlook
from ...solver.scenario import AnyScenario
from .fights import player

_DIGITS = 9  # few enough to hide the order in which threads added things up
_SECONDS_A_CELL = 0.02  # to check it, send it and save it
_SECONDS_A_FIGHT = 0.01  # that is played
_SECONDS_TO_ESTIMATE = 10
_SECONDS_BY_ROUNDS = 2  # a swarm's or a mecha fight's size is known only once it is solved
_SWARM_METHOD = "the defender's side plays by a rule of thumb"


def check_question(system: str, question: Question) -> None:
    if system == "swarm" and question.scope == "contest":
        raise BadInput("a swarm has no single contest. Leave out --contest, and vary or set rounds")
    if system != "bhakashal" and (question.held or question.opens or question.simulate):
        raise BadInput(f"--held, --opens and --simulate are for the bhakashal system, and this scenario is {system}")
    if question.scope == "fight" and (question.held or question.opens):
        raise BadInput("--held and --opens are for one contest. A whole fight starts free, and rolls initiative")
    if question.simulate and (question.exact or question.scope == "contest"):
        raise BadInput("--simulate estimates whole fights, so it can't go with --exact or --contest")


def reckoned_seconds(scenario: AnyScenario, question: Question) -> float:
    """From the cell's size, never from the clock."""
    if scenario.system != "bhakashal":
        return _SECONDS_BY_ROUNDS if question.scope == "fight" else _SECONDS_A_CELL
    if question.scope == "contest":
        contest = bhakashal.Contest(scenario.setup, held=question.held, opens=question.opens)
        work, budget = SolvedContest(contest, scenario.motives).odds_work(), EXACT_BUDGET if question.exact else BUDGET
        return _SECONDS_A_CELL + (work.seconds if work.fits(budget) else BUDGET.seconds)
    work = SolvedFight(scenario.setup.fight(), scenario.motives).work()
    solving = work.seconds if work.fits(fight_budget(scenario.setup.encounter.rounds, question.exact)) else None
    return _SECONDS_A_CELL + (solving or _SECONDS_TO_ESTIMATE) + (question.simulate or 0) * _SECONDS_A_FIGHT


def solve_cell(scenario: Table, question: Table) -> Table:
    """A job, so it takes and gives plain data."""
    return asdict(figures(load_scenario(scenario), from_table(Question, question)))


def figures(scenario: AnyScenario, question: Question) -> Figures:
    if question.simulate:
        return _simulated(scenario, question.simulate)
    if question.scope == "contest":
        answer = odds(scenario, opens=question.opens, held=question.held, exact=question.exact).to_json()
    else:
        answer = solve(scenario, exact=question.exact, progress=lambda _: None).to_json()
    p, method = answer["p"], None if answer["exact"] else answer.get("method", _SWARM_METHOD)
    margin = _margin(p, answer["interval"]) if answer.get("interval") else answer.get("margin")
    in_order = {name: p[name] for name in scenario.setup.RESULT_NAMES.values() if name in p}
    return _rounded(in_order, answer["value"], answer.get("hp_lost") or answer["hp_spent"], method, margin)


def _simulated(scenario: AnyScenario, fights: int) -> Figures:
    advisor = FightAdvisor(scenario)
    (policy, solved), since = player(advisor), Outlook.at(advisor.fight, advisor.fight.start())
    outlook, interval = sample_outlook(advisor.fight, policy, fights)
    how = "the solver's advice" if solved else "looking one step ahead"
    method = f"{fights:,} fights played by {how}, with {scenario.setup.house_rules.effects} effects"
    p, lost = chances(outlook), by_side(lambda side: outlook.hp_lost(side, since))
    return _rounded(p, values(outlook, scenario.motives, since), lost, method, _margin(p, interval))


def _margin(p: Mapping[str, float], interval: Mapping[Any, Any]) -> float:
    return float(max(abs(end - p[result]) for result, ends in interval.items() for end in ends))


def _rounded(
    p: Mapping[str, float],
    value: Mapping[str, float],
    lost: Mapping[str, float],
    method: str | None,
    margin: float | None,
) -> Figures:
    p, value, lost = ({key: round(each, _DIGITS) + 0.0 for key, each in own.items()} for own in (p, value, lost))
    return Figures(p, value, lost, method is None, method, margin and round(margin, _DIGITS))
