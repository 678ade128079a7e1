"""The change from plain Python to compiled code."""

from collections.abc import Callable
from importlib import import_module

from .functions import UNITS, is_disabled

# Called before any compiled code is loaded. The command line compiles everything here, on all the cores.
BEFORE_LOADING: list[Callable[[], None]] = []


def before_loading() -> None:
    """Do what has been asked for, once."""
    while BEFORE_LOADING:
        BEFORE_LOADING.pop()()


def load() -> None:
    """Use compiled code from now on for all that has been imported. It compiles what the cache doesn't have."""
    if is_disabled() or not UNITS or UNITS[-1].run is not UNITS[-1].function:
        return
    from numba.core.compiler_lock import global_compiler_lock

    count = 0
    while count < len(UNITS):  # another thread may be half way through a module, whose units call one another
        import_module(UNITS[count].function.__module__)
        count += 1
    with global_compiler_lock:
        from . import to_numba

        before_loading()
        waiting = [unit for unit in UNITS[:count] if unit.run is unit.function]
        calls = [to_numba.compile_unit(unit) for unit in waiting]
        for unit, call in zip(waiting, calls, strict=True):  # only now, since each may call any other
            unit.run = call
