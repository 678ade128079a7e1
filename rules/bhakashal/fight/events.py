"""What happens in a step, recorded for whoever will put it into words."""

from enum import auto
from typing import Annotated, Final

from ...compiled import Byte, Flag, Int, Numbered, Record, compiled, record

MOST_EVENTS: Final = 100


class Event(Numbered):
    """Something that happens in a step. Each is recorded with a fighter, or a `Player`, and two numbers."""

    HP = auto()  # what he had, and what he has
    CONDITION = auto()  # which, and the number to show with it
    OUTSIDE = auto()  # he has left the hold
    TIMED = auto()  # the action's place, and how far it has got
    INITIATIVE = auto()  # the side has won it
    MELEE_ORDER = auto()  # the groups who attack before the target, and after him
    CONTEST = auto()  # its bidding is over
    SAVE = auto()  # 1 if he made it
    HAUL = auto()  # 1 if this holder is hauled off
    ATTACK = auto()  # its `Grade`
    DAMAGE = auto()  # how much he takes
    MORALE = auto()  # 1 if it holds
    TURNS_BACK = auto()
    PULLED_FREE = auto()
    CAUGHT_UP = auto()
    ROUND = auto()  # the number of the one that begins
    OVER = auto()


@record
class Entry(Record):
    """One recorded `Event`, with whom it is about and its two numbers."""

    event: Byte
    who: Byte
    what: Int
    more: Int


@record
class Log(Record):
    """The events of one step, kept only while `recording` is on."""

    recording: Flag
    count: Byte
    entries: Annotated[list[Entry], MOST_EVENTS]


@compiled
def note(log: Log, event: int, who: int, what: int, more: int) -> None:
    """Record an event, if anyone has asked for them."""
    if log.recording and log.count < MOST_EVENTS:
        entry = log.entries[log.count]
        entry.event, entry.who, entry.what, entry.more = event, who, what, more
        log.count += 1
