"""Running a list of jobs: what is saved is reused, and the rest is saved as it finishes."""

import json
import logging
import time
from collections.abc import Iterable
from contextlib import closing

from ...rules import BadInput
from ...rules.compiled.loading import before_loading
from .cluster import check_address, run_on_cluster
from .job import Job, Outcome, Reply
from .local import run_locally
from .store import Store

_log = logging.getLogger(__name__)


def run_jobs(
    jobs: Iterable[Job],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    fresh: bool = False,
    title: str = "Jobs",
) -> list[Outcome]:
    """Every job's outcome, in order. One that fails stops no other, and is tried again by the next run.

    `workers` is the number of local processes: by default one a core, and with 0 the jobs run in this one. `cluster`
    is a Dask scheduler's address. `fresh` ignores saved results.
    """
    if workers is not None and workers < 0:
        raise BadInput(f"the number of workers must be 0 or more, not {workers}")
    if workers is not None and cluster is not None:
        raise BadInput("a cluster has its own workers: give either a number of workers or a cluster")
    address = None if cluster is None else check_address(cluster)
    listed, store = list(jobs), Store()
    by_key = {job.key: job for job in listed}
    replies: dict[str, Reply] = {key: saved for key, job in by_key.items() if (saved := store.load(job)) and not fresh}
    to_do = {key: job for key, job in by_key.items() if key not in replies}
    if to_do and not address and workers != 0:
        before_loading()  # or each worker would compile the same code
    progress = _Progress(title, len(by_key), len(replies))
    try:
        with closing(run_on_cluster(to_do, address) if address else run_locally(to_do, workers)) as finished:
            for key, line in finished:
                replies[key] = json.loads(line)
                if "result" in replies[key]:
                    store.save(by_key[key], replies[key]["result"])
                progress.step()
    except KeyboardInterrupt:
        _log.warning("Stopped after %d of %d jobs. Run the same command again to go on.", len(replies), len(by_key))
        raise
    for job in by_key.values():
        if not job.keep:
            store.discard(job)
    return [Outcome(job, replies[job.key].get("result"), replies[job.key].get("error")) for job in listed]


class _Progress:
    """Lines for the log, further apart as a run gets long."""

    def __init__(self, title: str, total: int, saved: int) -> None:
        self.title, self.total, self.saved, self.done = title, total, saved, saved
        self.began = self.told = time.monotonic()
        if saved:
            _log.info("%s: %d of %d jobs were saved by an earlier run.", title, saved, total)
        elif total:
            _log.info("%s: 0 of %d jobs done.", title, total)

    def step(self) -> None:
        self.done += 1
        now = time.monotonic()
        taken = now - self.began
        if self.done == self.total or now - self.told >= min(30, max(2, taken / 10)):
            self.told = now
            _log.info("%s: %d of %d jobs done, after %.0f s.", self.title, self.done, self.total, taken)
