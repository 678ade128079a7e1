"""Where a fight between machines stands."""

from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from ..game import Move


class Step(IntEnum):
    """A round's steps, in order."""

    ACT = 0  # each grappler takes its turn
    SHOOT_FIRST = 1  # the target may attack before it resists
    RESIST = 2  # one contest for each grapple and restrained limb that is older than this round
    SHOOT_LAST = 3  # the target attacks, if it hasn't yet


class Limb(IntEnum):
    """One of the target's limbs is free, wrecked, or else holds the number of the machine that restrains it."""

    WRECKED = -1
    FREE = 0


class Unit(NamedTuple):
    """One of the grapplers. A cooldown counts the rounds in which it still can't try, with this one."""

    hp: int
    close: bool = False
    grappling: bool = False
    grapple_cooldown: int = 0
    restrain_cooldown: int = 0
    contested: bool = False  # its grapple has yet to be rolled for in this round
    punched: bool = False
    damaged: bool = False


DESTROYED = Unit(0)
_IS_GRAPPLING = attrgetter("grappling")


class Position(NamedTuple):
    """All that changes in a mecha fight."""

    round: int
    hp: int  # the target's
    units: tuple[Unit, ...]
    limbs: tuple[int, ...]  # see `Limb`
    contested: tuple[int, ...] = ()  # the restrained limbs that have yet to be rolled for in this round
    step: Step = Step.ACT
    actor: int = 0  # the machine whose turn it is: the target is 0
    attacked: bool = False  # the target has used its attack
    rolling: Move | None = None  # the move whose dice are in the air

    @property
    def grappled(self) -> bool:
        return any(map(_IS_GRAPPLING, self.units))

    @property
    def holders(self) -> list[int]:
        """The machines that grapple the target."""
        return [number for number, unit in enumerate(self.units, start=1) if unit.grappling]

    @property
    def restrained(self) -> list[int]:
        return [limb for limb, holder in enumerate(self.limbs) if holder > 0]

    def unit(self, number: int) -> Unit:
        return self.units[number - 1]

    def with_unit(self, number: int, unit: Unit) -> "Position":
        return Position(self.round, self.hp, (*self.units[: number - 1], unit, *self.units[number:]), *self[3:])

    def with_limb(self, limb: int, holder: int) -> "Position":
        """With one limb changed, and no contest for it left in this round."""
        limbs = (*self.limbs[:limb], holder, *self.limbs[limb + 1 :])
        contested = tuple([other for other in self.contested if other != limb])
        return Position(self.round, self.hp, self.units, limbs, contested, *self[5:])

    def released(self, number: int) -> "Position":
        """With every limb that one machine restrains set free."""
        state = self
        for limb, holder in enumerate(self.limbs):
            if holder == number:
                state = state.with_limb(limb, Limb.FREE)
        return state
