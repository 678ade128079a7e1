"""How a fight goes on from each way that a bidding can end. Each side's paying is valued from a few samples."""

from typing import Annotated, Final

from ....rules.compiled import Long, Record, clear, compiled, record
from ..match import Forecast, add

MOST_PAID: Final = 63  # by one side in one bidding
MOST_SAMPLES: Final = 5


@record
class Aftermath(Record):
    """How a fight goes on from each ending of a bidding.

    Outlooks by result. What counts is how much the grapplers pay and how many drop below half, not who pays.
    """

    unspent: Annotated[list[Forecast], 3]
    samples: Long
    amounts: Annotated[list[Long], MOST_SAMPLES]  # that the target pays, rising from 0
    target_pays: Annotated[list[Annotated[list[Forecast], MOST_SAMPLES]], 3]
    per_hp: Annotated[list[Forecast], 3]  # what one HP of the grapplers' changes
    per_drop: Annotated[list[Forecast], 3]


@compiled
def ending_after(
    aftermath: Aftermath, result: int, target_paid: int, gang_paid: int, dropped: int, ending: Forecast
) -> None:
    """Fill in `ending` with the outlook after this result and these payments, between those that were sampled."""
    clear(ending)
    amounts, sampled, above = aftermath.amounts, aftermath.target_pays[result], 1
    if target_paid:
        while above < aftermath.samples - 1 and amounts[above] < target_paid:
            above += 1
        share = (target_paid - amounts[above - 1]) / (amounts[above] - amounts[above - 1])
        add(ending, sampled[above - 1], 1 - share)
        add(ending, sampled[above], share)
    else:
        add(ending, aftermath.unspent[result], 1)
    add(ending, aftermath.per_hp[result], gang_paid)
    add(ending, aftermath.per_drop[result], dropped)
