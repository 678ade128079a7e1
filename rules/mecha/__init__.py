"""The mecha rules: Grapple 2.0 and Restraining."""

from .fight import Fight
from .position import Position
from .setup import Gear, Grappler, HouseRules, Machine, Setup, Weapon

__all__ = ["Fight", "Gear", "Grappler", "HouseRules", "Machine", "Position", "Setup", "Weapon"]
