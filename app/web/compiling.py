"""Compiling the solver while the GM sets up, so that the first advice and the first card don't wait for it."""

import threading

from ...agents.compiling import compile_all

_COMPILING = 0.95  # of the work. The rest is loading what advice needs
_DUEL = {"target": {"name": "Target", "hp": 2, "level": 6}, "grapplers": [{"name": "Grappler", "hp": 2, "level": 8}]}


class Compiling:
    """`share` is how much of it is done."""

    def __init__(self) -> None:
        self.share = 0.0
        self._thread = threading.Thread(target=self._compile, daemon=True)

    def begin(self) -> None:
        """Start compiling in the background."""
        self._thread.start()

    @property
    def ready(self) -> bool:
        return not self._thread.is_alive()

    def _compile(self) -> None:
        from ...agents.advisor.questions import advise

        compile_all(lambda share: setattr(self, "share", _COMPILING * share))
        advise(_DUEL, scores=[25, 25], opens="target")
        self.share = 1.0
