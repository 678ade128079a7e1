"""Advice in the players' words, on a typed bidding or in a running fight."""

from .assumptions import basis_line, depends_line
from .instructions import instruction, live_instruction
from .opponent import learned_reason, read_line
from .whole import advice_json, advice_text
from .why import because, because_of_bid
from .working import details, live_details

__all__ = [
    "advice_json",
    "advice_text",
    "basis_line",
    "because",
    "because_of_bid",
    "depends_line",
    "details",
    "instruction",
    "learned_reason",
    "live_details",
    "live_instruction",
    "read_line",
]
