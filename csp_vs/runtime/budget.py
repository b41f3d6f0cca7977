"""The time and cores allowed, set once around a job and read wherever it works."""

import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral, Real
from threading import Event
from typing import NamedTuple, TypeVar

from csp_vs.errors import InputError, Undecided

Item = TypeVar("Item")


class _Budget(NamedTuple):
    deadline: float = math.inf
    seconds: float = math.inf
    jobs: int | None = None
    #: Once one of these is set, nobody waits for the work any longer.
    stops: tuple[Event, ...] = ()


_current: ContextVar[_Budget] = ContextVar("budget", default=_Budget())  # noqa: B039 (immutable)


@contextmanager
def budget(
    timeout: float | None = None, jobs: int | None = None, spent: float = 0
) -> Iterator[None]:
    """Inside, work raises `Undecided` after `timeout` seconds and uses at most `jobs` cores.

    An inner budget cannot extend an outer one's time. Work that is done in several goes says
    how many of its seconds it has `spent`.
    """
    if timeout is not None and not (isinstance(timeout, Real) and timeout >= 0):
        raise InputError("the timeout must be a number of seconds, and cannot be negative")
    if jobs is not None and not (isinstance(jobs, Integral) and jobs >= 1):
        raise InputError("jobs must be a whole number, and at least 1")
    inner = outer = _current.get()
    if timeout is not None and time.monotonic() + timeout - spent < outer.deadline:
        inner = inner._replace(deadline=time.monotonic() + timeout - spent, seconds=timeout)
    token = _current.set(inner._replace(jobs=jobs or outer.jobs))
    try:
        yield
    finally:
        _current.reset(token)


def stop_at(stop: Event) -> None:
    """From now on, work in this context raises `Undecided` once `stop` is set."""
    _current.set(_current.get()._replace(stops=(*_current.get().stops, stop)))


def seconds_left() -> float:
    return _current.get().deadline - time.monotonic()


def check_time() -> None:
    if seconds_left() <= 0:
        raise Undecided(f"the time limit of {_current.get().seconds:g} s ran out")
    for stop in _current.get().stops:
        if stop.is_set():
            raise Undecided("the work was stopped")


def timed(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, with a look at the clock before each."""
    for item in items:
        check_time()
        yield item


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _current.get().jobs or usable or 1
