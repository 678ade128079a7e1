"""A logged fight, replayed: each position that it passed through, and what each side believed there."""

from ...files.log.acts import spelt
from ...rules.bhakashal.fight.actions import ACTIONS
from .fight_moment import FightMoment
from .history import Beat, History
from .journal import Journal
from .moment import Moment, Row

MOVES = {spelt(move): move for move in ACTIONS}
__all__ = ["MOVES", "Beat", "FightMoment", "History", "Journal", "Moment", "Row"]
