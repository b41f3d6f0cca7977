"""A buffer for the C stream that python-sat gives Glucose to write its proof to.

python-sat flushes that stream at every line, which takes half as long as the solving. It also
never closes it, so a buffer of the stream's own would be lost for each part of a proof.
"""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_BYTES = 1 << 16
#: `_IOFBF` and `_IONBF`, as Linux, macOS and the BSDs number them.
_FULLY_BUFFERED, _UNBUFFERED = 0, 2

_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


@contextmanager
def buffered(capsule: object) -> Iterator[None]:
    """The block must end before the solver is deleted, which closes the file under the stream."""
    if os.name != "posix":
        yield
        return
    stream = ctypes.c_void_p(_address_in(capsule, None))
    buffer = ctypes.create_string_buffer(_BYTES)
    _libc().setvbuf(stream, buffer, _FULLY_BUFFERED, ctypes.c_size_t(_BYTES))
    try:
        yield
    finally:
        _libc().fflush(stream)
        _libc().setvbuf(stream, None, _UNBUFFERED, ctypes.c_size_t(0))
