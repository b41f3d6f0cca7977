"""Where tasks run: here, in local processes or on a Dask cluster, behind one interface."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, TypeVar

from csp_vs.errors import InputError, Undecided, Unsupported
from csp_vs.runtime.budget import check_time, cores
from csp_vs.runtime.threads import POLL_SECONDS, ThreadPool
from csp_vs.text.messages import mention

Item = TypeVar("Item")
Result = TypeVar("Result")

#: A scheduler that is up answers at once, so a wrong address should not take long to report.
_CONNECT_SECONDS = 10
#: While results wait for a slow one that comes before them, the workers need more to do.
_ORDERED_TASKS_PER_WORKER = 4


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
        most_running = self.count * (_ORDERED_TASKS_PER_WORKER if ordered else 1)
        try:
            for item in items:
                running.append(self.executor.submit(function, item))
                if len(running) >= most_running:
                    yield _next_result(running, ordered)
            while running:
                yield _next_result(running, ordered)
        finally:
            for future in running:
                future.cancel()


def _next_result(running: deque[Future[Result]], ordered: bool) -> Result:
    awaited = [running[0]] if ordered else running
    while not (done := wait(awaited, POLL_SECONDS, FIRST_COMPLETED).done):
        check_time()
    future = done.pop()
    running.remove(future)
    # Dask is optional, so its exceptions are known by their module and not by their class.
    if future.cancelled() or type(future.exception()).__module__.startswith("distributed"):
        raise Undecided("the workers were lost before the work was done")
    return future.result()


class _ProcessPool(ThreadPoolExecutor):
    """Each thread hands its task to an idle worker, and waits for it."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.idle: SimpleQueue[Any] = SimpleQueue()

    def submit(self, function: Callable[..., Result], /, *args: Any) -> Future[Result]:  # type: ignore[override]
        return super().submit(self._delegate, function, args)

    def _delegate(self, function: Callable[..., Result], args: tuple[Any, ...]) -> Result:
        worker = self.idle.get()
        try:
            result: Result = worker.call(function, *args)
            return result
        finally:
            self.idle.put(worker)


@contextmanager
def processes(count: int | None = None) -> Iterator[Workers]:
    """Local processes, which are killed on leaving. Scripts need no `__main__` guard."""
    from csp_vs.runtime.worker import Worker

    count = count or cores()
    pool, started = _ProcessPool(count), list[Worker]()

    def start() -> None:
        for _ in range(count):
            started.append(Worker())
            pool.idle.put(started[-1])

    try:
        # Ctrl-C strikes only the main thread, where it could lose a process that has just begun.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(start).result()
        yield Workers(pool, count)
    finally:
        for worker in started:
            worker.kill()
        pool.shutdown(cancel_futures=True)
        for worker in started:
            worker.close()


@contextmanager
def threads(count: int) -> Iterator[Workers]:
    """For tasks that mostly leave the GIL alone."""
    with ThreadPool(count) as pool:
        yield Workers(pool, count)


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
