"""Positions and moves in the players' words."""

from ..game import PASS, Move
from . import attacks
from .moves import ATTACKS, RESTRAINTS, weapon_of
from .position import Limb, Position, Step
from .setup import LIMBS, Setup

_LIMBS = [limb.replace("_", " ") for limb in LIMBS]


def machines(setup: Setup, state: Position) -> list[str]:
    """A line for each machine."""
    lines = []
    for number, machine in enumerate(setup.machines):
        hp = state.unit(number).hp if number else state.hp
        facts = [f"{hp}/{machine.hp} HP", f"Evasion {attacks.evasion(setup, state, number)}"]
        if machine.flies:
            facts.append("flying" if attacks.airborne(setup, state, number) else "grounded")
        facts += _grappler_facts(state, number) if number else _target_facts(state)
        lines.append(f"{machine.name}: {', '.join(facts) if hp else 'destroyed'}")
    return lines


def actor(setup: Setup, state: Position) -> str:
    """The machine whose turn it is, and the hold that it is in."""
    by = state.actor
    if attacks.in_grapple(state, by):
        hold = ", grappling" if by else ", grappled"
    elif by:
        hold = ", restraining" if by in state.limbs else ""
    else:
        hold = ", restrained" if state.restrained else ""
    return setup.machines[by].name + hold


def deed(setup: Setup, state: Position, move: Move) -> str:
    if move == PASS:
        if state.step is Step.SHOOT_FIRST:
            return "resist before any attack"
        holding = state.actor and (state.unit(state.actor).grappling or state.actor in state.limbs)
        return "hold on" if holding else "wait"
    if move in RESTRAINTS:
        return "restrain the " + " and the ".join(_LIMBS[limb] for limb in RESTRAINTS[move])
    if move not in ATTACKS:
        return move.verb
    attack = ATTACKS[move]
    weapon, victim = weapon_of(setup, state.actor, attack), setup.machines[attack.at].name
    if attack.limb is not None:
        text = f"sunder the {_LIMBS[attack.limb]} with {weapon.name if weapon else 'a punch'}"
    elif weapon is None:
        text = f"punch {victim}"
    else:
        text = f"{'strike' if weapon.reach == 'melee' else 'shoot'} {victim} with {weapon.name}"
    if state.step is Step.SHOOT_FIRST:
        return f"{text}, then resist"
    return f"{text}, into the grapple" if state.holders and not attacks.in_grapple(state, state.actor) else text


def _target_facts(state: Position) -> list[str]:
    facts = [["grappled", "double grappled"][len(state.holders) - 1]] if state.holders else []
    return facts + [f"{_LIMBS[limb]} wrecked" for limb, holder in enumerate(state.limbs) if holder == Limb.WRECKED]


def _grappler_facts(state: Position, number: int) -> list[str]:
    unit = state.unit(number)
    facts = ["grappling" if unit.grappling else "in close range" if unit.close else "at a distance"]
    facts += [f"restraining the {_LIMBS[limb]}" for limb, holder in enumerate(state.limbs) if holder == number]
    if loosened := unit.punched + unit.damaged:
        facts.append(f"+{loosened} to resist it")
    waits = {"grapple": 0 if unit.grappling else unit.grapple_cooldown, "restrain": unit.restrain_cooldown}
    return facts + [f"can {verb} from round {state.round + wait + 1}" for verb, wait in waits.items() if wait]
