"""Machine code for the instruction set in `kernel.py`."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import lower_builtin, register_jitable, type_callable

from csp_vs.runtime import kernel
from csp_vs.runtime.cache import KernelCache, fingerprint
from csp_vs.runtime.threads import aside

types: Any = numba.types
_SOURCE = Path(__file__).read_bytes()
_WORD = ir.IntType(64)


def _instruction(
    function: Callable[..., Any], result: Callable[[Any], Any], emit: Callable[..., Any]
) -> None:
    """Compile calls of a one-argument function to `emit(context, builder, type, value)`.

    The code goes straight into the caller, as `scratch` needs: its memory is the caller's stack.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(context, builder, signature.args[0], values[0])

    type_callable(function)(lambda _: lambda argument: result(argument))
    lower_builtin(function, types.Any)(generate)


def _on_word(function: Callable[..., Any], emit: Callable[[Any, Any], Any]) -> None:
    def widened(context: Any, builder: Any, given: Any, value: Any) -> Any:
        return emit(builder, context.cast(builder, value, given, types.int64))

    _instruction(function, lambda _: types.int64, widened)


def _data(context: Any, builder: Any, array: Any, value: Any) -> Any:
    return context.make_array(array)(context, builder, value).data


def _stack_words(context: Any, builder: Any, width: Any, value: Any) -> Any:
    if isinstance(width, types.BaseTuple):
        room = cgutils.alloca_once(builder, ir.ArrayType(_WORD, len(width)))
        return builder.bitcast(room, _WORD.as_pointer())
    return builder.alloca(_WORD, size=context.make_array(width)(context, builder, value).nitems)


_on_word(kernel.bit, lambda builder, index: builder.shl(_WORD(1), builder.and_(index, _WORD(63))))
_on_word(kernel.shift_up, lambda builder, word: builder.shl(word, _WORD(1)))
_on_word(kernel.popcount, lambda builder, word: builder.ctpop(word))
_on_word(kernel.first_bit, lambda builder, word: builder.cttz(word, ir.IntType(1)(1)))
_instruction(kernel.pointer, lambda array: types.CPointer(array.dtype), _data)
_instruction(kernel.scratch, lambda _: types.CPointer(types.int64), _stack_words)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause. A kernel loaded from numba's cache raises no event."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("csp_vs."):
            self.said = True
            logging.getLogger("csp_vs").warning("compiling kernels: a few seconds, on first use")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def compile_kernel(function: Callable[..., Any]) -> Any:
    while kernel.HELPERS:
        register_jitable(forceinline=True)(kernel.HELPERS.pop())
    compiled = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # With no writable folder, each run compiles afresh.
        compiled._cache = KernelCache(function, fingerprint(function, _SOURCE))
    # Compiling takes seconds, which must not hold up a time limit or Ctrl-C.
    compiled.compile = aside(compiled.compile)
    return compiled
