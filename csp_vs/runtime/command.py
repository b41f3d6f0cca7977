"""Running another program, without a shell, under hard limits of time and memory."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Event
from typing import IO, NamedTuple

from csp_vs.model.errors import InputError
from csp_vs.model.text import mention, printable

_POLL_SECONDS = 0.02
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
    memory_bytes: int | None = None,
    stdin: bytes = b"",
    cancel: Event | None = None,
) -> Run:
    """The program and all that it started are dead on return. Memory is their resident total."""
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        try:
            child = subprocess.Popen(
                words, stdin=given, stdout=out, stderr=err, start_new_session=True
            )
        except OSError as error:
            raise InputError(f"cannot run {mention(words[0])}: {error.strerror}") from None
        ended, exited = [started], Event()
        _on_exit(child, ended, exited)
        peak, timed_out, too_big = 0, False, False
        try:
            while not (exited.wait(_POLL_SECONDS) or timed_out or too_big):
                peak = max(peak, _resident_bytes(child.pid)) if memory_bytes else 0
                too_big = peak > (memory_bytes or peak)
                flooding = max(map(_size, (out, err))) > _OUTPUT_BYTES
                timed_out = flooding or time.perf_counter() - started > timeout
                if cancel and cancel.is_set():
                    break
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL) if os.name == "posix" else child.kill()
            exited.wait()
        out.seek(0)
        err.seek(max(0, _size(err) - 2000))
        said = err.read().decode(errors="replace").strip().rpartition("\n")[2]
        output, seconds = out.read(_OUTPUT_BYTES), ended[0] - started
        return Run(
            child.returncode, output, printable(said[-300:]), seconds, peak, timed_out, too_big
        )


def _on_exit(child: subprocess.Popen[bytes], ended: list[float], exited: Event) -> None:
    """A thread waits for the child, so that its time is not rounded up to the next poll."""
    from threading import Thread

    def wait() -> None:
        child.wait()
        ended[0] = time.perf_counter()
        exited.set()

    Thread(target=wait, daemon=True).start()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _resident_bytes(pid: int) -> int:
    import psutil

    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            total += process.memory_info().rss
    return total
