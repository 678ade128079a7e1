"""The mecha rules: Grapple 2.0 and Restraining."""

from .fight import Fight
from .position import Position
from .setup import Gear, Grappler, HouseRules, LineUp, Machine, Weapon

__all__ = ["Fight", "Gear", "Grappler", "HouseRules", "Machine", "Position", "Setup", "Weapon"]


class Setup(LineUp):
    """A mecha line-up that can make its `Fight`."""

    def fight(self) -> Fight:
        return Fight(self)
