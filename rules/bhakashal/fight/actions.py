"""Every move that can ever be legal, in the fixed orders that learners number them by."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from ...game import PASS, Move
from ..bidding import BIDS, MOST_ALLIES, MOST_GRAPPLERS, MOST_ROLLING, PAY
from .conditions import CONDITIONS, Ends
from .effects import CHOICES, ROLL_FOR_EFFECT
from .flight import FLEE
from .grapple import OVERBEAR
from .melee import MELEE
from .rounds import BOOST, GIVE_UP, USE

SEATS: Final = 1 + MOST_GRAPPLERS + MOST_ALLIES
_RECOVERABLE = [name for name, condition in CONDITIONS.items() if condition.ends is Ends.RECOVERY]


def _beyond_bids(gang: Sequence[int], allies: Sequence[int] = ()) -> tuple[Move, ...]:
    friends = (0, *allies)
    return (
        GIVE_UP,
        FLEE,
        BOOST,
        *(Move("strike", friend, who) for friend in friends for who in gang),
        *(Move("strike", who, friend) for friend in friends for who in gang),
        *(Move(verb, who) for verb in ("rejoin", "step_out") for who in gang),
        OVERBEAR,
        *USE,
        *(Move("throw", 0, who) for who in gang),
        *(Move("recover", who, detail=name) for who in (0, *gang, *allies) for name in _RECOVERABLE),
        *CHOICES.values(),
        ROLL_FOR_EFFECT,
    )


# For a fight that has no `extensions`.
ACTIONS: Final = (*BIDS, *_beyond_bids(range(1, 1 + MOST_ROLLING)))


@cache
def seats(grapplers: int, allies: int) -> tuple[int, ...]:
    """The number of the fighter in each seat: the target, twelve grapplers, four allies. Empty seats get the rest."""
    first_ally, fighters = 1 + grapplers, 1 + grapplers + allies
    spare = range(fighters, SEATS)
    empty = MOST_GRAPPLERS - grapplers
    return (*range(first_ally), *spare[:empty], *range(first_ally, fighters), *spare[empty:])


@cache
def general_actions(grapplers: int, allies: int) -> tuple[Move, ...]:
    """The same length for every fight, and each place means the same move by the same seats."""
    seated = seats(grapplers, allies)
    gang, friends = seated[1 : 1 + MOST_GRAPPLERS], seated[1 + MOST_GRAPPLERS :]
    return (
        PASS,
        *(PAY[who] for who in seated),
        *(Move("lower", 0, who) for who in gang),
        *(Move("lower", who, 0) for who in gang),
        *_beyond_bids(gang, friends),
        MELEE,
        *(Move("haul", ally, who) for ally in friends for who in gang),
    )
