"""Any policies in one contest, weighed exactly over every roll."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...rules import Side
from ..budget import EXACT_BUDGET, Work
from ..outlook import ANY_MARK, Outlook
from ..search import TooLarge
from .batch import Player
from .contest import SolvedContest
from .endings import Floats, Ints
from .lattice import graph_work, make_lattice
from .policy_graph import FIELDS, Players, PolicyGraph, by_reach

WHOLE = (0, 1)


class Record(NamedTuple):
    """What a policy does from one seat, on average over the dice. The records of a contest's parts add up."""

    value: float  # against best play, in which the rest are counted too
    decisions: float  # the real ones
    best_moves: float
    urgent: float  # decisions where passing is wrong
    urgent_best_moves: float
    urgent_regret: float
    exploited: float  # the value against a best response; 0 if that was not asked for


def matchup(contest: SolvedContest, players: Players) -> Outlook:
    """The outlook before the dice when each side follows its policy. A side that has none responds best."""
    total = np.zeros(len(FIELDS))
    for graph, roots, chances, short in _rolls(contest, list(players.values()), WHOLE):
        graph.trace(roots, players, short)
        graph.back_up()
        total += chances @ graph.expected(roots)
    return Outlook(*total.tolist())


def seat_records(
    contest: SolvedContest, policy: Player, *, exploit: bool = True, part: tuple[int, int] = WHOLE
) -> dict[Side, Record]:
    """How `policy` does from each seat. With `part` as (i, n), it covers only the i-th of n shares of the rolls."""
    motives, start = contest.game.motives, Outlook.at(contest.game, contest.game.start())
    values: dict[Side, Any] = {side: Outlook(*FIELDS).value(side, motives[side], ANY_MARK) for side in Side}
    totals = {side: np.zeros(len(Record._fields)) for side in Side}
    for graph, roots, chances, short in _rolls(contest, [policy], part):
        for side, total in totals.items():
            at_start = chances.sum() * ANY_MARK.value(side, motives[side], start)
            graph.trace(roots, {side: policy, side.other: contest}, short)
            graph.back_up(values[side][None], judged=side)
            total[:-1] += chances @ graph.expected(roots)
            total[0] += at_start
            if exploit:
                graph.trace(roots, {side: policy}, short)
                # Where the values add up to a constant, the responder's choice among equals can't matter.
                graph.back_up(values[side][None] if motives.constant_sum else FIELDS)
                expected = chances @ graph.expected(roots)
                total[-1] += at_start + (expected[0] if motives.constant_sum else expected @ values[side])
    return {side: Record(*total.tolist()) for side, total in totals.items()}


def matchup_work(contest: SolvedContest) -> Work:
    """What a best response to a simple policy would take."""
    states = math.prod(most + 1 for most in (*contest.budgets, *contest.tops[1:]))
    return Work(graph_work(states * (contest.tops[0] + 1)).seconds, graph_work(states).memory)


def _rolls(
    contest: SolvedContest, players: list[Player], part: tuple[int, int]
) -> Iterator[tuple[PolicyGraph, Ints, Floats, Any]]:
    """For each group of rolls that share a diagonal and a `short`: the graph, their nodes, their chances, and that."""
    if not (work := matchup_work(contest)).fits(EXACT_BUDGET):
        raise TooLarge(f"following a policy through every roll would take about {work}. Raise a floor, or set hp_cap")
    game, fighters = contest.game, len(contest.budgets)
    start = game.start()._replace(spent=(0,) * fighters)
    graph = PolicyGraph(game, start, make_lattice(contest.budgets, contest.tops, contest.tops), contest.endings)
    margins, chances = contest.rolls(merged=all(by_reach(player, game) for player in players))
    reaches, shorts = np.maximum(margins, 0), np.maximum(-margins, 0)
    diagonals = 2 * reaches[:, 0] - reaches.sum(axis=1)
    openers = list(contest.openers.items())
    for number in np.unique(diagonals)[part[0] :: part[1]].tolist():
        rolls = np.flatnonzero(diagonals == number)
        kinds, kind_of = np.unique(shorts[rolls], axis=0, return_inverse=True)
        for together in [openers] if game.rules.bidding == "open" else [[each] for each in openers]:
            graph.enter(number, together[0][0])
            for kind, short in enumerate(kinds):
                own = rolls[kind_of.ravel() == kind]
                roots = np.concatenate([graph.nodes_at(reaches[own], side) for side, _ in together])
                yield graph, roots, np.concatenate([chances[own] * chance for _, chance in together]), short
