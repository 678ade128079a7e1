"""Compiling the solver while the GM sets up, so that the first advice and the first card don't wait for it."""

import threading


class Compiling:
    def __init__(self) -> None:
        self.share = 0.0
        self._thread = threading.Thread(target=self._compile, daemon=True)

    def begin(self) -> None:
        self._thread.start()

    @property
    def ready(self) -> bool:
        return not self._thread.is_alive()

    def _compile(self) -> None:
        from ...agents.advisor.questions import advise

        advise("alley", scores=[26, 26, 25, 13], opens="target")
