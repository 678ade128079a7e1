"""A log's file, kept in step with the fight that it replays to."""

from pathlib import Path

from ...rules.errors import BadInput, quote
from ..log.acts import Entry
from ..log.file import LogFile
from ..log.lines import LogLine, entry_line, first_line, read_entry, read_first
from .history import History


class Journal:
    """Several processes can follow one log. Threads need their own lock."""

    history: History

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, LogFile(path)
        self._lines: list[str] = []  # those that `history` has taken in
        self.refresh()

    @classmethod
    def create(cls, history: History, path: Path | None = None) -> "Journal":
        """A new log at `path`, or else in the user's data folder."""
        return cls(LogFile.create(first_line(history.first, history.settings), path, history.name))

    @property
    def cut_off(self) -> bool:
        return self._file.cut_off

    def refresh(self) -> None:
        """Take up what another process has added."""
        self._file.read(self._replay)

    def add(self, entry: Entry, tap: str | None = None) -> None:
        """All of it is saved, or `BadInput` says why none is."""
        line = entry_line(LogLine(entry, self.history.then(entry).now.hp, tap), self.history.number + 1)
        later = _after(self.history, line)  # so that no line is written that can't be read
        self._file.append(line)
        self.history = later
        self._lines.append(line.strip())

    def _replay(self, lines: list[tuple[int, str]]) -> None:
        """Only the new lines, unless an earlier one has changed."""
        texts = [line for _, line in lines]
        known = len(self._lines) if texts[: len(self._lines)] == self._lines else 0
        history = self.history if known else History.of(*read_first(texts[0] if texts else ""))
        for number, line in lines[known or 1 :]:
            try:
                history = _after(history, line)
            except BadInput as error:
                mend = f"The lines before it are sound: a copy of the first {number - 1} will open"
                raise BadInput(f"line {number}: {error}\n{mend}") from None
        self.history, self._lines = history, texts


def _after(history: History, line: str) -> History:
    entry, hp, tap = read_entry(line, history.number + 1)
    later = history.then(entry)
    if hp not in (None, list(later.now.hp)):
        raise BadInput(f"it records the HP as {quote(hp)}, and its acts leave {list(later.now.hp)}")
    return later._replace(tap=(later.number, tap)) if tap else later
