"""How each kind of figure was got."""

from collections.abc import Iterable

from ...solver.answer import Answer, Basis
from ...solver.bidding.estimate import METHOD


def of_all(answers: Iterable[Answer]) -> Basis:
    """The basis of the least exact of these answers."""
    return Basis.weakest(answer.basis for answer in answers)


def of_positions(exact: bool) -> Basis:
    """The basis of figures that come from single positions of one contest."""
    return Basis(exact, "each position solved, with the contest weighed alone" if exact else METHOD)
