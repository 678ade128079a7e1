"""Every move that can ever be legal, in the fixed orders that learners number them by."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from ...game import PASS, Move
from ..bidding import BIDS, MOST_GRAPPLERS, MOST_ROLLING, PAY
from ..extras import MOST_EXTRAS
from .criticals import KEYS
from .state import SEATS

GIVE_UP: Final = Move("give_up")
FLEE: Final = Move("flee", 0)
BOOST: Final = Move("boost", 0)
OVERBEAR: Final = Move("overbear")
MELEE: Final = Move("melee")
USE: Final = tuple(Move("use", 0, detail=str(number + 1)) for number in range(MOST_EXTRAS))
CHOICES: Final = {key: Move("effect", detail=key) for key in KEYS[1:]}
EXTRA_DAMAGE: Final = CHOICES["extra_damage"]
ROLL_FOR_EFFECT: Final = Move("roll_effect")
_RECOVERABLE = ("jammed", "disarmed", "prone", "impaled")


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
    """Every move that can be legal. The list is as long in every fight, and each place means the same seats' move."""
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
