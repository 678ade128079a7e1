"""`--target`, `--grapplers` and `--allies`."""

import sys
from dataclasses import replace

from ..files.roster import Roster, roster_scenario
from ..files.roster.names import numbered
from ..files.roster.reading import file_or_line
from ..files.roster.sides import TooMany, roster_rules
from ..reports.roster import doubts
from ..rules.bhakashal import HouseRules
from ..rules.errors import BadInput, at, quote
from ..solver.scenario import AnyScenario


def read_side(flag: str, texts: list[str], rules: HouseRules) -> Roster | None:
    """All the fighters that a flag gave, however many times it was used."""
    with at(flag):
        rosters = [file_or_line(text, rules) for text in texts]
    readings = [reading for roster in rosters for reading in roster.readings]
    names = numbered([reading.fighter.name for reading in readings])
    named = [
        replace(each, fighter=replace(each.fighter, name=name)) for each, name in zip(readings, names, strict=True)
    ]
    return Roster(tuple(named), sum((roster.skipped for roster in rosters), ())) if rosters else None


def with_sides(scenario: AnyScenario, target: list[str], grapplers: list[str], allies: list[str]) -> AnyScenario:
    """The scenario with the fighters given by flags. What was unclear in them is printed to stderr."""
    rules = roster_rules(scenario)
    sides = {
        "--target": read_side("--target", target, rules),
        "--grapplers": read_side("--grapplers", grapplers, rules),
        "--allies": read_side("--allies", allies, rules),
    }
    try:
        changed = roster_scenario(sides["--target"], sides["--grapplers"], scenario, sides["--allies"])
    except TooMany as error:
        raise BadInput(f"{error}. To pick from a file, end its name with #NAME,NAME") from None
    for critical in scenario.setup.encounter.criticals:
        if critical not in changed.setup.encounter.criticals:
            print(f"The critical {quote(critical.name)} was {critical.by}'s, and is left out", file=sys.stderr)
    for flag, roster in sides.items():
        for doubt in doubts(roster) if roster else ():
            print(f"{flag}: {doubt}", file=sys.stderr)
    return changed
