"""A whole Bhakashal encounter: its odds, its first choices, and what an HP is worth in it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...rules import CHANCE, Move, Side
from ...rules.bhakashal.fight import Fight, State, Step
from ...rules.bhakashal.fight.steps import settle
from ...solver.answer import Basis, Option, Solution, plain, ranked, tidy
from ...solver.fight.exact.limits import cannot_solve, left_out
from ...solver.fight.exact.solved import SolvedFight
from ...solver.fight.rough import RoughHabits
from ...solver.fight.scripted import Scripted
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.playouts import WholeTurns, sample_outlook
from ...solver.progress import Progress, notices
from ...solver.scenario import BhakashalScenario
from ...solver.search import TooLarge
from .fight_advisor import FightAdvisor, fight_budget

FIGHTS = 500  # played for an estimate
_ESTIMATED = f"{FIGHTS} simulated fights, each choice made by looking one step ahead"
_SECONDS_TO_ESTIMATE = 10.0
_SIMPLE = (
    "it has simple effects, so every critical is Extra Damage, and there are no martial saves, no natural 1 or 20, and "
    "no blows at someone fleeing"
)


class Choice(NamedTuple):
    """A decision at everyone's starting HP, with its options ranked."""

    round: int
    side: Side
    when: str
    options: list[Option[Move]]


@dataclass(frozen=True, kw_only=True)
class FightAnswer(Solution):
    """What `solve` found for a Bhakashal encounter."""

    effects: str  # those that were solved or played
    hp_worth: tuple[dict[int, float], ...] = ()  # by fighter and HP total: what losing that HP would cost his side
    choices: tuple[Choice, ...] = ()

    def to_json(self) -> dict[str, Any]:
        found = super().to_json()
        found["house_rules"]["effects"] = self.effects
        choices = [each._asdict() | {"options": [*map(self.option_json, each.options)]} for each in self.choices]
        own = {"hp_worth": plain(self.hp_worth), "choices": choices}
        return found | {"pursuits": self.scenario.setup.encounter.pursuits, "effects": self.effects, **own}


def simply(scenario: BhakashalScenario) -> BhakashalScenario:
    """The scenario under simple effects: the game that is solved."""
    setup = scenario.setup
    return replace(scenario, setup=replace(setup, house_rules=replace(setup.house_rules, effects="simple")))


def advisor_to_solve(scenario: BhakashalScenario, exact: bool = False, estimate: bool = False) -> FightAdvisor:
    """One that is exact for simple effects, where that will do. Otherwise one for the fight as it is written."""
    setup = scenario.setup
    if exact and (parts := cannot_solve(setup)):
        raise TooLarge(f"there is no exact solver for a fight with {', '.join(parts)}. Leave out `exact`")
    will_do = exact or setup.format == 1 or setup.house_rules.effects == "simple" or not left_out(setup)
    if will_do and not (estimate or cannot_solve(setup)):
        advisor = FightAdvisor(simply(scenario), exact)
        if advisor.method().exact:
            return advisor
    return FightAdvisor(scenario)


def solve(
    scenario: BhakashalScenario, exact: bool = False, estimate: bool = False, progress: Progress | None = None
) -> FightAnswer:
    stopwatch, advisor = Stopwatch(), advisor_to_solve(scenario, exact, estimate)
    fight, motives, setup = advisor.fight, scenario.motives, scenario.setup
    since, effects = Outlook.at(fight, fight.start()), fight.setup.house_rules.effects
    if estimate or cannot_solve(setup) or not advisor.method().exact:
        policy = Scripted(advisor.game) if cannot_solve(setup) else WholeTurns(fight, RoughHabits(fight, motives).turn)
        sample = sample_outlook(fight, policy, FIGHTS, progress or notices("Estimating"), motives)
        basis = Basis(False, _ESTIMATED, sample.margin, left_out(setup) if effects == "simple" else ())
        return FightAnswer(
            scenario, sample.outlook, since, basis, stopwatch.seconds, within=sample.interval, effects=effects
        )
    advisor.prepare(progress or notices("Solving the whole fight"))
    basis = Basis(True, _SIMPLE, left_out=left_out(setup))
    found = FightAnswer(scenario, advisor.outlook(fight.start()), since, basis, stopwatch.seconds, effects=effects)
    return replace(found, gives_up=_gives_up(advisor), hp_worth=hp_worth(advisor), choices=_choices(advisor))


def simulate(scenario: BhakashalScenario, fights: int) -> Solution:
    """So many fights played by the advice, with the scenario's own effects."""
    stopwatch, advisor = Stopwatch(), FightAdvisor(scenario)
    fight = advisor.fight
    sample = sample_outlook(fight, WholeTurns(fight, advisor.turn), fights, motives=scenario.motives)
    method = f"{fights:,} fights played by the solver's advice, with {scenario.setup.house_rules.effects} effects"
    since, basis = Outlook.at(fight, fight.start()), Basis(False, method, sample.margin)
    gives_up = _gives_up(advisor)
    return Solution(
        scenario, sample.outlook, since, basis, stopwatch.seconds, within=sample.interval, gives_up=gives_up
    )


def solve_seconds(scenario: BhakashalScenario, exact: bool, estimate: bool, fights: int | None) -> float:
    """About how long `solve` would take, or `simulate` for so many `fights`, from the fight's size."""
    seconds = _SECONDS_TO_ESTIMATE
    if not (estimate or cannot_solve(scenario.setup)):
        work = SolvedFight(scenario.setup.fight(), scenario.motives).work()
        seconds = work.seconds if work.fits(fight_budget(scenario.setup.encounter.rounds, exact)) else seconds
    return seconds + (fights or 0) * 0.01


def _gives_up(advisor: FightAdvisor) -> bool:
    """Whether the grapplers leave before any die."""
    fight, state = advisor.fight, advisor.fight.start()
    while fight.mover(state) not in (CHANCE, None):
        ((move, _),) = advisor.choices(state)
        if move.verb == "give_up":
            return True
        state = fight.after(state, move)
    return False


def hp_worth(advisor: FightAdvisor) -> tuple[dict[int, float], ...]:
    """What each HP is worth to its owner's side as the fight starts, with everyone else unhurt.

    That is the HP itself, the wound if it takes him below half, and what it changes in the fight to come.
    """
    fight, motives = advisor.fight, advisor.scenario.motives
    start = fight.start()
    since = Outlook.at(fight, start)

    def worths(who: int) -> dict[int, float]:
        side = fight.setup.side_of(who)
        states = (fight.at_round(1, start.with_hp(who, hp).hp) for hp in range(start.hp[who] + 1))
        value = [advisor.outlook(state).value(side, motives[side], since) for state in states]
        return {hp: tidy(value[hp] - value[hp - 1]) for hp in range(1, len(value))}

    return tuple(map(worths, range(len(start.hp))))


def _situations(fight: Fight) -> list[tuple[str, Step, State]]:
    start, name = fight.start(), fight.setup.target.name
    found = [
        ("at the start", Step.GIVE_UP, start),
        ("before the attempt", Step.FREE_ATTACK, start),
        (f"if {name} wins the contest", Step.ESCAPE, start),
    ]
    if fight.setup.encounter.rounds > 1:
        held = fight.at_round(2, holders=fight.setup.first_to_roll(start.standing, start.standing))
        found += [(f"if {name} is held", step, held) for step in (Step.HOLDER, Step.BOOST)]
    return found


def _choices(advisor: FightAdvisor) -> tuple[Choice, ...]:
    fight, motives, choices = advisor.fight, advisor.scenario.motives, []
    since = Outlook.at(fight, fight.start())
    for when, step, round_start in _situations(fight):
        state = settle(fight.setup, round_start.go(step))
        if state.step is not step or len(advisor.game.moves(state)) < 2:  # the rules or a motive leave no choice
            continue
        side, ((best, _),) = Side(str(fight.mover(state))), advisor.choices(state)
        options = ranked(advisor.options(state), best, side, motives[side], since)
        worded = [option._replace(words=fight.words(state, option.move)) for option in options]
        choices.append(Choice(state.round, side, when, worded))
    return tuple(choices)
