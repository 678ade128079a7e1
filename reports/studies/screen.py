"""The GM's screen: one page that says what each kind of NPC pays under each story."""

from pathlib import Path

from ...agents.cards.screen import make_screen
from ...files.text import write_whole
from ..card.screen import screen_html, screen_markdown

_FOOT = """
To print it, open [screen.html](screen.html). For your own house rules, run
`grapplewise card --screen --rule KEY=VALUE`.
[Cards](../../docs/cards.md#the-screen) has the method.

Rebuilt by `grapplewise study screen`.
"""


def build(folder: Path) -> None:
    """Write the screen as Markdown, and as a page to print."""
    screen = make_screen()
    write_whole(folder / "screen.md", screen_markdown(screen) + _FOOT)
    write_whole(folder / "screen.html", screen_html(screen))
