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
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, NoReturn, TypeVar

import cloudpickle

from csp_vs.errors import Undecided

Result = TypeVar("Result")


#: The child takes its module search path from its arguments, before it imports anything.
_START = f"""
import sys
sys.path[:] = sys.argv[1:]
del sys.argv[1:]
from {__name__} import serve
serve()
"""


class Worker:
    """Calls and their outcomes travel, pickled, on the worker's standard input and output.

    What it prints goes to `output`, or else to our standard error.
    """

    def __init__(self, output: IO[bytes] | None = None) -> None:
        # In a session of its own, it never sees the terminal's Ctrl-C: stopping it is up to us.
        # Idle BLAS threads would take cores from the other workers.
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *search_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        message = cloudpickle.dumps((function, arguments))
        try:
            _send(self.process.stdin, message)
            reply = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Undecided("a worker was lost before its work was done") from None
        error, result = pickle.loads(reply)
        if error is not None:
            raise error
        return result  # type: ignore[no-any-return]

    def kill(self) -> None:
        """Safe while another thread is in `call`, which then raises `Undecided`."""
        kill_group(self.process)

    def close(self) -> None:
        self.kill()
        # Leaving the block closes the pipes, which may be broken, and waits for the process.
        with suppress(OSError), self.process:
            pass


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """Kill a process that has a session of its own, and all that it started."""
    if os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def search_path() -> list[str]:
    """Where we find modules, but with the current folder last, unless this package is in it.

    A user's own kinds and functions are still found there, and a stray `random.py` is not.
    """
    folders = [os.path.realpath(folder) for folder in sys.path]
    current = os.path.realpath(os.curdir)
    if Path(current) == Path(__file__).resolve().parents[2]:
        return folders
    return sorted(folders, key=lambda folder: folder == current)


def _send(pipe: IO[bytes], message: bytes) -> None:
    """Pickling the bytes again frames them, so a message that fails to load spoils no other."""
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> NoReturn:
    """The worker's whole life."""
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
