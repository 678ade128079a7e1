"""A state as a list of numbers, in the small layout or in the general one, which has room for any fight.

Trained networks depend on every place here.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Annotated, Final

from ...compiled import Byte, Flag, Record, Short, Single, compiled, linked, record
from ..bidding import MOST_ROLLING, NO_ROLL
from ..bonus import multiplier
from ..extras import MOST_EXTRAS
from ..groups import among, first, only, rest
from ..setup import Setup
from ..weapons import read_dice
from .actions import seats
from .conditions import Condition, uses_left, value
from .criticals import EFFECT_COUNT
from .facts import FISTS, MARTIAL
from .state import SEATS, Arm, Player, State, Step, Timed, Why

MOST_NUMBERS: Final = 2048
_MARKS = """jammed fixing numbed disarmed weaponless wielding no_second_weapon fewer_thrown prone clear weak_spot
blinded winded disoriented stunned off_balance set_up weapon_damaged armour_damaged entangled untangling netted impaled
floored wide_open dismounted overborne busy charged knocked_back vaulted hauled freed gone gm_grapple gm_attack
gm_damage gm_save gm_initiative"""
# The small layout has no place for these. It shows two of the conditions as the one that they are like.
_GENERAL_STEPS = (Step.APPROACH, Step.ALLY, Step.HAUL_TOP_UP, Step.MELEE, Step.HAUL, Step.COILS, Step.ALLIES)
_GENERAL_REASONS = (Why.SPELL, Why.BOUND)
_GENERAL_CONDITIONS = (Condition.KNOCKED_BACK, Condition.VAULTED, Condition.HAULED, Condition.FREED)
_EMPTY_SEAT = [0.0] * 22


@record
class Numbers(Record):
    """Room for a state's features, or a view of the array that they are wanted in."""

    at: Annotated[list[Single], MOST_NUMBERS]


@record
class Places(Record):
    """Where each number goes, or the first of a run that has one for each seat or kind."""

    round: Short
    rounds_left: Short
    boosts: Short
    pursuits: Short
    boosted: Short
    held: Short
    answering: Short
    total: Short
    need: Short
    thrown: Short
    then_who: Short
    routed: Short
    arm: Short
    fleeing: Short
    behind: Short
    charge: Short
    grade: Short
    winded: Short
    first: Short
    turn: Short
    hp: Short
    half: Short
    jack: Short
    holding: Short
    leaver: Short
    rolled: Short
    score: Short
    spent: Short
    who: Short
    by: Short
    at: Short
    step: Annotated[list[Short], len(Step)]
    then: Annotated[list[Short], len(Step)]
    why: Annotated[list[Short], len(Why)]
    effect: Short
    timed: Short
    marks: Annotated[list[Annotated[list[Short], 1 + len(Condition)]], SEATS]
    held_for: Short
    melee: Short
    met: Short
    queue: Short
    attacked: Short
    attackers: Short
    length: Short


def _places(general: bool) -> Places:
    places, numbers = Places(), count()
    fighters = SEATS if general else 1 + MOST_ROLLING

    def run(length: int, names: Iterable[str]) -> None:
        for name in names:
            setattr(places, name, min(next(numbers) for _ in range(length)))

    names = list(Places.__annotations__)
    run(1, names[: names.index("first")])
    run(2, ("first", "turn"))
    run(fighters, names[names.index("hp") : names.index("step")])
    for table, kinds, extra in (
        (places.step, list(Step)[1:], _GENERAL_STEPS),
        (places.then, list(Step)[1:], _GENERAL_STEPS),
        (places.why, list(Why), _GENERAL_REASONS),
    ):
        for kind in (kind for kind in kinds if general or kind not in extra):
            table[kind] = next(numbers)
    run(EFFECT_COUNT - 1, ["effect"])
    run(MOST_EXTRAS * (len(Timed) - 1), ["timed"])
    for marks in places.marks[:fighters]:
        for condition in (Condition[name.upper()] for name in _MARKS.split()):
            marks[condition] = next(numbers) if general or condition not in _GENERAL_CONDITIONS else 0
        marks[Condition.NUMB_ARM] = marks[Condition.NUMBED]
        if not general:
            marks[Condition.KNOCKED_BACK] = marks[Condition.VAULTED] = marks[Condition.CLEAR]
    if general:
        run(1, ("held_for", "melee", "met"))
        run(SEATS, ("queue", "attacked", "attackers"))
    run(1, ["length"])
    return places


_PLACES = {general: _places(general) for general in (False, True)}


@record
class Layout(Record):
    """Where each feature goes in one fight, and the fight's numbers that features are measured against."""

    places: Places
    general: Flag
    rounds: Byte
    critical: Short
    seat: Annotated[list[Byte], SEATS]  # by fighter
    half: Annotated[list[Short], SEATS]


class Features:
    """Turns a fight's states into lists of numbers for a learner.

    Most of the numbers are 0 at any time, so only the others are written over a copy of the `blank`.

    The `general` layout ends with the fighters' numbers and the encounter's, so that one policy can serve any fight.
    """

    def __init__(self, setup: Setup, general: bool) -> None:
        seated: Sequence[int] = seats(len(setup.grapplers), len(setup.allies)) if general else range(SEATS)
        places, halves = _PLACES[general], tuple(fighter.half for fighter in setup.fighters)
        seat = tuple(seated.index(who) for who in range(len(halves)))
        self.layout = Layout(places, general, setup.encounter.rounds, setup.house_rules.critical, seat, halves)
        self.blank = [0.0] * places.length
        for at, half in zip(seat, halves, strict=True):
            self.blank[places.half + at] = half / 10
        if general:
            for who in seated:
                self.blank += _fighter_numbers(setup, who) if who < len(halves) else _EMPTY_SEAT
            self.blank += _setup_numbers(setup)
        self._padded = bytes(Numbers(tuple(self.blank)))

    def packed(self, state: State) -> bytes:
        """The numbers as float32."""
        numbers = Numbers.from_buffer_copy(self._padded)
        write_features(self.layout, state, numbers)
        return bytes(numbers)[: 4 * len(self.blank)]


def _fighter_numbers(setup: Setup, who: int) -> list[float]:
    """What never changes about him."""
    fighter = setup.fighters[who]
    weapon, coils = fighter.weapon or FISTS, read_dice(fighter.hold_damage).mean if fighter.hold_damage else 0
    numbers = [
        *(1, fighter.level / 10, fighter.str_mod / 4, fighter.dex_mod / 4, fighter.con_mod / 4, fighter.int_mod / 4),
        *(fighter.ac / 10, fighter.to_hit / 5, fighter.situational / 4, multiplier(fighter, setup.house_rules) / 2),
        *(fighter.class_name in MARTIAL, (fighter.speed or 0) / 12, fighter.mounted),
        *(fighter.weapon is not None, weapon.dice.mean / 5, weapon.small, weapon.pole_arm, min(weapon.reach, 15) / 10),
        *(bool(weapon.criticals), fighter.second_weapon is not None, fighter.second_rank, coils / 5),
    ]
    return [*map(float, numbers)]


def _setup_numbers(setup: Setup) -> list[float]:
    encounter, rules = setup.encounter, setup.house_rules
    numbers = [
        *(encounter.melee, encounter.secure is not None, (encounter.secure or 0) / 4, (encounter.morale or 0) / 20),
        *(rules.effects == "full", rules.hp_on_initiative, rules.hp_cap is not None, min(rules.hp_cap or 0, 20) / 10),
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


@linked
def write_features(layout: Layout, state: State, numbers: Numbers) -> None:
    """Write what changes in a fight over the blank."""
    out, at, then = numbers.at, layout.places, state.then
    out[at.round], out[at.rounds_left] = state.round / layout.rounds, (layout.rounds - state.round) / 10
    out[at.boosts], out[at.pursuits] = state.boosts / 2, state.pursuits / 2
    out[at.boosted], out[at.held] = state.boosted, state.holders != 0
    for who in range(state.fighters):
        _write_fighter(layout, state, who, numbers)
    if state.leaver:
        out[at.leaver + state.leaver] = 1
    if state.first:
        out[at.first + state.first - Player.TARGET] = 1
    for place in range(MOST_EXTRAS):
        if state.timed[place]:
            out[at.timed + place * Timed.LOST + state.timed[place] - Timed.READY] = 1
    if then.step:
        out[at.then[then.step]], out[at.then_who], out[at.routed] = 1, then.who / 4, then.why == Why.ROUTED
    out[at.thrown] = (then.thrown if then.step else state.now.thrown) / 2
    _write_task(layout, state, numbers)
    if layout.general:
        _write_melee(layout, state, numbers)


@compiled
def _write_fighter(layout: Layout, state: State, who: int, numbers: Numbers) -> None:
    out, at, seat, conditions = numbers.at, layout.places, layout.seat[who], state.conditions[who]
    out[at.hp + seat], out[at.jack + seat] = state.hp[who] / 10, state.hp[who] < layout.half[who]
    out[at.holding + seat], out[at.spent + seat] = among(who, state.holders), state.now.spent[who] / 10
    while conditions:
        condition, conditions = first(conditions), rest(conditions)
        if at.marks[seat][condition]:
            out[at.marks[seat][condition]] = (value(state, who, condition) or uses_left(state, who, condition)) / 2


@compiled
def _write_task(layout: Layout, state: State, numbers: Numbers) -> None:
    out, at, now, blow = numbers.at, layout.places, state.now, state.now.blow
    out[at.step[now.step]] = out[at.why[now.why]] = out[at.who + layout.seat[now.who]] = 1
    out[at.total], out[at.need], out[at.answering] = now.total / 20, now.need / 20, now.answering
    if now.turn:
        out[at.turn + now.turn - Player.TARGET] = 1
    # A race shows each side's score, and then in a melee each grappler's own.
    racing = now.step == Step.RACE
    par = layout.critical if now.step in (Step.CONTEST, Step.BIDDING) else 0
    for place in range(max(2, now.rolled + 1) if racing else now.rolled):
        score = now.race[Player.TARGET + place] if racing and place < 2 else now.scores[place - racing]
        if score != NO_ROLL:
            out[at.rolled + place], out[at.score + place] = 1, (score - par) / 10
    if now.has_blow:
        out[at.by + layout.seat[blow.by]] = out[at.at + layout.seat[blow.at]] = 1
        out[at.arm] = (blow.arm - Arm.THROWN if blow.arm >= Arm.THROWN else -1 - blow.arm) / 3
        out[at.fleeing], out[at.behind], out[at.charge] = blow.fleeing, blow.behind, blow.charge
        out[at.grade], out[at.winded] = blow.grade / 3, blow.winded
        if blow.effect:
            out[at.effect + blow.effect - 1] = 1


@compiled
def _write_melee(layout: Layout, state: State, numbers: Numbers) -> None:
    out, at, queue, place = numbers.at, layout.places, state.queue, 0
    out[at.held_for], out[at.melee], out[at.met] = state.held_for / 4, state.melee, state.met
    while queue:
        who, place = first(queue & state.early or queue), place + 1
        out[at.queue + layout.seat[who]], queue = place / 4, queue & ~only(who)
    for victim in range(state.fighters):
        attackers = state.attackers[victim]
        while attackers:
            out[at.attackers + layout.seat[victim]] += 0.25
            out[at.attacked + first(attackers)], attackers = (1 + layout.seat[victim]) / 10, rest(attackers)
