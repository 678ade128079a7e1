"""The question that a GM types in: about the whole fight, or about one contest."""

from contextlib import suppress
from functools import cache, partial
from numbers import Integral

from ...rules import BadInput, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding
from ...rules.errors import fold, quote
from ...solver.bidding.batch import Rival
from ...solver.bidding.opponents import fixed_opponent
from ...solver.bidding.position import Against
from ...solver.bidding.table import table_work
from ...solver.budget import ADVICE_BUDGET, BUDGET, EXACT_BUDGET, Work
from ...solver.progress import notices
from ...solver.reads import TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ...solver.solved import SolvedGame
from .advisor import Advisor
from .decision import Question
from .fallback import check_exact
from .learning import Reader
from .typed_position import Position, read_named


def contest_question(scenario: BhakashalScenario, position: Position, against: str | None, exact: bool) -> Question:
    """The question as if this one contest decided the fight. It assumes best play unless `against` is given."""
    root, opponent = position.bidding, _opponent(against or "best", scenario, position.bidding)
    if exact and opponent is None:
        check_exact(scenario.setup, lambda it: table_work(SolvedGame(bhakashal.Contest(it), scenario.motives), root))
    return Question(scenario, root, opponent, None, _budget(opponent, exact), exact)


def fight_question(
    scenario: BhakashalScenario,
    position: Position,
    against: str | None,
    exact: bool,
    round: int,
    boosts: int | None,
    pursuits: int | None,
    held_for: int | None,
) -> Question:
    """The question about a typed bidding, weighed over the whole fight.

    In a `round` of the fight, `boosts` have been tried, `pursuits` are left, and a hold is `held_for` rounds old.
    """
    setup, encounter, bidding = scenario.setup, scenario.setup.encounter, position.bidding
    boosts, pursuits = boosts or 0, encounter.pursuits if pursuits is None else pursuits
    _check("round", round, 1, encounter.rounds, "For a longer fight, add `encounter.rounds=N`")
    _check("boosts", boosts, 0, setup.target.boost_tries, "He has as many tries as the higher of his STR and DEX")
    _check("pursuits", pursuits, 0, encounter.pursuits, "For more, add `encounter.pursuits=N`")
    held_for = 1 if held_for is None else held_for
    _check("held_for", held_for, 1, encounter.secure or encounter.rounds, "After that he is bound, or help has come")
    if exact and setup.house_rules.effects == "full":
        raise BadInput(
            "`exact`: a whole fight is exact only under simple effects. "
            "Add `house_rules.effects=simple`, or ask about one contest with `contest`"
        )
    opponent = _opponent(against or "read", scenario, bidding)
    advisors = cache(partial(Advisor, exact=exact, wait=opponent is None))
    advisor = advisors(scenario)
    state = advisor.bhakashal.fight.in_bidding(
        round, bidding, None, boosts, pursuits, allies_hp=position.allies_hp, held_for=held_for
    )
    if advisor.method(state).exact:
        advisor.prepare(notices("Solving the rest of the fight"), state)
    question = Question(scenario, state, opponent, advisors, _budget(opponent, exact), exact)
    if not isinstance(opponent, Read):
        return question
    reads: dict[Side, Read] = {bidding.turn: scenario.reads[bidding.turn] or TYPICAL, bidding.turn.other: opponent}
    return question._replace(against=Reader(reads))


def _budget(opponent: Against, exact: bool) -> Work:
    """A best response to an agent has no estimate to fall back on, so it is given longer."""
    return EXACT_BUDGET if exact else BUDGET if isinstance(opponent, Rival) else ADVICE_BUDGET


def _opponent(name: str, scenario: BhakashalScenario, bidding: Bidding) -> Against:
    """Best play needs no opponent."""
    if fold(str(name)) == "best":
        return None
    with suppress(BadInput):
        return fixed_opponent(name)
    with suppress(BadInput):
        return read_named(name, scenario, bidding.turn.other)
    from ...solver.play.bout import Bout
    from ..registry import EXACT, load_agent

    try:
        agent, bout = load_agent(name), Bout.contest(scenario, held=bidding.held)
    except BadInput as error:
        raise error.at("`against`") from None
    return None if agent.name == EXACT else Rival(agent.name, agent.policy(bout))


def _check(name: str, given: int, least: int, most: int, hint: str) -> None:
    if not isinstance(given, Integral) or isinstance(given, bool) or not least <= int(given) <= most:
        raise BadInput(f"`{name}`: {quote(given)} is not possible: this fight allows {least} to {most}. {hint}")
