"""Advice for a fight in progress, which never keeps the table waiting."""

from .counsel import Basis, Counsel
from .counsellor import Counsellor

__all__ = ["Basis", "Counsel", "Counsellor"]
