"""Slow work, done in other processes so that it never holds up a fight."""

import json
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...agents.jobs import Job
from ...agents.jobs.worker import Worker
from .guard import Refused
from .progress_file import read_progress

MOST_WAITING = 4
_MOST_KEPT = 16
_MOST_SECONDS = 600.0
_FORGOTTEN_SECONDS = 3.0  # a page that still wants its answer asks more often than this


class JobState(NamedTuple):
    """How far a job has got. `progress` is the share done, once the work can tell."""

    state: Literal["waiting", "working", "done", "failed"]
    result: Any = None
    error: str | None = None
    progress: float | None = None


class WorkQueue:
    """One job at a time, a short queue, and the latest answers. Asking again is how to wait.

    A job's function is also given `progress_file`, for `progress_writer`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, tuple[Job, float]] = {}
        self._working: str | None = None
        self._finished: dict[str, JobState] = {}
        self._worker = Worker(1)
        self._progress_file = Path()

    def ask(self, key: str, job: Job) -> JobState:
        """A failure is told once, so that the next to ask has it tried again."""
        with self._lock:
            if found := self._finished.pop(key, None):
                if found.state == "done":
                    self._finished[key] = found
                return found
            if key != self._working:
                self._forget()
                if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
                    raise Refused(429, "The solver is busy. Try again in a moment.")
                self._waiting[key] = job, time.monotonic()
                self._begin_next()
            if key != self._working:
                return JobState("waiting")
            return JobState("working", progress=read_progress(self._progress_file))

    def result(self, key: str) -> Any:
        """A finished job's result, or None if it is not kept."""
        with self._lock:
            return self._finished[key].result if key in self._finished else None

    def close(self) -> None:
        """Drop the waiting jobs, and stop the worker."""
        with self._lock:
            self._waiting.clear()
            self._worker.stop()

    def _forget(self) -> None:
        since = time.monotonic() - _FORGOTTEN_SECONDS
        self._waiting = {key: (job, asked) for key, (job, asked) in self._waiting.items() if asked > since}

    def _begin_next(self) -> None:
        if self._working is None and self._waiting:
            self._working = key = next(iter(self._waiting))
            job, _ = self._waiting.pop(key)
            threading.Thread(target=self._work, args=(key, job), daemon=True).start()

    def _work(self, key: str, job: Job) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="grapplewise-", ignore_cleanup_errors=True) as folder:
                self._progress_file = Path(folder, "progress")
                job = replace(job, arguments={**job.arguments, "progress_file": str(self._progress_file)})
                reply = json.loads(self._worker.ask(job.request, _MOST_SECONDS))
        except OSError as error:
            reply = {"error": f"no process could be started for it: {error.strerror}"}
        with self._lock:
            self._finished[key] = JobState("failed" if "error" in reply else "done", **reply)
            if len(self._finished) > _MOST_KEPT:
                del self._finished[next(iter(self._finished))]
            self._working = None
            self._forget()
            self._begin_next()
