"""A fight's log: a line of JSON for its scenario, then one for each entry. Lines are only ever added."""

from .journal import Journal, Stale
from .places import find_log, recent_logs, remember, saved_logs

__all__ = ["Journal", "Stale", "find_log", "recent_logs", "remember", "saved_logs"]
