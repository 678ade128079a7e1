"""What a learner sees and may do. Networks are saved with these versions, so a change of meaning needs a new one."""

import ctypes
import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from operator import attrgetter, itemgetter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...rules import CHANCE, Game, Move, Result, Side
from ...rules.bhakashal.bidding import BIDS, MOST_ALLIES, MOST_GRAPPLERS, MOST_ROLLING, NO_ROLL, Bidding, Stage, resolve
from ...rules.bhakashal.fight import Fight
from ...rules.bhakashal.fight.actions import ACTIONS, general_actions, seats
from ...rules.bhakashal.fight.features import Features
from ...rules.bhakashal.fight.moves import act_of, code_of
from ...rules.bhakashal.fight.state import State
from ...rules.compiled import address, as_array
from ..fight.match import match_of
from ..motives import Motives
from ..solved import Bidder, SolvedGame
from .compiled.seen import BIDDING_SEATS, BIDDING_SIZE, BoutFacts, Numbering, observe

Observations = NDArray[np.float32]
Masks = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]

SEATS = BIDDING_SEATS
SUMMARY = "bhakashal-summary-v1", "short-list-v1"  # the versions of the observations and actions in `summary.py`
_REACH = attrgetter("reach")


class Actions:
    """A game's moves, numbered. They have the version of those that they are `like`, place for place."""

    def __init__(self, moves: Sequence[Move], like: Sequence[Move] = ()) -> None:
        self.moves = tuple(moves)
        self.numbers = {move: number for number, move in enumerate(self.moves)}
        self._like = like or self.moves

    @cached_property
    def version(self) -> str:
        """A name that changes with the moves and their order."""
        return f"{len(self.moves)}-moves-{zlib.crc32(repr([tuple(move) for move in self._like]).encode()):08x}"

    @cached_property
    def numbering(self) -> Numbering:
        """A Bhakashal fight's `numbers`, for compiled code."""
        table = Numbering()
        for move, number in self.numbers.items():
            verb, by, at = act_of(code_of(move))
            table.action[verb][by][at] = number
        return table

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
        """The numbers as a new array."""
        return np.frombuffer(bytearray(self.pack(state)), np.float32)


def _packed(numbers: Sequence[float]) -> bytes:
    return struct.pack(f"{len(numbers)}f", *numbers)


def _motive_numbers(motives: Motives) -> tuple[float, ...]:
    each = (motives[side] for side in Side)
    return tuple(number for own in each for number in (own.stake / 10, own.standoff, own.wound / 4, own.spite))


def contest_numbers(game: SolvedGame[Any]) -> tuple[float, ...]:
    """The house rules and the motives, as a bidding's observation has them."""
    rules = game.rules
    return (
        rules.bidding == "single",
        rules.tie == "target",
        rules.tie == "grapplers",
        rules.no_critical_while_held == "release",
        rules.one_critical_each == "held_target",
        *_motive_numbers(game.motives),
    )


def _fighter(budget: int, reach: int, to_wound: int) -> tuple[float, ...]:
    """One fighter's numbers. All are 0 if he is out of the bidding."""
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


def rolling_seats(bidding: Bidding) -> Sequence[int]:
    """The fighter in each of a bidding's five seats. In a mob, the seats go to those who roll."""
    if len(bidding.scores) <= SEATS:
        return range(len(bidding.scores))
    return [who for who, score in enumerate(bidding.scores) if score != NO_ROLL]


class BiddingEncoder(Encoder):
    """A position in the solved game's bidding, by nothing but what its future depends on.

    In order: whether the target moves, whether stopping ends the bidding, and whether he is held; the result as it
    stands; the target's reach less the grapplers' total, and less their greatest; five house rules; each side's stake,
    standoff, wound and spite; then five fighters, target first. A fighter is: whether he is in the bidding, his budget,
    his reach, whether he has a critical, his score less the critical score, his excess, the HP whose payment would
    drop him below half (0 if his budget can't), and whether that is the next one.
    """

    version = "bidding-v1"
    size = BIDDING_SIZE

    def __init__(self, game: SolvedGame[Any]) -> None:
        self.game = game
        self._packed_fixed = _packed(contest_numbers(game))
        self._wounded_at = [fighter.half - 1 for fighter in game.setup.fighters]

    def pack(self, state: Bidding) -> bytes:
        scores, hp, _, turn, stage, held = state
        bidders: Sequence[Bidder] = self.game.bidders(state)
        wounded_at: Sequence[int] = self._wounded_at
        if len(scores) > SEATS:
            bidders, hp, wounded_at = map(itemgetter(*rolling_seats(state)), (bidders, hp, wounded_at))
        own, *others = map(_REACH, bidders)
        standing = resolve(scores, held, self.game.rules).result
        head = _packed_head(turn, stage, held, standing, own - sum(others), own - max(others))
        fighters = map(_packed_fighter, bidders, hp, wounded_at)
        return b"".join((head, self._packed_fixed, *fighters)).ljust(4 * self.size, b"\0")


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
    """Any game: which side moves, both motives, the `fixed` numbers, then the game's own `features`."""

    def __init__(self, game: Game[Any], motives: Motives, name: str, fixed: Sequence[float] = ()) -> None:
        self.game = game
        movers = (*Side, CHANCE, None)
        self._heads = {
            mover: _packed((mover is Side.TARGET, mover is Side.GRAPPLERS, *_motive_numbers(motives), *fixed))
            for mover in movers
        }
        self._name = name

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        return len(self.encode(self.game.start()))

    @cached_property
    def version(self) -> str:  # type: ignore[override]
        return f"{self._name}-{self.size}-v1"

    def pack(self, state: Any) -> bytes:
        return self._heads[self.game.mover(state)] + _packed(self.game.features(state))


class FightEncoder(FeatureEncoder):
    """A Bhakashal fight adds `BiddingEncoder`'s numbers at the end. They are 0 outside the bidding.

    Its fixed numbers are each seat's floor, and in the general layout each side's `retreats` and `hurt`.
    """

    def __init__(self, game: SolvedGame[Any], every_move: bool) -> None:
        self._solved, self._fight, self._every_move = game, cast(Fight, game.engine), every_move
        setup, floors, general = game.setup, dict(enumerate(game.floors)), self._fight.general
        counts = len(setup.grapplers), len(setup.allies)
        fixed = [floors.get(who, 0) / 10 for who in (seats(*counts) if general else range(SEATS))]
        if general:
            fixed += [number for side in Side for number in (game.motives[side].retreats, game.motives[side].hurt)]
        super().__init__(game, game.motives, setup.SYSTEM + "-general" * general, fixed)
        self.actions = _general_actions(*counts) if general else _FIGHT_ACTIONS
        self._numbering = self.actions.numbering  # kept alive, since `facts` has only its address
        self.endings: dict[int, tuple[str, str]] = {}  # in words, by the number that compiled code gives each

    @cached_property
    def facts(self) -> BoutFacts:
        """The bout, as compiled code takes it."""
        features, head = Features(self._fight.setup, self._fight.general), np.frombuffer(self._heads[None], np.float32)
        facts = BoutFacts(
            every_move=self._every_move,
            size=len(head) + len(features.blank) + BIDDING_SIZE,
            features_at=len(head),
            numbering=address(self._numbering),
            contest=contest_numbers(self._solved),
            start=self._fight.start().state,
            match=match_of(self._fight, self._solved.motives),
            layout=features.layout,
        )
        as_array(facts.blank.at)[: facts.size - BIDDING_SIZE] = np.concatenate([head, features.blank])
        return facts

    def observe(self, state: State) -> Observations:
        """From the engine's own state."""
        numbers: Any = (ctypes.c_float * self.facts.size)()
        observe(self.facts, state, ctypes.addressof(numbers))
        return np.frombuffer(numbers, np.float32)

    def encode(self, state: Any) -> Observations:
        return self.observe(state.state)

    def pack(self, state: Any) -> bytes:
        return self.encode(state).tobytes()


_FIGHT_ACTIONS = Actions(ACTIONS)


@cache
def _general_actions(grapplers: int, allies: int) -> Actions:
    return Actions(general_actions(grapplers, allies), like=general_actions(MOST_GRAPPLERS, MOST_ALLIES))
