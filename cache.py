"""Where work that can be done again is kept, and how it is named."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder, or `GRAPPLEWISE_CACHE`. It is always safe to delete."""
    return Path(os.environ.get("GRAPPLEWISE_CACHE") or platformdirs.user_cache_dir("grapplewise", appauthor=False))


def digest(*parts: str | bytes) -> str:
    """A name, fit for a file, that changes with any of `parts`."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.encode(errors="surrogatepass") if isinstance(part, str) else part).digest())
    return total.hexdigest()[:32]


def source_digest(paths: Iterable[Path]) -> str:
    """A digest of files' contents that is the same in every checkout, whatever its line ends."""
    return digest(*sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))
