"""Rosters as GMs keep them: stat lines, CSV, TSV, xlsx and Markdown tables.

Every form becomes `Entry`s, which hold each stat as it was written. `fighters` then reads them all alike.
"""

from .model import Reading, Roster
from .reading import load_roster, parse_roster
from .sides import roster_scenario

__all__ = ["Reading", "Roster", "load_roster", "parse_roster", "roster_scenario"]
