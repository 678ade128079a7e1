"""The solved game: an engine's game less the moves that the solver never makes."""

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar, cast

from ..rules import Game, Move, bhakashal
from ..rules.bhakashal.bidding import Bidding, side_of
from .motives import Motives


class HasHp(Protocol):
    @property
    def hp(self) -> tuple[int, ...]: ...

    def __hash__(self) -> int: ...


BidState = TypeVar("BidState", bound=HasHp)


class BiddingGame(Game[BidState], Protocol[BidState]):
    """A Bhakashal game. Every HP that is spent in it is one `pay` move."""

    @property
    def setup(self) -> bhakashal.Setup: ...

    def bidding(self, state: BidState, /) -> Bidding | None:
        """The contest's bidding, if a side is to move in it."""


def floors(setup: bhakashal.Setup, motives: Motives) -> tuple[int, ...]:
    """The HP that each fighter won't spend below."""
    wanted = (motives[side_of(who)].floor for who in range(len(setup.fighters)))
    return tuple(
        fighter.half if floor == "half" else floor for fighter, floor in zip(setup.fighters, wanted, strict=True)
    )


class SolvedGame(Generic[BidState]):
    """`engine` without the moves below a floor, or by or against a fighter who is out of the bidding.

    `raised` replaces the motives' floors, fighter by fighter, to make a smaller game.
    """

    def __init__(self, engine: BiddingGame[BidState], motives: Motives, raised: tuple[int, ...] = ()) -> None:
        self.engine = engine
        self.motives = motives
        self.setup = engine.setup
        self.rules = engine.setup.house_rules
        self.floors = raised or floors(engine.setup, motives)
        # Bound once rather than forwarded, since environments call these in their inner loop.
        self.actions, self.start, self.mover = engine.actions, engine.start, engine.mover
        self.chances, self.after, self.after_roll = engine.chances, engine.after, engine.after_roll
        self.ending, self.health, self.bidding = engine.ending, engine.health, engine.bidding
        self.features, self.describe = engine.features, engine.describe

    def budgets(self, bidding: Bidding) -> tuple[int, ...]:
        """The HP that each fighter may still pay."""
        return tuple(map(self.rules.may_pay, bidding.hp, bidding.spent, self.floors))

    def reaches(self, bidding: Bidding) -> tuple[int, ...]:
        """How far past a miss each fighter's score could go. At 0 he is out of the bidding."""
        miss = self.rules.critical - 1
        pairs = zip(bidding.scores, self.budgets(bidding), strict=True)
        return tuple([max(0, score + budget - miss) for score, budget in pairs])

    def moves(self, state: BidState) -> Sequence[Move]:
        hp, floors = state.hp, self.floors
        moves = [
            move
            for move in self.engine.moves(state)
            if move.verb != "pay" or move.by is None or hp[move.by] > floors[move.by]
        ]
        if len(moves) == 1 or (bidding := self.bidding(state)) is None:
            return moves
        reach = self.reaches(bidding)
        return [move for move in moves if move.by is None or (reach[move.by] and (move.at is None or reach[move.at]))]


def solved_game(engine: Game[Any], motives: Motives) -> Game[Any]:
    """The game that "exact" refers to. A system with no HP bidding loses no moves."""
    return SolvedGame(cast(BiddingGame[Any], engine), motives) if hasattr(engine, "bidding") else engine
