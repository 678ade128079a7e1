"""The two marks for functions that are compiled. Until `load` is called they run as plain Python.

Their annotations are their types: `int`, `bool`, `float`, a `Numbered`, a `Record`, a `NamedTuple` of those, or None.
They take no keywords and allocate nothing.
"""

import ctypes
import os
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class Unit:
    """A function that is compiled by itself, and called through a pointer. `run` is the fastest way that there is."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = self.run = function
        self.name = f"{function.__module__}.{function.__name__}"
        self.pointer = ctypes.c_void_p()
        self.code: object = None

        def call(*arguments: Any) -> Any:
            return self.run(*arguments)

        self.call = update_wrapper(call, function)


HELPERS: list[Callable[..., Any]] = []
UNITS: list[Unit] = []


def compiled(function: Function) -> Function:
    """For a function that is compiled into those that call it. Called from Python, it is plain Python."""
    HELPERS.append(function)
    return function


def linked(function: Function) -> Function:
    """For a function that is large, calls itself, or must be fast when Python calls it.

    Numba optimises a function again inside each of its callers, which for these would take minutes. It takes and gives
    only numbers and records.
    """
    UNITS.append(unit := Unit(function))
    return cast(Function, unit.call)


def is_disabled() -> bool:
    """Whether everything is to run as plain Python, for a debugger or for coverage."""
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
