"""What a learner sees and may do. Networks are saved with these versions, so a change of meaning needs a new one."""

import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..rules import Game, Move, Result, Side, bhakashal
from ..rules.bhakashal.bidding import BIDS, MOST_ROLLING, Bidding, Stage, resolve
from ..solver.bidding.endings import verdicts
from ..solver.motives import Motives
from ..solver.solved import Bidder, SolvedGame

Observations = NDArray[np.float32]
Masks = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]

SEATS = 1 + MOST_ROLLING
_REACH = attrgetter("reach")


class Actions:
    """A game's moves, numbered."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = tuple(moves)
        self.numbers = {move: number for number, move in enumerate(self.moves)}
        self.version = f"{len(self.moves)}-moves-{zlib.crc32(repr([tuple(move) for move in self.moves]).encode()):08x}"

    def mask(self, legal: Sequence[Move]) -> Masks:
        """The one mask of every environment and network: true for each of `legal`."""
        mask = np.zeros(len(self.moves), np.bool_)
        for move in legal:
            mask[self.numbers[move]] = True
        return mask


BID_ACTIONS = Actions(BIDS)


class Encoder(ABC):
    """A state as `size` numbers. They are the same for both sides, since nothing is hidden."""

    version: str
    size: int

    @abstractmethod
    def pack(self, state: Any, /) -> bytes:
        """The numbers as float32 bytes, which Python joins far faster than it builds arrays."""

    def encode(self, state: Any, /) -> Observations:
        return np.frombuffer(bytearray(self.pack(state)), np.float32)


def _packed(numbers: Sequence[float]) -> bytes:
    return struct.pack(f"{len(numbers)}f", *numbers)


def _motive_numbers(motives: Motives) -> tuple[float, ...]:
    each = (motives[side] for side in Side)
    return tuple(number for own in each for number in (own.stake / 10, own.standoff, own.wound / 4, own.spite))


def _rule_numbers(rules: bhakashal.HouseRules) -> tuple[float, ...]:
    return (
        rules.bidding == "single",
        rules.tie == "target",
        rules.tie == "grapplers",
        rules.no_critical_while_held == "release",
        rules.one_critical_each == "held_target",
    )


def _fighter(budget: Any, reach: Any, to_wound: Any) -> tuple[Any, ...]:
    """One fighter's numbers, from integers or from arrays. All are 0 if he is out of the bidding."""
    bids = reach > 0
    budget = budget * bids
    margin = (reach - budget - 1) * bids  # his score less the critical score
    to_wound = to_wound * ((to_wound > 0) & (to_wound <= budget))
    critical = bids & (margin >= 0)
    return (bids, budget / 5, reach / 5, critical, margin / 5, margin * critical / 5, to_wound / 5, to_wound == 1)


FIGHTER_SIZE = len(_fighter(0, 0, 0))


@lru_cache(maxsize=1 << 16)
def _packed_fighter(bidder: Bidder, hp: int, wounded_at: int) -> bytes:
    return _packed(_fighter(bidder.budget, bidder.reach, hp - wounded_at))


@lru_cache(maxsize=1 << 16)
def _packed_head(turn: Side, stage: Stage, held: bool, standing: Result, over_all: int, over_best: int) -> bytes:
    flags = (turn is Side.TARGET, stage is not Stage.SPENDING, held, *(standing is each for each in Result))
    return _packed((*flags, over_all / 5, over_best / 5))


class BiddingEncoder(Encoder):
    """A position in the solved game's bidding, by nothing but what its future depends on.

    In order: whether the target moves, whether stopping ends the bidding, and whether he is held; the result as it
    stands; the target's reach less the grapplers' total, and less their greatest; five house rules; each side's stake,
    standoff, wound and spite; then five fighters, target first. A fighter is: whether he is in the bidding, his budget,
    his reach, whether he has a critical, his score less the critical score, his excess, the HP whose payment would
    drop him below half (0 if his budget can't), and whether that is the next one.
    """

    version = "bidding-v1"
    size = 21 + SEATS * FIGHTER_SIZE

    def __init__(self, game: SolvedGame[Any]) -> None:
        self.game = game
        self._fixed = _rule_numbers(game.rules) + _motive_numbers(game.motives)
        self._packed_fixed = _packed(self._fixed)
        self._wounded_at = [fighter.half - 1 for fighter in game.setup.fighters]
        self._empty_seats = _packed((0,) * FIGHTER_SIZE * (SEATS - len(self._wounded_at)))

    def pack(self, state: Bidding) -> bytes:
        scores, hp, _, turn, stage, held = state
        bidders = self.game.bidders(state)
        own, *theirs = map(_REACH, bidders)
        standing = resolve(scores, held, self.game.rules).result
        head = _packed_head(turn, stage, held, standing, own - sum(theirs), own - max(theirs))
        fighters = map(_packed_fighter, bidders, hp, self._wounded_at)
        return b"".join((head, self._packed_fixed, *fighters, self._empty_seats))

    def encode_many(
        self, start: Bidding, target_moves: Masks | bool, answering: Masks | bool, budgets: Ints, reaches: Ints
    ) -> Observations:
        """`encode` for positions that follow from `start`, given as rows of each fighter's budget and reach."""
        budgets, reaches = np.asarray(budgets, np.int32), np.asarray(reaches, np.int32)
        above_wound = np.subtract(start.hp, self._wounded_at) - self.game.budgets(start)
        margins = np.where(reaches > 0, reaches - budgets - 1, -1)
        criticals, best = (margins[:, 1:] >= 0).sum(axis=1), margins[:, 1:].max(axis=1)
        column = np.where(criticals > 1, 3, 1 + np.sign(np.maximum(best, -1) - np.maximum(margins[:, 0], -1)))
        standing = verdicts(self.game.rules, start.held)[(margins[:, 0] >= 0).astype(np.intp), column]
        columns: list[Any] = [target_moves, answering, start.held, *(standing == each for each in range(len(Result)))]
        columns += [(2 * reaches[:, 0] - reaches.sum(axis=1)) / 5, (reaches[:, 0] - reaches[:, 1:].max(axis=1)) / 5]
        columns += self._fixed
        for who, above in enumerate(above_wound):
            columns += _fighter(budgets[:, who], reaches[:, who], budgets[:, who] + above)
        numbers = np.zeros((self.size, len(budgets)), np.float32)
        for row, values in zip(numbers, columns, strict=False):
            row[:] = values
        return numbers.T


def bidding_masks(target_moves: Masks | bool, budgets: Ints, reaches: Ints) -> Masks:
    """`Actions.mask` of the solved contest, for the rows that `encode_many` takes."""
    masks = np.zeros((len(budgets), len(BIDS)), np.bool_)
    for number, (_, by, at, _) in enumerate(BIDS):
        if by is None:
            masks[:, number] = True
        elif max(by, at or 0) < budgets.shape[1]:
            if at is None:
                able = (budgets[:, by] > 0) & (reaches[:, by] > 0)
            else:
                able = (reaches[:, by] - budgets[:, by] > 1) & (reaches[:, at] > 0)
            masks[:, number] = able & (target_moves == (by == 0))
    return masks


_GRAPPLERS_FROM = BiddingEncoder.size - MOST_ROLLING * FIGHTER_SIZE
_GRAPPLER_IN = np.array([by or at or 0 for _, by, at, _ in BIDS])


def by_strength(observations: Observations) -> tuple[Observations, Ints]:
    """`BiddingEncoder`'s rows with the grapplers in order of reach, then budget, and where each action has moved to."""
    grapplers = observations[:, _GRAPPLERS_FROM:].reshape(-1, MOST_ROLLING, FIGHTER_SIZE)
    order = np.lexsort((grapplers[..., 6], -grapplers[..., 1], -grapplers[..., 2]))
    ordered = np.array(observations, order="C")
    ordered[:, _GRAPPLERS_FROM:] = grapplers[np.arange(len(order))[:, None], order].reshape(len(order), -1)
    # A verb's actions run through the grapplers in file order.
    shift = np.pad(order.argsort(axis=1) - np.arange(MOST_ROLLING), ((0, 0), (1, 0)))
    return ordered, np.arange(len(BIDS)) + shift[:, _GRAPPLER_IN]


class FeatureEncoder(Encoder):
    """Any game: which side moves, both motives, then the game's own `features`.

    A game with bidding adds `BiddingEncoder`'s numbers, which are 0 outside it, and each fighter's floor.
    """

    def __init__(self, solved: Game[Any], motives: Motives, system: str) -> None:
        self.game = solved
        self._fixed = _motive_numbers(motives)
        self._bidding = BiddingEncoder(solved) if isinstance(solved, SolvedGame) else None
        if self._bidding:
            floors = self._bidding.game.floors
            self._fixed += tuple(floor / 10 for floor in floors) + (0.0,) * (SEATS - len(floors))
        self._no_bidding = _packed((0,) * BiddingEncoder.size if self._bidding else ())
        self.size = len(self.encode(solved.start()))
        self.version = f"{system}-{self.size}-v1"

    def pack(self, state: Any) -> bytes:
        mover = self.game.mover(state)
        own = _packed((mover is Side.TARGET, mover is Side.GRAPPLERS, *self._fixed)) + _packed(
            self.game.features(state)
        )
        if self._bidding and (bidding := self._bidding.game.bidding(state)):
            return own + self._bidding.pack(bidding)
        return own + self._no_bidding
