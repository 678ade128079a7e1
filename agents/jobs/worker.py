"""A process that does jobs one at a time. A job that crashes or hangs takes only this process with it.

loky, unlike `multiprocessing`, doesn't import the user's script again in the child. Each worker is a pool of one, since
a pool loses all its running jobs when one process dies.
"""

import json
import os
import re
import signal
import threading

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.process_executor import ShutdownExecutorError

from .job import perform

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_IDLE_SECONDS = 30
_TRIES = 2


class Worker:
    """A process that runs jobs. It starts when needed, with `threads` for numerical libraries."""

    def __init__(self, threads: int) -> None:
        self._environment = dict.fromkeys(_THREAD_LIMITS, str(threads))
        self._pool: ProcessPoolExecutor | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def ask(self, request: str, seconds: float | None = None) -> str:
        """The reply to one request. If the process dies, as when memory runs out, a new one tries once more."""
        error = "it was stopped"
        for _ in range(_TRIES):
            try:
                with self._lock:
                    if self._stopped:
                        break
                    self._pool = self._pool or ProcessPoolExecutor(
                        1, timeout=_IDLE_SECONDS, initializer=_settle_in, initargs=[os.getpid()], env=self._environment
                    )
                    reply = self._pool.submit(perform, request)
                return str(reply.result(seconds))
            except TimeoutError:
                self._end()
                return json.dumps({"error": f"it was stopped after {seconds:g} s"})
            except (BrokenProcessPool, ShutdownExecutorError) as death:
                self._end()
                status = re.search(r"\((-?\d+)\)}", str(death))
                error = "its process died" + (f", with exit status {status[1]}" if status else "")
        return json.dumps({"error": error})

    def stop(self) -> None:
        """End the process, and take no more requests."""
        self._stopped = True
        self._end()

    def _end(self) -> None:
        with self._lock:
            if self._pool:
                self._pool.shutdown(kill_workers=True)
            self._pool = None


def _settle_in(parent: int) -> None:
    """Leave Ctrl-C and standard output to the parent, and end when it does, even in the middle of a job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)

    def follow() -> None:
        try:
            while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        finally:
            os._exit(0)

    threading.Thread(target=follow, daemon=True).start()
