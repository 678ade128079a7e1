"""Advice in words, cards, charts, comparisons and the published studies."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .advice import advice_text, instruction

__all__ = ["advice_text", "instruction"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since they load the solver and a roster's echo has no need of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import advice

    return getattr(advice, name)
