"""What the Gymnasium, PettingZoo and vector environments share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from ..rules import BadInput
from ..solver.play.bout import Bout
from ..solver.play.task_rosters import Rosters

_BOUND = 1e5  # numbers are of about unit size, and the largest scenario stays inside this


def observation_space(bout: Bout) -> Space[Any]:
    """A flat box with a number for each place of the bout's observation."""
    return Box(-_BOUND, _BOUND, (bout.encoder.size,), np.float32)


def action_space(bout: Bout) -> Space[Any]:
    """An action for each move that the bout can ever have."""
    return Discrete(len(bout.actions.moves))


def check_alike(bouts: Sequence[Bout]) -> None:
    """Refuse bouts that can't share one space."""
    if isinstance(bouts, Rosters) and len(bouts):  # alike, and not all made yet
        return
    if not isinstance(bouts, Sequence) or not bouts or not all(isinstance(bout, Bout) for bout in bouts):
        raise BadInput("`bouts` must be a list of at least one Bout, such as a task's training")
    layouts = list(dict.fromkeys((bout.encoder.version, bout.actions.version) for bout in bouts))
    if len(layouts) > 1:
        one, other = (" with ".join(layout) for layout in layouts[:2])
        raise BadInput(
            f"`bouts` must share their observations and actions, and these have {one} and {other}. "
            "Any Bhakashal fights do if they are made with general=True"
        )
