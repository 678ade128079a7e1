"""A position as text, or as a simple picture."""

import textwrap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..rules import BadInput, Side
from ..rules.errors import quote
from ..solver.play.bout import Bout

RENDER_MODES = ["ansi", "human", "rgb_array"]
_WIDTH, _HEIGHT, _MARGIN, _BAR, _LINE = 512, 384, 12, 24, 15
_COLOURS = {Side.TARGET: "#2a6fb0", Side.GRAPPLERS: "#c2571a"}
_PLAIN = str.maketrans("−–’×", "--'x")  # the built-in font has only ASCII

Picture = NDArray[np.uint8]


def checked_render_mode(mode: str | None) -> str | None:
    """The same mode. An unknown one is refused."""
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f"`render_mode` is 'ansi', 'human', 'rgb_array' or None, not {quote(mode)}")
    return mode


def render(bout: Bout, state: Any, mode: str | None) -> str | Picture | None:
    """What Gymnasium's `render` gives in this mode."""
    if mode == "human":
        print(bout.game.describe(state), end="\n\n")
    return bout.game.describe(state) if mode == "ansi" else picture(bout, state) if mode == "rgb_array" else None


def picture(bout: Bout, state: Any) -> Picture:
    """A bar for each side's HP, outlined if it is to move, over the position's text. The size never changes."""
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw, game, font = ImageDraw.Draw(image), bout.game, ImageFont.load_default(12)
    top, width = _MARGIN, _WIDTH - 2 * _MARGIN
    for side, colour in _COLOURS.items():
        hp, at_start = (game.health(each, side).hp for each in (state, bout.start))
        whole = _MARGIN, top, _MARGIN + width, top + _BAR
        draw.rectangle(whole, "#777777")
        if hp > 0:
            draw.rectangle((_MARGIN, top, _MARGIN + width * min(1, hp / at_start), top + _BAR), colour)
        if moves := game.mover(state) is side:
            draw.rectangle(whole, outline="black", width=3)
        draw.text((2 * _MARGIN, top + 5), f"{side.capitalize()}: {hp} HP{', to move' * moves}", "white", font)
        top += _BAR + _MARGIN // 2
    lines = [part for line in game.describe(state).translate(_PLAIN).splitlines() for part in textwrap.wrap(line, 80)]
    spacing = min(_LINE, (_HEIGHT - top - _MARGIN) / max(1, len(lines)))
    for number, line in enumerate(lines):
        draw.text((_MARGIN, top + number * spacing), line, "black", font)
    return np.array(image)
