"""The bidding after the dice fall, a point at a time, and who wins it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Final, NamedTuple

from ..game import PASS, Ending, Move, Result, Side
from .house_rules import HouseRules

MOST_ROLLING: Final = 4  # grapplers in one contest
MOST_GRAPPLERS: Final = 12
MOST_ALLIES: Final = 4
# The score of a fighter who is down or outside the hold: no HP could make it a critical.
NO_ROLL: Final = -100_000
RESULTS: Final = tuple(Result)  # wherever a result is a number

_GRAPPLERS = range(1, MOST_GRAPPLERS + 1)
PAY: Final = tuple(Move("pay", who) for who in range(1 + MOST_GRAPPLERS + MOST_ALLIES))
_AT_GRAPPLER = {who: Move("lower", 0, who) for who in _GRAPPLERS}
_AT_TARGET = {who: Move("lower", who, 0) for who in _GRAPPLERS}
# Every move of a contest that lists only those who roll.
BIDS: Final = (
    PASS,
    *PAY[: 1 + MOST_ROLLING],
    *(aimed[who] for aimed in (_AT_GRAPPLER, _AT_TARGET) for who in _GRAPPLERS[:MOST_ROLLING]),
)


class Stage(IntEnum):
    """What it would mean to stop spending now."""

    SPENDING = 0  # the other side gets its turn
    ANSWERING = 1  # the bidding ends
    OVER = 2


class Bidding(NamedTuple):
    """A contest after its dice: the scores, the HP, and whose turn it is.

    Lists run target first, without allies. `spent` is the HP paid on this roll, and `held` is how it began.
    """

    scores: tuple[int, ...]
    hp: tuple[int, ...]
    spent: tuple[int, ...]
    turn: Side
    stage: Stage
    held: bool


def side_of(fighter: int) -> Side:
    """The side of the fighter with this number in a contest. The target is 0."""
    return Side.GRAPPLERS if fighter else Side.TARGET


def members(side: Side, fighters: int) -> range:
    """The numbers of a side's fighters, in a contest of so many `fighters`."""
    return range(1) if side is Side.TARGET else range(1, fighters)


def paid_by(state: Bidding, side: Side) -> int:
    """The HP that a side has paid in this contest."""
    return sum(state.spent[who] for who in members(side, len(state.spent)))


def bids(state: Bidding, rules: HouseRules) -> Sequence[Move]:
    """The legal bids: to stop, to pay 1 HP for +1, or to spend 1 excess to lower one's own score and an opponent's."""
    scores, hp, spent, turn, _, _ = state
    rolling = [who for who in range(1, len(scores)) if scores[who] != NO_ROLL]
    if turn is Side.TARGET:
        paying = [PAY[0]] if rules.may_pay(hp[0], spent[0]) else []
        lowering = [_AT_GRAPPLER[who] for who in rolling] if scores[0] > rules.critical else []
    else:
        paying = [PAY[who] for who in rolling if rules.may_pay(hp[who], spent[who])]
        lowering = [_AT_TARGET[who] for who in rolling if scores[who] > rules.critical]
    return [PASS, *paying, *lowering]


def after_bid(state: Bidding, move: Move, rules: HouseRules) -> Bidding:
    """The bidding after one point is spent, or after a pass."""
    scores, hp, spent, turn, stage, held = state
    _, by, at, _ = move
    if by is None:
        if stage is Stage.ANSWERING:
            return Bidding(scores, hp, spent, turn, Stage.OVER, held)
        return Bidding(scores, hp, spent, turn.other, Stage.ANSWERING, held)
    if at is None:
        scores, hp, spent = _add(scores, by, 1), _add(hp, by, -1), _add(spent, by, 1)
    else:
        scores = _add(_add(scores, by, -1), at, -1)
    return Bidding(scores, hp, spent, turn, Stage.SPENDING if rules.bidding == "open" else stage, held)


def _add(numbers: tuple[int, ...], index: int, change: int) -> tuple[int, ...]:
    changed = list(numbers)
    changed[index] += change
    return tuple(changed)


_COUNTS = {2: "two", 3: "three", 4: "four"}
_TIES = {"target": Result.ESCAPED, "grapplers": Result.HELD}


def resolve(scores: Sequence[int], held: bool, rules: HouseRules) -> Ending:
    """Who wins if the scores stand."""
    target = scores[0]
    criticals = [score for score in scores[1:] if score >= rules.critical]
    if len(criticals) > 1:
        against = "one" if target >= rules.critical else "none"
        return Ending(Result.HELD, f"{_COUNTS[len(criticals)]} criticals beat {against}")
    if target < rules.critical:
        if criticals:
            return Ending(Result.HELD, "one critical beats none")
        holds = held and rules.no_critical_while_held == "hold"
        return Ending(Result.HELD if holds else Result.STANDOFF, "nobody has a critical")
    if not criticals:
        return Ending(Result.ESCAPED, "one critical beats none")
    if held and rules.one_critical_each == "held_target":
        return Ending(Result.ESCAPED, "one critical each frees a held target")
    (rival,) = criticals
    if target == rival:
        unchanged = Result.HELD if held else Result.STANDOFF
        return Ending(_TIES.get(rules.tie, unchanged), f"one critical each, tied at {target}")
    reason = f"one critical each, and {max(target, rival)} beats {min(target, rival)}"
    return Ending(Result.ESCAPED if target > rival else Result.HELD, reason)


@cache
def verdicts(rules: HouseRules, held: bool) -> tuple[tuple[int, ...], ...]:
    """The place in `RESULTS` for each kind of standing, so that no compiled code has to know the switches.

    Rows: the target has no critical, or has one. Columns: he is above the grapplers' one critical (or they have none),
    level with it, below it, or faces two. With no critical, he is level with grapplers who have none.
    """
    miss, critical = rules.critical - 1, rules.critical
    standings = [
        [(miss, miss), (miss, miss), (miss, critical), (miss, critical, critical)],
        [(critical + 1, critical), (critical, critical), (critical, critical + 1), (critical, critical, critical)],
    ]
    return tuple(tuple(RESULTS.index(resolve(scores, held, rules).result) for scores in row) for row in standings)
