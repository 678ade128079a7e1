"""Lines in and out: with editing and completion on a terminal, and plainly on a pipe."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ...files.text import decode
from ...rules.errors import printable

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

PROMPT = "> "
LONGEST_LINE = 2000


class Console:
    """`words` gives what Tab may complete to after the text so far."""

    def __init__(self, words: Callable[[str], Iterable[str]]) -> None:
        self._words = words
        self._screen = sys.stdout.isatty()
        self._keyboard = sys.stdin is not None and sys.stdin.isatty()
        self._fancy = self._screen and os.environ.get("TERM") != "dumb"
        self._session: PromptSession[str] | None = None

    def say(self, text: str = "", indent: str = "", strong: bool = False) -> None:
        """Print the text, wrapped to the screen if there is one."""
        text = printable(text)
        if self._screen and text:
            width = max(20, shutil.get_terminal_size().columns - 1)
            hanging = indent or " " * 4
            lines = (textwrap.fill(line, width, subsequent_indent=hanging) for line in (indent + text).split("\n"))
            text = "\n".join(lines)
        else:
            text = indent + text
        print(f"\x1b[1m{text}\x1b[0m" if strong and self._fancy else text, flush=True)

    def ask(self) -> str | None:
        """A line, or None at the end of input."""
        if self._keyboard and self._fancy:
            try:
                return self._editor().prompt()
            except EOFError:
                return None
        print(PROMPT, end="", flush=True)
        line = _read_line()
        if not self._keyboard or line is None:
            print("".join(letter if letter.isprintable() else " " for letter in (line or "")[:LONGEST_LINE]))
        return line

    def _editor(self) -> "PromptSession[str]":
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter

        def words() -> list[str]:
            return sorted(set(self._words(self._editor().default_buffer.document.text_before_cursor)))

        if self._session is None:
            self._session = PromptSession(
                PROMPT,
                completer=WordCompleter(words, ignore_case=True),
                complete_while_typing=False,
                reserve_space_for_menu=3,
            )
        return self._session


def _read_line() -> str | None:
    if sys.stdin is None:
        return None
    line = sys.stdin.buffer.readline()
    return decode(line).rstrip("\n") if line else None
