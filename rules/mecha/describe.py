"""Positions in the players' words."""

from . import attacks
from .position import Limb, Position
from .setup import LIMBS, LineUp

LIMB_NAMES = [limb.replace("_", " ") for limb in LIMBS]


def machines(setup: LineUp, state: Position) -> list[str]:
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


def actor(setup: LineUp, state: Position) -> str:
    """The machine whose turn it is, and the hold that it is in."""
    by = state.actor
    if attacks.in_grapple(state, by):
        hold = ", grappling" if by else ", grappled"
    elif by:
        hold = ", restraining" if by in state.limbs else ""
    else:
        hold = ", restrained" if state.restrained else ""
    return setup.machines[by].name + hold


def _target_facts(state: Position) -> list[str]:
    facts = [["grappled", "double grappled"][len(state.holders) - 1]] if state.holders else []
    return facts + [f"{LIMB_NAMES[limb]} wrecked" for limb, holder in enumerate(state.limbs) if holder == Limb.WRECKED]


def _grappler_facts(state: Position, number: int) -> list[str]:
    unit = state.unit(number)
    facts = ["grappling" if unit.grappling else "in close range" if unit.close else "at a distance"]
    facts += [f"restraining the {LIMB_NAMES[limb]}" for limb, holder in enumerate(state.limbs) if holder == number]
    if loosened := unit.punched + unit.damaged:
        facts.append(f"+{loosened} to resist it")
    waits = {"grapple": 0 if unit.grappling else unit.grapple_cooldown, "restrain": unit.restrain_cooldown}
    return facts + [f"can {verb} from round {state.round + wait + 1}" for verb, wait in waits.items() if wait]
