"""A fight's log: a line of JSON for its scenario, then one for each entry. Lines are only ever added."""

from .file import Stale
from .places import find_log, recent_logs, remember, saved_logs

__all__ = ["Stale", "find_log", "recent_logs", "remember", "saved_logs"]
