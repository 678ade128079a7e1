"""The screen: one spending rule for each kind of NPC under each story, fitted on some line-ups, measured on others."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ...files.scenario import load_scenario
from ...files.tables import Table, to_table
from ...rules import BadInput, Move, Side, bhakashal
from ...rules.bhakashal.bidding import MOST_ROLLING
from ...rules.bhakashal.fight import Position
from ...solver.budget import ADVICE_BUDGET
from ...solver.outlook import Z95
from ...solver.reads import NEVER, TYPICAL
from ...solver.scenario import BhakashalScenario
from ...solver.stories import STORIES
from ..advisor.advisor import Advisor
from ..advisor.decide import decide
from ..advisor.decision import Question
from ..advisor.learning import Reader, stated_reads
from ..jobs import Job, run_jobs
from .fights import Fights, Limits

FITTED_FIGHTS, MEASURED_FIGHTS, ADVISED_FIGHTS = 1000, 4000, 50  # for each line-up
_BUDGET = ADVICE_BUDGET._replace(seconds=0.02)  # only the deepest biddings need more
_PRICE = 0.001  # of the stake: what one more number in a cell must gain
_STEPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)  # HP: the numbers that a cell may have
UNTIL = TYPICAL.limits[-2]  # a typical player who has paid more than this never stops
_HEROES: Mapping[str, Table] = {
    "Mercenary": {"str": 2, "dex": 0, "ac": 4, "weapon": "sword"},
    "Spider": {"str": 0, "dex": 2, "ac": 7, "weapon": "dagger"},
    "Myrmidon": {"str": 1, "dex": 1, "ac": 6},
    "Seer": {"str": 0, "dex": 1, "ac": 9, "weapon": "club"},
    "Slayer": {"str": 1, "dex": 2, "ac": 5, "weapon": "sword"},
    "Theurgist": {"str": 1, "dex": 0, "ac": 5},
}


class LineUp(NamedTuple):
    """A gang, as a scenario's table, against a hero of a class and level."""

    gang: Table
    hero: str
    level: int


class Kind(NamedTuple):
    """`about` tells the GM which NPCs these are. No gang or class of hero is both `fitted` and `measured`."""

    about: str
    fitted: Sequence[LineUp]
    measured: Sequence[LineUp]


def _people(count: int, level: int, hp: int, **keys: Any) -> Table:
    return {"name": "NPC", "count": count, "level": level, "hp": hp, "str": 1, "ac": 7} | keys


def _kind(about: str, gangs: Sequence[Table], levels: Sequence[int]) -> Kind:
    """The first four gangs are for fitting, each against heroes of two levels. The other two are for measuring."""
    pairs = zip(gangs, _HEROES, strict=True)
    line_ups = [
        LineUp(gang, hero, level) for place, (gang, hero) in enumerate(pairs) for level in levels[place % 2 :: 2]
    ]
    return Kind(about, line_ups[:8], line_ups[8:])


_SOLDIER: Table = {"class": "Mercenary", "dex": 1, "weapon": "club"}
_SPARTAN: Table = {"class": "Spartan", "dex": 1}
_BEASTS = ("bear", "constrictor", "ogre", "giant spider", "ape", "crocodile")
KINDS: Mapping[str, Kind] = {
    "Rabble": _kind(
        "4 to 6, level 0 or 1, about 5 HP",
        [_people(*each) for each in ((6, 1, 5), (4, 0, 4), (5, 0, 6), (4, 1, 7), (6, 0, 5), (4, 1, 6))],
        (1, 2, 3, 4),
    ),
    "Guards": _kind(
        "2 to 4, level 2 or 3, about 14 HP",
        [
            _people(*each, **_SOLDIER)
            for each in ((4, 2, 12), (2, 2, 14), (3, 3, 18), (2, 3, 16), (3, 2, 13), (2, 3, 17))
        ],
        (3, 4, 5, 6),
    ),
    "Veterans": _kind(
        "2 or 3, level 4 to 6, about 30 HP",
        [
            _people(*each, **_SOLDIER)
            for each in ((3, 5, 30), (2, 4, 24), (2, 6, 36), (2, 5, 28), (3, 4, 26), (2, 5, 32))
        ],
        (7, 8, 9, 10),
    ),
    "A Spartan": _kind(
        "alone, level 2 to 5, about 20 HP",
        [_people(1, *each, **_SPARTAN) for each in ((5, 28), (2, 12), (4, 22), (3, 16), (4, 24), (3, 18))],
        (3, 4, 5, 6),
    ),
    "A beast": _kind("alone, 4 to 6 hit dice, about 28 HP", [{"template": name} for name in _BEASTS], (3, 4, 6, 7)),
}


class Cell(NamedTuple):
    """The figures are shares of the stake, over never paying HP, on the line-ups that it was not fitted on."""

    limits: Limits
    gain: float
    advisor_gain: float
    variance: float  # of the estimate of their difference
    worst: float  # the least gain in any one line-up


class Screen(NamedTuple):
    """What `make_screen` found."""

    house_rules: bhakashal.HouseRules
    cells: Mapping[tuple[str, str], Cell]  # by kind and story

    @property
    def kept(self) -> tuple[float, float] | None:
        """The share of the advisor's gain that the rules keep, and its margin at 95%; or None if he gains nothing."""
        cells = self.cells.values()
        best, margin = sum(cell.advisor_gain for cell in cells), Z95 * sum(cell.variance for cell in cells) ** 0.5
        if best <= margin:
            return None
        share = sum(cell.gain for cell in cells) / best
        return share, abs(share) * margin / best


def _scenario(line_up: LineUp, story: str, house_rules: Table) -> BhakashalScenario:
    gang, hero, level = line_up
    target = {"name": "Hero", "class": hero, "level": level, "hp": 3 + 5 * level, **_HEROES[hero]}
    if not house_rules.get("mobs", True):
        gang = gang | {"count": min(gang.get("count", 1), MOST_ROLLING)}
    return load_scenario({"story": story, "target": target, "grapplers": [gang], "house_rules": house_rules})


def fit_limits(fights: Sequence[Fights]) -> Limits:
    """Move one number at a time to a nearby value, for as long as that gains."""

    @cache
    def merit(limits: Limits) -> float:
        top_ups = limits.initiative, limits.saves, limits.criticals
        numbers = (limits.last_lead != limits.lead) + (limits.low != NEVER) + sum(map(bool, top_ups))
        values = (each.by_limits(limits, FITTED_FIGHTS).values.mean() / each.stake for each in fights)
        return fmean(values) - _PRICE * (numbers + (limits.last_lead + sum(top_ups)) / 10)

    # It starts from a rule that pays, since `low` gains nothing while `last_lead` is 0.
    best, never = Limits(1, 3, UNTIL, 3), Limits(until=UNTIL)
    for name in ("low", "lead", "last_lead", "initiative", "saves", "criticals", "low", "lead", "last_lead"):
        while (near := max([best, *_near(best, name)], key=merit)) != best:
            best = near
    return max(never, best, key=merit)


def _near(limits: Limits, name: str) -> Iterator[Limits]:
    """With one number a step or two higher, or a step lower, or left out. `last_lead` is never below `lead`."""
    steps = (NEVER, *_STEPS) if name == "low" else _STEPS
    place = steps.index(getattr(limits, name))
    for hp in (steps[0], *steps[max(0, place - 1) : place + 3]):
        changed = limits._replace(**{name: hp})
        yield changed._replace(last_lead=max(changed.lead, changed.last_lead))


def screen_cell(kind: str, story: str, house_rules: Table) -> list[Any]:
    """A `Cell`, as a job gives it."""
    _, fitted, measured = KINDS[kind]
    limits = fit_limits([Fights(_scenario(each, story, house_rules), Side.GRAPPLERS) for each in fitted])
    gains, behind, advisors = [], [], cache(Advisor)
    for line_up in measured:
        fights = Fights(scenario := _scenario(line_up, story, house_rules), Side.GRAPPLERS)

        def turn(state: Position, scenario: BhakashalScenario = scenario) -> Sequence[Move]:
            return decide(Question(scenario, state, Reader(stated_reads(scenario)), advisors, _BUDGET)).best

        ruled, never = (fights.by_limits(each, MEASURED_FIGHTS).values for each in (limits, Limits()))
        gains.append(float((ruled - never).mean() / fights.stake))
        behind.append((fights.by_advice(turn, ADVISED_FIGHTS).values - ruled[:ADVISED_FIGHTS]) / fights.stake)
    gain = fmean(gains)
    return [limits, gain, gain + float(np.mean(behind)), float(np.var(behind, ddof=1) / np.size(behind)), min(gains)]


def make_screen(house_rules: bhakashal.HouseRules | None = None, workers: int | None = None) -> Screen:
    """Under these house rules, by default the usual ones. Each cell is a job, so a run that is stopped goes on."""
    rules, places = house_rules or bhakashal.HouseRules(), [(kind, story) for kind in KINDS for story in STORIES]
    jobs = [
        Job(screen_cell, {"kind": kind, "story": story, "house_rules": to_table(rules)}, f"{kind}, {story}")
        for kind, story in places
    ]
    cells = {}
    for place, outcome in zip(places, run_jobs(jobs, workers=workers, title="The screen"), strict=True):
        if outcome.error:
            raise BadInput(f"{outcome.job.name}: {outcome.error}")
        cells[place] = Cell(Limits(*outcome.result[0]), *outcome.result[1:])
    return Screen(rules, cells)
