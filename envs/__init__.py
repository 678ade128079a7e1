"""Gymnasium and PettingZoo environments, and the ladder of tasks. Importing this registers `grapplewise/...`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..bouts.bout import Bout
from .registry import register
from ..bouts.tasks import TASKS, Task, get_task

if TYPE_CHECKING:
    from .aec import bid_aec, encounter_aec, task_aec
    from .single import BidEnv, EncounterEnv, TaskEnv
    from .vector import BoutVecEnv as BoutVecEnv

# `BoutVecEnv` is public too, but needs the `rl` extra, which `import *` must not.
__all__ = [
    "TASKS",
    "BidEnv",
    "Bout",
    "EncounterEnv",
    "Task",
    "TaskEnv",
    "bid_aec",
    "encounter_aec",
    "get_task",
    "task_aec",
]

_LOADED_ON_USE = {
    **dict.fromkeys(("BidEnv", "EncounterEnv", "TaskEnv"), ".single"),
    **dict.fromkeys(("bid_aec", "encounter_aec", "task_aec"), ".aec"),
    "BoutVecEnv": ".vector",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)


register()
