"""The machines' moves, and which are legal. The position says whose turn it is, so a move doesn't."""

from itertools import combinations
from typing import NamedTuple

from ..game import PASS, Move
from .alike import Alike
from .attacks import can_attack
from .position import Limb, Position
from .setup import LIMBS, MOST_GRAPPLING, MOST_MACHINES, MOST_WEAPONS, LineUp, Weapon


class Attack(NamedTuple):
    """Whom an attack is aimed at, and with what."""

    at: int
    weapon: int | None  # its place in the machine's list, or None for a punch or a kick
    limb: int | None = None  # the limb that a Sunder is aimed at


def _attack_move(attack: Attack) -> Move:
    means = "" if attack.weapon is None else f"weapon {attack.weapon + 1}"
    if attack.limb is None:
        return Move("shoot" if means else "punch", at=attack.at, detail=means)
    return Move("sunder", at=attack.at, detail=f"{LIMBS[attack.limb]}, {means or 'punch'}")


_MEANS = (None, *range(MOST_WEAPONS))
_ATTACK_MOVES = {
    attack: _attack_move(attack)
    for attack in (
        *(Attack(at, weapon) for at in range(1 + MOST_MACHINES) for weapon in _MEANS),
        *(Attack(0, weapon, limb) for limb in range(len(LIMBS)) for weapon in _MEANS),
    )
}
RESTRAIN = {
    limbs: Move("restrain", at=0, detail=", ".join(LIMBS[limb] for limb in limbs))
    for size in (1, 2)
    for limbs in combinations(range(len(LIMBS)), size)
}

CLOSE = Move("close distance", at=0)
GRAPPLE = Move("grapple", at=0)
LET_GO = Move("let go", at=0)
ATTACKS = {move: attack for attack, move in _ATTACK_MOVES.items()}
RESTRAINTS = {move: limbs for limbs, move in RESTRAIN.items()}
ACTIONS = (PASS, CLOSE, GRAPPLE, LET_GO, *RESTRAINTS, *ATTACKS)


def weapon_of(setup: LineUp, by: int, attack: Attack) -> Weapon | None:
    """The weapon that an attack uses, or None for a punch or a kick."""
    return None if attack.weapon is None else setup.machines[by].weapons[attack.weapon]


def can_fight_back(setup: LineUp, state: Position) -> bool:
    """Whether the target has any attack that it could make."""
    for at, unit in enumerate(state.units, start=1):
        for weapon in (*setup.target.weapons, None):
            if unit.hp and can_attack(setup, state, 0, at, weapon):
                return True
    return False


def legal(setup: LineUp, state: Position, alike: Alike) -> list[Move]:
    """The moves open to the machine whose turn it is, with the pass first."""
    by = state.actor
    if by == 0:
        standing = [number for number, unit in enumerate(state.units, start=1) if unit.hp]
        return [PASS, *(_ATTACK_MOVES[attack] for at in standing for attack in _attacks(setup, state, at))]
    unit, moves = state.unit(by), [PASS]
    if not unit.close:
        moves.append(CLOSE)
    elif not (unit.grappling or unit.grapple_cooldown) and len(state.holders) < MOST_GRAPPLING:
        moves.append(GRAPPLE)
    moves += _restraints(setup, state, alike)
    attacks = _attacks(setup, state, 0)
    moves += [_ATTACK_MOVES[attack] for attack in attacks]
    moves += [_ATTACK_MOVES[Attack(0, attack.weapon, limb)] for limb in state.restrained for attack in attacks]
    return [*moves, LET_GO] if unit.grappling or by in state.limbs else moves


def _attacks(setup: LineUp, state: Position, at: int) -> list[Attack]:
    means = [(None, None), *enumerate(setup.machines[state.actor].weapons)]
    return [Attack(at, place) for place, weapon in means if can_attack(setup, state, state.actor, at, weapon)]


def _restraints(setup: LineUp, state: Position, alike: Alike) -> list[Move]:
    unit, gear = state.unit(state.actor), setup.grapplers[state.actor - 1].gear
    if gear is None or unit.grappling or unit.restrain_cooldown or (gear.reach == "melee" and not unit.close):
        return []
    spare = gear.sets - state.limbs.count(state.actor)
    free = [limb for limb, holder in enumerate(state.limbs) if holder == Limb.FREE]
    twins = {left for right, left in alike.twins if right in free}  # offered only along with the right one
    return [
        RESTRAIN[limbs]
        for size in range(1, spare + 1)
        for limbs in combinations(free, size)
        if all(limb not in twins or limb - 1 in limbs for limb in limbs)
    ]
