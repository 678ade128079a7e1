"""A whole Bhakashal encounter, as a game of small steps. `engine.py` lists them, and `Fight` wraps it for Python."""

from . import attacks, overrules, sheet
from .game import Fight
from .position import Position
from .prompts import Prompt, Roll
from .state import Blow, Grade, Step
from .words import Status

__all__ = ["Blow", "Fight", "Grade", "Position", "Prompt", "Roll", "Status", "Step", "attacks", "overrules", "sheet"]
