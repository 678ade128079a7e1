"""Saves and blows over the whole grid. The engine is asked for every number, and for the totals that matter."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....rules.bhakashal.bidding import side_of
from ....rules.bhakashal.fight import Blow, Grade, Step, attacks, sheet
from ....rules.bhakashal.fight.blows import next_goal
from ....rules.bhakashal.fight.criticals import EXTRA_DAMAGE
from ....rules.bhakashal.fight.state import State, Task
from ....rules.dice import D20, dice
from ...bidding.endings import Floats, Ints
from ...kernels import fight_steps
from .grid import Gang, Grid

_D20_CHANCES = np.array([chance for _, chance in D20])


class _Odds(NamedTuple):
    """One fighter's blow at another, in the `cells` where the same fighters are standing."""

    cells: Ints
    stops: Ints  # as `fight_steps.top_up` takes them
    damage: dict[Grade, Ints]  # [his HP, roll]
    chances: Floats  # [roll]


class Rolls:
    """Works out the outlook before a save or a blow from the outlook after it, for every cell of the grid."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.setup = grid, grid.setup
        self._fight = grid.setup.fight()
        self._odds = lru_cache(maxsize=None)(self._new_odds)
        self._save_stops = lru_cache(maxsize=None)(self._new_save_stops)
        self._totals = lru_cache(maxsize=None)(self._new_totals)

    def save(self, who: int, failed: Floats, made: Floats) -> Floats:
        """The outlook before his save, given the outlook after it."""
        answer = self.grid.blank()
        self._top_up(who, np.concatenate([failed, made]), np.arange(self.grid.size), self._save_stops(who), answer)
        return answer

    def blow(self, by: int, at: int, later: Floats) -> Floats:
        """The outlook before the blow, given the outlook after it. It is good only where both are standing."""
        grid = self.grid
        answer, by_grade = grid.blank(), np.empty((len(Grade), *later.shape))
        by_grade[Grade.MISS] = later
        no_discount = grid.motives[side_of(at)].hurt == 1
        landed = later if no_discount else later - grid.blow_discount
        for cells, stops, damage, chances in self._odds(by, at):
            for grade, dealt in damage.items():
                fight_steps.hurt(landed, cells, grid.axis(by), grid.axis(at), dealt, chances, by_grade[grade])
                if not no_discount:
                    by_grade[grade, cells] += grid.blow_discount[cells]
            self._top_up(by, by_grade.reshape(-1, later.shape[1]), cells, stops, answer)
        return answer

    def _top_up(self, who: int, outcomes: Floats, cells: Ints, stops: Ints, answer: Floats) -> None:
        prefers = self.grid.prefers[side_of(who)]
        fight_steps.top_up(outcomes, cells, self.grid.axis(who), stops, _D20_CHANCES, prefers, answer)

    def _states(self, who: int, standing: Gang) -> list[State]:
        """One for each of his HP totals, with 1 for 0. Only a held target is struck, and only a free one strikes."""
        hp = [top if each in (0, *standing) else 0 for each, top in enumerate(self.setup.hp)]
        state = self._fight.at_round(1, hp, standing if who else ()).state
        return [state.copied(hp=(*hp[:who], max(1, left), *hp[who + 1 :])) for left in range(self.grid.shape[who])]

    def _new_save_stops(self, who: int) -> Ints:
        rows = []
        for hp, state in enumerate(self._states(who, self.grid.grapplers)):
            bonus = sheet.save_bonus(self._fight.facts, state, who, False)
            rolls = self._totals(Step.SAVE_TOP_UP, who, hp, bonus, sheet.SAVE)
            rows.append([[int(total >= sheet.SAVE) for total in totals] for totals in rolls])
        return _padded(rows)

    def _new_odds(self, by: int, at: int) -> list[_Odds]:
        return [self._odds_among(gang, Blow(by, at)) for gang in self.grid.gangs if max(by, at) in gang]

    def _odds_among(self, standing: Gang, blow: Blow) -> _Odds:
        facts, states, rows = self._fight.facts, self._states(blow.by, standing), []
        for hp, state in enumerate(states):
            bonus, critical = attacks.aim(facts, state, blow)
            rolls = self._totals(Step.ATTACK_TOP_UP, blow.by, hp, bonus, critical)
            rows.append([[int(attacks.grade(total, critical)) for total in totals] for totals in rolls])
        faces, chances = zip(*dice(*attacks.harm(facts, states[0], blow)[:2]), strict=True)
        damage = {}
        for grade in (Grade.HALF, Grade.HIT, Grade.CRITICAL):
            landed = blow.copied(grade=grade, effect=EXTRA_DAMAGE * (grade is Grade.CRITICAL))
            harms = [attacks.harm(facts, state, landed) for state in states]
            damage[grade] = np.array([[attacks.dealt(harm, face) for face in faces] for harm in harms])
        return _Odds(self.grid.standing[standing], _padded(rows), damage, np.array(chances))

    def _new_totals(self, step: Step, who: int, hp: int, bonus: int, need: int) -> list[range]:
        """For each face of the d20, the totals at which he may stop: up to the best result that he can pay for."""
        state, budget = State(now=Task(step, need=need)), self.grid.rules.may_pay(hp, 0, self.grid.floors[who])
        totals = []
        for die, _ in D20:
            highest = die + bonus
            while (goal := next_goal(state, highest)) and goal <= die + bonus + budget:
                highest = goal
            totals.append(range(die + bonus, highest + 1))
        return totals


def _padded(rows: list[list[list[int]]]) -> Ints:
    width = 1 + max(len(stops) for row in rows for stops in row)
    return np.array([[stops + [fight_steps.NO_STOP] * (width - len(stops)) for stops in row] for row in rows])
