"""Scenarios, rosters and fight logs: reading, writing and their versions."""

from .scenario import change_scenario, load_scenario, save_scenario

__all__ = ["change_scenario", "load_scenario", "save_scenario"]
