"""A process that does jobs one at a time. A job that crashes takes only this process with it.

`multiprocessing` would import the user's script again in each child, and lose every running job when one child dies.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from .job import perform

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_IDLE_SECONDS = 30
_TRIES = 2
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Worker:
    """Its process starts when needed, with `threads` for numerical libraries and `path` to import from."""

    def __init__(self, threads: int, path: Sequence[str]) -> None:
        self._command = [sys.executable, "-c", _START, *path]
        self._environment = os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads))
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def ask(self, request: str) -> str:
        """The reply to one request. If the process dies, as when memory runs out, a new one tries once more."""
        status = None
        for _ in range(_TRIES):
            if (process := self._running()) is None:
                break
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(request.encode() + b"\n")
                process.stdin.flush()
                if (reply := process.stdout.readline()).endswith(b"\n"):
                    return reply.decode()
            status = _end(process)
        return json.dumps({"error": f"its process died, with exit status {status}"})

    def _running(self) -> subprocess.Popen[bytes] | None:
        with self._lock:
            if self._stopped:
                return None
            if self._process is None or self._process.poll() is not None:
                if self._process:
                    _end(self._process)
                # A session of its own, so that Ctrl-C reaches only the parent, which then stops it.
                self._process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=self._environment,
                    start_new_session=True,
                )
            return self._process

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process:
                _end(self._process)


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.01)
    process.kill()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            if pipe:
                pipe.close()
    return process.wait()


def serve() -> None:
    """The process's own side. It ends when its parent does, even in the middle of a job, or when it is left idle."""
    asked, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a job reads or prints must not get into the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in asked:
            requests.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(queue.Empty, BrokenPipeError):
        while True:
            replies.write(perform(requests.get(timeout=_IDLE_SECONDS).decode()).encode() + b"\n")
            replies.flush()
    os._exit(0)
