"""A whole piece of advice, for a terminal or for the page."""

from typing import Any

from ...agents.advisor.advice import Advice
from ...files.log.acts import spelt
from ...rules.bhakashal.bidding import Stage
from ..bidding import scores_text, side_does, standing_text
from ..moves import does
from ..words import assumed, labelled, paragraphs
from .assumptions import assumptions_line, basis_line, bid_basis, depends_line
from .clauses import bidding_of, moves_text, sentences, situation_of
from .instructions import instruction, live_instruction, outcome
from .opponent import read_line
from .why import because_of_bid
from .working import details, live_details


def advice_text(advice: Advice, what_ifs: bool = False, why: bool = False) -> str:
    """Advice for a terminal: the instruction, why, and what is assumed. `why` or `what_ifs` adds the working."""
    setup, state = advice.scenario.setup, bidding_of(advice)
    short = [f"==> {instruction(advice)}", f"Why: {because_of_bid(advice)}", *filter(None, [depends_line(advice)])]
    if not (why or what_ifs):
        notes = (("Note", note) for note in advice.notes)
        return "\n".join([*short, f"Assumes: {assumptions_line(advice)}", *labelled(notes)])
    turn = side_does(setup, advice.side, "answer" if state.stage is Stage.ANSWERING else "open")
    above = [*scores_text(setup, advice.bidding.position), sentences(advice, standing_text(setup, state), turn)]
    rest = [*assumed(advice.scenario, advice.weighs == "fight"), ("Basis", bid_basis(advice))]
    return paragraphs(above, short, labelled([*details(advice, what_ifs), *rest]))


def advice_json(advice: Advice, why: bool = False) -> dict[str, Any]:
    """Advice as JSON for the page. `line` is `instruction`, and in a contest `outcome`."""
    return {
        "side": advice.side.value,
        "moves": [*map(spelt, advice.moves)],
        "line": live_instruction(advice),
        "instruction": moves_text(advice, advice.moves),
        "outcome": outcome(advice),
        "does": does(situation_of(advice).moment, advice.moves),
        "basis": basis_line(advice),
        "exact": advice.exact,
        "read": read_line(advice),
        "depends": depends_line(advice),
        "why": live_details(advice) if why else None,
    }
