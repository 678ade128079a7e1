"""The file behind a log. An entry is on the disk before anyone is told of it."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from ...rules.errors import BadInput
from ..text import decode
from .acts import Entry
from .history import History
from .lines import first_line, last_line, parsed, read_first, read_next
from .places import new_names

MOST_BYTES = 5_000_000
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class Stale(BadInput):
    """The fight has moved on since its user last saw it."""

    def __init__(self, text: str = "the fight has moved on since then, so this was not entered") -> None:
        super().__init__(text)


class Journal:
    """No file is held open between entries, so several processes can follow one log. Threads need their own lock."""

    history: History

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut_off = False  # whether part of a line follows the last whole entry
        self._data = b""
        with self._opened("rb", "read") as file:
            self._read(file)

    @classmethod
    def create(cls, history: History, path: Path | None = None) -> "Journal":
        """A new log at `path`, or else in the user's data folder."""
        for name in new_names(history.first.title) if path is None else [path]:
            try:
                if path is None:
                    name.parent.mkdir(parents=True, exist_ok=True)
                if _created(name, first_line(history)):
                    return cls(name)
            except OSError as error:
                raise BadInput(f"{name}: can't be written: {error.strerror}") from None
        raise BadInput(f"{path} is there already, and is left as it is. Go on with it by --resume, or name a new log")

    def refresh(self) -> bool:
        """Take up what another process has added, and say whether there was any."""
        with self._opened("rb", "read") as file:
            return self._read(file)

    def add(self, entry: Entry) -> None:
        """All of it is saved, or `BadInput` says why none is."""
        line = last_line(self.history.then(entry))
        later = read_next(self.history, line.decode())  # so that no line is written that can't be read
        with self._opened("r+b", "written") as file:
            if self._read(file):
                raise Stale
            if self._data.startswith(_WIDE):
                raise BadInput(f"{self.path}: only a log in UTF-8 can be added to. Save it as UTF-8")
            kept = self._data[: _last_line_starts(self._data)] if self.cut_off else self._data
            line = b"\n" * (not kept.endswith(b"\n")) + line
            if len(kept + line) > MOST_BYTES:
                raise BadInput(f"{self.path}: the log has reached its limit of {MOST_BYTES:,} bytes")
            try:
                file.truncate(file.seek(len(kept)))
                _write(file, line)
            except BaseException:
                with suppress(OSError):
                    file.truncate(len(kept))
                raise
            self._data, self.cut_off, self.history = kept + line, False, later

    @contextmanager
    def _opened(self, mode: str, done: str) -> Iterator[FileIO]:
        try:
            with FileIO(self.path, mode) as file:
                _lock(file)
                yield file
        except OSError as error:
            lost = ". This entry was not made, and those before it are safe" if done == "written" else ""
            raise BadInput(f"{self.path}: can't be {done}: {error.strerror}{lost}") from None

    def _read(self, file: FileIO) -> bool:
        data = b""
        while len(data) <= MOST_BYTES and (part := file.read(1 << 16)):
            data += part
        if data and data == self._data:
            return False
        try:
            history, self.cut_off = _replayed(data)
        except BadInput as error:
            raise error.at(str(self.path)) from None
        before = self.history if self._data else None
        self._data, self.history = data, history
        return before is None or (before.number, before.now.state) != (history.number, history.now.state)


def _last_line_starts(data: bytes) -> int:
    return max(data.rfind(b"\n"), data.rfind(b"\r")) + 1


def _replayed(data: bytes) -> tuple[History, bool]:
    """The whole entries, and whether part of another follows them."""
    if len(data) > MOST_BYTES:
        raise BadInput(f"the file is over the limit of {MOST_BYTES:,} bytes")
    # A power cut can leave zeros, in place of a last line or anywhere: they damage only the lines that they are in.
    text = decode(data if data.startswith(_WIDE) else data.replace(b"\0", b"\x01"))
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    cut_off = len(lines) > 1 and bool(text.rpartition("\n")[2].strip()) and parsed(lines[-1][1]) is None
    history = read_first(lines[0][1].strip() if lines else "")
    for number, line in lines[1 : len(lines) - cut_off]:
        try:
            history = read_next(history, line)
        except BadInput as error:
            mend = f"The lines before it are sound: a copy of the first {number - 1} will open"
            raise BadInput(f"line {number}: {error}\n{mend}") from None
    return history, cut_off


def _lock(file: FileIO) -> None:
    """Until the file is closed. Where there are no locks, `add` still checks that nobody has written meanwhile."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH)


def _write(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())


def _created(path: Path, data: bytes) -> bool:
    """Whether `path` was free. An empty file is, since it has nothing to lose."""
    existed = path.exists()
    if existed and not path.is_file():
        raise BadInput(f"{path} is not a plain file, so it can't hold a log")
    with FileIO(path, "ab") as file:
        _lock(file)
        if os.fstat(file.fileno()).st_size:
            return False
        try:
            _write(file, data)
        except OSError:
            file.truncate(0) if existed else path.unlink()
            raise
    return True
