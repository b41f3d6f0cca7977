"""Calling a library on a thread of its own, where it has room and cannot hold up the caller."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import wraps
from typing import ParamSpec, TypeVar

from csp_vs.runtime.budget import check_time

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

POLL_SECONDS = 0.05
#: OxiDD takes a few hundred bytes of stack for each of up to 20,000 variables. Pages that are
#: never touched cost nothing.
_STACK_BYTES = 128 << 20
#: The stack size is a setting of the whole process.
_starting = threading.Lock()


class _Aside(threading.Thread):
    pass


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
