"""One way to run many jobs: in local processes, or on a Dask cluster."""

from .job import Job, Outcome
from .runner import run_jobs

__all__ = ["Job", "Outcome", "run_jobs"]
