"""A store of compiled kernels that is never stale, and that may be damaged or read-only.

numba's own store watches only the file that holds a kernel, so a changed helper would run as
old code. It also loads machine code without checking it. We keep its choice of folder.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from csp_vs.errors import InputError
from csp_vs.runtime.files import staged

_DIGEST_BYTES = hashlib.sha256().digest_size


def fingerprint(kernel: Callable[..., Any], instruction_set: bytes) -> bytes:
    """A hash of the kernel, and of every function and constant that it reaches.

    It is taken from the code in memory, since the files may have been upgraded meanwhile.
    """
    parts = [numba.__version__, instruction_set, *_reached(kernel, set())]
    return hashlib.sha256(repr(parts).encode()).digest()


def _reached(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    if not isinstance(value, FunctionType):
        yield value, getattr(value, "_fields", None)
    elif value not in seen:
        seen.add(value)
        yield value.__defaults__
        for cell in value.__closure__ or ():
            yield from _reached(cell.cell_contents, seen)
        for code in _with_inner_code(value.__code__):
            constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
            yield code.co_code, code.co_names, constants
            for name in code.co_names:
                yield from _reached(value.__globals__.get(name), seen)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


class _Files:
    """One file for each signature and processor: a hash of the source and the code, then the code.

    There is no index, so processes that compile at the same time cannot mix up their entries.
    """

    def __init__(self, stem: Path, source: bytes) -> None:
        self._stem, self._source = stem, source

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def _digest(self, code: bytes) -> bytes:
        return hashlib.sha256(self._source + code).digest()

    def load(self, key: object) -> Any:
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        return pickle.loads(code) if digest == self._digest(code) else None

    def save(self, key: object, compiled: Any) -> None:
        code = dumps(compiled)
        with staged(self._path(key)) as draft:
            draft.write_bytes(self._digest(code) + code)


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Raises RuntimeError if neither the install nor the user's cache folder is writable."""

    def __init__(self, kernel: Callable[..., Any], source: bytes) -> None:
        super().__init__(kernel)
        self._cache_file = _Files(Path(self.cache_path, self._impl.filename_base), source)

    def _index_key(self, signature: object, codegen: Any) -> object:
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: object, context: Any) -> Any:
        # numba would first import all of its compiler, which slows every start. Code that
        # is compiled already needs only the allocator.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, compiled: object) -> None:
        # A full disk costs the next run a compilation, and this one nothing.
        with suppress(OSError, InputError):
            super().save_overload(signature, compiled)
