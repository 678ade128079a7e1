"""Finding the moves of fighters between fights in one fight's history."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ...files.log.acts import Join, Remove, Transfer
from ...files.replay import Beat, FightMoment
from ...files.replay.history import Change


def transfers(beats: Iterable[Beat]) -> dict[Transfer, Beat]:
    """The moves of fighters to or from other fights."""
    return {beat.what.transfer: beat for beat in beats if isinstance(beat.what, Join | Remove) and beat.what.transfer}


def last_transfers(changes: Sequence[Change]) -> list[Transfer]:
    """Those that the last of these changes made."""
    added, removed = (chain(*entries) for entries in (changes[-1][:2] if changes else ((), ())))
    return [*transfers(added).keys() - transfers(removed)]


def traveller(beat: Beat) -> Join:
    """The fighter of a transfer, as he arrives."""
    if isinstance(beat.what, Join):
        return beat.what
    assert isinstance(beat.before, FightMoment) and isinstance(beat.what, Remove)
    return beat.before.leaving(beat.what.who, ally=False)
