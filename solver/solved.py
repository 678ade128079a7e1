"""The solved game: an engine's game less the moves that the solver never makes."""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

from ..rules import Game, Move, bhakashal
from ..rules.bhakashal.bidding import Bidding
from .motives import Motives


class HasHp(Protocol):
    """A position that knows each fighter's HP."""

    @property
    def hp(self) -> tuple[int, ...]:
        """Target first."""

    def __hash__(self) -> int: ...


BidState = TypeVar("BidState", bound=HasHp)


class BiddingGame(Game[BidState], Protocol[BidState]):
    """A Bhakashal game. Every HP that is spent in it is one `pay` move."""

    @property
    def setup(self) -> bhakashal.Setup:
        """Who fights, and by which rules."""

    def bidding(self, state: BidState, /) -> Bidding | None:
        """The contest's bidding, if a side is to move in it."""


def floors(setup: bhakashal.Setup, motives: Motives) -> tuple[int, ...]:
    """The HP that each fighter won't spend below."""
    wanted = (motives[setup.side_of(who)].floor for who in range(len(setup.fighters)))
    return tuple(
        fighter.half if floor == "half" else floor for fighter, floor in zip(setup.fighters, wanted, strict=True)
    )


class Bidder(NamedTuple):
    """All that matters of one fighter in a bidding: the HP that he can pay, and how high he can get."""

    budget: int
    reach: int
    can: int  # 0 out of the bidding; otherwise 1, plus 1 if he can pay, plus 2 if he has excess


_CAN = attrgetter("can")


class _Bidders(dict[tuple[int, int, int, int], Bidder]):
    """By score, HP, HP spent and floor."""

    def __init__(self, rules: bhakashal.HouseRules) -> None:
        self.rules = rules

    def __missing__(self, key: tuple[int, int, int, int]) -> Bidder:
        score, *purse = key
        budget = self.rules.may_pay(*purse)
        reach = max(0, score + budget - self.rules.critical + 1)
        self[key] = Bidder(budget, reach, reach and 1 + (budget > 0) + 2 * (score > self.rules.critical))
        return self[key]


_bidders = lru_cache(maxsize=16)(_Bidders)


class SolvedGame(Generic[BidState]):
    """`engine` without the moves that a motive forbids, or by or against a fighter who is out of the bidding.

    `raised` replaces the motives' floors, fighter by fighter, to make a smaller game.
    """

    def __init__(self, engine: BiddingGame[BidState], motives: Motives, raised: tuple[int, ...] = ()) -> None:
        self.engine = engine
        self.motives = motives
        self.setup = engine.setup
        self.rules = engine.setup.house_rules
        self.floors = raised or floors(engine.setup, motives)
        leaving = ("flee", motives.target), ("give_up", motives.grapplers)
        self._forbidden = {verb for verb, motive in leaving if not motive.retreats}
        # Bound once rather than forwarded, since environments call these in their inner loop.
        self.actions, self.start, self.mover = engine.actions, engine.start, engine.mover
        self.chances, self.after, self.after_roll = engine.chances, engine.after, engine.after_roll
        self.ending, self.health, self.bidding = engine.ending, engine.health, engine.bidding
        self.features, self.describe = engine.features, engine.describe
        self._bidder = _bidders(self.rules).__getitem__
        self._last: tuple[Bidding | None, tuple[Bidder, ...]] = None, ()
        self._last_moves: tuple[BidState | None, list[Move]] = None, []
        self._bids: dict[tuple[object, ...], list[Move]] = {}

    def budgets(self, bidding: Bidding) -> tuple[int, ...]:
        """The HP that each fighter may still pay."""
        return tuple(map(self.rules.may_pay, bidding.hp, bidding.spent, self.floors))

    def reaches(self, bidding: Bidding) -> tuple[int, ...]:
        """How far past a miss each fighter's score could go. At 0 he is out of the bidding."""
        return tuple([bidder.reach for bidder in self.bidders(bidding)])

    def bidders(self, bidding: Bidding) -> tuple[Bidder, ...]:
        """What each fighter can still do in the bidding."""
        last = self._last  # a mask and an observation ask in turn about one position
        if last[0] is not bidding:
            fighters = zip(bidding.scores, bidding.hp, bidding.spent, self.floors)  # noqa: B905 (a keyword is slow)
            last = self._last = bidding, tuple(map(self._bidder, fighters))
        return last[1]

    def moves(self, state: BidState) -> Sequence[Move]:
        """The engine's legal moves, less those that the solver never makes."""
        asked, bids = self._last_moves  # a policy asks again about the position that it was just given
        if asked is state:
            return bids.copy()
        if (bidding := self.bidding(state)) is None:
            self._last_moves = state, (moves := self._allowed(state))
            return moves.copy()
        # Few things decide which bids there are, so each list is worked out once.
        key = (bidding.turn, *map(_CAN, self.bidders(bidding)))
        if key not in self._bids:
            reach = self.reaches(bidding)
            self._bids[key] = [
                move
                for move in self._allowed(state)
                if move.by is None or (reach[move.by] and (move.at is None or reach[move.at]))
            ]
        bids = self._bids[key]
        self._last_moves = state, bids
        return bids.copy()

    def _allowed(self, state: BidState) -> list[Move]:
        hp, floors = state.hp, self.floors
        return [
            move
            for move in self.engine.moves(state)
            if (hp[move.by or 0] > floors[move.by or 0] if move.verb == "pay" else move.verb not in self._forbidden)
        ]


def solved_game(engine: Game[Any], motives: Motives) -> Game[Any]:
    """The game that "exact" refers to. A system with no HP bidding loses no moves."""
    return SolvedGame(cast(BiddingGame[Any], engine), motives) if hasattr(engine, "bidding") else engine
