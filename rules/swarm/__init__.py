"""The swarm rules: many attackers, one combined attack, and a Pin Total."""

from .fight import Fight, Pile
from .setup import Ally, Attacker, Defender, HouseRules, Setup

__all__ = ["Ally", "Attacker", "Defender", "Fight", "HouseRules", "Pile", "Setup"]
