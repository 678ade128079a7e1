"""The file behind a log. A line is on the disk before anyone is told of it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TypeVar

from filelock import lock_descriptor, unlock_descriptor

from ...rules.errors import BadInput, at
from ..text import decode, write_whole
from .lines import parsed
from .places import SUFFIX, new_names

T = TypeVar("T")
MOST_BYTES = 5_000_000


class Stale(BadInput):
    """The fight has moved on since its user last saw it."""

    def __init__(self, text: str = "the fight has moved on since then, so this was not entered") -> None:
        super().__init__(text)


class LogFile:
    """A file of lines that is only ever added to.

    It is not held open between lines. `cut_off` says whether part of a line follows the last whole one.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.cut_off = path, False
        self._data: bytes | None = None
        self._stamp: tuple[int, ...] | None = None

    @staticmethod
    def create(line: str, path: Path | None, title: str, suffix: str = SUFFIX) -> Path:
        """Start a log at `path`, or else under its title in the user's data folder."""
        for name in new_names(title, suffix) if path is None else [path]:
            try:
                if path is None:
                    name.parent.mkdir(parents=True, exist_ok=True)
                if _created(name, line.encode()):
                    return name
            except OSError as error:
                raise BadInput(f"{name}: can't be written: {error.strerror}") from None
        raise BadInput(f"{path} is there already, and is left as it is. Go on with it by `resume`, or name a new log")

    def read(self, reader: Callable[[list[tuple[int, str]]], T]) -> T | None:
        """What `reader` makes of the whole lines and their numbers, or None if the file has not changed."""
        with suppress(OSError):
            if self._stamp == _stamp(self.path.stat()):
                return None
        with self.opened("rb", "read") as (file, data):
            stamp = _stamp(os.fstat(file.fileno()))
            if data == self._data:
                self._stamp = stamp
                return None
        with at(self.path):
            text = _text(data)
            lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
            cut_off = len(lines) > 1 and bool(text.rpartition("\n")[2].strip()) and parsed(lines[-1][1]) is None
            found = reader(lines[: len(lines) - cut_off])
        self._data, self._stamp, self.cut_off = data, stamp, cut_off
        return found

    def append(self, line: str) -> None:
        """`Stale` if anyone has written since it was last read."""
        with self.opened("r+b", "written") as (file, data):
            self._stamp = None
            if data != self._data:
                raise Stale
            kept = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1] if self.cut_off else data
            added = b"\n" * (not kept.endswith(b"\n")) + line.encode()
            if b"\0" in kept:
                raise BadInput(f"{self.path}: only a log in UTF-8 can be added to. Save it as UTF-8")
            if len(kept + added) > MOST_BYTES:
                raise BadInput(f"{self.path}: the log has reached its limit of {MOST_BYTES:,} bytes")
            try:
                file.truncate(file.seek(len(kept)))
                _write(file, added)
            except BaseException:
                with suppress(OSError):
                    file.truncate(len(kept))
                raise
            self._data, self._stamp, self.cut_off = kept + added, _stamp(os.fstat(file.fileno())), False

    def rewrite(self, edit: Callable[[str], str]) -> bool:
        """Put `edit` of its text in its place, whole or not at all, and say whether that differs. Its time is kept."""
        path = self.path.resolve()
        while True:
            with self.opened("rb", "read") as (_, data):
                pass  # `edit` may read logs too, so the lock is not held for it
            with at(self.path):
                text = _text(data)
            if (edited := edit(text)) == text:
                return False
            with ExitStack() as held:
                if held.enter_context(self.opened("rb", "rewritten"))[1] != data:
                    continue
                status = path.stat()
                if os.name == "nt":
                    held.close()  # Windows replaces no file that is open, which also keeps other writers out
                write_whole(path, edited)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
                return True

    @contextmanager
    def opened(self, mode: str, done: str) -> Iterator[tuple[FileIO, bytes]]:
        """The locked file and its bytes. An error says that it can't be `done`, such as "read"."""
        try:
            with _locked(self.path, mode) as file:
                data, size = b"", os.fstat(file.fileno()).st_size
                while len(data) <= MOST_BYTES and (part := file.read(max(1 << 16, min(size, MOST_BYTES + 1)))):
                    data += part
                yield file, data
        except OSError as error:
            lost = ". This entry was not made, and those before it are safe" if done == "written" else ""
            raise BadInput(f"{self.path}: can't be {done}: {error.strerror}{lost}") from None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    """It changes with the file, and saves reading it. A line is added only after the bytes are compared too."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _text(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise BadInput(f"the file is over the limit of {MOST_BYTES:,} bytes")
    return decode(data, zeros=True)


@contextmanager
def _locked(path: Path, mode: str) -> Iterator[FileIO]:
    """On a disk that has no locks, `append` still checks that nobody has written meanwhile."""
    while True:
        with FileIO(path, mode) as file, ExitStack() as held:
            try:
                lock_descriptor(file.fileno(), poll_interval=0.005)
                held.callback(unlock_descriptor, file.fileno())
                if not os.path.samestat(os.fstat(file.fileno()), path.stat()):
                    continue  # it was rewritten while this waited, and a line added to the old file would be lost
            except OSError:
                pass
            yield file
            return


def _write(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())


def _created(path: Path, data: bytes) -> bool:
    """Whether `path` was free. An empty file is, since it has nothing to lose."""
    existed = path.exists()
    if existed and not path.is_file():
        raise BadInput(f"{path} is not a plain file, so it can't hold a log")
    with _locked(path, "ab") as file:
        if os.fstat(file.fileno()).st_size:
            return False
        try:
            _write(file, data)
        except OSError:
            file.truncate(0) if existed else path.unlink()
            raise
    return True
