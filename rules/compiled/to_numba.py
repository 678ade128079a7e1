"""Teaches Numba our records and functions, through its extension interface."""

import ctypes
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, get_type_hints

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable, typeof_impl

from . import records
from .disk import in_our_cache
from .functions import HELPERS, UNITS, Unit
from .linking import OPTIONS, WithHelpers, translated

_NUMBERS = {bool: (types.boolean, ctypes.c_bool), float: (types.float64, ctypes.c_double)}
_INTEGER = types.int64, ctypes.c_int64
_WORD = ir.IntType(64)


@cache
def _numba_type(hint: Any) -> Any:
    if hint is type(None):
        return types.void
    if issubclass(hint, records.Record):
        return numba.from_dtype(np.dtype(hint))
    if issubclass(hint, tuple):
        return types.BaseTuple.from_types([*map(_numba_type, get_type_hints(hint).values())], hint)
    return _NUMBERS.get(hint, _INTEGER)[0]


def _c_type(hint: Any) -> Any:
    if hint is type(None):
        return None
    return ctypes.POINTER(hint) if issubclass(hint, records.Record) else _NUMBERS.get(hint, _INTEGER)[1]


def _hints(function: Callable[..., Any]) -> tuple[Any, list[Any]]:
    hints = get_type_hints(function)
    return hints.pop("return"), list(hints.values())


@cache
def _signature(function: Callable[..., Any]) -> Any:
    """One for all callers. Numba would otherwise compile a function again for each constant and width of number."""
    result, arguments = _hints(function)
    return _numba_type(result)(*map(_numba_type, arguments))


def _teach(name: Any, signature_of: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Calls of the Python function `name` get this signature, and this code."""
    typers = [
        lambda: signature_of(),
        lambda a: signature_of(a),
        lambda a, b: signature_of(a, b),
        lambda a, b, c: signature_of(a, b, c),
        lambda a, b, c, d: signature_of(a, b, c, d),
        lambda a, b, c, d, e: signature_of(a, b, c, d, e),
        lambda a, b, c, d, e, f: signature_of(a, b, c, d, e, f),
        lambda a, b, c, d, e, f, g: signature_of(a, b, c, d, e, f, g),
    ]
    count = getattr(name, "__wrapped__", name).__code__.co_argcount
    type_callable(name)(lambda _: typers[count])
    lower_builtin(name, types.VarArg(types.Any))(emit)


def _teach_helper(function: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.call_internal(builder, translated(function, signature), signature, arguments)

    _teach(function, lambda *_: _signature(function), emit)


def _teach_unit(unit: Unit) -> None:
    binding.add_symbol(unit.name, ctypes.addressof(unit.pointer))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result, module = context.get_value_type(signature.return_type), builder.module
        kind = ir.FunctionType(result, [argument.type for argument in arguments]).as_pointer()
        pointer = module.globals.get(unit.name) or ir.GlobalVariable(module, kind, unit.name)
        return builder.call(builder.load(pointer), arguments)

    _teach(unit.call, lambda *_: _signature(unit.function), emit)


def _emit_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.raw_memcpy(builder, *arguments, _WORD(signature.args[0].size), 1)
    return context.get_dummy_value()


def _emit_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, arguments[0], _WORD(signature.args[0].size), 0)
    return context.get_dummy_value()


def _emit_digest(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words, total = builder.bitcast(arguments[0], _WORD.as_pointer()), cgutils.alloca_once_value(builder, _WORD(0))
    factor = _WORD(records.HASH_FACTOR)
    with cgutils.for_range(builder, _WORD(signature.args[0].size // 8)) as loop:
        word = builder.load(builder.gep(words, [loop.index]), align=1)
        mixed = builder.mul(builder.xor(word, builder.mul(loop.index, factor)), factor)
        odd = builder.add(builder.add(loop.index, loop.index), _WORD(1))
        part = builder.mul(builder.xor(mixed, builder.lshr(mixed, _WORD(32))), odd)
        builder.store(builder.add(builder.load(total), part), total)
    return builder.load(total)


def _emit_new(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    words = cgutils.alloca_once(builder, ir.ArrayType(_WORD, (signature.return_type.size + 7) // 8))
    cgutils.memset(builder, words, _WORD(signature.return_type.size), 0)
    return builder.bitcast(words, context.get_value_type(signature.return_type))


def _emit_view(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.inttoptr(arguments[1], context.get_value_type(signature.return_type))


@cache
def _as_numbers(members: type[records.Numbered]) -> Any:
    """Numba can't mix an enum's members with numbers, so it is shown a module of constants."""
    module = ModuleType(members.__name__)
    vars(module).update({name: int(member) for name, member in members.__members__.items()})
    return types.Module(module)


typeof_impl.register(records.NumberedType)(lambda members, _: _as_numbers(members))
typeof_impl.register(records.Numbered)(lambda *_: types.int64)
typeof_impl.register(type(records.Record))(
    lambda cls, _: types.TypeRef(_numba_type(cls)) if issubclass(cls, records.Record) else None
)
_teach(records.copy, lambda into, _: types.void(into, into), _emit_copy)
_teach(records.clear, types.void, _emit_clear)
_teach(records.digest, types.int64, _emit_digest)
_teach(records.new, lambda cls: cls.instance_type(cls), _emit_new)
_teach(records.as_array, lambda field: field(field), lambda _, __, ___, arguments: arguments[0])
_teach(records.view, lambda cls, _: cls.instance_type(cls, types.int64), _emit_view)
_teach(records.address, types.int64, lambda _, builder, __, arguments: builder.ptrtoint(arguments[0], _WORD))
_teach(records.wrapped, lambda _: types.int64(types.int64), lambda _, __, ___, arguments: arguments[0])
_taught: set[object] = set()


def compile_unit(unit: Unit) -> Callable[..., Any]:
    """Compile a unit or load it from the cache, set its pointer, and give the way to call it from Python."""
    for teach, things in ((_teach_helper, HELPERS), (_teach_unit, UNITS)):
        for thing in things:
            if thing not in _taught:
                _taught.add(thing)
                teach(thing)  # type: ignore[arg-type]
    with in_our_cache() as cached:
        compile = numba.cfunc(_signature(unit.function), cache=cached, pipeline_class=WithHelpers, **OPTIONS)
        unit.code = code = compile(unit.function)
    unit.pointer.value = code.address
    result, arguments = _hints(unit.function)
    return ctypes.CFUNCTYPE(_c_type(result), *map(_c_type, arguments))(code.address)
