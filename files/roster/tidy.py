"""Text without the differences that editors, web pages and Markdown add."""

import html
import re
import unicodedata

from .words import label_key

_PLAIN: dict[int, int | str | None] = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},  # full-width forms
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"), None),
    **dict.fromkeys(map(ord, "\u2715\u2716\u2a2f"), "×"),
    0x2044: "/",
}
_EMPHASIS = re.compile(r"<(b|i|em|strong|u)>([^<>]{0,2000})</\1>", re.I)
_MARKUP = (
    (re.compile(r"<br ?/?>", re.I), " "),
    (re.compile(r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]"), r"\1"),
    (re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{0,200}[./#][^()\s]{0,200}\)"), r"\1"),
    (re.compile(r"\\([^\w\s])"), r"\1"),
    (re.compile(r"(?<=\d)\*(?=\d)"), "×"),
    (re.compile(r"(?<![\w*`])([*_`])([^\s*_`][^*_`]{0,200})(?<![ :=(/])\1"), r"\2"),
    # One mark that stands alone before a number may be a slip for its sign, so it stays and is refused.
    (re.compile(r"^\* (?=\d+\W*\w)|(?!(?<![^ :=(/])[*_`] ?\d)(?:\*+|`+|(?<![^\W_])_+|_+(?![^\W_]))"), ""),
    (re.compile(r"±(?=0)"), "+"),
    (re.compile(r"(?<=\S)\u2014(?=\S)(?<![/:=(]\u2014)(?!/)"), " - "),  # between words, an em dash is no minus
)


def tidy(text: str) -> str:
    """One line or cell, on one line."""
    text = _EMPHASIS.sub(_unless_a_name, " ".join(text.split()))
    for pattern, plain in _MARKUP:
        text = pattern.sub(plain, text)
    text = re.sub(r"&#?\w{2,8};", lambda found: html.unescape(found[0]), text)
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def _unless_a_name(tagged: re.Match[str]) -> str:
    """Tags come off labels and numbers, and a name stays as it was typed."""
    inside = tagged[2]
    return inside if any(map(str.isdecimal, inside)) or label_key(inside.rstrip(": ")) else tagged[0]
