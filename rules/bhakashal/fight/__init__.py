"""A whole Bhakashal encounter, as a game of small steps."""

from . import overrules, sheet
from .effects import EXTRA_DAMAGE
from .game import Fight
from .prompts import Prompt, Roll
from .state import Blow, Grade, State, Step
from .words import Status

__all__ = ["EXTRA_DAMAGE", "Blow", "Fight", "Grade", "Prompt", "Roll", "State", "Status", "Step", "overrules", "sheet"]
