"""Threads that keep to the caller's budget: a pool for kernels, and one aside for a library."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from csp_vs.runtime.budget import check_time, cores, stop_at

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS = 0.05
#: OxiDD takes a few hundred bytes of stack for each of up to 20,000 variables. Pages that are
#: never touched cost nothing.
_STACK_BYTES = 128 << 20
#: The stack size is a setting of the whole process.
_starting = threading.Lock()


class ThreadPool(ThreadPoolExecutor):
    """Tasks run within the caller's budget. On leaving, each stops at its next `check_time`."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._stop = threading.Event()

    def submit(self, function: Callable[..., Result], /, *args: Any) -> Future[Result]:  # type: ignore[override]
        context = copy_context()
        context.run(stop_at, self._stop)
        return super().submit(context.run, function, *args)

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self.shutdown(cancel_futures=True)


def on_all_cores(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """For short tasks that mostly leave the GIL alone."""

    def in_time(item: Item) -> Result:
        check_time()
        return task(item)

    if min(cores(), len(items)) <= 1:
        return list(map(in_time, items))
    with ThreadPool(cores()) as pool:
        return list(pool.map(in_time, items))


class _Aside(threading.Thread):
    pass


def has_work_aside() -> bool:
    """Whether a call that was left behind is still running."""
    return any(isinstance(thread, _Aside) for thread in threading.enumerate())


def aside(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run each call on a large stack. At its time limit or Ctrl-C, the caller leaves it behind."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if isinstance(threading.current_thread(), _Aside):
            return function(*args, **kwargs)
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(function(*args, **kwargs))
            except BaseException as error:
                outcome.set_exception(error)

        with _starting:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                _Aside(target=copy_context().run, args=[run], daemon=True).start()
            finally:
                threading.stack_size(usual)
        while not wait([outcome], POLL_SECONDS).done:
            check_time()
        return outcome.result()

    return call
