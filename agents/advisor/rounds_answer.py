"""What best play comes to in any game of alike rounds: the part of an answer that swarms and mecha share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ...files.scenario import ScenarioSource, change_scenario, load_scenario
from ...rules import BadInput, Result, Side
from ...rules.systems import Setup, words_for
from ...solver.outlook import Outlook
from ...solver.rounds.graph import EXACT_BUDGET, OverBudget
from ...solver.rounds.search import Round, RoundSearch
from ...solver.scenario import AnyScenario
from ...solver.search import TooLarge


@dataclass(frozen=True)
class Option:
    move: str
    p: dict[str, float]
    value: float  # to the side that chooses
    gap: float  # what it gives away against the best


@dataclass(frozen=True)
class Decision:
    """A choice in the first round, with its options ranked."""

    side: str
    position: str
    chance: float  # that it comes up
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Choice:
    side: str
    move: str
    times: float  # how often it is made in its round, on average


@dataclass(frozen=True)
class RoundSummary:
    round: int
    p: dict[str, float]  # how things stand when it ends
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Answer:
    """`p` is by the system's own names for the results; `value` and `hp_lost` are by side."""

    scenario: AnyScenario
    p: dict[str, float]
    value: dict[str, float]
    hp_lost: dict[str, float]
    exact: bool
    seconds: float

    def to_json(self) -> dict[str, Any]:
        plain = asdict(self)
        scenario = plain.pop("scenario")
        assumed = {"motives": scenario["motives"], "house_rules": scenario["setup"]["house_rules"]}
        return {"system": self.scenario.system, **_listed(plain), **assumed}


@dataclass(frozen=True)
class BestPlay(Answer):
    rounds: int
    expected_rounds: float  # how many of them are played
    endings: dict[str, float]  # by reason
    opening: tuple[Decision, ...]  # each side's first choice
    by_round: tuple[RoundSummary, ...]


def scenario_for(system: str, source: ScenarioSource, rounds: int | None = None) -> AnyScenario:
    scenario = load_scenario(source)
    if scenario.system != system:
        raise BadInput(f"this needs a {system} scenario, not a {scenario.system} one")
    return scenario if rounds is None else change_scenario(scenario, {"encounter.rounds": rounds})


def too_large(error: OverBudget, smaller: str) -> TooLarge:
    """The refusal, with what to try instead."""
    ways = [f"--rounds {error.rounds_that_fit}, which fits"] if error.rounds_that_fit else []
    if error.budget < EXACT_BUDGET:
        ways.append("--exact, which works for longer")
    return TooLarge(f"{error}. Try {'; or '.join([*ways, smaller])}")


def named(setup: Setup, p: Mapping[Result, float]) -> dict[str, float]:
    """Chances by the system's names, the grapplers' win first."""
    return {setup.RESULT_NAMES[result]: min(1.0, p[result]) for result in reversed(Result)}


def summary(scenario: AnyScenario, search: RoundSearch[Any], course: Sequence[Round[Any]]) -> dict[str, Any]:
    """The fields of a `BestPlay` that come from the search."""
    game = search.game
    outlook, mark = search.outlook(game.start()), Outlook.at(game, game.start())
    endings: defaultdict[str, float] = defaultdict(float)
    for state, chance in course[-1].ends:
        endings[game.ending(state).reason] += chance
    return {
        "scenario": scenario,
        "p": named(scenario.setup, outlook.p),
        "value": {side.value: _tidy(outlook.value(side, scenario.motives[side], mark)) for side in Side},
        "hp_lost": {side.value: _tidy(outlook.hp_lost(side, mark)) for side in Side},
        "rounds": game.rounds,
        "expected_rounds": sum(each.played for each in course),
        "endings": dict(sorted(endings.items(), key=lambda pair: -pair[1])),
        "opening": _opening(scenario, search, course[0]),
        "by_round": tuple(_round(scenario, search, number, each) for number, each in enumerate(course, start=1)),
    }


def _round(scenario: AnyScenario, search: RoundSearch[Any], number: int, played: Round[Any]) -> RoundSummary:
    game, p = search.game, dict.fromkeys(Result, 0.0)
    for state, chance in played.ends:
        p[game.ending(state).result] += chance
    times: defaultdict[tuple[str, str], float] = defaultdict(float)
    for state, move, chance in played.moves:
        times[str(game.mover(state)), words_for(scenario.setup, game).move(state, move)] += chance
    choices = sorted((Choice(*key, often) for key, often in times.items()), key=lambda each: (each.side, -each.times))
    return RoundSummary(number, named(scenario.setup, p), tuple(choices))


def _opening(scenario: AnyScenario, search: RoundSearch[Any], first: Round[Any]) -> tuple[Decision, ...]:
    """For each side, the likeliest position in which it chooses; the earliest, among equals."""
    game, decisions = search.game, []
    mark = Outlook.at(game, game.start())
    for side in (Side.GRAPPLERS, Side.TARGET):
        own = [made for made in first.moves if game.mover(made[0]) is side]
        if not own:
            continue
        state, best, chance = max(own, key=lambda made: round(made[2], 9))
        outlooks = {move: search.outlook(game.after(state, move)) for move in game.moves(state)}
        values = {move: outlook.value(side, scenario.motives[side], mark) for move, outlook in outlooks.items()}
        options = tuple(
            Option(
                words_for(scenario.setup, game).move(state, move),
                named(scenario.setup, outlooks[move].p),
                _tidy(values[move]),
                _tidy(values[best] - values[move]),
            )
            for move in sorted(values, key=lambda move: (move != best, -values[move]))
        )
        decisions.append(Decision(side.value, game.describe(state), min(1.0, chance), options))
    return tuple(decisions)


def _tidy(hp: float) -> float:
    """Rounding leaves specks where the true figure is 0."""
    return hp if abs(hp) > 1e-9 else 0.0


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(entry) for key, entry in value.items()}
    return [_listed(entry) for entry in value] if isinstance(value, tuple) else value
