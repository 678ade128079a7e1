"""Gymnasium and PettingZoo environments, and the ladder of tasks. Importing this registers `grapplewise/...`."""

from typing import Any

import gymnasium

from ..solver.play.bout import Bout
from ..solver.play.tasks import TASKS, Task, get_task
from .aec import bid_aec, encounter_aec, task_aec
from .conversion import pass_text_through
from .single import BidEnv, EncounterEnv, TaskEnv
from .specs import IdArguments, IdSpec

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

_IDS: dict[str, tuple[str, dict[str, Any]]] = {
    "Bid-v0": ("BidEnv", {}),
    "Encounter-v0": ("EncounterEnv", {}),
    "AnyFight-v0": ("GeneralEnv", {}),
    "Swarm-v0": ("EncounterEnv", {"scenario": "swarm"}),
    "Mecha-v0": ("EncounterEnv", {"scenario": "mecha"}),
    **{name: ("TaskEnv", {"task": name}) for name in TASKS},
}

for _name, (_kind, _arguments) in _IDS.items():
    # With no wrappers, `action_masks` is on what `make` returns. The environments check their own order of calls.
    gymnasium.register(
        _id := f"grapplewise/{_name}",
        f"{__name__}.single:{_kind}",
        vector_entry_point=f"{__name__}.gymnasium_vector:{_id}",
        kwargs=IdArguments(_arguments),
        order_enforce=False,
        disable_env_checker=True,
    )
    gymnasium.registry[_id] = IdSpec.of(gymnasium.registry[_id])

pass_text_through()


def __getattr__(name: str) -> Any:
    if name != "BoutVecEnv":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .sb3_vector import BoutVecEnv

    return BoutVecEnv
