"""Many episodes stepped together: by compiled code for one contest, and by the engine for any other game."""

from collections.abc import Sequence
from typing import Any

from ...bouts.bout import Bout
from ...bouts.tasks import ChoiceBout
from ..spaces import check_alike
from .batch import Batch
from .plain import PlainBatch


def make_batch(
    bouts: Sequence[Bout], count: int, side: str | None, opponents: Sequence[Any], choices_only: bool = False
) -> Batch:
    """With no `side`, the learner plays both. A task's bouts say for themselves if it is `choices_only`."""
    check_alike(bouts)
    choices_only = choices_only or isinstance(bouts[0], ChoiceBout)
    if not bouts[0].is_contest:
        return PlainBatch(bouts, count, side, opponents, choices_only)
    from .compiled import CompiledBatch

    return CompiledBatch(bouts, count, side, opponents, choices_only)
