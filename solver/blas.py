"""Products of small or thin matrices. BLAS would share them among threads, which on a busy machine is far slower."""

from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_UNTHREADED = 1 << 16  # BLAS itself keeps so few multiplications to one thread


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def product(left: Any, right: Any) -> Any:
    """`left @ right`, on one thread."""
    if left.size * right.size <= _UNTHREADED * len(right):
        return left @ right
    with _blas().limit(limits=1):
        return left @ right
