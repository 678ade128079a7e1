"""The Bhakashal rules: opposed d20 rolls, then bidding with hit points and excess."""

from .contest import Contest
from .fighter import Fighter
from .house_rules import HouseRules
from .setup import Setup

__all__ = ["Contest", "Fighter", "HouseRules", "Setup"]
