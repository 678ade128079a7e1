"""What the Gymnasium, PettingZoo and vector environments share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from ..bouts.bout import Bout
from ..bouts.episode import Episode
from ..rules import BadInput
from ..rules.errors import quote

RENDER_MODES = ["ansi", "human"]
_BOUND = 1e5  # numbers are of about unit size, and the largest scenario stays inside this


def observation_space(bout: Bout) -> Space[Any]:
    return Box(-_BOUND, _BOUND, (bout.encoder.size,), np.float32)


def action_space(bout: Bout) -> Space[Any]:
    return Discrete(len(bout.actions.moves))


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f"render_mode is 'ansi', 'human' or None, not {quote(mode)}")
    return mode


def render(episode: Episode, mode: str | None) -> str | None:
    if mode == "human":
        print(episode.text(), end="\n\n")
    return episode.text() if mode == "ansi" else None
