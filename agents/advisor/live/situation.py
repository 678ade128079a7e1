"""What a piece of advice in a running fight rests on, beyond the position's numbers."""

from typing import NamedTuple

from ....bouts.replay import Moment
from ....solver.reads import Read
from ..advice import Moves
from ..learning import Shown
from .ranges import Ranges


class Reading(NamedTuple):
    """What is believed of the other side in a bidding.

    `price` is the HP in all at which it could answer the advised turn, or if that turn spends nothing, the cheapest
    lead. It is None if no answer is possible. `can_lead` says whether the advised side has a lead to take.
    """

    read: Read
    shown: Shown
    can_lead: bool
    price: int | None


class Situation(NamedTuple):
    """`best` is the advisor's own turn. The advice has another if that was played, or is what `agent` would do."""

    moment: Moment
    mid_turn: bool
    best: Moves
    agent: str | None = None
    reading: Reading | None = None
    ranges: Ranges | None = None
    caution: str = ""  # if the fight is unlike those that `agent` was trained on
