"""Many episodes stepped together: by compiled code for Bhakashal, and by the plain loop for any other system."""

from collections.abc import Sequence
from typing import Any

from ...solver.play.bout import Bout
from ...solver.play.tasks import ChoiceBout
from ..spaces import check_alike
from .batch import Batch
from .plain import PlainBatch


def make_batch(
    bouts: Sequence[Bout], count: int, side: str | None, opponents: Sequence[Any], choices_only: bool = False
) -> Batch:
    """With no `side`, the learner plays both. A task's bouts say for themselves if it is `choices_only`."""
    check_alike(bouts)
    choices_only = choices_only or isinstance(bouts[0], ChoiceBout)
    if bouts[0].is_contest:
        from .contests import ContestBatch

        return ContestBatch(bouts, count, side, opponents, choices_only)
    if bouts[0].is_fight:
        from .fights import FightBatch

        return FightBatch(bouts, count, side, opponents, choices_only)
    return PlainBatch(bouts, count, side, opponents, choices_only)
