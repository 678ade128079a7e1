"""The arena's jobs. Each is given `setting`, which says what is played and how agents are found from their names."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice, product
from statistics import fmean
from typing import Any, TypedDict

import numpy as np

from ...cache import digest
from ...rules import Policy, Side
from ...solver.bidding.matchup import Record
from ...solver.bidding.opponents import fixed_opponent
from ...solver.play.bout import Bout
from ...solver.play.episode import one_of
from ...solver.play.policies import NamedAgent, Remembering
from ...solver.play.tasks import Task, get_task, scenario_task
from ..histories import MOST_HISTORIES, ByHistory, few_histories
from ..registry import EXACT, load_agent
from ..user_agents import AgentFailed, TooSlow, time_limited
from .draws import seeded
from .exact import pair_outlook, records, tallies
from .fight_response import exploited
from .matches import play_match

DRAWS = "it draws random numbers, so it was sampled. Return probabilities for exact figures"
UNSTEADY = (
    "it answers one position in different ways, so it was sampled. Return probabilities for exact figures, or if it "
    "has memory, give it new_game()"
)
_BY_HISTORY = f"it may depend on the history, and this game has over {MOST_HISTORIES:,} of those, so it was sampled"
_HAS_MEMORY = "it has memory, so it was sampled"
_NEEDS_NEW_GAME = (
    "it has reset() and its answers depend on earlier ones, so it seems to have memory. Give it new_game(), which "
    "returns a new function of an observation and a mask for each game"
)
_WHOLE_TRIAL_GAMES = 3
_TRIAL_GAMES = 200
_TRIAL_POSITIONS = 500
_TRIAL_REPEATS = 4

LIVE: dict[str, NamedAgent] = {}  # agents given as objects, whose jobs run in the arena's own process
TOO_SLOW: list[TooSlow] = []  # met in this process, so that an agent's other jobs needn't wait as long again


class Setting(TypedDict):
    """What a worker process needs to rebuild the task and load the agents."""

    task: str | dict[str, Any]  # a task's name, or the arguments of `scenario_task`
    folder: str  # where a user's agents are
    unmasked: bool
    time_limit: float


def task_of(setting: Setting) -> Task:
    """The task that a setting names."""
    return _task(json.dumps(setting["task"]))


@lru_cache(maxsize=2)
def _task(text: str) -> Task:
    task = json.loads(text)
    return get_task(task) if isinstance(task, str) else scenario_task(**task)


@contextmanager
def _agents(setting: Setting, names: list[str], luck: str = "", exact: bool = False) -> Iterator[list[NamedAgent]]:
    """The agents, within the time limit and with their generators seeded. `exact` figures allow no draws."""
    if known := next((error for error in TOO_SLOW for name in names if str(error).startswith(f"{name}: ")), None):
        raise known
    try:
        with time_limited(setting["time_limit"]), ExitStack() as stack:
            agents = [
                LIVE.get(name) or load_agent(name, setting["folder"], unmasked=setting["unmasked"]) for name in names
            ]
            own, bout = [agent for agent in agents if agent.own_code], task_of(setting).bouts[0]
            for agent in own:  # its first answer may load a model, and with it torch
                _some_answers(agent.policy(bout), bout, 1)
            drew = stack.enter_context(seeded(luck, [agent.source for agent in own])) if own else bool
            yield agents
            if exact and drew():
                raise AgentFailed(DRAWS)
    except TooSlow as error:
        TOO_SLOW.append(error)
        raise


def _some_answers(policy: Policy[Any], bout: Bout, most: int, order: int = 0) -> list[Any]:
    """Its choices at up to `most` positions, or if it must follow a game, in a few games against random play.

    Positions are asked in another `order` each time, which shows up an agent that remembers the last one.
    """
    if not isinstance(policy, Remembering | ByHistory):
        states = _positions(bout)[:most]
        found = {state: policy.choices(state) for state in random.Random(order).sample(states, len(states))}
        return [found[state] for state in states]
    answers: list[Any] = []
    for number, side in islice(product(range(_WHOLE_TRIAL_GAMES), Side), most):
        policies = {side: policy, side.other: fixed_opponent("random").policy(bout.solved)}
        play_match(bout, policies, f"trial {number}", lambda _, __, choices: answers.append(choices))
    return answers


@lru_cache(maxsize=2)
def _positions(bout: Bout) -> list[Any]:
    """Some choices that random play comes to."""
    wanderer = fixed_opponent("random").policy(bout.solved)
    met: dict[Any, None] = {}
    for number in range(_TRIAL_GAMES):
        play_match(bout, dict.fromkeys(Side, wanderer), f"trial {number}", lambda _, state, __: met.setdefault(state))
        if len(met) > _TRIAL_REPEATS * _TRIAL_POSITIONS:
            break
    return [state for state in met if len(bout.game.moves(state)) > 1][:_TRIAL_POSITIONS]


def optimum(setting: Setting) -> dict[Side, float]:
    """Each side's value under best play: none, if that can't be found exactly."""
    task = task_of(setting)
    return {side: task.value(side) for side in Side} if task.bouts[0].solvable else {}


def trial(setting: Setting, agent: str) -> dict[str, Any]:
    """Why an agent's figures can't be exact, if they can't, or else a hash of some of its answers."""
    bouts = task_of(setting).bouts
    with _agents(setting, [agent], "trial") as (tried,):
        policy = tried.policy(bouts[0])
        with seeded("trial", [tried.source]) as drew:
            answers = {repr(_some_answers(policy, bouts[0], _TRIAL_POSITIONS, n)) for n in range(_TRIAL_REPEATS)}
            sampled = UNSTEADY if len(answers) > 1 else DRAWS if drew() else None
            if isinstance(policy, Remembering):
                sampled = _HAS_MEMORY
            elif isinstance(policy, ByHistory) and not policy.weighable:
                sampled = "a bot gives one move at a time, so it was sampled"
            elif isinstance(policy, ByHistory) and not all(map(few_histories, bouts)):
                sampled = _BY_HISTORY
            elif sampled and not drew() and hasattr(tried.source, "reset"):
                raise AgentFailed(_NEEDS_NEW_GAME)
    return {"sampled": sampled, "answers": digest(*answers) if len(answers) == 1 else sampled}


def score_part(setting: Setting, agent: str, bout: int, part: list[int], exploit: bool) -> dict[Side, Record]:
    """An agent's record from each seat, on one share of a bout's rolls."""
    played = task_of(setting).bouts[bout]
    with _agents(setting, [agent], exact=True) as (scored,):
        return records(played, scored.policy(played), exploit, (part[0], part[1]))


def respond_exactly(setting: Setting, agent: str, side: str) -> float:
    """What an agent gets from one seat of a whole fight, against a best response."""
    with _agents(setting, [agent], exact=True) as (scored,):
        return exploited(task_of(setting).bout, scored, Side(side))


def respond_by_training(setting: Setting, agent: str, steps: int, seed: int, games: int) -> list[Any]:
    """By game: what an agent gets over both seats against a network trained to beat it, and half of the stake."""
    from ..training.response import trained_response

    task = task_of(setting)
    with _agents(setting, [agent], f"response {seed}") as (scored,):
        responder = load_agent(trained_response(task.bouts, scored, steps, seed))
        seatings = [
            _games(task, seated, f"response {seed}", range(games))
            for seated in ([scored, responder], [responder, scored])
        ]
    stakes = [_bout_of(task, f"response {seed}", number).motives.target.stake for number in range(games)]
    return [((one[0][0] + other[1][0]) / 2, stake / 2) for one, other, stake in zip(*seatings, stakes, strict=True)]


def pair_values(setting: Setting, seated: list[str]) -> list[float]:
    """Each side's exact value, with the agents `seated` target first."""
    with _agents(setting, seated, exact=True) as agents:
        outlooks = [(bout, pair_outlook(bout, _policies(agents, bout))) for bout in task_of(setting).bouts]
    return [fmean(bout.worth(outlook, side) for bout, outlook in outlooks) for side in Side]


def play_games(setting: Setting, seated: list[str], seed: int, first: int, count: int, judge: bool) -> list[Any]:
    """For each game and each side: its value, and if asked to `judge`, its `Record` of regret against best play."""
    judged = [side for side, rival in zip(Side, seated[::-1], strict=True) if rival == EXACT and judge]
    with _agents(setting, seated, f"{seed} {first}") as agents:
        return _games(task_of(setting), agents, str(seed), range(first, first + count), judged)


def _bout_of(task: Task, luck: str, number: int) -> Bout:
    return one_of(task.bouts, random.Random(f"{luck} {number}"))


def _games(task: Task, seated: list[NamedAgent], luck: str, numbers: range, judged: Any = ()) -> list[Any]:
    bouts, by_bout = task.bouts, defaultdict(list)
    for number in numbers:
        by_bout[_bout_of(task, luck, number)].append(number)
    games: dict[int, Any] = {}
    for shared, own in by_bout.items():
        # Of many contests, a copy: its tables are then let go.
        bout = Bout(shared.scenario, shared.engine) if len(bouts) > 1 and shared.is_contest else shared
        policies = _policies(seated, bout)
        games |= {number: _game(bout, policies, judged, f"{luck} {number}") for number in own}
    return [games[number] for number in numbers]


def _game(bout: Bout, policies: dict[Side, Policy[Any]], judged: list[Side], luck: str) -> list[list[float]]:
    totals = {side: np.zeros(len(Record._fields)) for side in judged}

    def watch(side: Side, state: Any, choices: Any) -> None:
        if side in totals and len(bout.game.moves(state)) > 1:
            totals[side] += tallies(bout, state, choices)

    outlook = play_match(bout, policies, luck, watch)
    return [[bout.worth(outlook, side), *totals.get(side, ())] for side in Side]


def _policies(seated: list[NamedAgent], bout: Bout) -> dict[Side, Policy[Any]]:
    return {side: agent.policy(bout) for side, agent in zip(Side, seated, strict=True)}
