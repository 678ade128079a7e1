"""Where a user's own results are kept."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """The user's data folder, or `GRAPPLEWISE_DATA`."""
    return Path(os.environ.get("GRAPPLEWISE_DATA") or platformdirs.user_data_dir("grapplewise", appauthor=False))
