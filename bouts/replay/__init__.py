"""A logged fight, replayed: each position that it passed through, and what each side believed there."""

from .history import Beat, History
from .journal import Journal
from .moment import BY_POINTS, MOVES, Moment

__all__ = ["BY_POINTS", "MOVES", "Beat", "History", "Journal", "Moment"]
