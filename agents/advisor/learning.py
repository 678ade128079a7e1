"""Reading a player: what his turns show of his limit, and how that changes a read within and between contests."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...rules import PASS, Move, Side
from ...rules.bhakashal.bidding import Bidding, Stage, after_bid, members, paid_by, resolve
from ...rules.game import WIN
from ...solver.bidding.leads import cheapest_lead
from ...solver.bidding.turn import Turn
from ...solver.reads import TYPICAL, Read
from ...solver.scenario import BhakashalScenario
from ...solver.solved import floors

_FIRST_COUNTS = 3  # how many contests a read that was only stated is worth


class Shown(NamedTuple):
    """What one side has done in one contest.

    `declined` is the HP in all that a lead would have cost when it paid nothing. `leads` is how often it took one.
    """

    paid: int = 0
    declined: int | None = None
    leads: int = 0

    @property
    def paid_or_declined(self) -> bool:
        """Whether it says anything of the side's limit."""
        return self.paid > 0 or self.declined is not None


def scaled(read: Read, total: float) -> Read:
    """The same read, with weights that add up to `total`."""
    return Read(read.limits, tuple(total * weight / sum(read.weights) for weight in read.weights))


def summed(reads: Sequence[Read]) -> Read:
    """One read in which each habit has the sum of its weights in `reads`."""
    return Read.by_limit(habit for read in reads for habit in zip(read.limits, read.weights, strict=True))


def as_counts(read: Read) -> Read:
    """A read that was only stated, with its weights scaled to count as a few contests."""
    return scaled(read, _FIRST_COUNTS)


def learned(read: Read, shown: Shown) -> Read:
    """The read after one more contest, which is shared among the habits that fit it, if it showed anything."""
    return summed([read, scaled(read.given(shown.paid, shown.declined), 1)]) if shown.paid_or_declined else read


def chance_to_pay(read: Read, hp: int) -> float:
    """The chance that a player takes a lead which brings what he has paid in the contest to `hp`."""
    return sum(weight for limit, weight in zip(read.limits, read.weights, strict=True) if limit >= hp) / sum(
        read.weights
    )


def lead_in_reach(scenario: BhakashalScenario, bidding: Bidding) -> Turn | None:
    """The cheapest turn that takes the lead for the side to move, if it is not leading and its floor allows one."""
    rules = scenario.setup.house_rules
    budgets = tuple(map(rules.may_pay, bidding.hp, bidding.spent, floors(scenario.setup, scenario.motives)))
    lead = cheapest_lead(bidding, budgets, rules)
    return lead if lead and lead.points else None


def price_of_lead(scenario: BhakashalScenario, bidding: Bidding) -> int | None:
    """What the side to move would have paid in all, once it had taken the lead."""
    lead = lead_in_reach(scenario, bidding) if bidding.stage is not Stage.OVER else None
    return paid_by(bidding, bidding.turn) + lead.hp if lead else None


def without_broken_floor(scenario: BhakashalScenario, bidding: Bidding, side: Side) -> BhakashalScenario:
    """The scenario without this side's HP floor, if its player has already paid past it."""
    least = floors(scenario.setup, scenario.motives)
    if not any(bidding.spent[who] and bidding.hp[who] < least[who] for who in members(side, len(bidding.hp))):
        return scenario
    return replace(scenario, motives=scenario.motives.changed(side, replace(scenario.motives[side], floor=1)))


def is_leading(scenario: BhakashalScenario, bidding: Bidding, side: Side) -> bool:
    """Whether `side` would win the contest if the scores stood."""
    return resolve(bidding.scores, bidding.held, scenario.setup.house_rules).result is WIN[side]


def stated_reads(scenario: BhakashalScenario) -> dict[Side, Read]:
    """What is believed of each side when nobody knows its player."""
    return {side: as_counts(scenario.reads[side] or TYPICAL) for side in Side}


class Reader:
    """Follows the moves of one contest after another. `reads` are as the last finished contest left them."""

    def __init__(self, reads: Mapping[Side, Read]) -> None:
        self.reads = dict(reads)
        self._begin_contest()

    def copy(self) -> "Reader":
        """One that goes on from here without changing this one."""
        twin = Reader(self.reads)
        twin.shown, twin._spent_in_turn = dict(self.shown), self._spent_in_turn
        return twin

    def after_turn(self, scenario: BhakashalScenario, bidding: Bidding, turn: Turn) -> "Reader":
        """A copy that has also seen `turn` played."""
        twin = self.copy()
        for move in (*turn.moves, PASS):
            twin.see(scenario, bidding, move)
            bidding = after_bid(bidding, move, scenario.setup.house_rules)
        return twin

    def _begin_contest(self) -> None:
        self.shown = dict.fromkeys(Side, Shown())
        self._spent_in_turn = False

    def see(self, scenario: BhakashalScenario, bidding: Bidding | None, move: Move) -> dict[Side, Shown] | None:
        """Take note of a move that is about to be made. If it ends a contest, this gives what each side showed."""
        if bidding is None:
            self._begin_contest()  # an overrule may have cut the last one short
            return None
        if move != PASS:
            self._spent_in_turn = True
            return None
        self.shown[bidding.turn] = self._after_turn(scenario, bidding)
        self._spent_in_turn = False
        if bidding.stage is not Stage.ANSWERING:
            return None
        shown = self.shown
        self.reads = {side: learned(read, shown[side]) for side, read in self.reads.items()}
        self._begin_contest()
        return shown

    def _after_turn(self, scenario: BhakashalScenario, bidding: Bidding) -> Shown:
        before, paid = self.shown[bidding.turn], paid_by(bidding, bidding.turn)
        # A man who pays past what he once declined, or pays for a tie, has not shown his limit. To take either for
        # his limit would be to outbid him again each time that he paid.
        declined = before.declined if before.declined and paid < before.declined else None
        if paid == before.paid and (price := price_of_lead(scenario, bidding)) is not None:
            declined = max(1, min(price, declined or price))
        took_lead = self._spent_in_turn and is_leading(scenario, bidding, bidding.turn)
        return Shown(paid, declined, before.leads + took_lead)

    def now(self, scenario: BhakashalScenario, bidding: Bidding) -> Read:
        """The read that the side to move has of the other, at this point of a contest."""
        other = bidding.turn.other
        paid, declined = paid_by(bidding, other), self.shown[other].declined
        if not paid and declined is None and bidding.stage is Stage.ANSWERING and not self._spent_in_turn:
            # The position itself shows this much, to a reader who was not shown his turn.
            declined = price_of_lead(scenario, bidding._replace(turn=other))
        return self.reads[other].given(paid, None if declined is None else max(1, declined))
