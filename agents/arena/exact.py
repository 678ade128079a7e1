"""Exact scores: compiled for one contest, and by plain search for any other game that is small enough."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...rules import CHANCE, Move, Policy, Side
from ...solver.bidding.contest import SolvedContest
from ...solver.bidding.matchup import WHOLE, Record, matchup, seat_records
from ...solver.outlook import TOLERANCE, Outlook
from ...solver.play.bout import Bout
from ...solver.search import Search
from ..histories import ByHistory, Histories, History, InHistories
from ..registry import make_policy
from .figures import Score, scored

_NOTHING = (0.0,) * len(Record._fields)


def score_exactly(bouts: Sequence[Bout], agent: str | Callable[[Bout], Policy[Any]], *, exploit: bool = False) -> Score:
    """An agent's figures over `bouts`, from its name or from what makes its policy. `exploit` is the costly one."""
    seats = [
        records(bout, make_policy(agent, bout) if isinstance(agent, str) else agent(bout), exploit) for bout in bouts
    ]
    means = {side: np.mean([each[side] for each in seats], axis=0) for side in Side}
    figures = scored({side: fmean(bout.value(side) for bout in bouts) for side in Side}, means, exploit)
    return Score(**{name: each.mean for name, each in figures.items()})


def records(bout: Bout, policy: Policy[Any], exploit: bool, part: tuple[int, int] = WHOLE) -> dict[Side, Record]:
    """How `policy` does from each seat. Only a contest comes in parts."""
    if isinstance(policy, ByHistory):  # its game is small, so the first part is all of it
        whole = part[0] == 0
        return {side: _searched(bout, policy, side, exploit) if whole else Record(*_NOTHING) for side in Side}
    if bout.is_contest:
        return seat_records(cast(SolvedContest, bout.solution), policy, exploit=exploit, part=part)
    asked_once = _AskedOnce(policy)
    return {side: _searched(bout, asked_once, side, exploit) for side in Side}


class _AskedOnce:
    def __init__(self, policy: Policy[Any]) -> None:
        self._choices = cache(policy.choices)

    def choices(self, state: Any) -> Sequence[tuple[Move, float]]:
        return self._choices(state)


def pair_outlook(bout: Bout, policies: Mapping[Side, Policy[Any]]) -> Outlook:
    """How `bout` ends when each side follows its policy. A side that has none responds best."""
    if bout.is_contest and not any(isinstance(policy, ByHistory) for policy in policies.values()):
        return matchup(cast(SolvedContest, bout.solution), policies)
    search, start = _search(bout, policies)
    return search.outlook(start)


def _search(bout: Bout, policies: Mapping[Side, Policy[Any]]) -> tuple[Search[Any], Any]:
    """A search and its first state. It is over histories if a policy needs them, and otherwise over positions."""
    if not any(isinstance(policy, ByHistory) for policy in policies.values()):
        return Search(bout.game, bout.motives, policies), bout.start
    game = Histories(bout)
    return Search(game, bout.motives, {side: InHistories(each) for side, each in policies.items()}), game.start()


def tallies(bout: Bout, state: Any, choices: Sequence[tuple[Move, float]]) -> NDArray[np.float64]:
    """What one decision adds to a `Record`, with its regret taken off the value."""
    values = bout.action_values(state)
    gaps = {move: max(values.values()) - value for move, value in values.items()}
    if max(gaps.values()) <= TOLERANCE:
        return np.zeros(len(Record._fields))
    regret = sum(chance * gaps[move] for move, chance in choices)
    best = sum(chance for move, chance in choices if gaps[move] <= TOLERANCE)
    urgent = gaps[bout.game.moves(state)[0]] > TOLERANCE  # not acting comes first
    return np.array(Record(-regret, 1, best, urgent, urgent * best, urgent * regret, 0))


def _searched(bout: Bout, policy: Policy[Any], side: Side, exploit: bool) -> Record:
    search, start = _search(bout, {side: policy, side.other: bout.solution})
    game, policies, value = search.game, search.fixed, bout.worth(search.outlook(start), side)
    visits, total = defaultdict(float, {start: 1.0}), np.zeros(len(Record._fields))
    for state in reversed(search.solved):  # each was solved after all that follow it
        mover, here = game.mover(state), visits.pop(state, 0.0)
        if mover is CHANCE:
            for roll, chance in game.chances(state):
                visits[game.after_roll(state, roll)] += here * chance
        elif mover is not None:
            choices = policies[mover].choices(state)
            for move, chance in choices:
                visits[game.after(state, move)] += here * chance
            if mover is side:
                total += here * tallies(bout, state.position if isinstance(state, History) else state, choices)
    exploited = bout.worth(pair_outlook(bout, {side: policy}), side) if exploit else 0.0
    return Record(*total.tolist())._replace(value=value, exploited=exploited)
