"""Steps that are one instruction each. They have plain twins, for `NUMBA_DISABLE_JIT`."""

from typing import Any

from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

from ...rules.compiled.functions import is_disabled


def _swap(_: Any, key: Any) -> Any:
    def rotate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        half = context.get_constant(key, key.bitwidth // 2)
        return builder.or_(builder.shl(arguments[0], half), builder.lshr(arguments[0], half))

    return key(key), rotate


def swapped(key: Any) -> Any:
    """An ending's key as the other side ranks it."""
    return key << 4 * key.itemsize | key >> 4 * key.itemsize


def trailing_zeros(bits: Any) -> int:
    """How many 0 bits are below the lowest 1."""
    return (int(bits) & -int(bits)).bit_length() - 1


def leading_zeros(word: Any) -> int:
    """How many 0 bits of a 64-bit word are above the highest 1."""
    return 64 - int(word).bit_length()


if not is_disabled():
    # Numba's own shifts widen to 64 bits, which would halve a vector's speed.
    swapped, trailing_zeros, leading_zeros = intrinsic(_swap), numbers.trailing_zeros, numbers.leading_zeros
