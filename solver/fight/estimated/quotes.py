"""The chances that are quoted: the search's own, corrected by a few fights that are played out.

The evaluator's errors are much the same for all the moves of one position, so they seldom change its choice. They do
show in its chances.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ....rules import Result
from ....rules.bhakashal.fight import Position
from ...bidding.endings import Floats
from ...outlook import TOLERANCE, Outlook

RESULTS = len(Result)
_USUAL_ERROR = 0.06  # of a chance, by the search alone
_LEAST_FIGHTS, _MOST_FIGHTS = 8, 200
_LEAST_WEIGHT = 0.15


def correction(searched: Outlook, fights: Iterable[tuple[Floats, int]], most_work: int) -> Floats:
    """What to add to the chances, from as many `fights` as take so much work. The less they agree, the less it is."""
    endings, work = list[Floats](), 0
    for ending, its_work in fights:
        endings.append(ending[:RESULTS])
        work += its_work
        if len(endings) >= (_LEAST_FIGHTS if work >= most_work else _MOST_FIGHTS):
            break
    doubt = np.var(endings, axis=0, ddof=1).max() / len(endings)
    change: Floats = (np.mean(endings, axis=0) - searched[:RESULTS]) * _USUAL_ERROR**2 / (_USUAL_ERROR**2 + doubt)
    return change


def corrected(
    outlook: Outlook, known: Sequence[tuple[Position, Outlook]], correction_at: Callable[[Position, Outlook], Floats]
) -> Outlook:
    """An outlook with the corrections of those `known` positions whose chances are nearest to its own.

    The nearer it is to certain, the less it is corrected.
    """
    chances = np.array(outlook[:RESULTS])
    if (doubt := 1 - chances.max()) < TOLERANCE:
        return outlook
    weights = np.array([1 / (np.square(chances - each[:RESULTS]).sum() + TOLERANCE**2) for _, each in known])
    weights[weights < _LEAST_WEIGHT * weights.max()] = 0
    for weight, (position, each) in zip(weights / weights.sum(), known, strict=True):
        if weight and (its_doubt := 1 - max(each[:RESULTS])) > TOLERANCE:
            chances += weight * min(1.0, doubt / its_doubt) * correction_at(position, each)
    chances = chances.clip(min=0)
    return Outlook(*(chances / chances.sum()).tolist(), *outlook[RESULTS:])
