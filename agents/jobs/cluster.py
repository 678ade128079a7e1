"""Jobs on an existing Dask cluster."""

import json
import logging
import multiprocessing
import threading
import uuid
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ...rules.errors import BadInput, missing_extra, quote
from .job import Job, code_version, error_text
from .worker import Worker

_CONNECT_SECONDS = 5
_SCHEMES = ("tcp", "tls", "ws", "wss")
_log = logging.getLogger(__name__)
_this_thread = threading.local()


def check_address(address: str) -> str:
    """A scheduler's address in full."""
    full = address.strip() if "://" in address else f"tcp://{address.strip()}"
    try:
        parts = urlsplit(full)
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.port and not parts.path.strip("/")
    except ValueError:
        valid = False
    if not valid or not full.isprintable() or " " in full:
        raise BadInput(f"{quote(address)} is not a Dask scheduler's address. Write it as tcp://HOST:PORT")
    return full.rstrip("/")


def run_on_cluster(jobs: Mapping[str, Job], address: str) -> Generator[tuple[str, str], None, None]:
    """Run jobs on Dask, and give each one's key and reply as it finishes. A lost worker's jobs go to others."""
    client = _connect(address)
    # Dask's client logs a traceback for each try at a lost scheduler. The error below says it once.
    chatter, level = logging.getLogger("distributed.client"), logging.getLogger("distributed.client").level
    chatter.setLevel(logging.CRITICAL + 1)
    try:
        yield from _replies(client, jobs)
    except BadInput:
        raise
    except Exception as error:  # Dask has many ways to say that a scheduler is gone, or can't run our code
        lost = client.status != "running"
        cause = (
            f"the scheduler at {address} was lost" if lost else f"the cluster at {address} failed ({error_text(error)})"
        )
        raise BadInput(f"{cause}. Finished jobs are saved: run the same command again to go on") from None
    finally:
        with suppress(Exception):
            client.close()
        chatter.setLevel(level)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("a cluster", "cluster") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # what answers there may be anything
        raise BadInput(f"no Dask scheduler answers at {address} ({error_text(error)})") from None


def _replies(client: Any, jobs: Mapping[str, Job]) -> Iterator[tuple[str, str]]:
    from distributed import KilledWorker, as_completed

    if jobs and not client.nthreads():
        _log.info("The cluster has no workers yet. Waiting for one.")
    run = uuid.uuid4().hex
    keys = {f"grapplewise-{run}{key}": key for key in jobs}
    requests, limits = [job.request for job in jobs.values()], [job.seconds for job in jobs.values()]
    futures = client.map(_perform, requests, limits, key=list(keys), run=run, version=code_version())
    for future in as_completed(futures, loop=client.loop):  # type: ignore[no-untyped-call]
        try:
            yield keys[future.key], future.result()
        except KilledWorker:
            yield keys[future.key], json.dumps({"error": "every worker that tried it died"})


def _perform(request: str, seconds: float | None, run: str, version: str) -> str:
    """On a Dask worker. Each run gets a new process, since a long-lived one would keep a user's old code."""
    if getattr(_this_thread, "run", None) != run:
        code_version.cache_clear()
        if code_version() != version:
            raise BadInput("the cluster's workers have another version of Grapplewise. Install the same one on all")
        if hasattr(_this_thread, "worker"):
            _this_thread.worker.stop()
        multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may have no children
        _this_thread.run, _this_thread.worker = run, Worker(1)
    reply: str = _this_thread.worker.ask(request, seconds)
    return reply
