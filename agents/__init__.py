"""The advisor, agents by name, training and the arena."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .advice import Advice
    from .advisor import advise, odds, solve
    from .contest_odds import Odds
    from .encounter import FightAnswer

__all__ = ["Advice", "FightAnswer", "Odds", "advise", "odds", "solve"]

_HOMES = {
    "Advice": "advice",
    "Odds": "contest_odds",
    "advise": "advisor",
    "odds": "advisor",
    "solve": "advisor",
    "FightAnswer": "encounter",
}


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that no command pays for another's imports."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
