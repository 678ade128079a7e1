"""Games whose rounds are all alike, so that a solver can work one round out and use it for every other."""

from typing import Protocol, TypeVar

from .game import Game


class InRound(Protocol):
    """A position that knows which round it is in."""

    @property
    def round(self) -> int:
        """How many rounds are over."""

    def __hash__(self) -> int: ...


RoundState = TypeVar("RoundState", bound=InRound)


class RoundGame(Game[RoundState], Protocol[RoundState]):
    """A game in which the round's number matters only in that play stops after `rounds`.

    `ending` and `health` also serve a state between two rounds: they say how things would stand if play stopped there.
    """

    @property
    def rounds(self) -> int:
        """How many are played, unless the game ends sooner."""

    def rewound(self, state: RoundState, /) -> RoundState:
        """The same position, in the first round."""
