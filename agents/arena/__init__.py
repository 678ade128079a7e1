"""Agents scored against the optimum and against each other."""

from .run import arena
from .standings import Standings

__all__ = ["Standings", "arena"]
