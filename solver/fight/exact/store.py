"""Solved arrays on disk. Each is a file of its own, so one that is missing or damaged costs only itself."""

import contextlib
import os
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from ....cache import cache_folder, digest, source_digest
from ...bidding.endings import Floats

MOST_BYTES = 1_000_000_000  # for all fights together
_PACKAGE = Path(__file__).parents[3]


@cache
def _logic() -> str:
    """A digest of the rules and the solver, so that no answer outlives the code that gave it."""
    return source_digest(sorted(path for folder in ("rules", "solver") for path in (_PACKAGE / folder).rglob("*.py")))


class Store:
    """The arrays of one `question`, which must spell out all that affects them."""

    def __init__(self, question: str) -> None:
        self.folder = cache_folder() / "fights"
        self._question = question

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(_logic(), self._question, name)}.npz"

    def read(self, name: str) -> Floats | None:
        """The array, unless it is missing or damaged."""
        path = self._path(name)
        try:
            # The zip's checksum catches a changed byte, and the entry's name a file that is in another's place.
            with path.open("rb") as file, np.load(file, allow_pickle=False) as entries:
                found: Floats = entries[path.stem]
        except Exception:  # damage shows as almost any error of zipfile's or NumPy's
            with contextlib.suppress(OSError):
                path.unlink()
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return found

    def write(self, name: str, array: Floats) -> None:
        """All of it or nothing. A cache that can't be written to only means solving again."""
        path = self._path(name)
        with contextlib.suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            handle, partial = tempfile.mkstemp(".part", dir=self.folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    np.savez(file, **{path.stem: array})  # type: ignore[arg-type]
                Path(partial).replace(path)
            finally:
                Path(partial).unlink(missing_ok=True)

    def prune(self) -> None:
        """Delete what was used longest ago, down to `MOST_BYTES`."""
        files = []
        for path in self.folder.glob("*"):
            with contextlib.suppress(OSError):  # another process may be pruning too
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > MOST_BYTES:
                with contextlib.suppress(OSError):
                    path.unlink()
