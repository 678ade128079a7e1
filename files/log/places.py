"""Where logs are kept: in the user's data folder, built in, or wherever he says."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...rules.errors import BadInput, fold, nearest, quote
from ..folders import data_folder
from ..text import write_whole

_BUILT_IN = Path(__file__).parent.with_name("logs")
_SUFFIX = ".jsonl"
_LAST = "last-fight"


def new_names(title: str) -> Iterator[Path]:
    words = "-".join(re.findall(r"[a-z0-9]+", title.casefold().replace("'", "")))[:40] or "fight"
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{words}"
    return (data_folder() / "fights" / f"{stem}{f'-{n}' if n > 1 else ''}{_SUFFIX}" for n in count(1))


def saved_logs() -> list[Path]:
    """The logs in the user's data folder, the one last played first."""
    return _newest_first((data_folder() / "fights").absolute().glob(f"*{_SUFFIX}"))


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    found = []
    for path in paths:
        with suppress(OSError):
            found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


def remember(path: Path) -> None:
    """Note a log that is kept elsewhere, for `recent_logs`. Failing to is no reason to stop a fight."""
    with suppress(OSError, BadInput):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_whole(data_folder() / _LAST, os.fsencode(path.absolute()))


def recent_logs() -> list[Path]:
    """The saved logs and the one last remembered, the one last played first."""
    with suppress(OSError, ValueError):
        last = Path(os.fsdecode((data_folder() / _LAST).read_bytes()))
        return _newest_first({last, *saved_logs()})
    return saved_logs()


def _built_in_logs() -> list[Path]:
    return sorted(_BUILT_IN.glob(f"*{_SUFFIX}"))


def find_log(source: str | os.PathLike[str], built_in: bool = True) -> Path:
    """A log by its file, a built-in's name, or the name of one in the user's data folder."""
    name = os.fspath(source)
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (pathlib raises on a name too long)
        return Path(name)
    known = {path.stem: path for path in (*saved_logs(), *(_built_in_logs() if built_in else ()))}
    for stem, path in known.items():
        if fold(name) in (fold(stem), fold(path.name)):
            return path
    hint = f". The built-in ones are: {', '.join(path.stem for path in _built_in_logs())}" if built_in else ""
    if likely := nearest(name, known, 0.75):
        hint = f". Did you mean {quote(likely)}?"
    raise BadInput(f"{name}: there is no such log{hint}")
