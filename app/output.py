"""Where a command may write. All of it is checked before the work starts."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from ..files.folders import data_folder
from ..rules.errors import BadInput, quote

_OUTPUTS = ("out", "csv")  # the arguments, in any command, that name a file to write
_LARGEST = 500_000_000  # bytes: no command writes more, so a larger file is not read to see who made it

Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that this command did not make, or that was edited.")
]


class Writer(NamedTuple):
    """A command's right to its output files. It replaces only what it wrote itself, unchanged since, unless forced.

    A file is known by its hash, kept in the data folder, since a picture or a CSV file has no place for a mark.
    """

    command: str
    force: bool
    flag: str = "--out"

    def check(self, path: Path) -> None:
        """`BadInput` unless `path` may be written."""
        if not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a name too long)
            return
        if not path.is_file():
            raise BadInput(f"{self.flag}: {path} is {'a folder' if path.is_dir() else 'not a plain file'}")
        with suppress(OSError):
            if self.force or not (size := path.stat().st_size) or (size <= _LARGEST and self._record(path).exists()):
                return
        raise BadInput(
            f"{self.flag}: {path} is already there, and {self.command} did not write it as it stands. "
            "Add --force to replace it, or choose another name"
        )

    @contextmanager
    def writing(self, path: Path) -> Iterator[None]:
        """Check again, since the work may have been long, and remember what is then written."""
        self.check(path)
        yield
        with suppress(OSError):  # the cost is only a --force next time
            record = self._record(path)
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()

    def _record(self, path: Path) -> Path:
        with path.open("rb") as file:
            return data_folder() / "written" / f"{self.command}-{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"


def checked_ending(path: Path, endings: Iterable[str]) -> str:
    """The file's ending, which picks its format."""
    endings = list(endings)
    if path.suffix.lower() not in endings:
        raise BadInput(f"--out: {quote(path.name)} must end in one of {', '.join(endings)}, which picks the format")
    if not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112 (as above)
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
