"""The swarm rules: many attackers, one combined attack, and a Pin Total."""

from .fight import Fight, Pile
from .setup import Ally, Attacker, Defender, HouseRules, LineUp

__all__ = ["Ally", "Attacker", "Defender", "Fight", "HouseRules", "Pile", "Setup"]


class Setup(LineUp):
    """A swarm's line-up that can make its `Fight`."""

    def fight(self) -> Fight:
        return Fight(self)
