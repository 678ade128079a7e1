"""A contest's odds where the sweep is not the way: with nobody spending, against a read, and from a sample of rolls."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np

from ...rules import Result, Side, bhakashal
from ...rules.bhakashal.bidding import Bidding, Stage, resolve
from ...rules.dice import D20
from ..budget import ADVICE_BUDGET, SHRINK, Work
from ..outlook import Z95, Outlook
from ..reads import Read
from ..search import TooLarge
from .contest import SolvedContest
from .habit_response import STEP_SECONDS, HabitSearch

SAMPLES = 400  # a multiple of 20, so that each fighter rolls each face equally often
_LEAST_STEPS_A_ROLL = 4


def no_spend_odds(contest: bhakashal.Contest) -> Outlook:
    """The exact outlook if the dice stand."""
    start = Outlook.at(contest, contest.start())
    return Outlook(*_standing_chances(tuple(contest.bonuses), contest.held, contest.rules), *start[len(Result) :])


@lru_cache(maxsize=1 << 14)
def _standing_chances(bonuses: tuple[int, ...], held: bool, rules: bhakashal.HouseRules) -> tuple[float, ...]:
    criticals: dict[tuple[int, ...], float] = {(): 1.0}
    for bonus in bonuses[1:]:
        rolled: dict[tuple[int, ...], float] = defaultdict(float)
        for scores, chance in criticals.items():
            for die, p in D20:
                more = (*scores, die + bonus) if die + bonus >= rules.critical else scores
                rolled[more if len(more) < 2 else (rules.critical,) * 2] += chance * p
        criticals = rolled
    odds = dict.fromkeys(Result, 0.0)
    for scores, chance in criticals.items():
        for die, p in D20:
            odds[resolve((die + bonuses[0], *scores), held, rules).result] += chance * p
    return tuple(odds.values())


def sampled_odds(contest: bhakashal.Contest, solve: Callable[[Bidding], Outlook]) -> tuple[Outlook, float]:
    """The exact odds with nobody spending, plus the mean change that `solve` finds on a fixed sample of rolls.

    With them comes the widest half of a 95% interval on a chance, for the sampling alone.
    """
    rng, hp = Random(0), contest.setup.hp
    columns = [[die + bonus for die, _ in D20] * (SAMPLES // len(D20)) for bonus in contest.bonuses]
    for column in columns:
        rng.shuffle(column)
    changes = []
    for number, scores in enumerate(zip(*columns, strict=True)):
        opener = Side.TARGET if number + 0.5 < contest.target_opens * SAMPLES else Side.GRAPPLERS
        root = Bidding(scores, hp, (0,) * len(hp), opener, Stage.SPENDING, contest.held)
        changes.append(np.subtract(solve(root), Outlook.at(contest, root, contest.ending(root).result)))
    mean = np.maximum(0, np.add(no_spend_odds(contest), np.mean(changes, axis=0)))
    mean[: len(Result)] /= mean[: len(Result)].sum()
    # A change that no sampled roll showed may still be this likely (the rule of three).
    margin = max(3 / SAMPLES, Z95 * np.std(changes, axis=0, ddof=1)[: len(Result)].max() / SAMPLES**0.5)
    return Outlook(*mean.tolist()), float(margin)


def read_odds(solved: SolvedContest, side: Side, read: Read, budget: Work) -> Outlook:
    """The outlook over every roll when `side` plays best against `read`. Past `budget` it raises `TooLarge`."""
    refusal = f"an exact answer would take over {budget}. {SHRINK}"
    count = math.prod(min(top + 1, len(D20)) for top in solved.tops) * len(solved.openers)
    if count * _LEAST_STEPS_A_ROLL * STEP_SECONDS > budget.seconds:
        raise TooLarge(refusal)
    start = solved.game.start()._replace(spent=(0,) * len(solved.budgets))
    search = HabitSearch(
        solved.game, start, range(len(start.hp)), side, read, ADVICE_BUDGET._replace(seconds=budget.seconds)
    )
    reaches, chances = solved.rolls()
    diagonals = 2 * reaches[:, 0] - reaches.sum(axis=1)
    total, left = np.zeros(len(Outlook._fields)), budget.seconds
    # Only rolls on one diagonal have positions in common.
    for diagonal in np.unique(diagonals).tolist():
        own = diagonals == diagonal
        positions = np.hstack([reaches[own], np.tile(solved.budgets, (own.sum(), 1))])
        search.forget()
        for opener, chance in solved.openers.items():
            if not (found := search.solve(positions, opener, Stage.SPENDING, left)):
                raise TooLarge(refusal)
            total, left = total + chance * chances[own] @ found[0], left - search.seconds
    return Outlook(*total.tolist())
