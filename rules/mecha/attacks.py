"""What a grapple or a restraint does to attacks: Evasion, flight, weapons and who takes the damage."""

from .position import DESTROYED, Limb, Position
from .rolls import Plain
from .setup import LineUp, Weapon

RESTRAINED_ARM = -2
RESTRAINED_LEG = -2
SUNDER = 2
_ARMS, _LEGS = slice(0, 2), slice(2, 4)


def in_grapple(state: Position, number: int) -> bool:
    """The penalties of a grapple fall on the holder as well as on the target."""
    return state.unit(number).grappling if number else state.grappled


def evasion(setup: LineUp, state: Position, number: int) -> int:
    """A machine's Evasion now, with what grapples and restrained legs take from it."""
    machine = setup.machines[number]
    rating = machine.evasion if in_grapple(state, number) else machine.evasion + machine.evasion_bonus
    if number:
        return rating
    if len(state.holders) > 1:
        rating //= 2
    return rating + RESTRAINED_LEG * (2 - state.limbs[_LEGS].count(Limb.FREE))


def airborne(setup: LineUp, state: Position, number: int) -> bool:
    """A grapple is grounded unless every machine in it can fly."""
    together = [0, *state.holders] if in_grapple(state, number) else [number]
    return all(setup.machines[each].flies for each in together)


def can_attack(setup: LineUp, state: Position, by: int, at: int, weapon: Weapon | None) -> bool:
    """Whether `by` can use this weapon, or with None a punch or a kick, on `at`."""
    if (weapon is None or weapon.reach == "melee") and not state.unit(by or at).close:
        return False
    if weapon is None:
        return setup.machines[by].punch > 0 and (by > 0 or not (state.grappled or max(state.limbs) == Limb.WRECKED))
    if (weapon.hand_held and in_grapple(state, by)) or (weapon.ground_only and airborne(setup, state, at)):
        return False
    if by or weapon.limb is None:
        return True
    limb = state.limbs[weapon.limb]
    return limb != Limb.WRECKED if weapon.hand_held else limb == Limb.FREE


def to_hit(setup: LineUp, state: Position, by: int, at: int, weapon: Weapon | None, sunder: bool = False) -> Plain:
    """The die and the attacker's modifiers must reach the Evasion Rating."""
    machine = setup.machines[by]
    bonus = machine.melee if weapon is None else machine.skill(weapon.reach) + weapon.accuracy
    if by == 0 and _hampered(setup, state, weapon):
        bonus += RESTRAINED_ARM
    return Plain(bonus + SUNDER * sunder, evasion(setup, state, at), setup.house_rules.die)


def after_hit(state: Position, by: int, at: int, damage: int) -> Position:
    """A hit from outside a grapple does its full damage to every machine in it."""
    from_outside = at == 0 and not in_grapple(state, by)
    for number in [0, *state.holders] if from_outside else [at]:
        state = _damaged(state, number, damage)
    return state


def kicks(setup: LineUp, state: Position, by: int) -> bool:
    """A target with no free arm kicks, if it has a free leg."""
    only_legs = Limb.FREE not in state.limbs[_ARMS] and Limb.FREE in state.limbs[_LEGS]
    return by == 0 and setup.house_rules.kicks and only_legs


def _hampered(setup: LineUp, state: Position, weapon: Weapon | None) -> bool:
    if weapon is None:
        return Limb.FREE not in state.limbs[_ARMS] and not kicks(setup, state, 0)
    return weapon.limb is not None and state.limbs[weapon.limb] != Limb.FREE


def _damaged(state: Position, number: int, damage: int) -> Position:
    if number == 0:
        return Position(state.round, max(0, state.hp - damage), *state[2:])
    unit = state.unit(number)
    if unit.hp <= damage:
        return state.with_unit(number, DESTROYED).released(number)
    # Damage is remembered only where a contest is still to come, so that positions that play alike are one.
    return state.with_unit(number, unit._replace(hp=unit.hp - damage, damaged=unit.contested))
