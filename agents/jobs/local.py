"""Jobs on this machine's cores."""

import queue
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from ...solver.budget import cores
from .job import Job, perform
from .worker import Worker


def run_locally(jobs: Mapping[str, Job], workers: int | None) -> Generator[tuple[str, str], None, None]:
    """Run jobs on this computer, and give each one's key and reply as it finishes. Workers share the cores."""
    if workers == 0:
        yield from ((key, perform(job.request)) for key, job in jobs.items())
        return
    count = max(1, min(workers or cores(), len(jobs)))
    team = [Worker(max(1, cores() // count)) for _ in range(count)]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in team:
        idle.put(worker)

    def do(key: str) -> tuple[str, str]:
        worker = idle.get()
        try:
            return key, worker.ask(jobs[key].request, jobs[key].seconds)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for finished in as_completed([threads.submit(do, key) for key in jobs]):
            yield finished.result()
    finally:
        for worker in team:
            worker.stop()
        threads.shutdown(cancel_futures=True)
