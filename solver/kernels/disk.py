"""Compiled code on disk. Numba's own cache misses a change in a helper's file, and runs a damaged file's code."""

import contextlib
import logging
import os
import pickle
import shutil
import sys
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from ..cache import cache_folder, digest, source_digest
from .arrays import COLUMNS, TOLERANCE

_log = logging.getLogger(__name__)
_VERSIONS_KEPT = 4
# Read now, since the files may be replaced while the code that was imported from them still runs.
_VERSION = digest(source_digest(Path(__file__).parent.glob("*.py")), f"{COLUMNS} {TOLERANCE} {numba.__version__}")


def _folder() -> Path:
    return Path(numba.config.CACHE_DIR or cache_folder() / "compiled") / f"kernels-{_VERSION[:16]}"


class KernelCache(NullCache):  # type: ignore[misc]
    """A file for each signature of one kernel: a digest of its name and code, then the code."""

    def __init__(self, name: str) -> None:
        self._name, self._folder = name, _folder()

    def _path(self, signature: Any, context: Any) -> Path:
        machine = digest(f"{signature} {context.codegen().magic_tuple()} {sys.implementation.cache_tag}")
        return self._folder / f"{self._name}-{machine[:16]}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context)
        try:
            check, _, code = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if check != digest(path.name, code).encode():
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        path, code = self._path(signature, result.target_context), dumps(result._reduce())
        partial = path.with_name(f"{uuid.uuid4().hex}.part")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(digest(path.name, code).encode() + b"\n" + code)
            partial.replace(path)
        except OSError as error:
            _warn_once(self._folder.parent, error.strerror or str(error))
        with contextlib.suppress(OSError):
            partial.unlink(missing_ok=True)
            for old in sorted(self._folder.parent.glob("kernels-*"), key=os.path.getmtime)[:-_VERSIONS_KEPT]:
                shutil.rmtree(old)


@cache
def _warn_once(folder: Path, reason: str) -> None:
    variable = "NUMBA_CACHE_DIR" if numba.config.CACHE_DIR else "GRAPPLEWISE_CACHE"
    _log.warning(
        f"The compiled solver can't be kept in {folder} ({reason}), so it will be compiled again on every run. "
        f"Set {variable} to a folder that can be written to."
    )
