"""The arena's jobs. Tasks and agents reach a worker by name, and `folder` is where a user's agents are."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import numpy as np

from ...bouts.bout import Bout
from ...bouts.tasks import get_task
from ...rules import Policy, Side
from ...solver.bidding.matchup import Record
from ...solver.bidding.opponents import fixed_opponent
from ..jobs.job import digest
from ..registry import EXACT, load_agent
from .exact import pair_outlook, records, tallies
from .matches import play_match

_TRIAL_GAMES = 200
_TRIAL_POSITIONS = 500
_TRIAL_REPEATS = 4


def optimum(task: str) -> dict[Side, float]:
    """Each side's value under best play."""
    return {side: get_task(task).value(side) for side in Side}


def trial(task: str, agent: str, folder: str) -> dict[str, Any]:
    """Whether an agent answers a position the same way each time, and a hash of those answers."""
    bout = get_task(task).bouts[0]
    policy, wanderer = load_agent(agent, folder).policy(bout), fixed_opponent("random").policy(bout.solved)
    met: dict[Any, None] = {}
    for number in range(_TRIAL_GAMES):
        play_match(bout, dict.fromkeys(Side, wanderer), f"trial {number}", lambda _, state, __: met.setdefault(state))
    states = [state for state in met if len(bout.game.moves(state)) > 1][:_TRIAL_POSITIONS]
    with _seeded("trial"):
        answers = {repr([policy.choices(state) for state in states]) for _ in range(_TRIAL_REPEATS)}
    return {"steady": len(answers) == 1, "answers": digest(answers.pop().encode()) if len(answers) == 1 else ""}


def score_part(task: str, agent: str, folder: str, bout: int, part: list[int], exploit: bool) -> dict[Side, Record]:
    played = get_task(task).bouts[bout]
    return records(played, load_agent(agent, folder).policy(played), exploit, (part[0], part[1]))


def pair_values(task: str, seated: list[str], folder: str) -> list[float]:
    """Each side's exact value, with the agents `seated` target first."""
    outlooks = [(bout, pair_outlook(bout, _policies(seated, folder, bout))) for bout in get_task(task).bouts]
    return [fmean(bout.worth(outlook, side) for bout, outlook in outlooks) for side in Side]


def play_games(task: str, seated: list[str], folder: str, seed: int, first: int, count: int) -> list[Any]:
    """For each game and each side: its value, and against best play its `Record` of regret too."""
    bouts, by_bout = get_task(task).bouts, defaultdict(list)
    for number in range(first, first + count):
        by_bout[int(random.Random(f"{seed} {number}").random() * len(bouts))].append(number)
    games: dict[int, Any] = {}
    with _seeded(f"{seed} {first}"):
        for place, numbers in by_bout.items():
            # Of many rosters, a copy: its tables are then let go.
            bout = Bout(bouts[place].scenario, bouts[place].engine) if len(bouts) > 1 else bouts[0]
            policies = _policies(seated, folder, bout)
            judged = [side for side, rival in zip(Side, seated[::-1], strict=True) if rival == EXACT and not bout.full]
            games |= {number: _game(bout, policies, judged, f"{seed} {number}") for number in numbers}
    return [games[number] for number in sorted(games)]


def _game(bout: Bout, policies: dict[Side, Policy[Any]], judged: list[Side], luck: str) -> list[list[float]]:
    totals = {side: np.zeros(len(Record._fields)) for side in judged}

    def watch(side: Side, state: Any, choices: Any) -> None:
        if side in totals and len(bout.game.moves(state)) > 1:
            totals[side] += tallies(bout, state, choices)

    outlook = play_match(bout, policies, luck, watch)
    return [[bout.worth(outlook, side), *totals.get(side, ())] for side in Side]


def _policies(seated: list[str], folder: str, bout: Bout) -> dict[Side, Policy[Any]]:
    return {side: load_agent(name, folder).policy(bout) for side, name in zip(Side, seated, strict=True)}


@contextmanager
def _seeded(luck: str) -> Iterator[None]:
    """Fix the generators that an agent is likely to draw its own moves from."""
    pythons, numpys = random.getstate(), np.random.get_state()
    random.seed(luck)
    np.random.seed(random.getrandbits(32))
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
