"""Numba as the kernels use it: cached for the user, timed apart from solving, and announced when it compiles."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from ..cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
_log = logging.getLogger(__name__)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own stops the program at a damaged file or a full disk."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, code)


def compiled(function: Function) -> Function:
    """Compile at the first call. Numba notices a change only in the function's own file, so keep its helpers there."""
    users_own = numba.config.CACHE_DIR
    # Beside the source, as Numba would have it, the cache outlives an uninstall and shadows the next install.
    numba.config.CACHE_DIR = users_own or str(cache_folder() / "compiled")
    kernel = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # no folder can be written to
        kernel._cache = _Cache(function)
    numba.config.CACHE_DIR = users_own
    return cast(Function, kernel)


def inlined(function: Function) -> Function:
    """A kernel's helper that allocates nothing, which spares each call the counting of references."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


def _swap(_: Any, key: Any) -> Any:
    def rotate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        half = context.get_constant(key, key.bitwidth // 2)
        return builder.or_(builder.shl(arguments[0], half), builder.lshr(arguments[0], half))

    return key(key), rotate


# An ending's key as the other side ranks it. Numba's own shifts widen to 64 bits, which would halve the vector's lanes.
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


class Stopwatch:
    """Time spent solving since it was made, without compiling or loading compiled code."""

    def __init__(self) -> None:
        self._start = time.perf_counter() - _loading.seconds

    @property
    def seconds(self) -> float:
        return max(0.0, time.perf_counter() - _loading.seconds - self._start)
