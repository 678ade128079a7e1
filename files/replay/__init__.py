"""A logged fight, replayed: each position that it passed through, and what each side believed there."""

from .fight_moment import FightMoment
from .history import Beat, History
from .journal import Journal
from .moment import Moment, Row

__all__ = ["Beat", "FightMoment", "History", "Journal", "Moment", "Row"]
