"""A scene's file: a line of JSON for its title and first fights, then one for each fight added or new title."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

from ...rules.errors import BadInput, at, quote
from ...rules.fields import Limits
from ..tables import Table, from_table, to_table
from ..text import check_format
from .acts import Count, Rename
from .file import LogFile
from .lines import json_line, parsed
from .places import SCENE_SUFFIX, fights_folder, saved_scenes

FORMAT = 1
MOST_FIGHTS = 12
_KIND = "grapplewise scene"


class Member(NamedTuple):
    """One fight of a scene. It began after `rounds_before` of the scene's rounds."""

    log: Path
    rounds_before: int = 0


@dataclass(frozen=True)
class _Fight:
    log: str
    rounds_before: Count = 0


@dataclass(frozen=True)
class _Line:
    title: Annotated[str, Limits(1, 200)] | None = None
    fights: Annotated[tuple[_Fight, ...], Limits(0, MOST_FIGHTS)] = ()


class SceneFile:
    """The file that holds a scene's title and lists the logs of its fights."""

    title: str
    members: list[Member]

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, LogFile(path)
        self.refresh()

    def refresh(self) -> None:
        """Take up what another process has added."""
        if found := self._file.read(lambda lines: _contents(_read(lines), self.path)):
            self.title, self.members = found

    def add(self, member: Member) -> None:
        """List one more fight."""
        _check([*self.members, member], self.path)
        self._append({"fights": [_fight(member, self.path.parent)]})

    def rename(self, title: str) -> None:
        """Give the scene a new title."""
        self._append(to_table(from_table(Rename, {"title": title})))

    def _append(self, table: Table) -> None:
        self._file.append(json_line(table))
        self._file = LogFile(self.path)
        self.refresh()

    def locked(self) -> AbstractContextManager[object]:
        """For a change to several of its logs. The file can't be read or added to meanwhile."""
        return self._file.opened("rb", "read")


def _fight(member: Member, folder: Path) -> Table:
    """A log beside the scene goes by its name, so that the folder can be moved. Any other is a `file:` address."""
    log = member.log.resolve()
    name = log.name if log.parent == folder.resolve() else log.as_uri()
    return {"log": name, "rounds_before": member.rounds_before}


def _log(name: str, folder: Path) -> Path:
    if not name.startswith("file:"):
        return folder / name
    from urllib.request import url2pathname  # slow to import, and seldom needed

    try:
        return Path(url2pathname(urlsplit(name).path))
    except ValueError:
        raise BadInput(f"{quote(name)} is no file's address") from None


def _read(lines: list[tuple[int, str]]) -> list[_Line]:
    first = parsed(lines[0][1]) if lines else None
    if first is None or first.pop("kind", None) != _KIND:
        raise BadInput("this is not a scene, or its first line is damaged")
    check_format(first.pop("format", None), FORMAT)
    found: list[_Line] = []
    for number, line in lines:
        with at(f"line {number}"):
            table = parsed(line) if found else first
            if table is None:
                raise BadInput("it is damaged, and is not one JSON object")
            found.append(from_table(_Line, table))
    if not (found[0].title and found[0].fights):
        raise BadInput("a scene starts with a title and at least one fight")
    return found


def _contents(lines: list[_Line], path: Path) -> tuple[str, list[Member]]:
    members = [Member(_log(fight.log, path.parent), fight.rounds_before) for line in lines for fight in line.fights]
    _check(members, path)
    return [line.title for line in lines if line.title][-1], members


def _check(members: list[Member], scene: Path | None = None) -> None:
    if len(members) > MOST_FIGHTS:
        raise BadInput(f"a scene has at most {MOST_FIGHTS} fights")
    seen = [scene and _identity(scene)]
    for number, member in enumerate(members, start=1):
        if (identity := _identity(member.log)) == seen[0]:
            raise BadInput(f"fight {number} is the scene's own file, and must be a fight's log")
        if identity in seen:
            raise BadInput(
                f"fights {seen.index(identity)} and {number} are both {quote(member.log.name)}. List each fight once"
            )
        seen.append(identity)


def _identity(path: Path) -> object:
    """The same for every name of one file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return path.resolve()
    except (OSError, ValueError):
        raise BadInput(f"{quote(path.name)} can't be opened as a log") from None
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def create(title: str, members: list[Member]) -> Path:
    """A new scene, in the user's data folder."""
    _check(members)
    table = {"title": title, "fights": [_fight(member, fights_folder()) for member in members]}
    _read([(1, line := json_line({"kind": _KIND, "format": FORMAT, **table}))])
    return LogFile.create(line, None, title, SCENE_SUFFIX)


def scene_of(log: Path) -> Path | None:
    """The file of the scene that this log belongs to, if any."""
    for path in saved_scenes():
        with suppress(BadInput):  # a damaged scene leaves its fights to be played one by one
            if any(member.log.resolve() == log.resolve() for member in SceneFile(path).members):
                return path
    return None
