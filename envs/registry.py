"""Gymnasium's ids. Agents need this package's observations without Gymnasium, so registering waits for its import."""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ..bouts.tasks import TASKS

ENVIRONMENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "Bid-v0": ("BidEnv", {}),
    "Encounter-v0": ("EncounterEnv", {}),
    "Swarm-v0": ("EncounterEnv", {"scenario": "swarm"}),
    "Mecha-v0": ("EncounterEnv", {"scenario": "mecha"}),
    **{name: ("TaskEnv", {"task": name}) for name in TASKS},
}


def _register(gymnasium: ModuleType) -> None:
    for name, (kind, arguments) in ENVIRONMENTS.items():
        # With no wrappers, `action_masks` is on what `make` returns. The environments check their own order of calls.
        entry = f"{__package__}.single:{kind}"
        gymnasium.register(
            f"grapplewise/{name}", entry, kwargs=arguments, order_enforce=False, disable_env_checker=True
        )


class _WhenImported(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                if module.__name__ == name:  # a loader may be shared
                    sys.meta_path.remove(self)
                    _register(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec


def register() -> None:
    """Register the environments now if Gymnasium is loaded, and otherwise as soon as it is."""
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _WhenImported())
