"""Where work that can be done again is kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder, or `GRAPPLEWISE_CACHE`. It is always safe to delete."""
    return Path(os.environ.get("GRAPPLEWISE_CACHE") or platformdirs.user_cache_dir("grapplewise", appauthor=False))
