"""A whole Bhakashal encounter: its odds, its first choices, and what an HP is worth in it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ...rules import Result, Side
from ...rules.bhakashal.fight import Fight, State, Step
from ...rules.bhakashal.fight.steps import settle
from ...solver.fight.exact.solution import Progress
from ...solver.fight.rough import RoughHabits
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.playouts import WholeTurns, sample_outlook
from ...solver.scenario import BhakashalScenario
from .answers import assumptions, by_side, chances, values
from .fight_advisor import FightAdvisor, notices
from .rounds_answer import Option

FIGHTS = 500  # played for an estimate
_ESTIMATED = f"{FIGHTS} simulated fights, each choice made by looking one step ahead"


@dataclass(frozen=True)
class Choice:
    """A decision at everyone's starting HP, with its options ranked."""

    round: int
    side: str
    when: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class FightAnswer:
    """What `solve` found for a Bhakashal encounter. It always assumes simple effects."""

    scenario: BhakashalScenario
    p: dict[str, float]
    value: dict[str, float]
    hp_lost: dict[str, float]
    exact: bool
    seconds: float
    method: str | None = None  # how an estimate was made
    interval: dict[str, tuple[float, float]] | None = None  # an estimate's chances at 95%, for the sampling alone
    hp_worth: tuple[dict[int, float], ...] = ()  # by fighter and HP total: what losing that HP would cost his side
    choices: tuple[Choice, ...] = ()

    def to_json(self) -> dict[str, Any]:
        encounter = self.scenario.setup.encounter
        return {
            "system": self.scenario.system,
            **{key: getattr(self, key) for key in ("p", "value", "hp_lost", "exact", "seconds", "method")},
            "interval": self.interval and {result: list(ends) for result, ends in self.interval.items()},
            "rounds": encounter.rounds,
            "pursuits": encounter.pursuits,
            "effects": "simple",
            "hp_worth": [{str(hp): worth for hp, worth in own.items()} for own in self.hp_worth],
            "choices": [{**asdict(each), "options": [*map(asdict, each.options)]} for each in self.choices],
            **assumptions(simply(self.scenario)),
        }


def simply(scenario: BhakashalScenario) -> BhakashalScenario:
    """The scenario under simple effects: the game that is solved."""
    setup = scenario.setup
    return replace(scenario, setup=replace(setup, house_rules=replace(setup.house_rules, effects="simple")))


def fight_answer(asked: BhakashalScenario, exact: bool, progress: Progress | None) -> FightAnswer:
    stopwatch, advisor = Stopwatch(), FightAdvisor(simply(asked), exact)
    if not advisor.method().exact:
        return estimate(asked, progress or notices("Too large to solve exactly. Estimating"))
    advisor.prepare(progress or notices("Solving the whole fight"))
    answer = _answer(asked, advisor.outlook(advisor.fight.start()), True, stopwatch.seconds)
    return replace(answer, hp_worth=hp_worth(advisor), choices=_choices(advisor))


def estimate(scenario: BhakashalScenario, progress: Progress | None = None) -> FightAnswer:
    """What comes of playing the fight well, though not perfectly."""
    stopwatch, fight = Stopwatch(), simply(scenario).setup.fight()
    policy = WholeTurns(fight, RoughHabits(fight, scenario.motives).turn)
    outlook, interval = sample_outlook(fight, policy, FIGHTS, progress)
    answer = _answer(scenario, outlook, False, stopwatch.seconds)
    return replace(answer, method=_ESTIMATED, interval={result.value: interval[result] for result in Result})


def _answer(scenario: BhakashalScenario, outlook: Outlook, exact: bool, seconds: float) -> FightAnswer:
    fight = scenario.setup.fight()
    since = Outlook.at(fight, fight.start())
    lost = by_side(lambda side: outlook.hp_lost(side, since))
    return FightAnswer(scenario, chances(outlook), values(outlook, scenario.motives, since), lost, exact, seconds)


def hp_worth(advisor: FightAdvisor) -> tuple[dict[int, float], ...]:
    """What each HP is worth to its owner's side as the fight starts, with everyone else unhurt.

    That is the HP itself, the wound if it takes him below half, and what it changes in the fight to come.
    """
    fight, motives = advisor.fight, advisor.scenario.motives
    start = fight.start()
    since = Outlook.at(fight, start)

    def worths(who: int) -> dict[int, float]:
        side = Side.GRAPPLERS if who else Side.TARGET
        states = (fight.at_round(1, start.with_hp(who, hp).hp) for hp in range(start.hp[who] + 1))
        value = [values(advisor.outlook(state), motives, since)[side] for state in states]
        return {hp: value[hp] - value[hp - 1] for hp in range(1, len(value))}

    return tuple(map(worths, range(len(start.hp))))


def _situations(fight: Fight) -> list[tuple[str, Step, State]]:
    start, name = fight.start(), fight.setup.target.name
    found = [
        ("at the start", Step.GIVE_UP, start),
        ("before the attempt", Step.FREE_ATTACK, start),
        (f"if {name} wins the contest", Step.ESCAPE, start),
    ]
    if fight.setup.encounter.rounds > 1:
        held = fight.at_round(2, holders=start.standing)
        found += [(f"if {name} is held", step, held) for step in (Step.HOLDER, Step.BOOST)]
    return found


def _choices(advisor: FightAdvisor) -> tuple[Choice, ...]:
    fight, motives, choices = advisor.fight, advisor.scenario.motives, []
    since = Outlook.at(fight, fight.start())
    for when, step, round_start in _situations(fight):
        state = settle(fight.setup, round_start.go(step))
        if state.step is not step:  # the rules leave no choice there
            continue
        side, ((best, _),) = Side(str(fight.mover(state))), advisor.choices(state)
        outlooks = dict(advisor.options(state))
        worth = {move: values(outlook, motives, since)[side] for move, outlook in outlooks.items()}
        gaps = {move: gap if (gap := worth[best] - worth[move]) > TOLERANCE else 0.0 for move in worth}
        ranked = sorted(worth, key=lambda move: (move != best, gaps[move]))
        options = (
            Option(fight.words(state, move), chances(outlooks[move]), worth[move], gaps[move]) for move in ranked
        )
        choices.append(Choice(state.round, side.value, when, tuple(options)))
    return tuple(choices)
