"""Advice for a fight in progress."""

from .advisor import LiveAdvisor, default_strength
from .counsel import Basis, Counsel
from .counsellor import Counsellor
from .situation import Situation

__all__ = ["Basis", "Counsel", "Counsellor", "LiveAdvisor", "Situation", "default_strength"]
