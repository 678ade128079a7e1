"""A thread that works on the latest question, and on no other."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class Background(Generic[Answer]):
    """Unlike an executor's, its thread ends when it is idle, and never holds up the program's exit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next: tuple[Callable[[], Answer], Future[Answer]] | None = None
        self._running = False

    def ask(self, work: Callable[[], Answer]) -> Future[Answer]:
        """An earlier question that has not been begun is cancelled."""
        future: Future[Answer] = Future()
        with self._lock:
            if self._next:
                self._next[1].cancel()
            self._next = work, future
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="grapplewise counsel", daemon=True).start()
        return future

    def _run(self) -> None:
        while True:
            with self._lock:
                if self._next is None:
                    self._running = False
                    return
                (work, future), self._next = self._next, None
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
