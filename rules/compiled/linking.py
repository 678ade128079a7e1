"""A unit and all its helpers, optimised once and together.

Left to itself, Numba optimises and assembles each function with all that it calls, and then again in each caller. That
is nine tenths of its time. So helpers are only translated, and a last pass adds them to the unit that calls them.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from llvmlite import binding
from numba.core import cgutils, codegen, compiler, cpu
from numba.core.compiler_machinery import LoweringPass, register_pass
from numba.core.registry import cpu_target

from .disk import announce

OPTIONS = {"error_model": "numpy", "_nrt": False, "fastmath": {"contract"}}


class _Translation(codegen.CodeLibrary):  # type: ignore[misc]
    """A helper's code, and the parts of Numba that it uses."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.text, self.libraries, self.description = "", list[Any](), None

    def add_ir_module(self, module: Any) -> None:
        self.text = cgutils.normalize_ir_text(str(module))

    def add_linking_library(self, library: Any) -> None:
        self.libraries.append(library)

    finalize = get_function = get_llvm_str = get_asm_str = None


_translated: dict[Callable[..., Any], _Translation] = {}  # each after those that it calls


def translated(function: Callable[..., Any], signature: Any) -> Any:
    """Numba's description of a helper, by which to call it."""
    if function not in _translated:
        flags, library = compiler.Flags(), _Translation(function.__qualname__)
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.fastmath = False, "numpy", cpu.FastMathOptions(OPTIONS["fastmath"])
        contexts = cpu_target.typing_context, cpu_target.target_context
        result = compiler.compile_extra(*contexts, function, signature.args, signature.return_type, flags, {}, library)
        library.description, _translated[function] = result.fndesc, library
    return _translated[function].description


@register_pass(mutates_CFG=False, analysis_only=False)
class _AddHelpers(LoweringPass):  # type: ignore[misc]
    _name = "add_helpers"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        added = []
        for helper in reversed(_translated.values()):
            with suppress(NameError):  # nothing calls it
                state.library.get_function(name := helper.description.mangled_name)  # type: ignore[attr-defined]
                state.library.add_llvm_module(binding.parse_assembly(helper.text))
                added.append(name)
                for library in helper.libraries:
                    state.library.add_linking_library(library)
        for name in added:
            state.library.get_function(name).linkage = "internal"
        return True


class WithHelpers(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's usual passes, and then that one."""

    def define_pipelines(self) -> list[Any]:
        announce()
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass(_AddHelpers, "add helpers")
        passes.finalize()
        return [passes]
