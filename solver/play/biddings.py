"""Between the rules' biddings and the rows that the compiled code plays. Importing this loads Numba."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...rules.bhakashal.bidding import Bidding, Stage
from ...rules.game import SIDES
from ..bidding.batch import Positions
from ..bidding.endings import verdicts
from ..kernels import many_biddings as kernels
from ..kernels.many_biddings import BUDGET, CONTEST, FIXED_SIDE, REACH, SHORT, STAGE, TURN, Contests
from ..solved import SolvedGame
from .observation import SEATS, Ints, Observations, contest_numbers


def contests_of(starts: Sequence[tuple[SolvedGame[Any], Bidding]]) -> Contests:
    """For each game, the bidding that goes on from that state. It has at most five fighters."""

    def facts(game: SolvedGame[Any], start: Bidding) -> tuple[Any, ...]:
        empty, motives = (0,) * (SEATS - len(start.hp)), [game.motives[side] for side in SIDES]
        to_wound = [hp - fighter.half + 1 for hp, fighter in zip(start.hp, game.setup.fighters, strict=False)]
        return (
            game.budgets(start._replace(spent=start.spent or (0,) * len(start.hp))) + empty,
            (*to_wound, *empty),
            verdicts(game.rules, start.held),
            game.rules.bidding == "open",
            start.held,
            np.array(contest_numbers(game), np.float32),
            np.array([(own.stake, own.standoff, own.wound, own.spite) for own in motives], np.float64),
        )

    return Contests(*map(np.array, zip(*(facts(*start) for start in starts), strict=True)))


def new_rows(contests: Contests, contest: Ints, margins: Ints, opener: Ints) -> Ints:
    """Rows in which nobody has bid. `margins` are five scores less the highest that misses, with 0 for empty seats."""
    rows, budgets = np.zeros((len(contest), kernels.WIDTH), np.int32), contests.budgets[contest]
    reaches = margins + budgets
    rows[:, REACH:BUDGET], rows[:, BUDGET:SHORT], rows[:, SHORT:TURN] = reaches.clip(0), budgets, (-reaches).clip(0)
    rows[:, TURN], rows[:, CONTEST], rows[:, FIXED_SIDE] = opener, contest, kernels.NOBODY
    return rows


def row_state(game: SolvedGame[Any], start: Bidding, contests: Contests, row: Ints) -> Bidding:
    """A row as the rules' own state."""
    numbers, fighters, miss = row.tolist(), range(len(start.hp)), game.rules.critical - 1
    budgets = contests.budgets[numbers[CONTEST]].tolist()
    scores = tuple([miss + numbers[REACH + who] - numbers[BUDGET + who] - numbers[SHORT + who] for who in fighters])
    spent = tuple([budgets[who] - numbers[BUDGET + who] for who in fighters])
    hp = tuple([start.hp[who] - spent[who] for who in fighters])
    return Bidding(scores, hp, spent, SIDES[numbers[TURN]], Stage(numbers[STAGE]), start.held)


def observe_positions(positions: Positions) -> Observations:
    """What a learner would see of the positions that the solver asks about."""
    rows, fighters = np.zeros((len(positions), kernels.WIDTH), np.int32), len(positions.start.hp)
    rows[:, REACH : REACH + fighters], rows[:, BUDGET : BUDGET + fighters] = positions.reaches, positions.budgets
    rows[:, TURN], rows[:, STAGE] = SIDES.index(positions.turn), positions.answering
    return kernels.observe(contests_of([(positions.game, positions.start)]), rows, np.arange(len(rows)))[0]
