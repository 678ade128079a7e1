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
SUFFIX = ".jsonl"
SCENE_SUFFIX = ".scene"
_ELSEWHERE = "last-fight"  # the paths of logs that are kept elsewhere, a line each
_MOST_REMEMBERED = 1000


def fights_folder() -> Path:
    """The folder in which logs and scenes are kept."""
    return (data_folder() / "fights").absolute()


def new_names(title: str, suffix: str) -> Iterator[Path]:
    """Paths to try for a new file with this title. None is that of a deleted fight, which may yet come back."""
    words = "-".join(re.findall(r"[a-z0-9]+", title.casefold().replace("'", "")))[:40] or "fight"
    stem = f"{time.strftime('%Y-%m-%d-%H%M')}-{words}{'-scene' * (suffix == SCENE_SUFFIX)}"
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return (fights_folder() / name for name in names if not (deleted_folder() / name).exists())


def deleted_folder() -> Path:
    """The folder in which deleted logs are kept, so that they can be restored."""
    return fights_folder() / "deleted"


def saved_logs() -> list[Path]:
    """The logs in the user's data folder, the one last played first."""
    return newest_first(fights_folder().glob(f"*{SUFFIX}"))


def saved_scenes() -> list[Path]:
    """The files of all scenes, newest first."""
    return newest_first(fights_folder().glob(f"*{SCENE_SUFFIX}"))


def newest_first(paths: Iterable[Path]) -> list[Path]:
    """The paths that exist, by when each was last changed."""
    found = []
    for path in paths:
        with suppress(OSError, ValueError):
            found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


def _remembered() -> list[Path]:
    with suppress(OSError):
        return [Path(os.fsdecode(line)) for line in (data_folder() / _ELSEWHERE).read_bytes().splitlines() if line]
    return []


def remember(path: Path) -> None:
    """Note a log that is kept elsewhere, for `recent_logs`. Failing to is no reason to stop a fight."""
    if path.resolve().parent != fights_folder().resolve():
        paths = [*dict.fromkeys([path.resolve(), *_remembered()])][:_MOST_REMEMBERED]
        with suppress(OSError, BadInput):
            data_folder().mkdir(parents=True, exist_ok=True)
            write_whole(data_folder() / _ELSEWHERE, b"\n".join(map(os.fsencode, paths)))


def recent_logs() -> list[Path]:
    """The saved logs and those that were played elsewhere, the one last played first."""
    return newest_first({path.resolve(): path for path in (*_remembered(), *saved_logs())}.values())


def _built_in_logs() -> list[Path]:
    return sorted(_BUILT_IN.glob(f"*{SUFFIX}"))


def find_log(source: str | os.PathLike[str], built_in: bool = True, scenes: bool = False) -> Path:
    """A log by its file, a built-in's name, or the name of one that has been played."""
    name = os.fspath(source)
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (pathlib raises on a name too long)
        return Path(name)
    others = [*(saved_scenes() if scenes else ()), *(_built_in_logs() if built_in else ())]
    hint = f"The built-in ones are: {', '.join(path.stem for path in _built_in_logs())}" if built_in else ""
    return named(name, [*reversed(recent_logs()), *others], hint or "`grapplewise fights` lists them")


def named(name: str, paths: Iterable[Path], hint: str) -> Path:
    """The last of `paths` that has this name."""
    known = {path.stem: path for path in paths}
    for stem, path in known.items():
        if fold(name) in (fold(stem), fold(path.name)):
            return path
    likely = nearest(name, known, 0.75)
    raise BadInput(f"{name}: there is no such log. {f'Did you mean {quote(likely)}?' if likely else hint}")
