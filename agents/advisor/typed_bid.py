"""Advice on a bidding that a GM types in, for this contest alone or with the rounds to come."""

from contextlib import suppress
from dataclasses import replace
from numbers import Integral

from ...rules import BadInput, bhakashal
from ...rules.bhakashal.bidding import Bidding
from ...rules.errors import quote
from ...solver.answer import Basis
from ...solver.bidding.batch import Rival
from ...solver.bidding.opponents import fixed_opponent
from ...solver.bidding.position import ADVICE_BUDGET, Against
from ...solver.bidding.table import table_work
from ...solver.budget import BUDGET, EXACT_BUDGET
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.progress import notices
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame
from .advice import Advice
from .bid import weigh
from .exact_budget import check_exact
from .typed_position import Position, read_named


def typed_bid(
    scenario: BhakashalScenario,
    position: Position,
    against: str | None,
    exact: bool,
    round: int | None,
    boosts: int | None,
    pursuits: int | None,
) -> Advice:
    """In a `round` of the fight, `boosts` have been tried so far and `pursuits` are left."""
    opponent = None if against is None else _opponent(against, scenario, position.bidding)
    # A best response to an agent has no estimate to fall back on.
    budget = EXACT_BUDGET if exact else BUDGET if isinstance(opponent, Rival) else ADVICE_BUDGET
    if exact and opponent is None:
        motives, root = scenario.motives, position.bidding
        check_exact(scenario.setup, lambda setup: table_work(SolvedGame(bhakashal.Contest(setup), motives), root))
    if round is None:
        if boosts is not None or pursuits is not None:
            raise BadInput("`boosts` and `pursuits` matter only to the whole fight. Add `round=N`")
        return weigh(scenario, position, opponent, budget=budget)

    # Imported here, since advice on one contest must start quickly.
    from ...solver.fight.exact.limits import cannot_solve
    from .fight_advisor import FightAdvisor

    setup, encounter = scenario.setup, scenario.setup.encounter
    boosts, pursuits = boosts or 0, encounter.pursuits if pursuits is None else pursuits
    _check("round", round, 1, encounter.rounds, "For a longer fight, add `encounter.rounds=N`")
    _check("boosts", boosts, 0, setup.target.boost_tries, "The target has as many tries as the higher of STR and DEX")
    _check("pursuits", pursuits, 0, encounter.pursuits, "For more, add `encounter.pursuits=N`")
    if exact and (setup.house_rules.effects == "full" or cannot_solve(setup)):
        parts = ", ".join(cannot_solve(setup))
        mend = f"and not with {parts}" if parts else "so add `house_rules.effects=simple`"
        raise BadInput(f"`exact`: a whole fight is exact only for simple effects, {mend}")
    stopwatch, advisor = Stopwatch(), FightAdvisor(scenario, exact, wait=True)
    state = advisor.fight.in_bidding(
        round, position.bidding, boosts=boosts, pursuits=pursuits, allies_hp=position.allies_hp
    )
    advisor.prepare(notices("Solving the rest of the fight"), state=state)
    advice = weigh(scenario, position, opponent, advisor.endings(state), budget, Outlook.at(advisor.fight, state))
    basis = Basis.weakest([advisor.method(state), advice.basis])
    return replace(advice, seconds=stopwatch.seconds, round=round, basis=basis)


def _opponent(name: str, scenario: BhakashalScenario, bidding: Bidding) -> Against:
    """`exact` is best play, which needs no opponent."""
    with suppress(BadInput):
        return fixed_opponent(name)
    with suppress(BadInput):
        return read_named(name, scenario, bidding.turn.other)
    from ...bouts.bout import Bout
    from ..registry import EXACT, load_agent

    try:
        agent, bout = load_agent(name), Bout.contest(scenario, held=bidding.held)
    except BadInput as error:
        raise error.at("`against`") from None
    return None if agent.name == EXACT else Rival(agent.name, agent.policy(bout))


def _check(name: str, given: int, least: int, most: int, hint: str) -> None:
    if not isinstance(given, Integral) or isinstance(given, bool) or not least <= int(given) <= most:
        raise BadInput(f"`{name}`: {quote(given)} is not possible: this fight allows {least} to {most}. {hint}")
