"""A whole Bhakashal encounter: its odds, its first choices, and what an HP is worth in it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from ...rules import CHANCE, Move, Policy, Side
from ...rules.bhakashal import Contest
from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.bhakashal.fight import Fight, Position, Step
from ...solver.answer import Basis, Option, Solution, plain, ranked, tidy
from ...solver.bidding.table import table_work
from ...solver.budget import ADVICE_BUDGET
from ...solver.fight.exact.limits import left_out
from ...solver.fight.exact.solved import SolvedFight
from ...solver.kernels.compiled import Stopwatch
from ...solver.outlook import Outlook
from ...solver.progress import Progress, notices
from ...solver.scenario import BhakashalScenario
from ...solver.search import TooLarge
from ...solver.solved import SolvedGame
from .advisor import Advisor

_SECONDS_TO_ESTIMATE, _SECONDS_A_FIGHT = 2.0, 0.002
_HIGH_ROLL, _FOR_A_HIGH_ROLL = 16, ADVICE_BUDGET.part(0.25)  # past that, many perfect fights take too long
_SIMPLE = "it has simple effects, so every critical is Extra Damage"
_FULL_EFFECTS = ("critical effects", "martial saves", "natural 1s and 20s", "blows at someone fleeing")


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
    hp_worth: tuple[dict[int, float], ...]  # by fighter and HP total: what losing that HP would cost his side
    choices: tuple[Choice, ...]

    def to_json(self) -> dict[str, Any]:
        found = super().to_json()
        found["house_rules"]["effects"] = self.effects
        choices = [each._asdict() | {"options": [*map(self.option_json, each.options)]} for each in self.choices]
        own = {"hp_worth": plain(self.hp_worth), "choices": choices}
        return found | {"pursuits": self.scenario.setup.encounter.pursuits, "effects": self.effects, **own}


def advisor_to_solve(scenario: BhakashalScenario, exact: bool = False, estimate: bool = False) -> Advisor:
    """An advisor for the fight as it is written; or with `exact`, for that fight under simple effects."""
    if exact:
        rules = replace(scenario.setup.house_rules, effects="simple")
        scenario = replace(scenario, setup=replace(scenario.setup, house_rules=rules))
    return Advisor(scenario, exact, wait=True, estimate=estimate)


def solve(
    scenario: BhakashalScenario, exact: bool = False, estimate: bool = False, progress: Progress | None = None
) -> FightAnswer:
    """How a Bhakashal fight ends under best play, with its costs and first choices."""
    return answer_of(scenario, advisor_to_solve(scenario, exact, estimate), progress)


def answer_of(scenario: BhakashalScenario, advisor: Advisor, progress: Progress | None = None) -> FightAnswer:
    """The whole fight's answer, from an advisor that is already made."""
    stopwatch, fight, within = Stopwatch(), advisor.bhakashal.fight, None
    if advisor.method().exact:
        advisor.prepare(progress or notices("Solving the whole fight"))
        dropped = _FULL_EFFECTS * (scenario.setup.house_rules.effects == "full") + left_out(scenario.setup)
        outlook, basis = advisor.outlook(fight.start()), Basis(True, _SIMPLE, left_out=dropped)
    else:
        (outlook, within), basis = advisor.bhakashal.played_out(progress or notices("Estimating the whole fight"))
    return FightAnswer(
        scenario,
        outlook,
        Outlook.at(fight, fight.start()),
        basis,
        stopwatch.seconds,
        within=within,
        gives_up=gives_up(advisor),
        effects=fight.setup.house_rules.effects,
        hp_worth=_hp_worth(advisor),
        choices=_choices(advisor),
    )


def simulate(scenario: BhakashalScenario, fights: int) -> Solution:
    """The answer from so many fights played by the advice, with the scenario's own effects."""
    stopwatch, advisor = Stopwatch(), Advisor(scenario, estimate=True)
    (outlook, within), basis = advisor.bhakashal.played_out(fights=fights)
    since = Outlook.at(advisor.fight, advisor.fight.start())
    return Solution(scenario, outlook, since, basis, stopwatch.seconds, within=within, gives_up=gives_up(advisor))


def solve_seconds(scenario: BhakashalScenario, exact: bool, estimate: bool, fights: int | None) -> float:
    """About how long `solve` would take, or `simulate` for so many `fights`, from the fight's size."""
    if fights:
        return fights * _SECONDS_A_FIGHT
    with suppress(TooLarge):
        if isinstance(tables := advisor_to_solve(scenario, exact, estimate).valuer(), SolvedFight):
            return tables.work().seconds
    return _SECONDS_TO_ESTIMATE


def quick_player(advisor: Advisor) -> tuple[Policy[Position], Basis]:
    """The best play for both sides that is quick enough for many fights, and whose play that is."""
    setup = advisor.scenario.setup
    if advisor.method().exact:
        scores = tuple(_HIGH_ROLL + bonus for bonus in setup.bonuses(setup.hp))
        high = Bidding(scores, setup.hp, (0,) * len(scores), Side.TARGET, Stage.SPENDING, False)
        if table_work(SolvedGame(Contest(setup), advisor.scenario.motives), high).fits(_FOR_A_HIGH_ROLL):
            return advisor, Basis(True, "best play")
    return Advisor(advisor.scenario, estimate=True), Basis(False, "a learned evaluator")


def gives_up(advisor: Advisor) -> bool:
    """Whether the grapplers leave before any die."""
    fight, state = advisor.fight, advisor.fight.start()
    while fight.mover(state) not in (CHANCE, None):
        ((move, _),) = advisor.choices(state)
        if move.verb == "give_up":
            return True
        state = fight.after(state, move)
    return False


def _hp_worth(advisor: Advisor) -> tuple[dict[int, float], ...]:
    """What each HP is worth to its owner's side as the fight starts, with everyone else unhurt.

    That is the HP itself, the wound if it takes him below half, and what it changes in the fight to come. It
    rests on no playouts, whose luck would be larger than the differences. An HP that he would be better without is
    worth nothing, since he could throw it away.
    """
    fight, motives = advisor.bhakashal.fight, advisor.scenario.motives
    start = fight.start()
    since = Outlook.at(fight, start)

    @cache
    def worths(who: int) -> dict[int, float]:
        side = fight.setup.side_of(who)
        states = (fight.start((*start.hp[:who], hp, *start.hp[who + 1 :])) for hp in range(start.hp[who] + 1))
        values = (advisor.valuer().outlook(state).value(side, motives[side], since) for state in states)
        value = list(accumulate(values, max))
        return {hp: tidy(value[hp] - value[hp - 1]) for hp in range(1, len(value))}

    # Alike fighters are weighed once, unless only one of them has room to roll.
    rolling = fight.setup.first_to_roll(start.standing)
    kinds = [
        (replace(fighter, name=""), fight.setup.side_of(who), who in rolling)
        for who, fighter in enumerate(fight.setup.fighters)
    ]
    return tuple(dict(worths(kinds.index(kind))) for kind in kinds)


def _situations(fight: Fight) -> list[tuple[str, Step, Position]]:
    start, name = fight.start(), fight.setup.target.name
    if start.held:
        return [("at the start", step, start) for step in (Step.HOLDER, Step.BOOST)]
    found = [
        ("at the start", Step.GIVE_UP, start),
        ("before the attempt", Step.FREE_ATTACK, start),
        (f"if {name} wins the contest", Step.ESCAPE, start),
    ]
    if fight.setup.encounter.rounds > 1:
        held = fight.at_round(2, holders=fight.setup.first_to_roll(start.standing))
        found += [(f"if {name} is held", step, held) for step in (Step.HOLDER, Step.BOOST)]
    return found


def _choices(advisor: Advisor) -> tuple[Choice, ...]:
    fight, motives, choices = advisor.bhakashal.fight, advisor.scenario.motives, []
    since = Outlook.at(fight, fight.start())
    for when, step, round_start in _situations(fight):
        state = fight.at_step(round_start, step)
        if state.step is not step or len(advisor.game.moves(state)) < 2:  # the rules or a motive leave no choice
            continue
        side, ((best, _),) = Side(str(fight.mover(state))), advisor.choices(state)
        options = ranked(advisor.options(state), best, side, motives[side], since)
        worded = [option._replace(words=fight.words(state, option.move)) for option in options]
        choices.append(Choice(state.round, side, when, worded))
    return tuple(choices)
