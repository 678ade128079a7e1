"""The public questions. Each goes to whatever the table of systems names for the scenario's system."""

from dataclasses import replace
from typing import Any

from ...files.scenario import ScenarioSource, change_scenario, load_scenario
from ...rules import BadInput
from ...rules.systems import system_of
from ...solver.answer import Answer
from ...solver.outlook import Outlook
from ...solver.progress import Progress
from ...solver.scenario import bhakashal_only
from .advice import Advice
from .advisor import Advisor
from .decide import best_bid
from .learning import Reader
from .typed_position import HitPoints, Numbers, read_position


def advise(
    scenario: ScenarioSource,
    *,
    rolls: Numbers | None = None,
    scores: Numbers | None = None,
    opens: str | None = None,
    answers: str | None = None,
    held: bool = False,
    hp: HitPoints | None = None,
    spent: Numbers | None = None,
    against: str | None = None,
    exact: bool = False,
    round: int | None = None,
    boosts: int | None = None,
    pursuits: int | None = None,
    what_ifs: bool = True,
    reasons: bool = True,
    contest: bool = False,
    held_for: int | None = None,
) -> Advice:
    """What the side that `opens` or `answers` should spend. The arguments are the flags of `grapplewise advise`.

    It weighs the whole fight against a read of the other side, as the AI does in `play`. With `contest` it weighs
    this one contest, against best play. Each of the `what_ifs` solves the position again. With `reasons=False` there
    are no runners-up, and the AI's reply is not worked out.

    >>> advice = advise("alley", rolls=[19, 19, 18, 5], opens="target", contest=True)
    >>> advice.result, advice.hp_spent
    ('escaped', {'target': 0.0, 'grapplers': 0.0})
    """
    # These load compiled code, which not every question needs.
    from ...solver.kernels.compiled import Stopwatch
    from .ranges import decide_within
    from .reasons import advice_on
    from .typed_question import contest_question, fight_question

    found = bhakashal_only(load_scenario(scenario), "advise")
    if contest and any(each is not None for each in (round, boosts, pursuits, held_for)):
        raise BadInput("`round`, `boosts`, `pursuits` and `held_for` matter only to the whole fight, not to `contest`")
    start = found.setup.encounter.start if round in (None, 1) else "free"
    if held or held_for is not None:
        start = "held"
    position = read_position(
        found.setup, rolls=rolls, scores=scores, opens=opens, answers=answers, start=start, hp=hp, spent=spent
    )
    stopwatch, round = Stopwatch(), None if contest else 1 if round is None else round
    if round is None:
        question = contest_question(found, position, against, exact)
    else:
        question = fight_question(found, position, against, exact, round, boosts, pursuits, held_for)
    decision = decide_within(question, dict(position.ranges))
    decision.outlook(decision.best)  # a decision may put this off, and it belongs in `seconds`
    seconds = stopwatch.seconds
    by_ai = reasons and isinstance(question.against, Reader)
    replies = (lambda turn: best_bid(question.after(turn))) if by_ai else None
    advice = advice_on(decision, ai_replies=replies, why=reasons, what_ifs=what_ifs)
    return replace(advice, scenario=found, seconds=seconds, round=round, bid=advice.bidding._replace(position=position))


def odds(
    scenario: ScenarioSource,
    *,
    opens: str | None = None,
    held: bool = False,
    exact: bool = False,
    against: str | None = None,
    side: str | None = None,
    what_ifs: bool = False,
) -> Any:
    """The odds of one contest under best play. The arguments are the flags of `grapplewise odds`.

    With `what_ifs`, which the command always asks for, it also has the odds against a player who won't quit.

    >>> odds("alley", opens="target").p
    {'escaped': 0.4413, 'standoff': 0.2907, 'held': 0.268}
    """
    found = load_scenario(scenario)
    if (answers := system_of(found.setup).odds) is None:
        raise BadInput(f"the {found.system} system has no single contest to give odds on. Try solve, for one round")
    given = {"opens": opens, "held": held or None, "against": against, "side": side}
    given = {name: value for name, value in given.items() if value is not None}
    return answers.load()(found, exact=exact, what_ifs=what_ifs, **given)


def solve(
    scenario: ScenarioSource,
    rounds: int | None = None,
    exact: bool = False,
    progress: Progress | None = None,
    estimate: bool = False,
) -> Any:
    """The whole encounter under best play, in any system. The arguments are the flags of `grapplewise solve`.

    `progress` is told the share of the work that is done; without it, long work is noted in the log.

    >>> answer = solve("alley", rounds=1, exact=True)
    >>> answer.exact, round(answer.p["escaped"], 3)
    (True, 0.429)
    """
    loaded = load_scenario(scenario)
    try:
        asked = loaded if rounds is None else change_scenario(loaded, {"encounter.rounds": rounds})
    except BadInput as error:
        raise error.at("`rounds`") from None
    if exact and estimate:
        raise BadInput("`exact` and `estimate` can't both be given")
    return system_of(asked.setup).solve.load()(asked, exact=exact, estimate=estimate, progress=progress)


def outlook(scenario: ScenarioSource) -> Answer:
    """The whole fight's odds, with no wait for exact tables. A Bhakashal estimate has the same chances as `solve`."""
    advisor = Advisor(found := load_scenario(scenario))
    start, basis = advisor.fight.start(), advisor.method()
    if basis.exact or not system_of(found.setup).bidding:
        return Answer(found, advisor.outlook(start), Outlook.at(advisor.fight, start), basis, 0)
    sample, basis = advisor.bhakashal.played_out()
    return Answer(found, sample.outlook, Outlook.at(advisor.fight, start), basis, 0)
