"""Rosters as the sides of a scenario."""

from dataclasses import replace

from ...rules.bhakashal import HouseRules
from ...rules.bhakashal.bidding import MOST_ALLIES, MOST_GRAPPLERS
from ...rules.errors import BadInput, fold, quote
from ...rules.systems import system_of
from ...solver.scenario import AnyScenario, BhakashalScenario
from ..scenario import STAND_INS, load_scenario
from .model import Roster


class TooMany(BadInput):
    """A roster has more fighters than a side may."""


def roster_rules(scenario: AnyScenario) -> HouseRules:
    """The rules to read a roster by, for a side of this scenario."""
    if not system_of(scenario.setup).bidding:
        raise BadInput(
            f"a roster gives bhakashal fighters, and this scenario is {scenario.system}. "
            "Change its fighters key by key, as in `target.hp=9`"
        )
    rules: HouseRules = scenario.setup.house_rules
    return rules


def roster_scenario(
    target: Roster | None = None,
    grapplers: Roster | None = None,
    base: AnyScenario | None = None,
    allies: Roster | None = None,
) -> BhakashalScenario:
    """`base` with the fighters given in place of its own. With no `base`, a target and grapplers are needed."""
    _check_size(target, 1, 1, "the target must be one fighter")
    _check_size(grapplers, 1, MOST_GRAPPLERS, f"there must be from 1 to {MOST_GRAPPLERS} grapplers")
    _check_size(allies, 0, MOST_ALLIES, f"there may be at most {MOST_ALLIES} allies")
    if base is None:
        if not (target and grapplers):
            raise BadInput(f"the {'grapplers are' if target else 'target is'} missing")
        base = load_scenario(STAND_INS)
    roster_rules(base)
    if not (target or grapplers or allies):
        return base
    lists = {key: roster.fighters for key, roster in (("grapplers", grapplers), ("allies", allies)) if roster}
    sides = {key: getattr(base.setup, key) for key in ("grapplers", "allies")} | lists
    one = target.fighters[0] if target else base.setup.target
    # A critical that was one fighter's own goes with him.
    names = {fold(fighter.name) for side in ((one,), *sides.values()) for fighter in side}
    kept = tuple(each for each in base.setup.encounter.criticals if not each.by or fold(each.by) in names)
    encounter = replace(base.setup.encounter, criticals=kept)
    return base.with_fighters(replace(base.setup, target=one, encounter=encounter, **sides))


def _check_size(roster: Roster | None, least: int, most: int, limit: str) -> None:
    if roster and not least <= len(roster.fighters) <= most:
        names = ", ".join(fighter.name for fighter in roster.fighters)
        if not names:
            raise BadInput(f"{limit}, and there are none")
        raise TooMany(f"{limit}, and there are {len(roster.fighters)}: {quote(names)}")


def both_sides(
    roster: Roster, target: Roster | None = None, grapplers: Roster | None = None, allies: Roster | None = None
) -> tuple[Roster, Roster]:
    """A side that is not given is the rest of `roster`. With neither, the first of the rest is the target."""
    rest = roster.without(target, grapplers, allies)
    if not target and not grapplers:
        target = replace(rest, readings=rest.readings[:1])
    return target or rest, grapplers or rest.without(target)
