"""Keeps `gymnasium.make_vec(id, wrappers=..., vector_kwargs=...)` working for an id that has a vector entry point."""

from typing import Any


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
