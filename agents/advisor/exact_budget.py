"""The refusal of a contest that must be solved exactly, and is too large."""

from collections.abc import Callable
from dataclasses import replace

from ...rules import bhakashal
from ...solver.answer import Basis
from ...solver.budget import EXACT_BUDGET, Work
from ...solver.search import TooLarge

_CAPS = (50, 30, 20, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1)


def check_exact(setup: bhakashal.Setup, work: Callable[[bhakashal.Setup], Work]) -> None:
    """Raise `TooLarge` if an exact answer would pass the budget, and name an HP cap that would fit."""
    if (needed := work(setup)).fits(EXACT_BUDGET):
        return
    capped = ((cap, replace(setup, house_rules=replace(setup.house_rules, hp_cap=cap))) for cap in _CAPS)
    fits = (f" (`house_rules.hp_cap={cap}` would fit)" for cap, less in capped if work(less).fits(EXACT_BUDGET))
    raise TooLarge(
        f"an exact answer would take about {needed}, and the limit is {EXACT_BUDGET}. Shrink the HP in play with a cap"
        f"{next(fits, '')} or a higher floor, use fewer grapplers, or leave out `exact` for an estimate"
    )


def need_exact(basis: Basis) -> None:
    """Raise `TooLarge` if an answer came out as an estimate. Play against a read has no size until it is tried."""
    if not basis.exact:
        raise TooLarge(
            f"an exact answer would take over {EXACT_BUDGET}. Shrink the HP in play, as with `house_rules.hp_cap=10`, "
            "or leave out `exact` for an estimate"
        )
