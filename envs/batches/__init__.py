"""Many episodes stepped together: by compiled code for one contest, and by the engine for any other game."""

from collections.abc import Sequence
from typing import Any

from ...bouts.bout import Bout
from ..spaces import check_alike
from .batch import Batch
from .plain import PlainBatch


def make_batch(
    bouts: Sequence[Bout], count: int, side: str | None, opponents: Sequence[Any], choices_only: bool = False
) -> Batch:
    """With no `side`, the learner plays both."""
    check_alike(bouts)
    if not bouts[0].is_contest:
        return PlainBatch(bouts, count, side, opponents, choices_only)
    from .compiled import CompiledBatch

    return CompiledBatch(bouts, count, side, opponents, choices_only)
