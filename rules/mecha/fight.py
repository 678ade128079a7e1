"""A fight between machines as a game."""

from collections.abc import Sequence
from typing import Any

from ..game import CHANCE, PASS, Ending, Health, Move, Mover, Result, Side
from . import attacks, describe, rolls
from .alike import Alike
from .moves import ACTIONS, ATTACKS, CLOSE, GRAPPLE, LET_GO, RESTRAINTS, can_fight_back, legal, weapon_of
from .position import DESTROYED, Limb, Position, Step, Unit
from .setup import LIMBS, LineUp

# Cooldowns count the round in which they start.
_AFTER_LETTING_GO = 1
_AFTER_TRYING = 1 + 1
_AFTER_BREAKING = 1 + 2


class Fight:
    """The grapplers against the target, until one side is destroyed or the last round ends.

    A roll is 1 where the attacker or holder succeeds, and 0 where it fails. A try for two limbs has a bit for each.
    """

    actions = ACTIONS

    def __init__(self, setup: LineUp) -> None:
        self.setup = setup
        self.rules = setup.house_rules
        self.rounds = setup.encounter.rounds
        self._alike = Alike(setup)
        self._new_rounds: dict[object, tuple[Any, ...]] = {}

    def start(self) -> Position:
        units = tuple(
            Unit(each.hp, each.grappling or each.close_distance is None, each.grappling)
            for each in self.setup.grapplers
        )
        return Position(0, self.setup.target.hp, *self._new_round(units, (Limb.FREE,) * len(LIMBS)))

    def rewound(self, state: Position) -> Position:
        return Position(0, *state[1:])

    def mover(self, state: Position) -> Mover:
        if state.round >= self.rounds or _decided(state):
            return None
        if state.rolling or state.step is Step.RESIST:
            return CHANCE
        return Side.GRAPPLERS if state.actor else Side.TARGET

    def moves(self, state: Position) -> Sequence[Move]:
        return legal(self.setup, state, self._alike)

    def after(self, state: Position, move: Move) -> Position:
        if move == PASS:
            return self._next(state)
        if move != LET_GO:
            return Position(*state[:-1], move)
        # Letting go takes no time, so the turn goes on.
        by, unit = state.actor, state.unit(state.actor)
        if unit.grappling:
            return state.with_unit(by, _ungrappled(unit, _AFTER_LETTING_GO))
        cooldown = max(unit.restrain_cooldown, _AFTER_LETTING_GO)
        return state.released(by).with_unit(by, unit._replace(restrain_cooldown=cooldown))

    def chances(self, state: Position) -> Sequence[tuple[int, float]]:
        p = self.test(state).chance
        if state.rolling in RESTRAINTS and len(RESTRAINTS[state.rolling]) > 1:
            chances = [(1 - p) ** 2, p * (1 - p), p * (1 - p), p**2]
        else:
            chances = [1 - p, p]
        return [(roll, chance) for roll, chance in enumerate(chances) if chance]

    def after_roll(self, state: Position, roll: int) -> Position:
        move, by = state.rolling, state.actor
        if move is None:
            return self._next(_resisted(state, kept=bool(roll)))
        state = Position(*state[:-1], None)
        if move in ATTACKS:
            return self._next(self._attacked(state, move, hit=bool(roll)))
        unit = state.unit(by)
        if move == CLOSE:
            return state.with_unit(by, unit._replace(close=True)) if roll else self._next(state)
        if move == GRAPPLE:
            return self._next(state.with_unit(by, unit._replace(grappling=bool(roll), grapple_cooldown=_AFTER_TRYING)))
        for bit, limb in enumerate(RESTRAINTS[move]):
            if roll >> bit & 1:
                state = state.with_limb(limb, by)
        cooldown = max(unit.restrain_cooldown, _AFTER_TRYING)
        return self._next(state.with_unit(by, unit._replace(restrain_cooldown=cooldown)))

    def ending(self, state: Position) -> Ending:
        # A shot from outside leaves its firer standing, so the two sides are never destroyed together.
        if not state.hp:
            return Ending(Result.HELD, "the target is destroyed")
        if _decided(state):
            return Ending(Result.ESCAPED, "every grappler is destroyed")
        if state.holders:
            return Ending(Result.HELD, "the target is grappled when the last round ends")
        if len(state.restrained) >= self.rules.limbs_to_hold:
            return Ending(Result.HELD, "the target is restrained when the last round ends")
        return Ending(Result.STANDOFF, "the target is free when the last round ends")

    def health(self, state: Position, side: Side) -> Health:
        if side is Side.TARGET:
            return Health(state.hp, int(2 * state.hp < self.setup.target.hp))
        pairs = list(zip(state.units, self.setup.grapplers, strict=True))
        return Health(sum(unit.hp for unit, _ in pairs), sum(2 * unit.hp < machine.hp for unit, machine in pairs))

    def features(self, state: Position) -> Sequence[float]:
        numbers: list[float] = [(self.rounds - state.round) / self.rounds, state.hp / self.setup.target.hp]
        numbers += [state.attacked, *(state.step is step for step in Step)]
        for limb, holder in enumerate(state.limbs):
            numbers += [holder == Limb.WRECKED, limb in state.contested]
        for number, (unit, machine) in enumerate(zip(state.units, self.setup.grapplers, strict=True), start=1):
            numbers += [state.actor == number, unit.hp / machine.hp, unit.close, unit.grappling]
            numbers += [unit.grapple_cooldown / _AFTER_BREAKING, unit.restrain_cooldown / _AFTER_BREAKING]
            numbers += [unit.contested, unit.punched, unit.damaged, *(holder == number for holder in state.limbs)]
        numbers.append(ACTIONS.index(state.rolling or PASS) / len(ACTIONS))
        return [float(number) for number in numbers]

    def describe(self, state: Position) -> str:
        lines = describe.machines(self.setup, state)
        if self.mover(state) is None:
            result, reason = self.ending(state)
            return "\n".join([*lines, f"Result: {self.setup.RESULT_NAMES[result]} ({reason})."])
        return "\n".join([f"Round {state.round + 1} of {self.rounds}", *lines])

    def test(self, state: Position) -> rolls.Opposed | rolls.Plain:
        """The roll that is being made."""
        setup, move, by = self.setup, state.rolling, state.actor
        if move is None:
            by, limb = next_contest(state)
            unit = state.unit(by)
            if limb is not None:
                # Both of a machine's rolls take the penalty for two limbs, even if the first has just failed.
                return self._restraint(by, state.limbs.count(by) + (unit.restrain_cooldown == _AFTER_BREAKING))
            return rolls.grapple(setup.machines[by], setup.target, self.rules, unit.punched + unit.damaged)
        if attack := ATTACKS.get(move):
            return attacks.to_hit(setup, state, by, attack.at, weapon_of(setup, by, attack), attack.limb is not None)
        if move == CLOSE:
            return rolls.Plain(0, setup.grapplers[by - 1].close_distance or 1, self.rules.die)
        if move == GRAPPLE:
            return rolls.grapple(setup.machines[by], setup.target, self.rules)
        return self._restraint(by, state.limbs.count(by) + len(RESTRAINTS[move]))

    def _restraint(self, by: int, limbs: int) -> rolls.Opposed:
        machine = self.setup.grapplers[by - 1]
        assert machine.gear is not None
        return rolls.restraint(machine, machine.gear, self.setup.target, self.rules, limbs)

    def _attacked(self, state: Position, move: Move, hit: bool) -> Position:
        by, attack = state.actor, ATTACKS[move]
        weapon = weapon_of(self.setup, by, attack)
        if by == 0:
            state = Position(*state[:-2], True)
        elif weapon is None and state.unit(by).grappling:
            state = state.with_unit(by, state.unit(by)._replace(punched=True))
        if not hit:
            return state
        if attack.limb is not None:
            state = state.with_limb(attack.limb, Limb.WRECKED)
        return attacks.after_hit(state, by, attack.at, weapon.damage if weapon else self.setup.machines[by].punch)

    def _next(self, state: Position) -> Position:
        """On to the next turn or contest. The target's turn is skipped when it has nothing to attack with."""
        round, hp, units, limbs, contested, step, actor, attacked, _ = state
        if _decided(state):
            return state
        if step is Step.ACT:
            for number in range(actor + 1, len(units) + 1):
                if units[number - 1].hp:
                    return Position(round, hp, units, limbs, contested, step, number)
        if contested or any(unit.contested for unit in units):
            first = Position(round, hp, units, limbs, contested, Step.SHOOT_FIRST)
            if step is Step.ACT and can_fight_back(self.setup, first):
                return first
            return Position(round, hp, units, limbs, contested, Step.RESIST, 0, attacked)
        if not attacked and step is not Step.SHOOT_LAST:
            last = Position(round, hp, units, limbs, (), Step.SHOOT_LAST)
            if can_fight_back(self.setup, last):
                return last
        return Position(round + 1, hp, *self._new_round(units, limbs))

    def _new_round(self, units: tuple[Unit, ...], limbs: tuple[int, ...]) -> tuple[Any, ...]:
        found = self._new_rounds.get((units, limbs))
        if found is None:
            found = self._new_rounds[units, limbs] = self._tidied(units, limbs)
        return found

    def _tidied(self, units: tuple[Unit, ...], limbs: tuple[int, ...]) -> tuple[Any, ...]:
        """What follows the target's HP in a position, once a round has passed."""
        units = tuple(
            Unit(hp, close, grappling, 0 if grappling else max(0, grapple - 1), max(0, restrain - 1), grappling)
            for hp, close, grappling, grapple, restrain, *_ in units
        )
        units, limbs = self._alike.in_order(units, limbs)
        contested = tuple(limb for limb, holder in enumerate(limbs) if holder > 0)
        first = next(number for number, unit in enumerate(units, start=1) if unit.hp)
        return units, limbs, contested, Step.ACT, first


def _decided(state: Position) -> bool:
    return not state.hp or state.units.count(DESTROYED) == len(state.units)


def next_contest(state: Position) -> tuple[int, int | None]:
    """The next contest's holder, and its limb unless it is a grapple. Grapples come first."""
    for number, unit in enumerate(state.units, start=1):
        if unit.contested:
            return number, None
    return state.limbs[state.contested[0]], state.contested[0]


def _resisted(state: Position, kept: bool) -> Position:
    by, limb = next_contest(state)
    unit = state.unit(by)
    if limb is None:
        held = unit._replace(contested=False, punched=False, damaged=False)
        return state.with_unit(by, held if kept else _ungrappled(unit, _AFTER_BREAKING))
    if kept:
        return state.with_limb(limb, by)
    return state.with_limb(limb, Limb.FREE).with_unit(by, unit._replace(restrain_cooldown=_AFTER_BREAKING))


def _ungrappled(unit: Unit, cooldown: int) -> Unit:
    return Unit(unit.hp, unit.close, False, cooldown, unit.restrain_cooldown)
