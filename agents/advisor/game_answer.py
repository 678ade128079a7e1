"""A whole fight in any system: its odds, how it ends, and what each side does."""

import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from ...rules import Move, Result, Side
from ...rules.systems import system_of, words_for
from ...solver.answer import Option, Solution, plain, ranked, tidy
from ...solver.outlook import Outlook
from ...solver.playouts import Round
from ...solver.progress import Progress, notices
from ...solver.scenario import AnyScenario
from .advisor import Advisor
from .game_valuers import Practised, Searched

_PRACTISED = "many fights, played as both sides learned by practice. Best play may lie outside their margin"


class Decision(NamedTuple):
    """A side's first choice, with its options ranked."""

    side: Side
    position: str
    chance: float  # that it comes up
    options: list[Option[Move]]


@dataclass(frozen=True)
class Choice:
    """A move that a side makes in a round, and how often."""

    side: str
    move: str
    times: float  # how often it is made in its round, on average


@dataclass(frozen=True)
class RoundSummary:
    """What the sides do in one round, and the odds when it ends."""

    round: int
    p: dict[str, float]  # how things stand when it ends
    choices: tuple[Choice, ...]


@dataclass(frozen=True, kw_only=True)
class GameAnswer(Solution):
    """What `solve` found for a fight in any system.

    `by_round` and `expected_rounds` are known only for a game whose rounds are alike.
    """

    ends: list[tuple[Any, float]]  # each last state, with its chance
    endings: dict[str, float]  # by reason
    opening: tuple[Decision, ...]
    by_round: tuple[RoundSummary, ...]
    expected_rounds: float | None

    def to_json(self) -> dict[str, Any]:
        opening = [each._asdict() | {"options": [*map(self.option_json, each.options)]} for each in self.opening]
        own = {key: getattr(self, key) for key in ("endings", "by_round", "expected_rounds")}
        return super().to_json() | dict(plain({**own, "opening": opening}))


def solve(
    scenario: AnyScenario, exact: bool = False, estimate: bool = False, progress: Progress | None = None
) -> GameAnswer:
    """How a fight in any system ends under best play, exactly or as an estimate."""
    return answer_of(Advisor(scenario, exact, estimate=estimate), time.perf_counter(), progress)


def answer_of(advisor: Advisor, started: float, progress: Progress | None) -> GameAnswer:
    """The whole fight's answer from this advisor. Its time is counted from `started`."""
    scenario, game = advisor.scenario, advisor.game
    alike, valuer = system_of(scenario.setup).alike_rounds, cast(Searched | Practised, advisor.valuer())
    course, sample = valuer.course(alike, progress or notices("Too large to solve exactly. Estimating"))
    outlook, basis = sample.outlook if sample else advisor.outlook(game.start()), advisor.method()
    if sample:
        basis = basis._replace(method=_PRACTISED, margin=sample.margin)
    seconds = time.perf_counter() - started
    endings: defaultdict[str, float] = defaultdict(float)
    for state, chance in course[-1].ends:
        endings[game.ending(state).reason] += chance
    return GameAnswer(
        scenario,
        outlook,
        Outlook.at(game, game.start()),
        basis,
        seconds,
        within=sample and sample.interval,
        ends=course[-1].ends,
        endings=dict(sorted(endings.items(), key=lambda pair: -pair[1])),
        opening=_opening(advisor, course[0]),
        by_round=tuple(_round(advisor, number, each) for number, each in enumerate(course, start=1)) if alike else (),
        expected_rounds=sum(each.played for each in course) if alike else None,
    )


def _round(advisor: Advisor, number: int, played: Round[Any]) -> RoundSummary:
    game, p, words = advisor.game, dict.fromkeys(Result, 0.0), words_for(advisor.scenario.setup)
    for state, chance in played.ends:
        p[game.ending(state).result] += chance
    times: defaultdict[tuple[str, str], float] = defaultdict(float)
    for state, move, chance in played.moves:
        times[str(game.mover(state)), words.move(state, move)] += chance
    choices = sorted((Choice(*key, often) for key, often in times.items()), key=lambda each: (each.side, -each.times))
    names = advisor.scenario.setup.RESULT_NAMES
    return RoundSummary(number, {names[result]: min(1.0, tidy(p[result])) for result in Result}, tuple(choices))


def _opening(advisor: Advisor, first: Round[Any]) -> tuple[Decision, ...]:
    """For each side, the likeliest position in which it chooses; the earliest, among equals."""
    game, decisions, words = advisor.game, [], words_for(advisor.scenario.setup)
    since = Outlook.at(game, game.start())
    for side in (Side.GRAPPLERS, Side.TARGET):
        if own := [made for made in first.moves if game.mover(made[0]) is side]:
            state, best, chance = max(own, key=lambda made: round(made[2], 9))
            options = ranked(advisor.options(state), best, side, advisor.scenario.motives[side], since)
            worded = [option._replace(words=words.move(state, option.move)) for option in options]
            decisions.append(Decision(side, game.describe(state), min(1.0, chance), worded))
    return tuple(decisions)
