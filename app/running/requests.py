"""What the table can enter, and which decisions it may leave out."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...bouts.replay import Moment
from ...files.log.acts import Overrule, Redo, Settings, Undo
from ...rules import PASS, Move
from ...rules.bhakashal.fight import Step

# Here there is no such thing as not acting, or it would throw away a critical.
_ASKED = (Step.ESCAPE, Step.EFFECT)


@dataclass(frozen=True)
class Total:
    """A roll with its bonus already added."""

    total: int


@dataclass(frozen=True)
class Dice:
    """Dice in the order that they are asked for. With none, the rolls that are wanted now come from the seed."""

    dice: tuple[int | Total, ...] = ()


@dataclass(frozen=True)
class Play:
    """One move, or the points of a turn. Unless it is `done`, such a turn stays open."""

    moves: tuple[Move, ...]
    done: bool = True


@dataclass(frozen=True)
class Skip:
    """Nobody acts or bids, up to the next roll or the next decision that must be made."""


Request = Dice | Play | Skip | Overrule | Undo | Redo | Settings


def idle_move(moment: Moment, bidding: bool = False) -> Move | None:
    """What happens if this decision is skipped. Dice alone never skip the `bidding`."""
    step = moment.state.step
    if moment.side is None or step in _ASKED or (step is Step.BIDDING and not bidding):
        return None
    return moment.fight.moves(moment.state)[0] if step is Step.OUTSIDER else PASS


def ahead(moment: Moment, bidding: bool = False) -> Iterator[Moment]:
    """This moment, and each that follows if nobody acts."""
    yield moment
    while move := idle_move(moment, bidding):
        moment = moment.after(move)
        yield moment
