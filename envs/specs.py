"""Keeps `make_vec(..., wrappers=..., vector_kwargs=...)` working for ids that have a vector entry point."""

import json
from typing import Any

from gymnasium.envs.registration import EnvSpec


class IdSpec(EnvSpec):
    """An id's spec. It leaves out the vector entry point wherever `make_vec` would choose that and then refuse.

    That is in a wrapped environment's spec, and in JSON, which comes back without `IdArguments`.
    """

    @classmethod
    def of(cls, spec: EnvSpec) -> "IdSpec":
        """The same spec, as one of this class."""
        own = cls.__new__(cls)
        vars(own).update(vars(spec))
        return own

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "additional_wrappers" and value:
            self.vector_entry_point = None

    def to_json(self) -> str:
        table = json.loads(super().to_json())
        return json.dumps(table if "vectorization_mode" in self.kwargs else table | {"vector_entry_point": None})

    def __eq__(self, other: object) -> bool:
        """Equal to what is read back from its JSON."""
        unset = {"vector_entry_point": None}
        return isinstance(other, EnvSpec) and vars(self) | unset == vars(other) | unset


class IdArguments(dict[str, Any]):
    """An id's `kwargs`.

    With no `vectorization_mode`, `make_vec` chooses the entry point, and then refuses `wrappers` and `vector_kwargs`.
    It first lets an id's `kwargs` replace each of its arguments, by `pop(name, given)`. These take the two away from it
    there, and pass them to the entry point as `for_sync`.
    """

    _no_mode = False

    def pop(self, key: str, *default: Any) -> Any:
        given = super().pop(key, *default)
        if key == "vectorization_mode":
            self._no_mode = given is None
        elif key in ("wrappers", "vector_kwargs") and given and self._no_mode:
            self.setdefault("for_sync", {})[key] = given
            return ()
        return given
