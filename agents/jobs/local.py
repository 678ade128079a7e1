"""Jobs on this machine's cores."""

import queue
import sys
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from ...solver.budget import cores
from .job import perform
from .worker import Worker


def run_locally(requests: Mapping[str, str], workers: int | None) -> Generator[tuple[str, str], None, None]:
    """Each request's key and reply, as they finish. The cores are shared out among the workers."""
    if workers == 0:
        yield from ((key, perform(request)) for key, request in requests.items())
        return
    count = max(1, min(workers or cores(), len(requests)))
    team = [Worker(max(1, cores() // count), sys.path) for _ in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in team:
        idle.put(worker)

    def do(key: str) -> tuple[str, str]:
        worker = idle.get()
        try:
            return key, worker.ask(requests[key])
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for finished in as_completed([threads.submit(do, key) for key in requests]):
            yield finished.result()
    finally:
        for worker in team:
            worker.stop()
        threads.shutdown(cancel_futures=True)
