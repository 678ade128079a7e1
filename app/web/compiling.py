"""Compiling the solver while the GM sets up, so that the first advice and the first card don't wait for it."""

import threading
from collections.abc import Callable
from functools import partial

# As small as a fight can be and still use every kernel, since this also runs when they only need loading.
_DUEL = {
    "target": {"name": "Target", "hp": 2, "level": 6},
    "grapplers": [{"name": "Grappler", "hp": 2, "level": 8}],
    "encounter": {"rounds": 2},
}


def _steps() -> list[tuple[int, Callable[[], object]]]:
    """In the order that a GM needs them, each after its rough part of the work."""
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
        self._thread = threading.Thread(target=self._compile, daemon=True)

    def begin(self) -> None:
        self._thread.start()

    @property
    def ready(self) -> bool:
        return not self._thread.is_alive()

    def _compile(self) -> None:
        steps = _steps()
        for part, step in steps:
            step()
            self.share = min(1.0, self.share + part / sum(each for each, _ in steps))
