"""Advice for a fight in progress."""

from .advisor import LiveAdvisor, default_strength
from .situation import Situation

__all__ = ["LiveAdvisor", "Situation", "default_strength"]
