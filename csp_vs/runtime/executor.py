"""Where tasks run: here, in local processes or on a Dask cluster, behind one interface."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from csp_vs.model.errors import InputError, Undecided, Unsupported
from csp_vs.model.text import mention
from csp_vs.runtime.budget import check_time, cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """With no executor, tasks run in the caller. A task carries all that it needs."""

    executor: Executor | None = None
    count: int = 1

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], ordered: bool = True
    ) -> Iterator[Result]:
        """Items are drawn only a few ahead of the results, so memory stays bounded."""
        if self.executor is None:
            yield from map(function, items)
            return
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(self.executor.submit(function, item))
                if len(running) >= (4 if ordered else 1) * self.count:
                    yield _next_result(running, ordered)
            while running:
                yield _next_result(running, ordered)
        finally:
            for future in running:
                future.cancel()


def _next_result(running: deque[Future[Result]], ordered: bool) -> Result:
    awaited = [running[0]] if ordered else running
    while not (done := wait(awaited, _POLL_SECONDS, FIRST_COMPLETED).done):
        check_time()
    future = done.pop()
    running.remove(future)
    if future.cancelled() or type(future.exception()).__module__.startswith(
        ("loky", "distributed")
    ):
        raise Undecided("the workers were lost before the work was done")
    return future.result()


@contextmanager
def processes(count: int | None = None) -> Iterator[Workers]:
    """Local processes, which are killed on leaving. Scripts need no `__main__` guard."""
    from loky import ProcessPoolExecutor

    count = count or cores()
    quiet = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    executor = ProcessPoolExecutor(count, env={"OPENBLAS_NUM_THREADS": "1"}, **quiet)
    try:
        yield Workers(executor, count)
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def threads(count: int) -> Iterator[Workers]:
    """For tasks that start a process of their own and wait for it."""
    with ThreadPoolExecutor(count) as executor:
        yield Workers(executor, count)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """A Dask scheduler's workers. It runs a task again if its worker dies."""
    try:
        from distributed import Client
    except ImportError:
        raise Unsupported('--scheduler needs Dask: install the extra, ".[dask]"') from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {mention(address)}") from None
    with client:
        yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))
