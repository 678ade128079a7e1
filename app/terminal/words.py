"""A typed line as words, any of which may be shortened."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from ...reports.words import listed
from ...rules.errors import BadInput, nearest, quote

T = TypeVar("T")
_MOST_LISTED = 8
_NUMBER = re.compile(r"[+-]?\d{1,9}")


def plain(word: str) -> str:
    """Without case, accents or punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalnum())


def parts(name: str) -> list[str]:
    """The words of a name, in the form in which typed words are compared."""
    return [word for word in map(plain, re.split(r"[\s_,;]+", name)) if word]


def is_number(word: str) -> bool:
    """Whether a typed word is a number."""
    return bool(_NUMBER.fullmatch(word))


def complete(word: str, known: Mapping[str, T], kind: str) -> T:
    """What `word` is, or is the start of."""
    typed = plain(word)
    fitting = [each for each in known if plain(each) == typed]
    fitting = fitting or [each for each in known if typed and plain(each).startswith(typed)]
    if len({known[each] for each in fitting}) == 1:
        return known[fitting[0]]
    raise unclear(word, fitting, known, kind)


def unclear(word: str, fitting: Sequence[str], known: Iterable[str], kind: str) -> BadInput:
    """The error for a word that fits several things or none, with the likely choices."""
    if fitting:
        return BadInput(f"{quote(word)} could be {listed(fitting, 'or')}")
    known = list(known)
    if likely := nearest(word, known):
        return BadInput(f"unknown {kind} {quote(word)}. Did you mean {quote(likely)}?")
    hint = f"Use {listed(known, 'or')}" if len(known) <= _MOST_LISTED else "Type help for a list"
    return BadInput(f"unknown {kind} {quote(word)}. {hint}")


class Words:
    """The words of a line that are still to be read."""

    def __init__(self, line: str) -> None:
        line = re.sub(r"=\s*", " =", re.sub("[−–]", "-", unicodedata.normalize("NFKC", line)))
        self.left = line.replace(",", " ").replace(";", " ").split()

    @property
    def next(self) -> str:
        return self.left[0] if self.left else ""

    def take(self, wanted: str) -> str:
        """The next word. If there is none, the error says that `wanted` is missing."""
        if not self.left:
            raise BadInput(f"{wanted} is missing")
        return self.left.pop(0)

    def skip(self, *fillers: str) -> None:
        """Drop any of these words that come next."""
        while self.next.casefold() in fillers:
            self.left.pop(0)

    def number(self, wanted: str) -> int:
        """The next word, which must be a whole number."""
        word = self.take(wanted).removeprefix("=")
        if not is_number(word):
            raise BadInput(f"{wanted} must be a whole number, not {quote(word)}")
        return int(word)

    def end(self) -> None:
        """Raise `BadInput` if any word is left."""
        if self.left:
            raise BadInput(f"{quote(' '.join(self.left))} is more than was expected")

    def fitting(self, names: Sequence[str]) -> tuple[list[int], int]:
        """The names that the next words fit best, by number, and how many words that takes."""
        if (numbered := re.fullmatch(r"#(\d\d?)", self.next)) and int(numbered[1]) < len(names):
            return [int(numbered[1])], 1
        fits = [_fit(self.left, parts(name)) for name in names]
        best = max(fits, default=(0, False))
        return ([number for number, fit in enumerate(fits) if fit == best] if best[0] else []), best[0]

    def name(self, names: Sequence[str], kind: str = "fighter") -> int:
        """Take the words that name one of `names`, and give its number."""
        if not self.left:
            raise BadInput(f"which {kind}? Use {listed(names, 'or')}")
        found, used = self.fitting(names)
        if len(found) != 1:
            raise unclear(" ".join(self.left[: used or 1]), [names[number] for number in found], names, kind)
        del self.left[:used]
        return found[0]


def _fit(typed: Sequence[str], name: Sequence[str]) -> tuple[int, bool]:
    """How many typed words go on a name, and whether they spell all of it. A later word of it may stand for it."""
    first = plain(typed[0]) if typed else ""
    if not first or first.isdigit():
        return 0, False
    if first == "".join(name):
        return 1, True
    if (joined := re.fullmatch(r"(\D+)(\d+)", first)) and name[1:] and name[-1] == joined[2]:  # t2 for Thug 2
        return int(name[0].startswith(joined[1])), False
    counts = [_run(typed, name[start:]) for start in range(len(name))]
    used = max(counts, default=0)
    return used, [*map(plain, typed[:used])] == [*name]


def _run(typed: Sequence[str], name: Sequence[str]) -> int:
    count = 0
    for word, part in zip(map(plain, typed), name, strict=False):
        if not word or not (word == part if word.isdigit() else part.startswith(word)):
            break
        count += 1
    return count
