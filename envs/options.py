"""What `reset(options=...)` can set."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..rules import BadInput, Side
from ..rules.errors import pick, quote
from ..rules.game import SIDES
from ..solver.play.bout import Bout
from ..solver.play.episode import seats as named_seats


class Options(NamedTuple):
    """What is left out is drawn as usual."""

    rolls: tuple[int, ...] = ()  # what the dice show first. In one contest: each fighter's d20, target first
    opens: Side | None = None  # one contest
    side: Side | None = None  # the learner's
    bout: int | None = None  # its place among the environment's

    def dice(self, bout: Bout) -> tuple[int, ...]:
        """The rolls as an `Episode` takes them. A contest's last one is who opens."""
        if bout.is_contest and self.rolls:
            if len(self.rolls) != len(bout.start.hp):
                raise BadInput(f"`rolls` needs a d20 for each of {len(bout.start.hp)} fighters, not {len(self.rolls)}")
            if not all(1 <= roll <= 20 for roll in self.rolls):
                raise BadInput(f"`rolls` are d20s, from 1 to 20, not {quote(list(self.rolls))}")
        if self.opens is None:
            return self.rolls
        if not (bout.is_contest and self.rolls):
            raise BadInput("`opens` goes with `rolls`, in one contest")
        last = bout.start._replace(scores=self.rolls)
        if SIDES.index(self.opens) not in dict(bout.game.chances(last)):
            raise BadInput(f"`opens`: in this contest the {self.opens} never open. Make it with opens=0.5")
        return (*self.rolls, SIDES.index(self.opens))


NO_OPTIONS = Options()
_MOST_DEALS = 10_000


def deals() -> Iterator[int]:
    """Tries at an episode that holds a choice."""
    yield from range(_MOST_DEALS)
    raise BadInput(f"in {_MOST_DEALS:,} episodes of this game, the learner never had a choice to make")


def learner_seats(side: str | None) -> tuple[Side, ...]:
    """The sides that a learner may be given. With no `side` it plays both, and is given neither."""
    return () if side is None else named_seats(side)


def _is_whole(number: Any) -> bool:
    """Gymnasium's conversion wrappers turn each number in the options into an array."""
    return isinstance(number[()] if isinstance(number, np.ndarray) else number, int | np.integer)


def read_options(given: Mapping[str, Any] | None, bouts: Sequence[Bout], seats: Sequence[Side] = ()) -> Options:
    """An unknown key gets a warning and no error, since PettingZoo's checker passes one."""
    if not given:
        return NO_OPTIONS
    if not isinstance(given, Mapping):
        raise BadInput(f"`options` must be a dict, not {quote(given)}")
    known = [key for key in Options._fields if seats or key != "side"]
    if unknown := [quote(key) for key in given if key not in known]:
        warnings.warn(f"reset ignores the options {', '.join(unknown)}. It knows: {', '.join(known)}", stacklevel=3)
    rolls, opens, side, bout = (given.get(key) if key in known else None for key in Options._fields)
    rolls = () if rolls is None else rolls
    if not isinstance(rolls, list | tuple | np.ndarray) or not all(map(_is_whole, rolls)):
        raise BadInput(f"`rolls` must be a list of whole numbers, not {quote(rolls)}")
    if bout is not None and not (_is_whole(bout) and 0 <= bout < len(bouts)):
        raise BadInput(f"`bout` must be a whole number from 0 to {len(bouts) - 1}, not {quote(bout)}")
    opens, side = (None if each is None else Side(pick(str(each), map(str, Side), "side")) for each in (opens, side))
    if side is not None and side not in seats:
        raise BadInput(f'`side`: this environment plays the {seats[0]}. Make it with side="either"')
    return Options(tuple(map(int, rolls)), opens, side, None if bout is None else int(bout))
