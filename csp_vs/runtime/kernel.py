"""Kernels: functions written once, interpreted for small jobs and compiled for large ones.

Loading numba takes longer than a whole textbook problem. So kernels run as plain Python
until they have used up an allowance of work, and only then are compiled.

The functions below are the kernels' instruction set, as the interpreter runs it.
`intrinsics.py` gives each its machine code. A word is a signed 64-bit integer.
"""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from csp_vs.errors import Undecided

#: An array seen as flat memory. Compiled, it has no bounds check; interpreted, it has.
Pointer = Any
Result = TypeVar("Result")

#: Steps of work, each about half a microsecond when interpreted.
ALLOWANCE = 100_000
_CHEAP = 40_000
#: Sets of up to this many words get a kernel of their own, which keeps them in registers.
_UNROLLED_WORDS = 8

_cheap_work: ContextVar[list[int] | None] = ContextVar("cheap_work", default=None)


def pointer(array: Any) -> Pointer:
    return memoryview(array.reshape(-1))


def scratch(width: Sized) -> Pointer:
    """Room for one set."""
    return [0] * len(width)


def bit(index: int) -> int:
    """The word with only bit `index % 64` set."""
    return 1 << (index & 63) if index & 63 < 63 else -(1 << 63)


def shift_up(word: int) -> int:
    return ((word << 1) + (1 << 63) & (1 << 64) - 1) - (1 << 63)


def popcount(word: int) -> int:
    return (word & (1 << 64) - 1).bit_count()


def first_bit(word: int) -> int:
    """The position of the lowest set bit of a word that is not zero."""
    return (word & -word).bit_length() - 1


def width_of(words: int) -> Sized:
    """Something of length `words`. A tuple's length is part of its type, so loops unroll."""
    return (0,) * words if words <= _UNROLLED_WORDS else np.empty(words, np.int8)


HELPERS: list[Callable[..., Any]] = []
Helper = TypeVar("Helper", bound=Callable[..., Any])


def helper(function: Helper) -> Helper:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    return function


@contextmanager
def only_if_cheap() -> Iterator[None]:
    """Inside, more than a little work raises `Undecided`, whether or not kernels are loaded."""
    token = _cheap_work.set([0])
    try:
        yield
    finally:
        _cheap_work.reset(token)


def charge(work: int) -> bool:
    """Count work against `only_if_cheap`, and say whether it is in force."""
    spent = _cheap_work.get()
    if spent is not None:
        spent[0] += work
        if spent[0] > _CHEAP:
            raise Undecided("the answer is not cheap")
    return spent is not None


class Kernel(Generic[Result]):
    """A decorator. `kernel.pick(work)` gives the function to call for that much work."""

    #: Shared by all kernels: once numba is loaded, none has a reason to wait.
    _spent: ClassVar[int] = 0

    def __init__(self, function: Callable[..., Result]) -> None:
        self.interpreted = function
        self.compiled: Callable[..., Result] | None = None

    def pick(self, work: int) -> Callable[..., Result]:
        if charge(work):
            return self.interpreted
        Kernel._spent += work
        if Kernel._spent <= ALLOWANCE:
            return self.interpreted
        if self.compiled is None:
            from csp_vs.runtime.intrinsics import compile_kernel

            self.compiled = compile_kernel(self.interpreted)
        return self.compiled
