"""What advice says to do, in one line."""

from ...agents.advisor.advice import Advice
from ...rules.bhakashal.bidding import Bidding, resolve
from ...rules.game import WIN
from ...solver.bidding.turn import Turn
from ..bidding import result_text
from .clauses import bid_text, bidding_of, moves_text, sentences, situation_of


def instruction(advice: Advice) -> str:
    """The one line that a GM needs for a bid: what to spend, and where that leaves the contest."""
    standing = _standing_after(advice, bidding_of(advice), advice.turn)
    unusual = advice.bidding.contest and not advice.exact  # one contest is expected to be exact
    return sentences(advice, f"{bid_text(advice, advice.turn)}: {standing}" + " (an estimate)" * unusual)


def live_instruction(advice: Advice) -> str:
    """The one line that a GM needs in a running fight, for a turn of any kind."""
    turn = moves_text(advice, advice.moves)
    return f"{turn}: {then}" if (then := outcome(advice)) else f"{turn}."


def outcome(advice: Advice) -> str:
    """Where a bid in a running fight leaves the contest. It is empty for any other turn."""
    bidding = situation_of(advice).moment.bidding
    return "" if bidding is None else f"{_standing_after(advice, bidding, Turn.of(bidding, advice.moves))}."


def _standing_after(advice: Advice, bidding: Bidding, turn: Turn) -> str:
    setup = advice.scenario.setup
    scores = turn.scores(bidding.scores)
    result, reason = resolve(scores, bidding.held, setup.house_rules)
    # A reason such as "nobody has a critical" doesn't say that a hold is kept.
    speaks_for_itself = result is WIN[advice.side] is resolve(scores, False, setup.house_rules).result
    return reason if speaks_for_itself else f"{result_text(setup, result, bidding.held)} ({reason})"
