"""Kernels: functions written once, interpreted for small jobs and compiled for large ones.

Loading numba takes longer than a whole textbook problem. So kernels run as plain Python
until they have used up an allowance of work, and only then are compiled.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import ClassVar, Generic, TypeVar

from csp_vs.errors import Undecided

Result = TypeVar("Result")

#: Steps of work, each about half a microsecond when interpreted.
ALLOWANCE = 100_000
_CHEAP = 40_000

_compiling = Lock()
_cheap_work: ContextVar[list[int] | None] = ContextVar("cheap_work", default=None)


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
    #: How many have been handed to numba, which tells a benchmark that a run was not warm.
    loaded: ClassVar[int] = 0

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
            with _compiling:
                from csp_vs.runtime.lowering import compile_kernel

                self.compiled = self.compiled or compile_kernel(self.interpreted)
                Kernel.loaded += 1
        return self.compiled
