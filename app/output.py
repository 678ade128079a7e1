"""Checking where a long piece of work will be written, before it starts."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..rules.errors import BadInput, quote


def checked_ending(path: Path, endings: Iterable[str]) -> str:
    """The file's ending, which picks its format."""
    endings = list(endings)
    if path.suffix.lower() not in endings:
        raise BadInput(f"--out: {quote(path.name)} must end in one of {', '.join(endings)}, which picks the format")
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name too long)
        raise BadInput(f"--out: {path} is a folder")
    if not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112
        raise BadInput(f"--out: {path.parent} is not a folder that can be written to")
    return path.suffix.lower()
