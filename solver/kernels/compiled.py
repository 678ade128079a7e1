"""Numba as the kernels use it: cached for the user, timed apart from solving, and announced when it compiles."""

import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import entrypoints, event
from numba.extending import register_jitable

from ...rules.compiled.disk import announce, in_our_cache
from ...rules.compiled.functions import is_disabled

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: bool) -> Function:
    """Compile a function of NumPy's arrays at its first call, and keep the code for later runs."""
    if is_disabled():
        return np.errstate(over="ignore")(function)  # hashes wrap round on purpose
    with in_our_cache() as cached:
        jit = numba.njit(cache=cached, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, jit(function))


def bare_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references."""
    return kernel(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A kernel's helper that allocates nothing, which spares each call the counting of references."""
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    return cast(Function, register_jitable(**options)(function))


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
    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("grapplewise."):
            announce()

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
        """The time so far."""
        return max(0.0, time.perf_counter() - _loading.seconds - self._start)
