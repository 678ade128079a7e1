"""A fight's states as the evaluator's inputs. Every number about a fighter comes from the engine."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ....rules import Side
from ....rules.bhakashal.bidding import MOST_ROLLING
from ....rules.bhakashal.fight import Blow, State, Step, sheet
from ....rules.bhakashal.fight.conditions import Ends, ending_with, find, knocked_back_by, stuck, value
from ....rules.bhakashal.fight.state import Mark, Timed
from ....rules.bhakashal.weapons import read_dice
from ...kernels import evaluator_inputs as layout
from ...solved import SolvedGame

# The steps at which the evaluator judges a fight, when no blow or save is under way and no die has been rolled.
PHASES: Final = {
    Step.GIVE_UP: layout.GIVE_UP,
    Step.ALLY: layout.ALLY,
    Step.APPROACH: layout.APPROACH,
    Step.FREE_ATTACK: layout.FREE_ATTACK,
    Step.OUTSIDER: layout.OUTSIDER,
    Step.INITIATIVE: layout.INITIATIVE_ROLL,
    Step.HOLDER: layout.HOLDER,
    Step.BOOST: layout.BOOST,
    Step.CONTEST: layout.CONTEST,
    Step.MELEE: layout.MELEE,
    Step.ESCAPE: layout.ESCAPE,
    Step.BREAK_OFF: layout.BREAK_OFF,
    Step.OPPORTUNITY: layout.OPPORTUNITY,
}
_FIRST = {None: 0, Side.TARGET: 1, Side.GRAPPLERS: -1}
_NO_LIMIT = 1000
_BOUGHT = 1  # HP that he is taken to put on a save


def _chance(need: int) -> float:
    """Of a d20 showing this or more."""
    return min(1.0, max(0.0, (21 - need) / 20))


class Inputs:
    """For one fight and its motives. A fighter's row is worked out once for each way that he can stand."""

    def __init__(self, game: SolvedGame[State]) -> None:
        self.game, self.setup = game, game.setup
        self._halves = [fighter.half for fighter in self.setup.fighters]
        unnamed = [
            (replace(one, name="", hp=1), self.setup.side_of(who), not who)
            for who, one in enumerate(self.setup.fighters)
        ]
        self.twins = [*map(unnamed.index, unnamed)]  # for each fighter, the first who differs only in name and HP
        self._tries = sheet.boost_tries(self.setup)
        self._fixed = np.array(self._fixed_numbers(), np.float64)
        self._rows = np.empty((32, layout.FIGHTER_COLUMNS))
        self._row_numbers: dict[object, int] = {}
        self._line_ups: dict[object, tuple[int, ...]] = {}
        self._timed_numbers: dict[object, int] = {}
        self._timed = np.empty((0, 0))

    def of(self, states: Sequence[State]) -> NDArray[np.float32]:
        """A row for each state, each of which must be at one of `PHASES`."""
        positions = np.array([*map(self._position, states)], np.int64)
        inputs = np.zeros((len(states), layout.SIZE), np.float32)
        written = layout.write_inputs(positions, self._rows, self._fixed, self._timed, len(self.setup.gang), inputs)
        assert written == layout.SIZE
        return inputs

    def _position(self, state: State) -> tuple[int, ...]:
        hp, now = state.hp, state.now
        key = state.marks, state.timed, *map(int.__lt__, hp, self._halves)
        if (line_up := self._line_ups.get(key)) is None:
            line_up = self._line_ups[key] = (
                self._timed_number(state),
                *(self._row_number(state, who) for who in range(len(hp))),
            )
        holders = sum([1 << who for who in state.holders]) | (1 << state.leaver if state.leaver else 0)
        return (
            PHASES[now.step],
            now.who,
            self.setup.encounter.rounds - state.round + 1,
            max(0, self._tries - state.boosts),
            state.pursuits,
            state.held_for,
            state.melee,
            state.met,
            state.boosted,
            _FIRST[state.first],
            holders,
            sum([1 << who for who in state.queue]) if state.queue else 0,
            line_up[0],
            sum([not victim for victim, _ in state.attacks]) if state.attacks else 0,
            *hp,
            *line_up[1:],
        )

    def _row_number(self, state: State, who: int) -> int:
        marks = tuple([mark for mark in state.marks if mark.who == who])
        rider = bool(who and state.marks and find(state, 0, "dismounted"))
        kinds = [mark[1:] for mark in marks]
        key = self.twins[who], state.hp[who] < self._halves[who], () if who else state.timed, rider, *kinds
        if (number := self._row_numbers.get(key)) is None:
            number = self._row_numbers[key] = len(self._row_numbers)
            if number == len(self._rows):
                self._rows = np.concatenate([self._rows, self._rows])
            self._rows[number] = self._row(state, who, marks + (Mark(0, "dismounted"),) * rider)
        return number

    def _row(self, given: State, who: int, marks: tuple[Mark, ...]) -> list[float]:
        """From a state in which nothing matters but he: all are standing and free, and only he has conditions."""
        setup = self.setup
        hp = (*setup.hp[:who], max(1, given.hp[who]), *setup.hp[who + 1 :])
        state = given._replace(hp=hp, holders=(), boosted=False, leaver=None, marks=marks)
        bare, fighter, other = state.with_marks(()), sheet.fighter(setup, state, who), 0 if who in setup.gang else 1
        weapon, blow, taken = sheet.weapon(setup, state, who), Blow(who, other), Blow(other, who)
        if who in setup.gang:
            bonuses = [sheet.grapple_bonus(setup, state, who, rolling) for rolling in range(1, MOST_ROLLING + 1)]
        else:
            bonuses = [
                sheet.grapple_bonus(setup, state._replace(boosted=on), who) for on in (False, True, False, False)
            ]
        aim = sheet.aim(setup, state, blow)
        exposed = sheet.aim(setup, state, taken).bonus - sheet.aim(setup, bare, taken).bonus if marks else 0
        resists = _chance(sheet.SAVE - sheet.save_bonus(setup, state, who, breath=True))
        row = [0.0] * layout.FIGHTER_COLUMNS
        row[layout.POINTS_ALONE : layout.POINTS_ALONE + 4] = [
            2 + bonus - setup.house_rules.critical for bonus in bonuses
        ]
        for column, number in {
            layout.HALF: fighter.half,
            layout.FLOOR: self.game.floors[who],
            layout.TO_HIT: aim.bonus - sheet.armour_class(setup, state, blow),
            layout.TO_BE_HIT: sheet.armour_class(setup, bare, taken) + exposed / 2,
            layout.DICE: (dice := sheet.damage_dice(setup, state, blow)).mean,
            layout.ADDED: sheet.damage_bonus(setup, state, blow) - dice.plus,
            layout.ARMED: weapon is not None,
            layout.SMALL: bool(weapon and weapon.small),
            layout.REACH: sheet.reach(setup, state, who),
            layout.RESISTS: resists * (sheet.full(setup) and sheet.resists(setup, taken)),
            layout.SAVES: _chance(sheet.SAVE - _BOUGHT - sheet.save_bonus(setup, state, who)),
            layout.INITIATIVE: sheet.own_initiative(setup, state, who),
            layout.COILS: sheet.coils(fighter),
            layout.BEHIND: not setup.house_rules.second_rank_grapples and fighter.second_rank,
            layout.CATCHES: not sheet.full(setup) or sheet.catches(setup, state, who),
            layout.TRICKS: bool(weapon and (weapon.criticals or weapon.disarms)),
            **(self._conditions(state, who, exposed) if marks else {}),
        }.items():
            row[column] = number
        return row

    def _conditions(self, state: State, who: int, exposed: int) -> dict[int, float]:
        impairing = (find(state, who, name) for name in ("blinded", "winded", "numb_arm"))
        clear = knocked_back_by(state, who, 0) if who else find(state, 0, "clear") or find(state, 0, "vaulted")
        return {
            layout.OWED: sum(mark.left for mark in ending_with(state, who, Ends.LOST_ACTION)),
            layout.BUSY: bool(find(state, who, "busy")),
            layout.STUCK: stuck(state, who),
            layout.BLEEDS: value(state, who, "impaled"),
            layout.IMPAIRED: min(3, sum(mark.left for mark in impairing if mark)),
            layout.RECOVERS: bool(ending_with(state, who, Ends.RECOVERY)),
            layout.SAFE: bool(clear),
            layout.HAULED: bool(find(state, who, "hauled")),
            layout.OPEN: exposed,
            layout.PRONE: bool(find(state, who, "prone")),
        }

    def _timed_number(self, state: State) -> int:
        if (number := self._timed_numbers.get(state.timed)) is None:
            number = self._timed_numbers[state.timed] = len(self._timed_numbers)
            self._timed = np.array([*self._timed, self._timed_row(state)], np.float64)
        return number

    def _timed_row(self, state: State) -> list[float]:
        """The action that he has begun, or else the one that he could begin which would do most for him."""
        setup, now = self.setup, sheet.fighter(self.setup, state, 0)
        rows = []
        for action, progress in zip(setup.encounter.timed_actions, state.timed, strict=False):
            if progress in (Timed.READY, Timed.BEGUN):
                later = sheet.changed_by(now, action)
                gain = (later.str_mod + later.dex_mod - now.str_mod - now.dex_mod) / 4
                heals = read_dice(action.heals).mean / 8 if action.heals else 0
                armour = (now.ac - later.ac) / 4
                rows.append([action.wins, action.delay, progress is Timed.BEGUN, gain, heals, armour, action.spell])
        best = max(rows, key=lambda row: (row[layout.BEGUN], row[layout.WINS], sum(row[3:6])), default=[0] * 7)
        return [*best, min(len(rows), 2)]

    def _fixed_numbers(self) -> list[float]:
        rules, encounter, motives = self.game.rules, self.setup.encounter, self.game.motives
        target, grapplers, full = motives.target, motives.grapplers, sheet.full(self.setup)
        routs = 1 - _chance(encounter.morale) if full and encounter.morale else 0
        cap, secure = (_NO_LIMIT if limit is None else limit for limit in (rules.hp_cap, encounter.secure))
        numbers = [target.stake, grapplers.stake, target.retreats, cap, secure, full, encounter.melee, routs]
        for motive in (target, grapplers):
            numbers += [math.log(1 + motive.stake), 1 / (1 + motive.stake), motive.standoff, motive.spite]
            numbers += [min(motive.wound / (1 + motive.stake), 2), motive.retreats, motive.hurt]
            numbers += [motive.hurt / math.sqrt(1 + motive.stake), motive.spite / math.sqrt(1 + motive.stake)]
        return [
            *numbers,
            *(math.log((1 + target.stake) / (1 + grapplers.stake)), math.tanh(target.stake - grapplers.stake)),
            *(full, encounter.melee, routs, 1 / (1 + cap), 1 / (1 + secure), False),
            *(rules.bidding == "single", rules.tie == "target", rules.tie == "grapplers", rules.hp_on_initiative),
            *(rules.no_critical_while_held == "release", rules.one_critical_each == "held_target", rules.leaver_rolls),
            *(rules.held_initiative == "keep", rules.attack_critical == "natural"),
        ]
