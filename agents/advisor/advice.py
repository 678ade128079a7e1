"""One piece of advice, for any decision of any system. It is plain data: reading it solves nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ...rules import Move, Side
from ...rules.bhakashal.bidding import NO_ROLL
from ...solver.answer import Answer, Option
from ...solver.bidding.turn import Turn
from ...solver.reads import Read
from .learning import Shown
from .typed_position import Position

if TYPE_CHECKING:  # it loads the engine for whole fights, which one contest has no use for
    from ...files.replay import Moment

Moves = tuple[Move, ...]  # a whole turn, with its closing pass if it has one


class Bid(NamedTuple):
    """The first option of advice on a bidding, and what bears on it.

    `price` is the HP in all at which the other side could answer it; or if it spends nothing, could answer the
    cheapest `lead`. It is None if no answer is possible. `worth` is what a win would add to the contest as it stands.
    """

    position: Position
    option: Option[Turn]
    lead: Option[Turn] | None
    price: int | None
    worth: float
    contest: bool = False  # it is weighed as if this one contest decided the fight
    against: str | None = None  # the opponent's name, unless it is best play
    read: Read | None = None  # of the other side, as this contest began
    read_now: Read | None = None  # less the habits that its turns have ruled out
    shown: Shown = Shown()
    by_ai: bool = False  # each `reply` is the AI's own, and not the assumed opponent's

    @property
    def can_lead(self) -> bool:
        """Whether the side is not leading, and its floor allows it to."""
        return bool(self.lead and self.lead.move.points)


class WhatIf(NamedTuple):
    """The advised turn and the best one, were the other side different in one way."""

    change: str  # a motive's name, "all-in", "typical" or "hp"
    advised: Option[Turn]
    best: Option[Turn]
    exact: bool
    fighter: int | None = None  # for "hp": whose, and by how much
    hp: int = 0

    @property
    def holds(self) -> bool:
        """Whether the advised turn is still a best one."""
        return self.advised.gap == 0


class Reasons(NamedTuple):
    """What explains the advised turn of a bidding."""

    runners_up: Sequence[Option[Turn]] = ()
    sure_win: Turn | None = None  # the cheapest turn that wins this contest whatever the other side spends
    typical: WhatIf | None = None  # against a typical player
    fights_on: WhatIf | None = None  # against a side that always retakes the lead, down to its floor
    what_ifs: Sequence[WhatIf] = ()  # were the other side's motive or HP not as given


class Guess(NamedTuple):
    """HP for each fighter who has a range, and the turn that would be better there than the advised one, if any."""

    hp: tuple[int, ...]
    better: Moves | None


class Ranges(NamedTuple):
    """How advice depends on the HP of `fighters`. `whole` says whether every HP in their ranges was tried."""

    fighters: tuple[int, ...]
    guesses: tuple[Guess, ...]
    whole: bool


class Situation(NamedTuple):
    """Where a running fight stands. With an `agent`, the first option is what that agent would do."""

    moment: Moment
    mid_turn: bool
    agent: str | None = None
    caution: str = ""  # if the fight is unlike those that `agent` was trained on


@dataclass(frozen=True)
class Advice(Answer):
    """What `side` should do. `outlook` is how things end after the first option.

    That option is the advisor's `best` turn, unless another was played or is an agent's.
    """

    side: Side
    options: tuple[Option[Moves], ...]
    best: Moves
    round: int | None = None  # None for one contest
    bid: Bid | None = None
    reasons: Reasons | None = None  # for a bid, if they were asked for
    ranges: Ranges | None = None
    live: Situation | None = None

    @property
    def moves(self) -> Moves:
        """The first option's turn."""
        return self.options[0].move

    @property
    def bidding(self) -> Bid:
        """The `bid` of advice that is known to be on a bidding."""
        if self.bid is None:
            raise ValueError("this advice is not on a bidding")
        return self.bid

    @property
    def turn(self) -> Turn:
        """The advised bid."""
        return self.bidding.option.move

    @property
    def weighs(self) -> str:
        """One `contest`, or the whole `fight`."""
        return "contest" if self.bid and self.bid.contest else "fight"

    @property
    def against(self) -> str | None:
        """The opponent's name, unless it is best play."""
        return self.bid.against if self.bid else None

    @property
    def read(self) -> Read | None:
        """What was believed of the other side as this contest began, unless it is no read."""
        return self.bid.read if self.bid else None

    @property
    def result(self) -> str:
        """How what is weighed ends; the likeliest result, where dice or an unknown opponent are still to come."""
        return str(self.scenario.setup.RESULT_NAMES[self.outlook.likeliest])

    @property
    def hp_spent(self) -> dict[str, float]:
        """`hp_lost`, under the name that the JSON has for it."""
        return self.hp_lost

    def to_json(self) -> dict[str, Any]:
        found = super().to_json() | {key: getattr(self, key) for key in ("result", "hp_spent", "weighs", "round")}
        found |= {"side": self.side.value, "against": self.against, "read": self.read and self.read.habits}
        if self.bid is None:
            return found | {"options": [*map(self.option_json, self.options)]}
        position, reasons = self.bid.position, self.reasons or Reasons()
        return found | {
            "rolls": position.dice,
            "bonuses": position.bonuses,
            "scores": [score if score != NO_ROLL else None for score in position.bidding.scores],
            "turn": _turn_json(self.turn),
            "reply": _turn_json(self.bid.option.reply),
            "contest_worth": self.bid.worth,
            "sure_win": _turn_json(reasons.sure_win),
            "runners_up": [*map(_bid_json, reasons.runners_up)],
            "typical": reasons.typical and _what_if_json(reasons.typical),
            "fights_on": reasons.fights_on and _what_if_json(reasons.fights_on),
            "what_ifs": [*map(_what_if_json, reasons.what_ifs)],
            "ranges": self.ranges and self._ranges_json(self.ranges),
        }

    def _ranges_json(self, ranges: Ranges) -> dict[str, Any]:
        root = self.bidding.position.bidding
        guesses = [{"hp": list(hp), "instead": turn and _turn_json(Turn.of(root, turn))} for hp, turn in ranges.guesses]
        return {"fighters": list(ranges.fighters), "guesses": guesses}


def _turn_json(turn: Turn | None) -> dict[str, list[int]] | None:
    return None if turn is None else {"pay": list(turn.pay), "lower": list(turn.lower)}


def _bid_json(option: Option[Turn]) -> dict[str, Any]:
    turns = {"turn": _turn_json(option.move), "reply": _turn_json(option.reply)}
    return {**turns, "result": option.outlook.likeliest.value, "gives_away": option.gap}


def _what_if_json(what_if: WhatIf) -> dict[str, Any]:
    whose = {"fighter": what_if.fighter, "hp": what_if.hp} if what_if.hp else {}
    instead = None if what_if.holds else _turn_json(what_if.best.move)
    verdict = {"holds": what_if.holds, "instead": instead, "exact": what_if.exact}
    return {"change": what_if.change, **whose, **verdict, **_bid_json(what_if.advised)}
