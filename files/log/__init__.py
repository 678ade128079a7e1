"""A fight's log: a line of JSON for its scenario, then one for each entry. Lines are added, and not changed."""

from .deleted import delete_log, deleted_logs, find_deleted, restore_log
from .file import Stale
from .places import SUFFIX, find_log, recent_logs, remember, saved_logs, saved_scenes

__all__ = [
    "SUFFIX",
    "Stale",
    "delete_log",
    "deleted_logs",
    "find_deleted",
    "find_log",
    "recent_logs",
    "remember",
    "restore_log",
    "saved_logs",
    "saved_scenes",
]
