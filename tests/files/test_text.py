"""Bytes into text."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grapplewise.files.text import decode
from grapplewise.rules import BadInput

WORDS = ["Zoë", "Ægir Þór", "ééé", "×", "–", "“Big”", "½", "Name,HP\n", ", hp 4", "\x1b[32m", "# coding: cp1252\n", " "]
WIDER = ["Łódź", "倒雇", "−", "😀", "Иван", "محمد", "✓", "→"]


def texts(words):
    return st.lists(st.sampled_from(words), max_size=6).map("".join)


@settings(max_examples=150)
@given(texts(WORDS + WIDER), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]))
@example("Name,HP\n−,4\n×,5", "utf-8")
def test_unicode_is_read_as_written(text, encoding):
    assert decode(f"\ufeff{text}".encode(encoding)) == decode(text.encode()) == text


@given(texts(WORDS))
def test_windows_1252_is_read_as_written(text):
    assert decode(f"{text}é ".encode("cp1252")) == f"{text}é "


def test_any_line_ends():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\x81\x8d", "Bob, hp 4".encode("utf-16-le")])
def test_what_is_no_text_is_refused(data):
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        decode(data)


def test_a_damaged_log_may_have_zeros():
    assert decode(b'{"a": 1}\n\0\0\0', zeros=True) == '{"a": 1}\n\0\0\0'
