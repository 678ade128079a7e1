"""A fight's state as Python sees it: immutable, hashable, and in tuples."""

from functools import cached_property
from typing import NamedTuple

from ...game import CHANCE, Mover, Side
from ..bidding import Bidding, Stage
from ..groups import listed
from ..initiative import Race
from .conditions import Condition, uses_left, value
from .state import Blow, Player, State, Step, Timed

MOVERS: tuple[Mover, ...] = (None, Side.TARGET, Side.GRAPPLERS, CHANCE)  # by `Player`
SIDES = {Player.NOBODY: None, Player.TARGET: Side.TARGET, Player.GRAPPLERS: Side.GRAPPLERS}
_STEPS = tuple(Step)


def player_of(side: Side | None) -> Player:
    """The engine's number for a side, or for nobody."""
    return Player(MOVERS.index(side))


class Mark(NamedTuple):
    """A condition on a fighter, with the uses that it has left. What `value` means depends on the condition."""

    who: int
    name: str
    left: int = 1
    value: int = 0


class Position:
    """A fight's state, immutable and hashable.

    It owns the engine's `state`, which nobody may change. `Fight.changed` makes another from a copy.
    """

    def __init__(self, state: State) -> None:
        self.state, self.step = state, _STEPS[state.now.step]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __reduce__(self) -> tuple[type["Position"], tuple[State]]:
        return Position, (self.state,)

    def __repr__(self) -> str:
        return f"Position(round={self.round}, step={self.step}, hp={self.hp}, holders={self.holders}, {self.marks})"

    @cached_property
    def _bytes(self) -> bytes:
        return bytes(self.state)

    @property
    def hp(self) -> tuple[int, ...]:
        return tuple(self.state.hp[: self.state.fighters])

    @property
    def round(self) -> int:
        return self.state.round

    @property
    def who(self) -> int:
        """The fighter whom the step is about."""
        return self.state.now.who

    @property
    def holders(self) -> tuple[int, ...]:
        return tuple(listed(self.state.holders))

    @property
    def held(self) -> bool:
        return bool(self.state.holders)

    @property
    def standing(self) -> list[int]:
        """The grapplers who are not down."""
        return listed(self.state.standing)

    @property
    def first(self) -> Side | None:
        """Who opens the coming contest, once that is settled."""
        return SIDES[Player(self.state.first)]

    @property
    def timed(self) -> tuple[Timed, ...]:
        return tuple(Timed(progress) for progress in self.state.timed if progress)

    @property
    def marks(self) -> tuple[Mark, ...]:
        """Everyone's conditions."""
        state = self.state
        return tuple(
            Mark(who, str(Condition(each)), uses_left(state, who, each), value(state, who, each))
            for who in range(state.fighters)
            for each in listed(state.conditions[who])
        )

    @property
    def blow(self) -> Blow:
        """A copy of the blow that is being resolved."""
        return self.state.now.blow.copied()

    @property
    def scores(self) -> tuple[int, ...]:
        """Those that are in so far, for a contest or for initiative."""
        return tuple(self.state.now.scores[: self.state.now.rolled])

    @cached_property
    def bidding(self) -> Bidding | None:
        """The contest's bidding, if a side is to move in it."""
        if self.step is not Step.BIDDING:
            return None
        state, now = self.state, self.state.now
        turn = Side.TARGET if now.turn == Player.TARGET else Side.GRAPPLERS
        hp, spent = tuple(state.hp[: now.rolled]), tuple(now.spent[: now.rolled])
        return Bidding(self.scores, hp, spent, turn, Stage(now.answering), self.held)

    @property
    def race(self) -> Race | None:
        """The bidding on initiative, if a side is to move in it."""
        if self.step is not Step.RACE:
            return None
        state, now = self.state, self.state.now
        scores, least = ((each[Player.TARGET], each[Player.GRAPPLERS]) for each in (now.race, now.least))
        hp, spent = tuple(state.hp[: state.first_ally]), tuple(now.spent[: state.first_ally])
        return Race(scores, hp, spent, SIDES[Player(now.turn)], now.answering, least)
