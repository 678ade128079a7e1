"""The one way from a question to its decision, for `advise`, the AI, advice in a running fight and `review`."""

from ...solver.bidding.turn import Turn
from ...solver.scenario import AnyScenario
from .decision import BestPlay, Decision, Question
from .learning import Reader, without_broken_floor


def decide(question: Question) -> Decision:
    """Work out the decision that a question asks for.

    Outside a bidding, the other side is always taken to play as well as it can.
    """
    scenario, bidding, against = assumed_scenario(question), question.bidding, question.against
    if question.advisors and not (bidding and against):
        return BestPlay(question, question.advisors(scenario))
    from .bidding import SolvedBidding  # it loads compiled code, which a system with no bidding has no use for

    assert bidding
    if not isinstance(against, Reader):
        return SolvedBidding(question, scenario, against)
    return SolvedBidding(question, scenario, against.now(scenario, bidding), soonest=True)


def assumed_scenario(question: Question) -> AnyScenario:
    """The scenario that a question is decided for. A reader drops a floor that the other side has paid past."""
    if isinstance(question.against, Reader) and (bidding := question.bidding):
        return without_broken_floor(question.scenario, bidding, bidding.turn.other)
    return question.scenario


def best_bid(question: Question | None) -> Turn | None:
    """The turn that the AI plays in a bidding, if there is a question."""
    return Turn.of(question.bidding, decide(question).best) if question and question.bidding else None
