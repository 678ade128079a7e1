"""Records: named fields in a block of memory that Python and compiled code both read and change.

The functions here have compiled twins in `to_numba.py`.
"""

import ctypes
import struct
from enum import EnumType, IntEnum
from typing import Annotated, Any, Self, TypeVar, get_args

Flag = Annotated[bool, ctypes.c_bool]
Byte = Annotated[int, ctypes.c_int8]
Short = Annotated[int, ctypes.c_int16]
Int = Annotated[int, ctypes.c_int32]
Single = Annotated[float, ctypes.c_float]
Long = Annotated[int, ctypes.c_int64]
Real = Annotated[float, ctypes.c_double]

HASH_FACTOR = -0x61C8864680B583EB  # 2⁶⁴ over the golden ratio


class NumberedType(EnumType):
    """Lets Numba tell our enums from others."""


class Numbered(IntEnum, metaclass=NumberedType):
    """An enum that a record can hold. To compiled code its members are plain numbers, so compare them with `==`."""

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def any_of(*members: int) -> tuple[int, ...]:
    """Some members of a `Numbered`, as a constant that compiled code can search."""
    return tuple(map(int, members))


class Record(ctypes.Structure):
    """Every field starts at 0. An array is written `Annotated[list[Short], 17]`, with its length."""

    def copied(self, **changes: Any) -> Self:
        """A new record, with these fields changed."""
        other = type(self).from_buffer_copy(self)
        for name, value in changes.items():
            setattr(other, name, value)
        return other


RecordT = TypeVar("RecordT", bound=Record)


def record(cls: type[RecordT]) -> type[RecordT]:
    """Lay out a `Record`'s fields from its annotations."""
    cls._fields_ = [(name, _c_type(hint)) for name, hint in cls.__annotations__.items()]
    return cls


def _c_type(hint: Any) -> Any:
    if isinstance(hint, type):
        return hint
    kind, detail = get_args(hint)
    return _c_type(get_args(kind)[0]) * int(detail) if isinstance(detail, int) else detail


def new(cls: type[RecordT]) -> RecordT:
    """A blank record. In compiled code it lasts until the function that made it returns."""
    return cls()


def as_array(field: Any) -> Any:
    """A record's array as NumPy's, for the kernels."""
    import numpy as np

    return np.ctypeslib.as_array(field)


def copy(into: RecordT, source: RecordT) -> None:
    """Overwrite one record with another."""
    ctypes.memmove(ctypes.addressof(into), ctypes.addressof(source), ctypes.sizeof(into))


def clear(whole: Record) -> None:
    """Set every field to 0."""
    ctypes.memset(ctypes.addressof(whole), 0, ctypes.sizeof(whole))


def digest(whole: Record) -> int:
    """A 64-bit hash of a record whose size is a multiple of 8 bytes."""
    total = 0
    for place, (word,) in enumerate(struct.iter_unpack("q", bytes(whole))):
        mixed = wrapped((word ^ place * HASH_FACTOR) * HASH_FACTOR)
        total += (mixed ^ mixed >> 32 & 0xFFFFFFFF) * (2 * place + 1)
    return wrapped(total)


def address(whole: Record) -> int:
    """Where a record is in memory."""
    return ctypes.addressof(whole)


def view(cls: type[RecordT], where: int) -> RecordT:
    """The record at an `address`. Whoever owns that memory must keep it alive."""
    return cls.from_address(int(where))


def wrapped(number: int) -> int:
    """The number as 64 bits hold it, which is what compiled arithmetic gives."""
    return (int(number) + 2**63) % 2**64 - 2**63
