"""Pairings and ratings, from what each seating of two agents came to."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...rules import Side
from .figures import Figure, figure, known
from .standings import Pairing

Seated = tuple[str, str]  # the agents, target first
# Each side's value: a number if it is exact, or an array with an entry for each game.
Values = Mapping[Seated, Sequence[Any]]


def _by_seat(values: Values, agent: str, rival: str) -> dict[Side, Any]:
    return {Side.TARGET: values[agent, rival][0], Side.GRAPPLERS: values[rival, agent][1]}


def _margin(values: Values, agent: str, rival: str) -> Any:
    """What `agent` gets above an even share, over both seats."""
    return (sum(_by_seat(values, agent, rival).values()) - sum(_by_seat(values, rival, agent).values())) / 4


def pairing(values: Values, agent: str, rival: str, leader: str | None = None) -> Pairing:
    """How one agent did against a rival.

    With a `leader`, also how much more that agent got against the same rival, game by game.
    """
    seats = _by_seat(values, agent, rival)
    figures = {f"value_as_{side}": figure(value) for side, value in seats.items()}
    figures["margin"] = figure(_margin(values, agent, rival))
    if leader not in (None, agent):
        leads = _by_seat(values, str(leader), rival)
        figures |= {f"behind_as_{side}": figure(leads[side] - seats[side]) for side in Side}
    return Pairing(agent, rival, known(figures))


def ratings(values: Values, agents: Sequence[str]) -> dict[str, Figure]:
    """The least-squares ratings of a round robin: they sum to 0, and their differences best fit the margins."""
    totals = {agent: sum(_margin(values, agent, rival) for rival in agents if rival != agent) for agent in agents}
    return known({agent: figure(total / len(agents)) for agent, total in totals.items()}) if len(agents) > 1 else {}
