"""A group of fighters, or of conditions, as one number with a bit for each member. Join groups with `|`."""

from collections.abc import Iterable

from ..compiled import compiled


@compiled
def only(member: int) -> int:
    """The group that has just this member."""
    return 1 << member


@compiled
def among(member: int, group: int) -> bool:
    """Whether the group has this member."""
    return group >> member & 1 == 1


@compiled
def size(group: int) -> int:
    """How many members the group has."""
    count = 0
    while group:
        group, count = group & group - 1, count + 1
    return count


@compiled
def first(group: int) -> int:
    """The lowest member of a group that is not empty."""
    return size((group & -group) - 1)


@compiled
def rest(group: int) -> int:
    """The group without its first member."""
    return group & group - 1


@compiled
def nth(group: int, place: int) -> int:
    """The member in this place, counted from 0."""
    for _ in range(place):
        group = rest(group)
    return first(group)


def group_of(listed: Iterable[int]) -> int:
    """The group that has these members."""
    return sum(1 << member for member in set(listed))


def listed(group: int) -> list[int]:
    """The members, lowest first."""
    return [member for member in range(group.bit_length()) if group >> member & 1]
