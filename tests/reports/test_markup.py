import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grapplewise.reports.markup import markdown_table, markdown_text

NAMES = [
    "<b>Ann</b>",
    "[red]",
    "=1+1",
    "*a* _b_ `c`",
    "a|b",
    "[x](y)",
    "1. one",
    "- two",
    "# 3",
    "&amp;",
    "~~z~~",
    "\\",
]
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def shown(markdown, tag):
    cells = re.findall(rf"<{tag}(?: [^>]*)?>(.*?)</{tag}>", READER.render(markdown))
    assert not any("<" in cell for cell in cells)
    return [html.unescape(cell) for cell in cells]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_shows_as_typed(name):
    assert shown(markdown_text(name), "p") == [name]
    assert shown(f"# {markdown_text(name)}", "h1") == [name]
    assert shown(markdown_table(["Who", "HP"], [[name, -3]]), "td") == [name, "-3"]


@given(st.text("ab1. -+)=*_`[]()<>&#|~\\!:/@", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_text_shows_as_typed(text):
    assert shown(markdown_text(text), "p") == [text]


def test_numbers_stay_readable_in_the_source():
    assert [markdown_text(text) for text in ("+11", "-0.5", "12.5%", 3)] == ["+11", "-0.5", "12.5%", "3"]
