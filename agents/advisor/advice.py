"""One piece of advice, for any decision of any system. It is finished: reading it solves nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ...rules import Move, Side
from ...rules.bhakashal.bidding import NO_ROLL
from ...solver.answer import Answer, Basis, Option
from ...solver.bidding.turn import Turn
from ...solver.outlook import Outlook
from ...solver.reads import Read
from ...solver.scenario import AnyScenario
from .typed_position import Position

if TYPE_CHECKING:  # it loads the compiled code, which other systems have no use for
    from .weighing import Weighing

Moves = tuple[Move, ...]  # a whole turn, with its closing pass if it has one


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
        return self.advised.gap == 0


class Reasons(NamedTuple):
    """What explains the advised turn of a bidding."""

    runners_up: Sequence[Option[Turn]] = ()
    cheapest_lead: Option[Turn] | None = None
    sure_win: Turn | None = None  # the cheapest turn that wins this contest whatever the other side spends
    typical: WhatIf | None = None  # against a typical player
    fights_on: WhatIf | None = None  # against a side that always retakes the lead, down to its floor
    what_ifs: Sequence[WhatIf] = ()  # were the other side's motive or HP not as given


@dataclass(frozen=True)
class Advice(Answer):
    """What `side` should do. The advised option comes first, and `outlook` is how things end after it."""

    side: Side
    options: tuple[Option[Moves], ...]
    live: Any = None  # in a running fight, what the advice rests on there
    # The rest are only for a bidding.
    weighing: Weighing | None = None
    position: Position | None = None
    reasons: Reasons | None = None  # once it has been explained
    round: int | None = None  # of the fight that it weighs, where that was asked for

    @classmethod
    def of(
        cls,
        scenario: AnyScenario,
        side: Side,
        options: Sequence[Option[Moves]],
        since: Outlook,
        basis: Basis,
        seconds: float = 0,
        **more: Any,
    ) -> Advice:
        return cls(scenario, options[0].outlook, since, basis, seconds, side, tuple(options), **more)

    @property
    def moves(self) -> Moves:
        return self.options[0].move

    @property
    def bid(self) -> Weighing:
        """The `weighing` of advice that is known to be on a bidding."""
        if self.weighing is None:
            raise ValueError("this advice is not on a bidding")
        return self.weighing

    @property
    def turn(self) -> Turn:
        """The advised bid."""
        return Turn.of(self.bid.root, self.moves)

    @property
    def weighs(self) -> str:
        """One `contest`, or the whole `fight`."""
        return "contest" if self.weighing and self.weighing.endings is None else "fight"

    @property
    def against(self) -> str | None:
        """The opponent's name, unless it is best play."""
        return self.weighing.against.name if self.weighing and self.weighing.against else None

    @property
    def read(self) -> Read | None:
        return self.weighing.against if self.weighing and isinstance(self.weighing.against, Read) else None

    @property
    def result(self) -> str:
        """The result under best play to the end; the likeliest, where dice or a random opponent are still to come."""
        return str(self.scenario.setup.RESULT_NAMES[self.outlook.likeliest])

    @property
    def hp_spent(self) -> dict[str, float]:
        return self.hp_lost

    @property
    def notes(self) -> list[str]:
        return self.scenario.notes

    def to_json(self) -> dict[str, Any]:
        found = super().to_json() | {key: getattr(self, key) for key in ("result", "hp_spent", "weighs", "round")}
        found |= {"side": self.side.value, "against": self.against, "read": self.read and self.read.habits}
        if self.position is None:
            return found | {"options": [*map(self.option_json, self.options)]}
        (bidding, dice, bonuses, _), reasons = self.position, self.reasons or Reasons()
        return found | {
            "rolls": dice,
            "bonuses": bonuses,
            "scores": [score if score != NO_ROLL else None for score in bidding.scores],
            "turn": _turn_json(self.turn),
            "reply": _turn_json(self.bid.best.reply),
            "sure_win": _turn_json(reasons.sure_win),
            "runners_up": [*map(_bid_json, reasons.runners_up)],
            "typical": reasons.typical and _what_if_json(reasons.typical),
            "fights_on": reasons.fights_on and _what_if_json(reasons.fights_on),
            "what_ifs": [*map(_what_if_json, reasons.what_ifs)],
        }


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
