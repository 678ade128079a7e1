"""Rosters as the sides of a scenario."""

from dataclasses import replace

from ...rules.bhakashal import HouseRules, Setup
from ...rules.bhakashal.bidding import MOST_GRAPPLERS
from ...rules.errors import BadInput, quote
from ...solver.scenario import AnyScenario, BhakashalScenario
from ..scenario import STAND_INS, load_scenario
from .model import Roster, at
from .reading import parse_roster


def roster_rules(scenario: AnyScenario) -> HouseRules:
    """The rules to read a roster by, for a side of this scenario."""
    if not isinstance(scenario.setup, Setup):
        raise BadInput(
            f"a roster gives bhakashal fighters, and this scenario is {scenario.system}. "
            "Change its fighters with --set, as in --set target.hp=9"
        )
    return scenario.setup.house_rules


def roster_scenario(
    target: Roster | None = None, grapplers: Roster | None = None, base: AnyScenario | None = None
) -> BhakashalScenario:
    """`base` with one side or both replaced. With no `base`, both are needed, and all else has its default."""
    if target and len(target.fighters) != 1:
        raise BadInput(f"the target must be one fighter, and there are {_listed(target)}")
    if grapplers and not 1 <= len(grapplers.fighters) <= MOST_GRAPPLERS:
        raise BadInput(f"there must be from 1 to {MOST_GRAPPLERS} grapplers, and there are {_listed(grapplers)}")
    if base is None:
        if not (target and grapplers):
            raise BadInput(f"the {'grapplers are' if target else 'target is'} missing")
        base = load_scenario(STAND_INS)
    roster_rules(base)
    one = target.fighters[0] if target else base.setup.target
    others = grapplers.fighters if grapplers else base.setup.grapplers
    return base.with_setup(replace(base.setup, target=one, grapplers=others))


def _listed(roster: Roster) -> str:
    names = ", ".join(fighter.name for fighter in roster.fighters)
    hint = ". To pick from a file, end its name with #NAME,NAME"
    return f"{len(roster.fighters)}: {quote(names)}{hint}" if names else "none"


def both_sides(roster: Roster, target: Roster | None = None, grapplers: Roster | None = None) -> tuple[Roster, Roster]:
    """A side that is not given is the rest of `roster`. With neither, its first fighter is the target."""
    if not target and not grapplers:
        target = replace(roster, readings=roster.readings[:1])
    rest = roster.without(reading for side in (target, grapplers) if side for reading in side.readings)
    return target or rest, grapplers or rest


def pasted_scenario(target: str, grapplers: str, base: AnyScenario | None = None) -> tuple[BhakashalScenario, Roster]:
    """A scenario from pasted text, and the reading of that text, target first. It never opens a file.

    A blank side stays as it is in `base`. With no `base`, one text may hold everyone, and the first is the target.
    """
    rules = roster_rules(base) if base else HouseRules()
    sides: list[Roster | None] = []
    for side, text in (("target", target), ("grapplers", grapplers)):
        with at(side):
            sides.append(parse_roster(text, rules) if text.strip() else None)
    given = [side for side in sides if side]
    read = Roster(sum((side.readings for side in given), ()), sum((side.skipped for side in given), ()))
    one, others = both_sides(read) if base is None and len(given) == 1 and read.readings[1:] else sides
    return roster_scenario(one, others, base), read
