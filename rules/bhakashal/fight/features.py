"""A state as a list of numbers, in the small layout or in the general one, which has room for any fight."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import TypeVar

from ...game import Side
from ..bidding import MOST_ROLLING, NO_ROLL, Stage
from ..bonus import multiplier
from ..extras import MOST_EXTRAS
from ..setup import Setup
from . import sheet
from .actions import SEATS, seats
from .conditions import CONDITIONS
from .effects import CHOICES
from .state import Blow, State, Step, Task, Timed, Why

_Key = TypeVar("_Key", bound=Hashable)
_LATER_STEPS = (Step.APPROACH, Step.ALLY, Step.HAUL_TOP_UP, Step.MELEE, Step.HAUL, Step.COILS, Step.ALLIES)
_EMPTY_SEAT = [0.0] * 22
_ANSWERING, _ON_D20S = Stage.ANSWERING, (Step.CONTEST, Step.BIDDING)  # Python 3.11 is slow to look up a member
_LATER_REASONS = (Why.SPELL, Why.BOUND)
# The small layout shows each of these in the place of a like condition, or not at all.
_LATER_CONDITIONS = {"knocked_back": "clear", "vaulted": "clear", "hauled": None, "freed": None}


class _Layout:
    """The place of each number."""

    def __init__(self, general: bool) -> None:
        self._next = count()
        places, fighters = self._places, range(SEATS if general else 1 + MOST_ROLLING)
        steps = [step for step in Step if general or step not in _LATER_STEPS]
        reasons = [why for why in Why if general or why not in _LATER_REASONS]
        conditions = [name for name in CONDITIONS if name != "numb_arm" and (general or name not in _LATER_CONDITIONS)]
        self.round, self.rounds_left, self.boosts, self.pursuits, self.boosted, self.held = self._run(6)
        self.answering, self.total, self.need, self.thrown, self.then_who, self.routed = self._run(6)
        self.arm, self.fleeing, self.behind, self.charge, self.grade, self.winded = self._run(6)
        self.first, self.turn = places(Side), places(Side)
        self.hp, self.half, self.jack, self.holding, self.leaver, self.rolled = map(self._run, [len(fighters)] * 6)
        self.score, self.spent, self.who, self.by, self.at = map(self._run, [len(fighters)] * 5)
        self.step, self.then, self.why, self.effect = places(steps), places(steps), places(reasons), places(CHOICES)
        self.timed = places((index, progress) for index in range(MOST_EXTRAS) for progress in Timed)
        self.marks = places((seat, name) for seat in fighters for name in conditions)
        self.marks |= {(seat, "numb_arm"): self.marks[seat, "numbed"] for seat in fighters}
        if general:
            self.held_for, self.melee, self.met = self._run(3)
            self.queue, self.attacked, self.attackers = map(self._run, [SEATS] * 3)
        else:
            shown = ((name, old) for name, old in _LATER_CONDITIONS.items() if old)
            self.marks |= {(seat, name): self.marks[seat, old] for name, old in shown for seat in fighters}
        self.length = next(self._next)

    def _places(self, keys: Iterable[_Key]) -> dict[_Key, int]:
        return {key: next(self._next) for key in keys}

    def _run(self, length: int) -> list[int]:
        return [next(self._next) for _ in range(length)]


_LAYOUTS = {general: _Layout(general) for general in (False, True)}


def _fighter_numbers(setup: Setup, who: int) -> list[float]:
    """What never changes about him."""
    fighter = setup.fighters[who]
    weapon = fighter.weapon or sheet.FISTS
    numbers = [
        *(1, fighter.level / 10, fighter.str_mod / 4, fighter.dex_mod / 4, fighter.con_mod / 4, fighter.int_mod / 4),
        *(fighter.ac / 10, fighter.to_hit / 5, fighter.situational / 4, multiplier(fighter, setup.house_rules) / 2),
        *(sheet.martial(setup, who), (fighter.speed or 0) / 12, fighter.mounted),
        *(fighter.weapon is not None, weapon.dice.mean / 5, weapon.small, weapon.pole_arm, min(weapon.reach, 15) / 10),
        *(bool(weapon.criticals), fighter.second_weapon is not None, fighter.second_rank, sheet.coils(fighter) / 5),
    ]
    return [*map(float, numbers)]


def _setup_numbers(setup: Setup) -> list[float]:
    encounter, rules = setup.encounter, setup.house_rules
    numbers = [
        *(encounter.melee, encounter.secure is not None, (encounter.secure or 0) / 4, (encounter.morale or 0) / 20),
        *(sheet.full(setup), rules.hp_on_initiative, rules.hp_cap is not None, min(rules.hp_cap or 0, 20) / 10),
        *(rules.critical / 25, rules.leaver_rolls, rules.held_initiative == "keep", rules.attack_critical == "natural"),
        *(rules.boost == "example", rules.boost == "stacked"),
    ]
    for index in range(MOST_EXTRAS):
        action = encounter.timed_actions[index] if index < len(encounter.timed_actions) else None
        gains = (action.str_mod or 0, action.dex_mod or 0) if action else ()
        numbers += (
            [action.delay / 4, action.spell, action.wins, sum(gains) / 4, bool(action.heals)] if action else [0] * 5
        )
    return [*map(float, numbers)]


class Features:
    """Most of the numbers are 0 at any time, so only the others are written.

    The `general` layout ends with the fighters' numbers and the encounter's, so that one policy can serve any fight.
    """

    def __init__(self, setup: Setup, general: bool) -> None:
        self._rounds = setup.encounter.rounds
        self._critical = setup.house_rules.critical
        self._halves = [fighter.half for fighter in setup.fighters]
        self._general, self._at = general, _LAYOUTS[general]
        seated: Sequence[int] = seats(len(setup.grapplers), len(setup.allies)) if general else range(SEATS)
        self._seat = {who: seat for seat, who in enumerate(seated)}
        self._blank = array("f", [0.0] * self._at.length)
        for who, half in enumerate(self._halves):
            self._blank[self._at.half[self._seat[who]]] = half / 10
        places = [self._seat[who] for who in range(len(self._halves))]
        self._fighters = [
            (self._at.hp[at], self._at.jack[at], half) for at, half in zip(places, self._halves, strict=True)
        ]
        if general:
            for who in seated:
                self._blank.extend(_fighter_numbers(setup, who) if who < len(self._halves) else _EMPTY_SEAT)
            self._blank.extend(_setup_numbers(setup))

    def of(self, state: State) -> "array[float]":
        numbers, at, seat = self._blank[:], self._at, self._seat
        numbers[at.round] = state.round / self._rounds
        numbers[at.rounds_left] = (self._rounds - state.round) / 10
        numbers[at.boosts], numbers[at.pursuits] = state.boosts / 2, state.pursuits / 2
        if state.boosted:
            numbers[at.boosted] = 1.0
        for hp, (place, jack, half) in zip(state.hp, self._fighters):  # noqa: B905 (a keyword is slow)
            numbers[place] = hp / 10
            if hp < half:
                numbers[jack] = 1.0
        for who in state.holders:
            numbers[at.held] = numbers[at.holding[who]] = 1.0
        if state.leaver:
            numbers[at.leaver[state.leaver]] = 1.0
        if state.first:
            numbers[at.first[state.first]] = 1.0
        for timed in enumerate(state.timed):
            numbers[at.timed[timed]] = 1.0
        for mark in state.marks:
            numbers[at.marks[seat[mark.who], mark.name]] = (mark.value or mark.left) / 2
        if then := state.then:
            numbers[at.then[then.step]], numbers[at.then_who] = 1.0, then.who / 4
            numbers[at.routed] = float(then.why is Why.ROUTED)
        if thrown := (then or state.now).thrown:
            numbers[at.thrown] = thrown / 2
        self._task(numbers, state.now)
        if self._general:
            numbers[at.held_for], numbers[at.melee], numbers[at.met] = state.held_for / 4, state.melee, state.met
            for place, who in enumerate(state.queue, start=1):
                numbers[at.queue[seat[who]]] = place / 4
            for victim, attacker in state.attacks:
                numbers[at.attackers[seat[victim]]] += 0.25
                numbers[at.attacked[attacker]] = (1 + seat[victim]) / 10
        return numbers

    def _task(self, numbers: "array[float]", now: Task) -> None:
        at, who = self._at, self._seat[now.who]
        numbers[at.step[now.step]] = numbers[at.why[now.why]] = numbers[at.who[who]] = 1.0
        if now.need:
            numbers[at.total], numbers[at.need], numbers[at.spent[who]] = now.total / 20, now.need / 20, now.spent / 10
        scores = now.scores
        if bids := now.bidding or now.race:
            scores = bids.scores + (now.scores[1:] if now.race else ())
            answering = now.race.answering if now.race else now.bidding and now.bidding.stage is _ANSWERING
            numbers[at.answering] = float(bool(answering))
            if bids.turn:
                numbers[at.turn[bids.turn]] = 1.0
            for who, spent in enumerate(bids.spent):
                if spent:
                    numbers[at.spent[who]] = spent / 10
        par = self._critical if now.step in _ON_D20S else 0
        for place, score in enumerate(scores):
            if score != NO_ROLL:
                numbers[at.rolled[place]], numbers[at.score[place]] = 1.0, (score - par) / 10
        if now.blow:
            self._blow(numbers, now.blow)

    def _blow(self, numbers: "array[float]", blow: Blow) -> None:
        at = self._at
        numbers[at.by[self._seat[blow.by]]] = numbers[at.at[self._seat[blow.at]]] = 1.0
        numbers[at.arm], numbers[at.grade], numbers[at.winded] = blow.arm / 3, blow.grade / 3, float(blow.winded)
        numbers[at.fleeing], numbers[at.behind] = float(blow.fleeing), float(blow.behind)
        numbers[at.charge] = float(blow.charge)
        if blow.effect:
            numbers[at.effect[blow.effect]] = 1.0
