"""The pieces that all wording of advice is made of."""

from ...agents.advisor.advice import Advice, Moves, Situation
from ...rules.bhakashal.bidding import Bidding
from ...solver.bidding.turn import Turn
from ..bidding import turn_text
from ..story import turn_words
from ..words import said


def situation_of(advice: Advice) -> Situation:
    """Where the running fight stands that the advice is from."""
    assert advice.live, "this advice is not from a running fight"
    return advice.live


def bidding_of(advice: Advice) -> Bidding:
    """The bidding that the advice is about."""
    return advice.bidding.position.bidding


def sentences(advice: Advice, *clauses: str) -> str:
    """Each clause as a sentence, in one line."""
    return " ".join(said(advice.scenario.setup, clause) for clause in clauses)


def bid_text(advice: Advice, turn: Turn) -> str:
    """A turn of the advised bidding, as a clause."""
    return turn_text(advice.scenario.setup, bidding_of(advice), turn)


def moves_text(advice: Advice, moves: Moves) -> str:
    """Any turn of the advised side, with no full stop."""
    if not advice.live:
        return bid_text(advice, Turn.of(bidding_of(advice), moves))
    return sentences(advice, turn_words(advice.live.moment, moves, advice.live.mid_turn)).removesuffix(".")
