"""Answers about mecha: the odds of one grab, and best play in a whole fight."""

import time
from dataclasses import dataclass

from ...files.scenario import ScenarioSource
from ...rules import Side
from ...rules.mecha import Setup, rolls
from ...solver.outlook import ANY_MARK
from ...solver.rounds.graph import BUDGET, EXACT_BUDGET, OverBudget
from ...solver.rounds.search import RoundSearch
from .rounds_answer import Answer, BestPlay, scenario_for, summary, too_large

_LOOSENED = {"grapple": 0, "grapple, punching or damaged": 1, "grapple, punching and damaged": 2}
_ROUNDS_TOLD = 10
_SMALLER = "fewer machines, weapons or sets of gear, or damage figures that are multiples of one number"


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
    bonuses: tuple[int, int]  # the target's, then the grappler's
    holds: tuple[Hold, ...]


def odds(scenario: ScenarioSource) -> MechaOdds:
    """One attempt by the first grappler, already in close range."""
    scenario = scenario_for("mecha", scenario)
    setup, started = scenario.setup, time.perf_counter()
    grab = rolls.grapple(setup.grapplers[0], setup.target, setup.house_rules)
    outlook = ANY_MARK._replace(held=grab.chance, standoff=1 - grab.chance)
    holds = _holds(setup)
    return MechaOdds(
        scenario,
        p={"held": outlook.held, "free": outlook.standoff},
        value={side.value: outlook.value(side, scenario.motives[side], ANY_MARK) for side in Side},
        hp_lost={side.value: 0.0 for side in Side},
        exact=True,
        seconds=time.perf_counter() - started,
        bonuses=(grab.target, grab.holder),
        holds=holds,
    )


def solve(scenario: ScenarioSource, rounds: int | None = None, exact: bool = False) -> BestPlay:
    """The whole fight, exactly, or `TooLarge`. With `exact` it works longer before it gives up."""
    scenario = scenario_for("mecha", scenario, rounds)
    started = time.perf_counter()
    try:
        search = RoundSearch(scenario.setup.fight(), scenario.motives, budget=EXACT_BUDGET if exact else BUDGET)
    except OverBudget as error:
        raise too_large(error, _SMALLER) from None
    found = summary(scenario, search, list(search.course()))
    return BestPlay(**found, exact=True, seconds=time.perf_counter() - started)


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
