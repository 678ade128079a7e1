"""Numba as the kernels use it: cached for the user, timed apart from solving, and announced when it compiles."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import entrypoints, event
from numba.extending import intrinsic, register_jitable

from ...rules.compiled.disk import in_our_cache

Function = TypeVar("Function", bound=Callable[..., Any])
_log = logging.getLogger(__name__)


def compiled(function: Function, **options: bool) -> Function:
    """Compile at the first call, and keep the code for later runs."""
    with in_our_cache() as cached:
        jit = numba.njit(cache=cached, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, jit(function))


def compiled_bare(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references."""
    return compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A kernel's helper that allocates nothing, which spares each call the counting of references."""
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    return cast(Function, register_jitable(**options)(function))


def _swap(_: Any, key: Any) -> Any:
    def rotate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        half = context.get_constant(key, key.bitwidth // 2)
        return builder.or_(builder.shl(arguments[0], half), builder.lshr(arguments[0], half))

    return key(key), rotate


# An ending's key as the other side ranks it. Numba's own shifts widen to 64 bits, which would halve a vector's speed.
swapped = intrinsic(_swap)


class _Loading(event.Listener):  # type: ignore[misc]
    """Adds up the time in which any thread is compiling or loading compiled code."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._depth = 0
        self._since = 0.0
        self._lock = threading.Lock()

    def on_start(self, _: Any) -> None:
        with self._lock:
            if not self._depth:
                self._since = time.perf_counter()
            self._depth += 1

    def on_end(self, _: Any) -> None:
        with self._lock:
            self._depth -= 1
            if not self._depth:
                self.seconds += time.perf_counter() - self._since


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("grapplewise."):
            self.announced = True
            _log.info("Compiling part of the solver. Each part compiles once on a machine, in a few seconds.")

    def on_end(self, _: Any) -> None:
        pass


_loading = _Loading()
event.register("numba:compiler_lock", _loading)
event.register("numba:compile", _Announcer())


@cache
def _start_numba() -> None:
    """At a first call, Numba looks for its plug-ins and imports more of NumPy. No event tells of that loading."""
    entrypoints.init_all()
    numba.typeof(np.zeros(1))


class Stopwatch:
    """Time spent solving since it was made, without compiling or loading compiled code."""

    def __init__(self) -> None:
        _start_numba()
        self._start = time.perf_counter() - _loading.seconds

    @property
    def seconds(self) -> float:
        return max(0.0, time.perf_counter() - _loading.seconds - self._start)
