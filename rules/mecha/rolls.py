"""The opposed rolls, and their modifiers."""

from functools import cache
from itertools import product, starmap
from statistics import fmean
from typing import NamedTuple

from .setup import Gear, HouseRules, Machine

MOST_FOR_ARMS = 2
TWO_LIMBS = -2
_WEIGHTS = {"light": 0, "medium": 2, "heavy": 4}


class Opposed(NamedTuple):
    """One contest: what the holder and the target each add to a die."""

    holder: int
    target: int
    die: int

    def succeeds(self, own: int, other: int) -> bool:
        """The target's roll must be lower, so it wins a tie."""
        return own + self.holder > other + self.target

    @property
    def chance(self) -> float:
        return _chance(self, 2)


class Plain(NamedTuple):
    """One die and a bonus, which must reach what is `needed`."""

    bonus: int
    needed: int
    die: int

    def succeeds(self, face: int) -> bool:
        return face + self.bonus >= self.needed

    @property
    def chance(self) -> float:
        return _chance(self, 1)


def armour_modifier(machine: Machine, against: Machine) -> int:
    """What a machine adds to a roll for having heavier armour than the other. It is below 0 for lighter."""
    return _WEIGHTS[machine.armour] - _WEIGHTS[against.armour]


def grapple(holder: Machine, target: Machine, rules: HouseRules, loosened: int = 0) -> Opposed:
    """To start a grapple or to keep it. A punch and damage to the holder each loosen it by 1."""
    return _opposed(holder.melee + min(holder.extra_arm_pairs, MOST_FOR_ARMS), loosened, holder, target, rules)


def restraint(holder: Machine, gear: Gear, target: Machine, rules: HouseRules, limbs: int) -> Opposed:
    """To restrain one limb or to keep it, for a machine that has or tries for `limbs` in all."""
    return _opposed(
        holder.skill(gear.reach) + gear.accuracy + (TWO_LIMBS if limbs > 1 else 0), 0, holder, target, rules
    )


def _opposed(bonus: int, loosened: int, holder: Machine, target: Machine, rules: HouseRules) -> Opposed:
    resisting = armour_modifier(target, holder) if rules.armour_modifier == "both" else 0
    return Opposed(bonus + armour_modifier(holder, target), target.melee + resisting + loosened, rules.die)


@cache
def _chance(test: Opposed | Plain, dice: int) -> float:
    return fmean(starmap(test.succeeds, product(range(1, test.die + 1), repeat=dice)))
