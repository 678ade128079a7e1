"""Compiling the solver while the GM sets up, so that the first advice and the first card don't wait for it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...agents.jobs.job import code_version
from ...cache import cache_folder

Step = tuple[int, Callable[[], object]]  # its rough part of the work, and the work

# As small as a fight can be and still use every kernel.
_DUEL = {
    "target": {"name": "Target", "hp": 2, "level": 6},
    "grapplers": [{"name": "Grappler", "hp": 2, "level": 8}],
    "encounter": {"rounds": 2},
}


def _steps() -> list[Step]:
    """In the order that a GM needs them."""
    from ...agents.advisor.questions import advise, odds, outlook
    from ...agents.card import make_card

    return [
        (3, partial(outlook, _DUEL)),
        (4, partial(advise, _DUEL, scores=[25, 25], opens="target")),
        (1, partial(odds, _DUEL)),
        (4, partial(make_card, _DUEL)),
    ]


class Compiling:
    """`share` is how much of it is done."""

    def __init__(self) -> None:
        self.share = 0.0
        self._thread = threading.Thread(target=self.compile, daemon=True)

    def begin(self) -> None:
        self._thread.start()

    @property
    def ready(self) -> bool:
        return not self._thread.is_alive()

    def compile(self) -> None:
        note, version = cache_folder() / "prepared", code_version().encode()
        with suppress(OSError):
            if note.read_bytes() == version:  # all is compiled, and only what advice needs is worth loading ahead
                self._run(_steps()[:2])
                return
        self._run(_steps())
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(version)

    def _run(self, steps: list[Step]) -> None:
        for part, step in steps:
            step()
            self.share = min(1.0, self.share + part / sum(each for each, _ in steps))
