"""From a kernel to machine code for this processor. The only package that imports numba."""

import atexit
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload, register_jitable

from csp_vs.runtime.instructions import HELPERS, INVARIANTS
from csp_vs.runtime.lowering import counters, lists, output, planes, sets, wide, words  # noqa: F401 (each registers its code)
from csp_vs.runtime.lowering.cache import KernelCache, fingerprint
from csp_vs.runtime.threads import aside

_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the pause. A kernel loaded from the cache raises no event."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("csp_vs."):
            self.said = True
            logging.getLogger("csp_vs").warning("compiling kernels: a few seconds, on first use")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
# A time limit may leave a compilation running, and tearing Python down under it can crash.
atexit.register(global_compiler_lock.acquire)


def _nothing(*_: Any) -> Callable[..., None]:
    return lambda *_: None


def compile_kernel(function: Callable[..., Any]) -> Any:
    while HELPERS:
        register_jitable(**words.INLINED)(HELPERS.pop())
    while INVARIANTS:
        overload(INVARIANTS.pop(), jit_options=words.INLINED, strict=False)(_nothing)
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # With no writable folder, each run compiles afresh.
        compiled._cache = KernelCache(function, fingerprint(function, _SOURCE))
    # Compiling takes seconds, which must not hold up a time limit or Ctrl-C.
    compiled.compile = aside(compiled.compile)
    return compiled
