"""A side's whole turn in the bidding."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...rules import PASS, Move, Side, bhakashal
from ...rules.bhakashal.bidding import PAY, Bidding, after_bid


class Turn(NamedTuple):
    """All that one side spends in a turn of the bidding.

    By fighter, target first: the HP that he pays, and the excess spent between him and the target, by `side`.
    """

    side: Side
    pay: tuple[int, ...]
    lower: tuple[int, ...]

    @classmethod
    def of(cls, state: Bidding, moves: Iterable[Move] = ()) -> "Turn":
        """The turn that these moves add up to. With none, it spends nothing."""
        pay, lower = [0] * len(state.scores), [0] * len(state.scores)
        for _, by, at, _ in moves:
            if by is not None:
                (pay if at is None else lower)[by or at or 0] += 1
        return cls(state.turn, tuple(pay), tuple(lower))

    @classmethod
    def among(cls, state: Bidding, fighters: Sequence[int], pay: Sequence[int], lower: Sequence[int]) -> "Turn":
        """From lists that cover only `fighters`."""
        paid, lowered = [0] * len(state.scores), [0] * len(state.scores)
        for who, hp, points in zip(fighters, pay, lower, strict=True):
            paid[who], lowered[who] = hp, points
        return cls(state.turn, tuple(paid), tuple(lowered))

    @property
    def hp(self) -> int:
        """The HP that it pays in all."""
        return sum(self.pay)

    @property
    def points(self) -> int:
        """The HP and the excess that it spends in all."""
        return sum(self.pay) + sum(self.lower)

    @property
    def moves(self) -> list[Move]:
        """Its points, without the closing pass. Paying comes first, since it may buy the excess."""
        moves = [PAY[who] for who, hp in enumerate(self.pay) for _ in range(hp)]
        for who, points in enumerate(self.lower):
            moves += [Move("lower", 0, who) if self.side is Side.TARGET else Move("lower", who, 0)] * points
        return moves

    @property
    def first_move(self) -> Move:
        """Its first point, or the pass."""
        return self.moves[0] if self.points else PASS

    def scores(self, before: tuple[int, ...]) -> tuple[int, ...]:
        """The scores once it is played."""
        lowered = (sum(self.lower), *self.lower[1:])
        return tuple([score + paid - lost for score, paid, lost in zip(before, self.pay, lowered, strict=True)])

    def after(self, state: Bidding, rules: bhakashal.HouseRules) -> Bidding:
        """The bidding once the turn is played and closed."""
        for move in (*self.moves, PASS):
            state = after_bid(state, move, rules)
        return state
