"""Checking where a command will write, before its work starts."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..rules.errors import BadInput, quote

_OUTPUTS = ("out", "csv")  # the arguments, in any command, that name a file to write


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


def sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, refusing to write over a file that any other of its arguments names, under whatever path."""

    @wraps(command)
    def checked(**given: Any) -> None:
        inputs = [name for key, value in given.items() if key not in _OUTPUTS for name in _file_names(value)]
        for key in _OUTPUTS:
            for path in _texts(given.get(key)):
                if any(_is_same_file(path, name) for name in inputs):
                    raise BadInput(f"--{key}: {path} is also an input, and is left as it is. Choose another name")
        command(**given)

    return checked


def _texts(value: object) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each) for each in values if isinstance(each, str | Path)]


def _file_names(value: object) -> Iterator[str]:
    """Those that an argument may hold: `gang.csv#Oska` picks from a file, and `never,card.json` lists agents."""
    for text in _texts(value):
        yield from accumulate(text.split("#"), lambda start, more: f"{start}#{more}")
        yield from map(str.strip, re.split("[,:]", text))


def _is_same_file(path: str, name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(path).is_file() and os.path.samestat(Path(path).stat(), os.stat(0 if name == "-" else name))  # noqa: PTH116
    return False
