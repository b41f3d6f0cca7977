"""A Python process that calls functions for us, and never outlives us.

The standard library's pools run the user's script again in each worker. loky's print a
traceback when they are stopped, and survive a killed parent.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, NoReturn, TypeVar

import cloudpickle

from csp_vs.errors import Undecided

Result = TypeVar("Result")


class Worker:
    """Calls and their outcomes travel, pickled, on the worker's standard input and output."""

    def __init__(self) -> None:
        # It finds modules just where we do. Idle BLAS threads would take cores from the others.
        settings = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        settings["OPENBLAS_NUM_THREADS"] = "1"
        # In a session of its own, it never sees the terminal's Ctrl-C: stopping it is up to us.
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | settings,
            start_new_session=True,
        )

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        message = cloudpickle.dumps((function, arguments))
        try:
            _send(self._process.stdin, message)
            reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Undecided("a worker was lost before its work was done") from None
        error, result = pickle.loads(reply)
        if error is not None:
            raise error
        return result  # type: ignore[no-any-return]

    def kill(self) -> None:
        """Safe while another thread is in `call`, which then raises `Undecided`."""
        if os.name == "posix":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> NoReturn:
    # What a function prints or reads must not mix with the messages.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """The pipe closes when the parent ends, however it ends."""
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(calls.get())
            reply = cloudpickle.dumps((None, function(*arguments)))
        except BaseException as error:
            reply = cloudpickle.dumps((error, None))
        with suppress(BrokenPipeError):
            _send(replies, reply)


if __name__ == "__main__":
    _serve()
