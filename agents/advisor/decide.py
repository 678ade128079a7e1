"""The one way from a question to its decision, for `advise`, the AI, advice in a running fight and `review`."""

from ...solver.bidding.turn import Turn
from .decision import BestPlay, Decision, Question
from .learning import Reader, without_broken_floor


def decide(question: Question) -> Decision:
    """Work out the decision that a question asks for.

    Outside a bidding, the other side is always taken to play as well as it can.
    """
    scenario, bidding, against = question.scenario, question.bidding, question.against
    if question.advisors and not (bidding and against):
        return BestPlay(question, question.advisors(scenario))
    from .bidding import SolvedBidding  # it loads compiled code, which a system with no bidding has no use for

    assert bidding
    if not isinstance(against, Reader):
        return SolvedBidding(question, scenario, against)
    scenario = without_broken_floor(scenario, bidding, bidding.turn.other)
    return SolvedBidding(question, scenario, against.now(scenario, bidding), soonest=True)


def best_bid(question: Question | None) -> Turn | None:
    """The turn that the AI plays in a bidding, if there is a question."""
    return Turn.of(question.bidding, decide(question).best) if question and question.bidding else None
