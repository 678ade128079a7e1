"""The public questions, and the choice between an exact answer and an estimate."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

from ...files.scenario import ScenarioSource, change_scenario, load_scenario
from ...rules import BadInput, bhakashal
from ...solver.bidding.batch import Rival
from ...solver.bidding.opponents import Opponent, fixed_opponent
from ...solver.bidding.table import table_work
from ...solver.budget import BUDGET, EXACT_BUDGET, Work
from ...solver.scenario import BhakashalScenario, bhakashal_only
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame
from .bid import Advice, weigh
from .typed_position import Numbers, read_position, read_side

_CAPS = (50, 30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1)


def advise(
    scenario: ScenarioSource,
    *,
    rolls: Numbers | None = None,
    scores: Numbers | None = None,
    opens: str | None = None,
    answers: str | None = None,
    held: bool = False,
    hp: Numbers | None = None,
    spent: Numbers | None = None,
    against: str | None = None,
    exact: bool = False,
    round: int | None = None,
    boosts: int | None = None,
    pursuits: int | None = None,
) -> Advice:
    """What the side that `opens` or `answers` should spend. The arguments are the flags of `grapplewise advise`.

    >>> advice = advise("alley", rolls=[19, 19, 18, 5], opens="target")
    >>> advice.result, advice.hp_spent
    ('escaped', {'target': 0.0, 'grapplers': 0.0})
    """
    found = bhakashal_only(load_scenario(scenario), "advise")
    position = read_position(
        found.setup, rolls=rolls, scores=scores, opens=opens, answers=answers, held=held, hp=hp, spent=spent
    )
    try:
        opponent = None if against is None else _opponent(against, found, position.bidding.held)
    except BadInput as error:
        raise error.at("--against") from None

    def work(setup: bhakashal.Setup) -> Work:
        game = SolvedGame(bhakashal.Contest(setup), found.motives)
        if isinstance(opponent, Rival):
            from ...solver.bidding.response import response_work

            return response_work(game, position.bidding)
        return table_work(game, position.bidding, opponent)

    budget = _budget(found.setup, work, exact)
    if round is not None:
        from .bid_in_fight import weigh_in_fight

        return weigh_in_fight(found, position, opponent, budget, exact, round, boosts or 0, pursuits)
    if boosts is not None or pursuits is not None:
        raise BadInput("--boosts and --pursuits matter only to the whole fight. Add --round N")
    return weigh(found, position, opponent, budget=budget)


def odds(scenario: ScenarioSource, *, opens: str | None = None, held: bool = False, exact: bool = False) -> Any:
    """The odds of one contest under best play. The arguments are the flags of `grapplewise odds`.

    >>> odds("alley", opens="target").p
    {'escaped': 0.4413, 'standoff': 0.2907, 'held': 0.268}
    """
    from ...solver.bidding.contest import SolvedContest
    from .contest_odds import contest_odds

    loaded = load_scenario(scenario)
    if loaded.system == "mecha":
        from . import mecha

        if opens is not None or held:
            raise BadInput("--opens and --held are for the bhakashal system, and this scenario is mecha")
        return mecha.odds(loaded)
    if loaded.system == "swarm":
        raise BadInput("a swarm has no single contest to give odds on. Try solve, with --rounds 1 for the first round")
    found = bhakashal_only(loaded, "odds").one_contest()
    opener = None if opens is None else read_side(opens, "--opens")

    def solved(setup: bhakashal.Setup) -> SolvedContest:
        return SolvedContest(bhakashal.Contest(setup, held=bool(held), opens=opener), found.motives)

    return contest_odds(
        found, solved(found.setup), _budget(found.setup, lambda setup: solved(setup).odds_work(), exact)
    )


def solve(
    scenario: ScenarioSource,
    rounds: int | None = None,
    exact: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Any:
    """The whole encounter under best play, in any system. The arguments are the flags of `grapplewise solve`.

    `progress` is told the share of a Bhakashal fight that is solved; without it, long work is noted in the log.

    >>> answer = solve("alley", rounds=1)
    >>> answer.exact, round(answer.p["escaped"], 3)
    (True, 0.429)
    """
    loaded = load_scenario(scenario)
    try:
        asked = loaded if rounds is None else change_scenario(loaded, {"encounter.rounds": rounds})
    except BadInput as error:
        raise error.at("--rounds") from None
    if asked.system != "bhakashal":
        return import_module(f".{asked.system}", __package__).solve(asked, exact=exact)
    from .fight_answer import fight_answer

    return fight_answer(asked, exact, progress)


def _opponent(name: str, scenario: BhakashalScenario, held: bool) -> Opponent | Rival | None:
    """`exact` is best play, which needs no opponent."""
    with suppress(BadInput):
        return fixed_opponent(name)
    from ...bouts.bout import Bout
    from ..registry import EXACT, in_batches, load_agent

    agent, bout = load_agent(name), Bout.contest(scenario, held=held)
    return None if agent.name == EXACT else Rival(agent.name, in_batches(agent.policy(bout), bout))


def _budget(setup: bhakashal.Setup, work: Callable[[bhakashal.Setup], Work], exact: bool) -> Work:
    if not exact:
        return BUDGET
    if (needed := work(setup)).fits(EXACT_BUDGET):
        return EXACT_BUDGET
    capped = ((cap, replace(setup, house_rules=replace(setup.house_rules, hp_cap=cap))) for cap in _CAPS)
    fitting = next((f" (--rule hp_cap={cap} would fit)" for cap, less in capped if work(less).fits(EXACT_BUDGET)), "")
    raise TooLarge(
        f"an exact answer would take about {needed}, and the limit is {EXACT_BUDGET}. Shrink the HP in play with a cap"
        f"{fitting} or a higher floor, use fewer grapplers, or leave out --exact for an estimate"
    )
