"""What the table can enter."""

from dataclasses import dataclass

from ...files.log.acts import Overrule, Redo, Rename, Settings, Undo
from ...rules import Move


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


@dataclass(frozen=True)
class Mend:
    """Correct the die or the whole turn of the story's line `at`. `then` follows it, such as a new blow's die."""

    at: int
    to: Dice | Play
    then: tuple[Dice | Play, ...] = ()


@dataclass(frozen=True)
class Replay:
    """Put back what a mend left out, as far as it now fits."""


Action = Dice | Play | Skip | Overrule  # several of these can share an entry
Request = Action | Mend | Replay | Undo | Redo | Settings | Rename
