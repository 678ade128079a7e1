"""Fights played to their end by the evaluator, with most of the luck taken out.

After each roll, the evaluator's outlook for what came up, less its mean over all that could have, is taken off the
fight's ending. That averages to nothing however good the evaluator is, so it narrows the estimate without moving it.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

import numpy as np

from ....rules import CHANCE, Result, Side
from ....rules.bhakashal.bidding import NO_ROLL
from ....rules.bhakashal.fight import State, Step, sheet
from ....rules.bhakashal.fight.state import BY_POINTS
from ...kernels import rough_odds
from ...outlook import Z95, Outlook
from ...playouts import Sample
from ...progress import Progress
from ..lookahead import Branch
from .fight import EstimatedFight
from .network import Floats
from .rolls import roll_groups

Dice = Callable[[State], float]  # a number from 0 to 1 for each roll

BATCH = 20  # fights among which each roll's numbers are spread evenly
WORK, MOST_FIGHTS = 36_000, 1000
# An allowance for how far the evaluator's own play moves a chance from best play's, on fights that can be solved.
PLAY_MARGIN = 0.05
_CORRECTION_WORK, _PRIOR = 1000, 3  # the evaluator's own outlook counts as so many playouts
_PAYS = 0.7  # of what the contest is worth: a guess, which only has to follow the dice


class Playout(NamedTuple):
    """The states that the evaluator judges on the way, what to add to the outlook after each, and the ending."""

    states: list[State]
    additions: Floats  # a row for before the first state, and one for after each
    ending: Outlook

    @property
    def outlook(self) -> Floats:
        total: Floats = self.additions.sum(axis=0) + self.ending
        return total


def play(
    estimate: EstimatedFight, state: State, dice: Dice, explore: Random | None = None, how_often: float = 0
) -> Playout:
    """With `explore`, some moves are random, and what they are thought to give away is taken out like luck."""
    game, states, columns = estimate.game, [], len(Outlook._fields)
    additions, lowest = [np.zeros(columns)], None
    while (mover := game.mover(state)) is not None:
        step, scores = state.now.step, state.now.scores
        if not scores and estimate.knows(state):
            states.append(state)
            additions.append(np.zeros(columns))
        if mover is CHANCE:
            if step is Step.CONTEST and not scores:
                rolling = (0, *sheet.rollers(estimate.setup, state))
                lowest = [1 + sheet.grapple_bonus(estimate.setup, state, who) for who in rolling]
            roll = _rolled(game.chances(state), dice(state))
            (branch,) = estimate.roll_branches(state, [(roll, 1.0)])
            if step not in (Step.CONTEST, Step.INITIATIVE):
                additions[-1] -= _luck(estimate, state, roll)
            elif branch.later.now.bidding and lowest:
                additions[-1] -= _contest_luck(estimate, branch.later, lowest)
                lowest = None
        elif explore and step not in BY_POINTS and explore.random() < how_often:
            branch = estimate.branch(state, (explore.choice(game.moves(state)),))
            additions[-1] += np.subtract(estimate.outlook(state), estimate.seen([branch])[0])
        else:
            branch = estimate.branch(state, tuple(estimate.turn(state)))
        if branch.unminded:
            additions[-1][-len(Side) :] += branch.unminded
        state = branch.later
    return Playout(states, np.array(additions), Outlook.at(game, state, estimate.fight.result(state)))


def _rolled(chances: Sequence[tuple[int, float]], number: float) -> int:
    for roll, chance in chances:
        number -= chance
        if number < 0:
            return roll
    return chances[-1][0]


def _luck(estimate: EstimatedFight, state: State, roll: int) -> Floats:
    groups = roll_groups(estimate.fight, state)
    branches: list[Branch] = estimate.roll_branches(state, groups.searched)
    outlooks = np.array(estimate.seen(branches))
    luck: Floats = outlooks[groups.places[roll]] - [branch.chance for branch in branches] @ outlooks
    return luck


def _contest_luck(estimate: EstimatedFight, state: State, lowest: Sequence[int]) -> Floats:
    """By who would win if each side paid up to a fixed amount, since those odds are known before the dice."""
    position, miss = estimate.bidding(state), estimate.game.rules.critical - 1
    bidding, budgets = position.root, position.game.budgets(position.root)
    rolling = [who for who, score in enumerate(bidding.scores) if score != NO_ROLL]
    purses = budgets[0], sum(budgets[who] for who in rolling[1:])
    gains = position.gain(Side.TARGET, Result.HELD), position.gain(Side.GRAPPLERS, Result.ESCAPED)
    strengths = [(purse * gain) ** 2 + 1e-9 for purse, gain in zip(purses, gains, strict=True)]
    outbids = strengths[0] / sum(strengths)
    pays = [min(purse, round(_PAYS * gain)) for purse, gain in zip(purses, gains, strict=True)]
    at_most, spare, shift = np.empty(rough_odds.POINTS), np.empty(rough_odds.POINTS), np.zeros(2)
    for sign, scores, faces in ((1, [bidding.scores[who] for who in rolling], 1), (-1, lowest, 20)):
        points = np.array(scores, float) - miss
        rough_odds.gang_points(points[1:], faces, at_most, spare)
        for weight, target_wins in ((outbids, True), (1 - outbids, False)):
            chances = rough_odds.contest_chances(at_most, points[0], faces, float(pays[0]), float(pays[1]), target_wins)
            shift += np.multiply(sign * weight, chances)
    luck: Floats = [shift[0], -shift.sum(), shift[1]] @ np.array([*position.unspent.values()])
    return luck


class SharedDice:
    """One batch's dice. A roll's number depends on which roll it is, so like fights share their luck."""

    def __init__(self, batch: int) -> None:
        self._batch = batch
        self._numbers: dict[tuple[object, ...], Floats] = {}

    def of_fight(self, fight: int) -> Dice:
        made: Counter[tuple[object, ...]] = Counter()

        def dice(state: State) -> float:
            now = state.now
            roll = state.round, now.step.value, now.who, len(now.scores)
            made[roll] += 1
            if (key := (*roll, made[roll])) not in self._numbers:
                rng = np.random.default_rng([self._batch, zlib.crc32(repr(key).encode())])
                self._numbers[key] = (rng.permutation(BATCH) + rng.random(BATCH)) / BATCH
            return float(self._numbers[key][fight])

        return dice


def _outlooks(estimate: EstimatedFight, state: State) -> Iterator[Floats]:
    for batch in count():
        dice = SharedDice(batch)
        yield from (play(estimate, state, dice.of_fight(fight)).outlook for fight in range(BATCH))


def played_out(
    estimate: EstimatedFight,
    state: State,
    progress: Progress | None = None,
    work: int | None = WORK,
    most: int | None = None,
) -> tuple[Sample, int]:
    """Up to the `most` fights, or as many whole batches as `work` allows; and how many were played.

    With a new `estimate`, the same question gets the same answer.
    """
    outlooks, most = [], max(2, most or MOST_FIGHTS)
    for played, outlook in enumerate(islice(_outlooks(estimate, state), most), start=1):
        outlooks.append(outlook)
        share = estimate.work / work if work else 0
        if progress:
            progress(min(1.0, max(share, played / most)))
        if played % BATCH == 0 and share * (1 + BATCH / played) > 1:
            break
    mean, results = np.mean(outlooks, axis=0), len(Result)
    mean[:results] = np.maximum(mean[:results], 0) / np.maximum(mean[:results], 0).sum()
    margins = np.hypot(Z95 * np.std(outlooks, axis=0, ddof=1)[:results] / len(outlooks) ** 0.5, PLAY_MARGIN)
    ends = zip(Result, mean[:results].tolist(), margins.tolist(), strict=True)
    interval = {result: (max(0.0, chance - margin), min(1.0, chance + margin)) for result, chance, margin in ends}
    return Sample(Outlook(*mean.tolist()), interval), len(outlooks)


def correction(estimate: EstimatedFight, state: State) -> Outlook:
    """What a few playouts would add to the evaluator's outlook. The fewer they are, the less they count."""
    own, outlooks = estimate.outlook(state), []
    for outlook in islice(_outlooks(estimate, state), BATCH):
        outlooks.append(outlook)
        if estimate.work > _CORRECTION_WORK:
            break
    return Outlook(*((np.sum(outlooks, axis=0) - np.multiply(own, len(outlooks))) / (len(outlooks) + _PRIOR)).tolist())
