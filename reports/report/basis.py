"""How each kind of figure was got."""

from collections.abc import Iterable

from ...solver.answer import Answer, Basis
from ...solver.bidding.estimate import METHOD


def of_all(answers: Iterable[Answer]) -> Basis:
    return Basis.weakest(answer.basis for answer in answers)


def of_positions(exact: bool) -> Basis:
    return Basis(exact, "each position solved, with the contest weighed alone" if exact else METHOD)
