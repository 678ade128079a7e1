"""How far a long piece of work has come."""

import logging
from collections.abc import Callable
from time import monotonic

Progress = Callable[[float], None]  # is told the share that is done, and may raise to stop the work

_log = logging.getLogger(__name__)
_SECONDS_BETWEEN_NOTICES = 2


def notices(doing: str) -> Progress:
    """Progress as lines in the log, once the work has turned out to be long."""
    due = monotonic() + _SECONDS_BETWEEN_NOTICES / 2

    def notice(share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _SECONDS_BETWEEN_NOTICES
            _log.info("%s: %.0f%%", doing, 100 * share)

    return notice


def part(progress: Progress | None, start: float, end: float) -> Progress:
    """The `Progress` for a piece of the work that takes the whole from `start` to `end`."""
    return lambda share: progress(start + share * (end - start)) if progress else None
