"""Numba's cache, in a folder of ours.

Numba notices a change only in a cached function's own file, so the folder is named after all the compiled sources. It
would also run a damaged file's code, so each file is checked against a digest that is kept beside it.
"""

import atexit
import logging
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from ...cache import cache_folder, digest, source_digest

_log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).parents[2]
# All compiled code, and all the constants that it reads.
_SOURCES = (
    "rules/compiled/*.py",
    "rules/bhakashal/**/*.py",
    "solver/kernels/*.py",
    "solver/fight/**/*.py",
    "solver/outlook.py",
    "solver/reads.py",
    "solver/play/compiled/*.py",
)
_OURS = re.compile(r"grapplewise-[0-9a-f]{16}")
_VERSIONS_KEPT = 4
_setting = threading.RLock()
# Read now, since the files may be replaced while the code that was imported from them still runs.
_VERSION = source_digest(path for pattern in _SOURCES for path in _PACKAGE.glob(pattern))[:16]


def compiled_folder() -> Path:
    """Where this version's compiled code is kept: under `NUMBA_CACHE_DIR`, or else in the user's cache folder."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "compiled") / f"grapplewise-{_VERSION}"


@contextmanager
def in_our_cache() -> Iterator[bool]:
    """Functions that are given to Numba in here are cached in our folder. It gives whether they can be."""
    import numba

    with _setting:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(compiled_folder())
        try:
            yield _opened(compiled_folder())
        finally:
            numba.config.CACHE_DIR = usual


@cache
def announce() -> None:
    """Numba is about to compile. Say so once, and note the digests of its files on the way out."""
    _log.info("Compiling part of the solver. Each part compiles once on a machine.")
    atexit.register(check_files, compiled_folder())


@cache
def _opened(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        variable = "NUMBA_CACHE_DIR" if os.environ.get("NUMBA_CACHE_DIR") else "GRAPPLEWISE_CACHE"
        _log.warning(
            f"The compiled solver can't be kept in {folder.parent} ({error.strerror}), so it will be compiled again on "
            f"every run. Set {variable} to a folder that can be written to."
        )
        return False
    check_files(folder)
    with suppress(OSError):  # another process may be doing the same
        ours = [each for each in folder.parent.iterdir() if _OURS.fullmatch(each.name) and each != folder]
        for old in sorted(ours, key=os.path.getmtime)[: 1 - _VERSIONS_KEPT]:
            shutil.rmtree(old)
    return True


def check_files(folder: Path) -> None:
    """Note the digest of each file that Numba has written since, and delete each that no longer has its digest."""
    for path in folder.glob("*/*.nb[ic]"):
        with suppress(OSError):
            # Numba replaces a file whole, which gives it a new number. Damage keeps the number.
            note, found = path.with_name(f"{path.name}.sum"), f"{path.stat().st_ino} {digest(path.read_bytes())}"
            noted = note.read_text(errors="replace") if note.exists() else ""
            if noted.split()[:1] != found.split()[:1]:
                note.write_text(found)
            elif noted != found:
                path.unlink()
                note.unlink()
