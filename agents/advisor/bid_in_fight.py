"""Advice on one bidding that weighs the rounds to come."""

from dataclasses import replace
from numbers import Integral

from ...rules import BadInput
from ...rules.bhakashal.fight import sheet
from ...rules.errors import quote
from ...solver.bidding.batch import Rival
from ...solver.bidding.opponents import Opponent
from ...solver.budget import Work
from ...solver.kernels.compiled import Stopwatch
from ...solver.scenario import BhakashalScenario
from .bid import Advice, weigh
from .fight_advisor import FightAdvisor, notices
from .typed_position import Position


def weigh_in_fight(
    scenario: BhakashalScenario,
    position: Position,
    against: Opponent | Rival | None,
    budget: Work,
    exact: bool,
    number: int,
    boosts: int,
    pursuits: int | None,
) -> Advice:
    """For a bidding in round `number`, with `boosts` tried so far and `pursuits` left."""
    setup, encounter = scenario.setup, scenario.setup.encounter
    pursuits = encounter.pursuits if pursuits is None else pursuits
    _check("--round", number, 1, encounter.rounds, "For a longer fight, add --set encounter.rounds=N")
    _check("--boosts", boosts, 0, sheet.boost_tries(setup), "He has as many tries as the higher of his STR and DEX")
    _check("--pursuits", pursuits, 0, encounter.pursuits, "For more, add --set encounter.pursuits=N")
    if exact and sheet.full(setup):
        raise BadInput("--exact: the whole fight is solved exactly only for simple effects. Add --rule effects=simple")
    stopwatch, advisor = Stopwatch(), FightAdvisor(scenario, exact)
    state = advisor.fight.in_bidding(number, position.bidding, boosts=boosts, pursuits=pursuits)
    advisor.prepare(notices("Solving the rest of the fight"), state=state)
    advice = weigh(scenario, position, against, advisor.endings(state), budget)
    return replace(advice, seconds=stopwatch.seconds, round=number, fight_method=advisor.method(state).estimated)


def _check(flag: str, given: int, least: int, most: int, hint: str) -> None:
    if not isinstance(given, Integral) or isinstance(given, bool) or not least <= int(given) <= most:
        raise BadInput(f"{flag}: {quote(given)} is not possible: this fight allows {least} to {most}. {hint}")
