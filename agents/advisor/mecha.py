"""The odds of a mecha's grab, and how long a hold lasts."""

import time
from dataclasses import dataclass
from typing import Any

from ...rules import BadInput
from ...rules.mecha import Setup, rolls
from ...solver.answer import EXACT, Answer, plain
from ...solver.outlook import ANY_MARK, Outlook
from ...solver.scenario import AnyScenario

_LOOSENED = {"grapple": 0, "grapple, punching or damaged": 1, "grapple, punching and damaged": 2}
_ROUNDS_TOLD = 10


@dataclass(frozen=True)
class Hold:
    """One way to hold. Its length is the number of rounds that end with it in place, the round of the grab included."""

    name: str
    grab: float
    keep: float  # in each later round
    mean_rounds: float | None  # once it is made; None if it can't be broken
    lasts: tuple[float, ...]  # once it is made, the chance that it lasts at least 1 round, 2 rounds, ...


@dataclass(frozen=True)
class MechaOdds(Answer):
    """The odds of one mecha grab, and how long each kind of hold lasts."""

    bonuses: tuple[int, int]  # the target's, then the grappler's
    holds: tuple[Hold, ...]

    def chances(self, outlook: Outlook) -> dict[str, float]:
        return {"held": outlook.held, "free": outlook.standoff}

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {key: plain(getattr(self, key)) for key in ("hp_lost", "bonuses", "holds")}


def odds(scenario: AnyScenario, exact: bool = False, what_ifs: bool = False, **others: object) -> MechaOdds:
    """The odds of one grab by the first grappler, already in close range. They are always exact."""
    if others:
        raise BadInput(f"`{next(iter(others))}` is for a contest with bidding, and a mecha's grab has none")
    setup, started = scenario.setup, time.perf_counter()
    grab, holds = rolls.grapple(setup.grapplers[0], setup.target, setup.house_rules), _holds(setup)
    outlook = ANY_MARK._replace(held=grab.chance, standoff=1 - grab.chance)
    seconds = time.perf_counter() - started
    return MechaOdds(scenario, outlook, ANY_MARK, EXACT, seconds, (grab.target, grab.holder), holds)


def _holds(setup: Setup) -> tuple[Hold, ...]:
    holder, target, rules = setup.grapplers[0], setup.target, setup.house_rules
    grab = rolls.grapple(holder, target, rules).chance
    holds = [_hold(name, grab, rolls.grapple(holder, target, rules, by).chance) for name, by in _LOOSENED.items()]
    if holder.gear:
        one, two = (rolls.restraint(holder, holder.gear, target, rules, limbs).chance for limbs in (1, 2))
        holds.append(_hold("restrain one limb", one, one))
        if holder.gear.sets > 1:
            holds.append(_hold("restrain two limbs, until either is free", two**2, two**2))
    return tuple(holds)


def _hold(name: str, grab: float, keep: float) -> Hold:
    """Every round's contest is alike, so the length is geometric."""
    lasts = tuple(keep**later for later in range(_ROUNDS_TOLD))
    return Hold(name, grab, keep, 1 / (1 - keep) if keep < 1 else None, lasts)
