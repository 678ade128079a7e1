"""Finished jobs on disk, one file each, so that a run can go on from where it stopped."""

import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...cache import digest
from ...files.folders import data_folder
from ...files.text import check_format, write_whole
from ...rules import BadInput
from ...rules.errors import at
from .job import Job, Reply

FORMAT = 1
_log = logging.getLogger(__name__)


def _checksum(job: Job, result: Any) -> str:
    return digest(job.key, json.dumps(result))


def read_saved(path: Path, job: Job | None = None) -> Reply | None:
    """The result in a job's file. One that is missing or damaged is only a job to do again.

    With `job`, the file's checksum must show that this is that job's result, exactly as it was saved.
    """
    try:
        saved = json.loads(path.read_bytes())
        found = saved["format"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    if type(found) is not int or found < 1:
        return None
    with at(path):
        check_format(found, FORMAT)
    if "result" not in saved or (job and saved.get("checksum") != _checksum(job, saved["result"])):
        return None
    return {"result": saved["result"]}


class Store:
    """The results of finished jobs on disk, from which an interrupted run goes on."""

    def __init__(self) -> None:
        self.folder = data_folder() / "jobs"
        self._writable = True

    def _path(self, job: Job) -> Path:
        return self.folder / f"{job.key}.json"

    def load(self, job: Job) -> Reply | None:
        """The job's saved result, if it has a sound one."""
        return read_saved(self._path(job), job)

    def save(self, job: Job, result: Any) -> None:
        """Keep the job's result. If the disk refuses, say so once and go on."""
        if not self._writable:
            return
        saved = {"format": FORMAT, "name": job.name, **json.loads(job.request), "result": result}
        saved["checksum"] = _checksum(job, result)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._path(job), json.dumps(saved))
        except (OSError, BadInput) as error:
            self._writable = False
            _log.warning("Results can't be saved, so an interrupted run would start again: %s", error)

    def discard(self, job: Job) -> None:
        """Delete the job's saved result."""
        with suppress(OSError):
            self._path(job).unlink()
