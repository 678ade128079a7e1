"""How a game is expected to end, what that is worth, and how a side ranks endings."""

from collections.abc import Iterable, Sequence
from operator import mul
from typing import Any, NamedTuple

from ..rules import Game, Move, Result, Side
from ..rules.game import SIDES
from .motives import Motive, Motives

TOLERANCE = 1e-9  # values this close are equal
Z95 = 1.96  # standard errors to each side of a 95% interval
_SURE = {
    result: (float(result is Result.ESCAPED), float(result is Result.STANDOFF), float(result is Result.HELD))
    for result in (None, *Result)
}


class Outlook(NamedTuple):
    """The chance of each result, and each side's expected health at the end.

    Health is what is left, not what was lost, so one outlook serves every position that leads to it. The fields may be
    NumPy arrays, to treat many outlooks at once.

    `blow_discount` is the part of the cost of the blows to come that a side doesn't count, by its motive's `hurt`.
    """

    escaped: float
    standoff: float
    held: float
    target_hp: float
    grapplers_hp: float
    target_wounded: float
    grapplers_wounded: float
    target_blow_discount: float = 0.0
    grapplers_blow_discount: float = 0.0

    @classmethod
    def at(cls, game: Game[Any], state: Any, result: Result | None = None) -> "Outlook":
        """Ending here with `result`. With no result, it is the mark that losses are counted from."""
        target, grapplers = game.health(state, Side.TARGET), game.health(state, Side.GRAPPLERS)
        return cls(*_SURE[result], target.hp, grapplers.hp, target.wounded, grapplers.wounded)

    @classmethod
    def mixed(cls, weighted: Iterable[tuple["Outlook", float]]) -> "Outlook":
        """The sum of these outlooks, each times its weight."""
        outlooks, weights = zip(*weighted, strict=True)
        return cls(*[sum(map(mul, numbers, weights)) for numbers in zip(*outlooks, strict=True)])

    @property
    def p(self) -> dict[Result, float]:
        """The chance of each result."""
        return dict(zip(Result, self[:3], strict=True))

    @property
    def likeliest(self) -> Result:
        """The result with the highest chance."""
        return max(Result, key=self.p.__getitem__)

    def wins(self, side: Side) -> float:
        """The chance that `side` wins."""
        return self.escaped if side is Side.TARGET else self.held

    def hp_lost(self, side: Side, since: "Outlook") -> float:
        """The HP that `side` loses on average."""
        return since.target_hp - self.target_hp if side is Side.TARGET else since.grapplers_hp - self.grapplers_hp

    def newly_wounded(self, side: Side, since: "Outlook") -> float:
        """How many of the side's fighters drop below half, on average."""
        if side is Side.TARGET:
            return self.target_wounded - since.target_wounded
        return self.grapplers_wounded - since.grapplers_wounded

    def blow_discount(self, side: Side, since: "Outlook") -> float:
        """The side's blow discount, counted from `since`."""
        if side is Side.TARGET:
            return self.target_blow_discount - since.target_blow_discount
        return self.grapplers_blow_discount - since.grapplers_blow_discount

    def after_blows(self, target: float, grapplers: float) -> "Outlook":
        """The same ending seen from before some blows, given each side's discount on them."""
        return Outlook._make((*self[:-2], self.target_blow_discount + target, self.grapplers_blow_discount + grapplers))

    def value(self, side: Side, motive: Motive, since: "Outlook") -> float:
        """What this is worth to `side`, in HP."""
        own = (
            self.hp_lost(side, since) + motive.wound * self.newly_wounded(side, since) - self.blow_discount(side, since)
        )
        other = self.hp_lost(side.other, since) + motive.wound * self.newly_wounded(side.other, since)
        return motive.stake * (self.wins(side) + motive.standoff * self.standoff) - own + motive.spite * other


def blow_discount(motive: Motive, hp: Any, wounds: Any) -> Any:
    """The part of the cost of losing these HP and taking these wounds that a side doesn't count, if blows did it."""
    return (1 - motive.hurt) * (hp + motive.wound * wounds)


def blow_discount_in_step(game: Game[Any], motives: Motives, before: Any, move: Move | None, after: Any) -> list[float]:
    """Each side's blow discount over one move or roll. All HP lost, but the one of a `pay`, are lost to blows."""
    found = [0.0, 0.0]
    for place, side, motive in ((0, SIDES[0], motives.target), (1, SIDES[1], motives.grapplers)):
        if motive.hurt != 1:
            was, now = game.health(before, side), game.health(after, side)
            paid = move is not None and move.verb == "pay" and game.mover(before) is side
            if (lost := was.hp - now.hp - paid) > 0:
                found[place] = blow_discount(motive, lost, now.wounded - was.wounded)
    return found


# A change of mark adds the same to every ending, so any one will do for ranking them.
ANY_MARK = Outlook(0, 0, 0, 0, 0, 0, 0)


def preference(outlook: Outlook, side: Side, own: Motive, other: Motive) -> tuple[float, ...]:
    """What `side` looks at, in order, to rank an ending. Higher is better."""
    return (
        outlook.value(side, own, ANY_MARK),
        -outlook.hp_lost(side, ANY_MARK),
        -outlook.value(side.other, other, ANY_MARK),
        outlook.hp_lost(side.other, ANY_MARK),
        outlook.wins(side),
        outlook.standoff,
    )


def better(first: Sequence[float], second: Sequence[float]) -> bool:
    """Whether one `preference` is strictly above another."""
    for one, other in zip(first, second, strict=True):
        if abs(one - other) > TOLERANCE:
            return one > other
    return False
