"""Motives, the solved game, and the searches that solve it."""

from .motives import Motive, Motives
from .outlook import Outlook
from .scenario import Scenario
from .search import Search
from .solved import solved_game

__all__ = ["Motive", "Motives", "Outlook", "Scenario", "Search", "solved_game"]
