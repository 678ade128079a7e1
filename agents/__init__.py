"""The advisor, agents by name, training and the arena."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .advisor.advice import Advice
    from .advisor.contest_odds import Odds
    from .advisor.fight_answer import FightAnswer
    from .advisor.questions import advise, odds, solve
    from .networks.export import export_policy
    from .networks.sb3_agent import SB3Agent
    from .registry import make_policy
    from .self_play import SelfPlay as SelfPlay  # not in `__all__`, since `import *` must not need torch

__all__ = [
    "Advice",
    "FightAnswer",
    "Odds",
    "SB3Agent",
    "advise",
    "export_policy",
    "make_policy",
    "odds",
    "solve",
]

_HOMES = {
    "Advice": "advisor.advice",
    "Odds": "advisor.contest_odds",
    "advise": "advisor.questions",
    "odds": "advisor.questions",
    "solve": "advisor.questions",
    "FightAnswer": "advisor.fight_answer",
    "export_policy": "networks.export",
    "make_policy": "registry",
    "SB3Agent": "networks.sb3_agent",
    "SelfPlay": "self_play",
}


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that no command pays for another's imports."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
