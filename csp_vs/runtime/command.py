"""Running another program, without a shell, under hard limits of time and memory."""

import math
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import IO, Any, NamedTuple

import psutil

from csp_vs.errors import InputError
from csp_vs.text.messages import mention, printable

_FIRST_POLL_SECONDS, _LAST_POLL_SECONDS = 0.01, 0.1
_OUTPUT_BYTES = 64 << 20


class Run(NamedTuple):
    status: int
    output: bytes
    #: The last line of standard error.
    last_words: str
    seconds: float
    peak_bytes: int
    timed_out: bool
    out_of_memory: bool


def run_command(
    words: Sequence[str],
    timeout: float,
    memory_bytes: float = math.inf,
    stdin: bytes = b"",
    cancel: Event | None = None,
) -> Run:
    """The program and all that it started are dead on return. Memory is their resident total."""
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        child = _Child(words, timeout, stdin=given, stdout=out, stderr=err)
        peak, timed_out, pause = 0, False, _FIRST_POLL_SECONDS
        try:
            while not child.exited.wait(pause):
                pause = min(1.5 * pause, _LAST_POLL_SECONDS)
                peak = max(peak, child.resident_bytes())
                timed_out = child.seconds() > timeout or _size(out) + _size(err) > _OUTPUT_BYTES
                if timed_out or peak > memory_bytes or (cancel and cancel.is_set()):
                    break
        finally:
            child.kill()
        out.seek(0)
        err.seek(max(0, _size(err) - 300))
        said = printable(err.read().decode(errors="replace").strip().rpartition("\n")[2])
        limits = (peak, timed_out, peak > memory_bytes)
        return Run(
            child.process.returncode, out.read(_OUTPUT_BYTES), said, child.seconds(), *limits
        )


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


class _Child:
    def __init__(self, words: Sequence[str], timeout: float, **streams: Any) -> None:
        self._started, self._ended, self.exited = time.perf_counter(), 0.0, Event()
        try:
            self.process = subprocess.Popen(words, start_new_session=True, **streams)
        except OSError as error:
            raise InputError(f"cannot run {mention(words[0])}: {error.strerror}") from None
        # If we are killed outright, this keeps a runaway child from computing for ever.
        with suppress(psutil.Error, AttributeError, OSError):
            allowed = int(min(1e9, (timeout + 5) * (os.cpu_count() or 1)))
            psutil.Process(self.process.pid).rlimit(psutil.RLIMIT_CPU, (allowed, allowed))
        Thread(target=self._wait, daemon=True).start()

    def _wait(self) -> None:
        """In a thread, so that the time is not rounded up to the next poll."""
        self.process.wait()
        self._ended = time.perf_counter()
        self.exited.set()

    def seconds(self) -> float:
        return (self._ended or time.perf_counter()) - self._started

    def resident_bytes(self) -> int:
        total = 0
        with suppress(psutil.Error):
            root = psutil.Process(self.process.pid)
            for process in [root, *root.children(recursive=True)]:
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        if os.name == "posix":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.exited.wait()
