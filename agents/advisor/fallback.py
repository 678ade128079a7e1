"""The one choice between an exact answer and an estimate. A solver refuses what passes its budget."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ...rules import bhakashal
from ...solver.budget import EXACT_BUDGET, Work
from ...solver.search import TooLarge

T = TypeVar("T")
_CAPS = (50, 30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1)
_OR_ESTIMATE = "For an estimate, leave out `exact`"


def exact_or_estimate(exact: Callable[[], T], estimate: Callable[[], T], exact_only: bool) -> T:
    """The exact answer, or the estimate if its solver refuses. With `exact_only` the refusal stands."""
    try:
        return exact()
    except TooLarge as error:
        if exact_only:
            raise TooLarge(f"{error}. {_OR_ESTIMATE}") from None
    return estimate()  # out here, where the refused solver's memory has been let go


def check_exact(setup: bhakashal.Setup, work: Callable[[bhakashal.Setup], Work]) -> None:
    """Raise `TooLarge` if a contest can't be solved exactly, and name an HP cap that would fit."""
    if not (needed := work(setup)).fits(EXACT_BUDGET):
        capped = ((cap, replace(setup, house_rules=replace(setup.house_rules, hp_cap=cap))) for cap in _CAPS)
        fits = (f" (`house_rules.hp_cap={cap}` would fit)" for cap, less in capped if work(less).fits(EXACT_BUDGET))
        shrink = f"Shrink the HP in play with a cap{next(fits, '')} or a higher floor, or use fewer grapplers"
        needed.check(EXACT_BUDGET, f"{shrink}. {_OR_ESTIMATE}")
