"""Each claim in our words, with its test and its cases."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from ...files.scenario import load_scenario
from ...files.sweep import Question, Value
from ...rules import Result, Side, bhakashal
from ...rules.bhakashal.fight import Blow, attacks
from ...rules.dice import D20
from ...rules.game import WIN
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.matchup import matchup
from ...solver.bidding.opponents import fixed_opponent
from ...solver.outlook import Outlook
from ...solver.scenario import AnyScenario
from ..designer.cells import figures
from ..designer.changes import Changes, changed
from ..words import counted, number, percent

_MATTERS = 0.025  # half a face of the d20
_NO_SPENDING = 1000  # a floor that nobody is above
_HABITS = ("never", "cheapest-lead:2", "all-in")
_TARGETS: dict[str, Changes] = {
    "Byam": {},
    "a level-3 Warlock": {"target.class": "Warlock", "target.str": 0, "target.dex": 1, "target.hp": 8},
    "a level-5 Myrmidon": {"target.level": 5, "target.hp": 20},
}


class Case(NamedTuple):
    """One fight in which a claim is tested."""

    name: str
    figure: float
    passes: bool
    detail: str


class Claim(NamedTuple):
    """Something that the rules say of themselves, and its tests. Each function below makes the one that it names."""

    title: str
    says: str
    figure: str  # what each case's figure is
    test: str
    detail: str  # what each case's detail is
    shown: Callable[[float], str]
    cases: Sequence[Case]


def _points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:.1f} points"


def _alley(changes: Changes) -> AnyScenario:
    return changed(load_scenario("alley"), changes)


def _p(scenario: AnyScenario, opens: Side | None = None, fight: bool = False) -> dict[Result, float]:
    found = figures(scenario, Question("fight" if fight else "contest", opens=opens, exact=True))
    return {result: found.p[result] for result in Result}


def _shift(one: dict[Result, float], other: dict[Result, float]) -> float:
    return sum(abs(one[result] - other[result]) for result in Result) / 2


def _percents(*chances: float) -> str:
    return ", ".join(map(percent, chances))


def _equals(level: int, target: str, grapplers: str, group: int = 1) -> AnyScenario:
    """Fighters who differ in nothing but class."""
    alike = {"level": level, "hp": 8, "str": 1, "dex": 1}
    gang = [{"name": "Grappler", "class": grapplers, "count": group, **alike}]
    motives = {"target": "determined", "grapplers": "hired"}
    return load_scenario(
        {"target": {"name": "Target", "class": target, **alike}, "grapplers": gang, "motives": motives}
    )


def _following(scenario: AnyScenario, side: Side, habit: str | None) -> tuple[Outlook, float]:
    """How a contest ends, and its value to `side`, if it follows a habit and the other side responds best."""
    solved = SolvedContest(bhakashal.Contest(scenario.setup), scenario.motives)
    outlook = matchup(solved, {side: fixed_opponent(habit).policy(solved.game)}) if habit else solved.odds()
    return outlook, outlook.value(side, scenario.motives[side], Outlook.at(solved.game, solved.game.start()))


def criticals_are_harder() -> Claim:
    cases = []
    for (name, changes), ac in product(_TARGETS.items(), (8, 10, 2)):
        setup = _alley({**changes, "group": 1, "grapplers.ac": ac}).setup
        fight = setup.fight()
        aim, bonus = attacks.aim(fight.facts, fight.start().state, Blow(0, 1)), setup.bonuses(setup.hp)[0]
        blow = sum(p for die, p in D20 if die + aim.bonus >= aim.critical)
        grapple = sum(p for die, p in D20 if die + bonus >= setup.house_rules.critical)
        cases.append(Case(f"{name}, against AC {ac}", blow - grapple, blow > grapple + 1e-9, _percents(blow, grapple)))
    says = "A grapple adds nothing for the opponent's armour class, so it makes a critical less often than a blow does."
    test = "before any HP is spent, a punch is the likelier critical"
    return Claim("Criticals are harder", says, "Punch less grapple", test, "Punch, grapple", _points, cases)


def zero_levels_need_numbers() -> Claim:
    cases = []
    for (name, changes), motive in product(_TARGETS.items(), ("hired", "desperate")):
        motives = {"target.motive": "determined", "grapplers.motive": motive}
        gangs = ({**motives, **changes, "group": group} for group in range(1, 5))
        held = [_p(changed(load_scenario("zero-levels"), gang))[Result.HELD] for gang in gangs]
        few = max(held[:2])
        cases.append(Case(f"{motive} recruits on {name}", few, few < 0.1 <= held[-1], _percents(*held)))
    says = "0-level fighters can expect to hold someone only when there are many of them."
    test = "one or two 0-level mercenaries hold him in under 10% of contests, and four in 10% or more"
    return Claim("0-levels need numbers", says, "Held by one or two", test, "Held by 1, 2, 3, 4", percent, cases)


def a_lone_target_has_a_chance() -> Claim:
    cases = []
    for (name, changes), (group, level) in product(_TARGETS.items(), ((3, 2), (2, 2), (4, 2), (3, 4))):
        gang = {**changes, "group": group, "grapplers.level": level}
        escapes, thrifty = (_p(_alley(each))[Result.ESCAPED] for each in (gang, {**gang, "target.floor": _NO_SPENDING}))
        cases.append(Case(f"{name} against {group} level-{level} Spiders", escapes, escapes >= 0.1, percent(thrifty)))
    says = "With luck and some HP, one fighter can beat a group."
    test = "he wins at least 10% of contests"
    return Claim("A lone target has a chance", says, "He escapes", test, "If he pays no HP", percent, cases)


def initiative_matters() -> Claim:
    cases = []
    motives = (("determined", "hired"), ("timid", "timid"), ("determined", "determined"), ("desperate", "desperate"))
    for (target, gang), group, bidding in product(motives, (3, 1), ("open", "single")):
        alley = _alley({"target.motive": target, "grapplers.motive": gang, "group": group, "bidding": bidding})
        his, theirs = (_p(alley, side) for side in Side)
        name, shift = f"{target} Byam against {group} {gang}, {bidding} bidding", _shift(his, theirs)
        cases.append(Case(name, shift, shift >= _MATTERS, _percents(his[Result.ESCAPED], theirs[Result.ESCAPED])))
    says, test = "It makes a difference who spends first.", "who opens changes the result of 2.5% of contests or more"
    return Claim("Initiative matters", says, "Shift", test, "He escapes: opening, answering", _points, cases)


def spartans_dominate() -> Claim:
    cases = []
    for level, (side, group) in product((3, 1, 5), [(Side.GRAPPLERS, 1), *((Side.TARGET, size) for size in (1, 2, 3))]):
        classes = ("Spartan", "Mercenary") if side is Side.TARGET else ("Mercenary", "Spartan")
        p = _p(_equals(level, *classes, group))
        wins, losses = p[WIN[side]], p[WIN[side.other]]
        name = f"level {level}, " + (f"grappled by {group}" if side is Side.TARGET else "grappling one")
        cases.append(Case(name, wins / (wins + losses), wins >= 3 * losses, _percents(wins, losses)))
    says = "A tripled bonus makes a Spartan the master of any grapple. Here he meets Mercenaries of his own level, "
    says += "and everyone has 8 HP, STR +1 and DEX +1."
    test = "he wins at least three contests for each that he loses"
    return Claim("Spartans dominate", says, "His share of the wins", test, "He wins, he loses", percent, cases)


def training_counts() -> Claim:
    cases = []
    for level, group in product((3, 1, 5), (1, 3)):
        classes = ("Spider", "Myrmidon", "Spartan")
        plain, trained, best = (_p(_equals(level, each, "Spider", group))[Result.ESCAPED] for each in classes)
        name, gain = f"level {level}, against {counted(group, 'Spider')}", trained - plain
        cases.append(Case(name, gain, gain >= _MATTERS and trained < best, _percents(plain, trained, best)))
    says = "The classes with a multiplier of 1.5 gain less than a Spartan, but enough to notice. Chitin, Yalan and "
    says += "anyone proficient have the same multiplier. Everyone here has 8 HP, STR +1 and DEX +1."
    test = "a Myrmidon escapes 2.5 points more often than a Spider would, and less often than a Spartan"
    return Claim("Training counts", says, "Gain", test, "Escapes as Spider, Myrmidon, Spartan", _points, cases)


def spending_matters() -> Claim:
    cases = []
    for side, motive in product(Side, ("determined", "timid", "hired", "desperate")):
        own: dict[str, Value] = {f"{side}.motive": motive}
        wins, thrifty = (_p(_alley(each))[WIN[side]] for each in (own, own | {f"{side}.floor": _NO_SPENDING}))
        gain = wins - thrifty
        cases.append(Case(f"the alley's {side}, {motive}", gain, gain >= _MATTERS, _percents(wins, thrifty)))
    says, test = "Paying HP to raise a roll is an important option.", "it adds 2.5 points to the side's chance to win"
    return Claim("Spending HP matters", says, "Gain", test, "Wins: paying, never paying", _points, cases)


def spending_is_risky() -> Claim:
    cases = []
    for hp, group in product((12, 6, 20), (3, 1)):
        alley = _alley({"target.hp": hp, "group": group})
        (stubborn, value), (_, thrifty) = (_following(alley, Side.TARGET, habit) for habit in ("all-in", "never"))
        name, risk = f"Byam with {hp} HP against {group}", stubborn.target_wounded
        cases.append(Case(name, risk, risk >= 0.1, f"{number(value)}, {number(thrifty)}"))
    says = "With so few HP to go round, giving in to the temptation is dangerous. Here Byam takes the lead whenever "
    says += "he can afford it (all-in), and the grapplers know it."
    test, detail = "one contest leaves him below half at least 10% of the time", "Value in HP: all-in, never spending"
    return Claim("Spending HP is risky", says, "He ends below half", test, detail, percent, cases)


def armour_does_not_help() -> Claim:
    cases = []
    for fight, (motive, group) in product((False, True), (("hired", 3), ("desperate", 2), ("ruthless", 2))):
        gang: dict[str, Value] = {"grapplers.motive": motive, "group": group}
        bare, clad = (_p(_alley(gang | {"target.ac": ac}), fight=fight)[Result.ESCAPED] for ac in (10, 2))
        name = f"{'the whole fight' if fight else 'one contest'}, against {group} {motive}"
        cases.append(Case(name, clad - bare, clad - bare < _MATTERS, _percents(bare, clad)))
    says = "Heavy armour is no defence against a grapple. It can only turn the blows struck at a held target, so "
    says += "whole fights are tried too, with simple effects."
    test = "going from AC 10 to AC 2 adds under 2.5 points to Byam's chance of escape"
    return Claim("Armour doesn't help", says, "Gain", test, "Escapes at AC 10, AC 2", _points, cases)


def it_takes_savvy() -> Claim:
    cases = []
    for side, motive, group in product(Side, ("determined", "hired", "desperate"), (3, 1)):
        alley = _alley({f"{side}.motive": motive, "group": group})
        best, *habits = (_following(alley, side, habit)[1] for habit in (None, *_HABITS))
        loss, losses = (best - max(habits)) / alley.motives[side].stake, (number(best - each) for each in habits)
        cases.append(Case(f"{motive} {side}, {group} on 1", loss, loss >= _MATTERS, ", ".join(losses)))
    says = "Players must judge when to pay HP and where to aim excess. If so, no simple habit should come near best "
    says += "play against an opponent who knows it."
    test, detail = "the best of three habits loses 2.5% of the stake or more", f"HP lost by {', '.join(_HABITS)}"
    return Claim("It takes savvy", says, "Best habit's loss, of the stake", test, detail, "{:.1%}".format, cases)


CLAIMS = (
    criticals_are_harder,
    zero_levels_need_numbers,
    a_lone_target_has_a_chance,
    initiative_matters,
    spartans_dominate,
    training_counts,
    spending_matters,
    spending_is_risky,
    armour_does_not_help,
    it_takes_savvy,
)
