"""Saves and blows over the whole grid. The engine is asked for every number, and for when HP may be paid."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....rules.bhakashal.bidding import PAY, side_of
from ....rules.bhakashal.fight import EXTRA_DAMAGE, Blow, Grade, State, Step, sheet
from ....rules.bhakashal.fight.state import Task, put
from ....rules.dice import D20
from ...bidding.endings import Floats, Ints
from ...kernels import fight_steps
from ...solved import SolvedGame
from .grid import Gang, Grid

_D20_CHANCES = np.array([chance for _, chance in D20])


class _Odds(NamedTuple):
    """One fighter's blow at another, in the `cells` where the same fighters are standing."""

    cells: Ints
    stops: Ints  # as `fight_steps.top_up` takes them
    damage: dict[Grade, Ints]  # [his HP, roll]
    chances: Floats  # [roll]


class Rolls:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.setup = grid, grid.setup
        self._game = SolvedGame(grid.setup.fight(), grid.motives)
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
        minds = grid.motives[side_of(at)].hurt == 1
        landed = later if minds else later - grid.unminded
        for cells, stops, damage, chances in self._odds(by, at):
            for grade, dealt in damage.items():
                fight_steps.hurt(landed, cells, grid.axis(by), grid.axis(at), dealt, chances, by_grade[grade])
                if not minds:
                    by_grade[grade, cells] += grid.unminded[cells]
            self._top_up(by, by_grade.reshape(-1, later.shape[1]), cells, stops, answer)
        return answer

    def _top_up(self, who: int, outcomes: Floats, cells: Ints, stops: Ints, answer: Floats) -> None:
        prefers = self.grid.prefers[side_of(who)]
        fight_steps.top_up(outcomes, cells, self.grid.axis(who), stops, _D20_CHANCES, prefers, answer)

    def _states(self, who: int, standing: Gang) -> list[State]:
        """One for each of his HP totals, with 1 for 0. Only a held target is struck, and only a free one strikes."""
        hp = tuple(top if each in (0, *standing) else 0 for each, top in enumerate(self.setup.hp))
        state = State(hp, 1, standing if who else (), 0, 0, Task(Step.GIVE_UP))
        return [state.with_hp(who, max(1, left)) for left in range(self.grid.shape[who])]

    def _new_save_stops(self, who: int) -> Ints:
        rows = []
        for hp, state in enumerate(self._states(who, self.grid.grapplers)):
            rolls = self._totals(Step.SAVE_TOP_UP, who, hp, sheet.save_bonus(self.setup, state, who), sheet.SAVE)
            rows.append([[int(total >= sheet.SAVE) for total in totals] for totals in rolls])
        return _padded(rows)

    def _new_odds(self, by: int, at: int) -> list[_Odds]:
        return [self._odds_among(gang, Blow(by, at)) for gang in self.grid.gangs if max(by, at) in gang]

    def _odds_among(self, standing: Gang, blow: Blow) -> _Odds:
        setup, states, rows = self.setup, self._states(blow.by, standing), []
        for hp, state in enumerate(states):
            bonus, critical = sheet.aim(setup, state, blow)
            rolls = self._totals(Step.ATTACK_TOP_UP, blow.by, hp, bonus, critical)
            rows.append([[int(sheet.grade(total, critical)) for total in totals] for totals in rolls])
        faces, chances = zip(*sheet.damage_dice(setup, states[0], blow).chances, strict=True)
        damage = {}
        for grade in (Grade.HALF, Grade.HIT, Grade.CRITICAL):
            landed = blow._replace(grade=grade, effect=EXTRA_DAMAGE.detail if grade is Grade.CRITICAL else "")
            damage[grade] = np.array([[sheet.damage(setup, state, landed, face) for face in faces] for state in states])
        return _Odds(self.grid.standing[standing], _padded(rows), damage, np.array(chances))

    def _new_totals(self, step: Step, who: int, hp: int, bonus: int, need: int) -> list[range]:
        """For each face of the d20, the totals at which he may stop."""

        def may_pay(total: int, paid: int) -> bool:
            now = Task(step, who, total=total + paid, need=need, spent=paid)
            return PAY[who] in self._game.moves(State(put(self.setup.hp, who, hp - paid), 1, (), 0, 0, now))

        totals = []
        for die, _ in D20:
            paid = 0
            while may_pay(die + bonus, paid):
                paid += 1
            totals.append(range(die + bonus, die + bonus + paid + 1))
        return totals


def _padded(rows: list[list[list[int]]]) -> Ints:
    width = 1 + max(len(stops) for row in rows for stops in row)
    return np.array([[stops + [fight_steps.NO_STOP] * (width - len(stops)) for stops in row] for row in rows])
