"""The one error that a user's input can cause, and the words that help to mend it."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

_MOST_LISTED = 24
_LONGEST_QUOTE = 60
_COMMANDS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class BadInput(ValueError):
    """Input that can't be used. The message gives the place, then the cause.

    It names arguments in backticks, such as `rounds`, `rounds=1`, `exact=True` or a scenario's `house_rules.hp_cap=9`,
    and never a flag. The command line shows them as its flags.
    """

    def at(self, place: str) -> "BadInput":
        """The same error, with a wider place in front."""
        return type(self)(f"{place}: {self}") if place else self


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any `BadInput` that is raised inside."""
    try:
        yield
    except BadInput as error:
        raise error.at(str(place)) from None


def quote(value: object) -> str:
    """A user's value as it may be shown: short, and with control characters escaped."""
    text = str(value).lower() if isinstance(value, bool) else repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def printable(text: object) -> str:
    """Text for a terminal, with all that could command it or reorder it escaped. Line ends and tabs stay."""
    return _COMMANDS.sub(lambda found: ascii(found[0])[1:-1], str(text))


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """A word without its letter case, and with spaces, hyphens and underscores all alike."""
    return re.sub(r"[\s_-]+", "_", word.strip().casefold())


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is most likely a slip for."""
    by_fold = {fold(candidate): candidate for candidate in known}
    close = difflib.get_close_matches(fold(word)[:_LONGEST_QUOTE], by_fold, n=1, cutoff=cutoff)
    return by_fold[close[0]] if close else None


def pick(word: str, known: Iterable[str], kind: str) -> str:
    """The known spelling of `word`, in whatever case it was typed."""
    known = list(known)
    for candidate in known:
        if fold(candidate) == fold(word):
            return candidate
    if likely := nearest(word, known):
        raise BadInput(f"unknown {kind} {quote(word)}. Did you mean {quote(likely)}?")
    listed = ", ".join(known[:_MOST_LISTED]) + (", …" if len(known) > _MOST_LISTED else "")
    raise BadInput(f"unknown {kind} {quote(word)}. Use one of: {listed}")


def missing_extra(what: str, extra: str) -> BadInput:
    """The error that says which optional extra to install, and how."""
    return BadInput(
        f"{what} needs the {extra} extra, grapplewise[{extra}]. In the checkout, run: pip install '.[{extra}]' "
        f"(or, if you use run.py: python3 run.py install {extra})"
    )
