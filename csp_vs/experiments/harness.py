"""Running a program or a function under limits of time and memory, and telling how it ended.

Each runs in a process of its own, so that its crashes and hangs are outcomes and not ours. That
process, and all that it starts, ends when we do at the latest.
"""

import math
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from csp_vs.errors import InputError, Undecided
from csp_vs.experiments.outcome import Limits, Outcome, status_of
from csp_vs.experiments.supervisor import MAX_OUTPUT_BYTES, Supervisor, watchdog
from csp_vs.runtime.worker import Worker, kill_group
from csp_vs.text.messages import mention, printable

#: What Python, C++ and most C programs say when they are refused memory.
_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc|out of memory")
#: Enough of the end of standard error for a one-line message.
_LAST_LINE_BYTES = 300
_ERROR_BYTES = 10_000


def run_program(
    words: Sequence[str], limits: Limits, stdin: bytes = b"", folder: Path | None = None
) -> Outcome:
    """Run it without a shell. The value is what it printed."""
    # Files, unlike pipes, never hold up a program, and need no thread to drain them.
    with (
        TemporaryFile() as given,
        TemporaryFile() as out,
        TemporaryFile() as errors,
        watchdog() as guard,
    ):
        given.write(stdin)
        given.seek(0)
        # A quick program may have ended by the time that Popen returns.
        started = time.perf_counter()
        try:
            process = subprocess.Popen(
                words, stdin=given, stdout=out, stderr=errors, cwd=folder, start_new_session=True
            )
        except OSError as error:
            raise InputError(f"cannot run {mention(words[0])}: {error.strerror}") from None
        try:
            guard(process)
            supervisor = Supervisor(process, [out, errors])
            outcome = supervisor.watch(lambda: _exit_of(process, errors, limits), limits, started)
        finally:
            kill_group(process)
            process.wait()
        out.seek(0)
        errors.seek(0)
        printed = out.read(MAX_OUTPUT_BYTES).decode(errors="replace")
        return outcome._replace(
            value=printed, errors=errors.read(_ERROR_BYTES).decode(errors="replace")
        )


def run_function(function: Callable[[], object], limits: Limits) -> Outcome:
    """Call it in a fresh process. The value is what it returned."""
    with closing(PythonProcess()) as process:
        return process.call(function, limits)


class PythonProcess:
    """A process for several calls, which keeps its imports and its state between them.

    What the functions print is hidden, unless `show_output` sends it to our standard error.
    """

    def __init__(self, show_output: bool = False) -> None:
        with ExitStack() as stack:
            self._errors = stack.enter_context(TemporaryFile())
            guard = stack.enter_context(watchdog())
            self._worker = Worker(output=None if show_output else self._errors)
            stack.callback(self._worker.close)
            guard(self._worker.process)
            self._cleanup = stack.pop_all()
        self._supervisor = Supervisor(self._worker.process, [self._errors])

    def call(self, function: Callable[[], object], limits: Limits) -> Outcome:
        """An exception leaves the process fit for another call. A passed limit kills it."""

        def finish() -> Outcome:
            try:
                return self._worker.call(_attempt, function)
            except Undecided:
                # The worker has died. Exiting with status 0 is no answer either.
                ended = _exit_of(self._worker.process, self._errors, limits)
                if ended.status == "ok":
                    return Outcome("crash", message="status 0: it exits without an answer")
                return ended
            except Exception as error:
                # The function or its value could not be pickled or unpickled.
                return Outcome("crash", message=_first_line(str(error)))

        return self._supervisor.watch(finish, limits, time.perf_counter())

    @property
    def is_alive(self) -> bool:
        return self._worker.process.poll() is None

    def resident_bytes(self) -> int:
        return self._supervisor.resident_bytes()

    def close(self) -> None:
        self._cleanup.close()


def _attempt(function: Callable[[], object]) -> Outcome:
    """This runs in the child."""
    try:
        return Outcome("ok", function())
    except BaseException as error:
        return Outcome(status_of(error), message=_first_line(repr(error)))


def _exit_of(process: subprocess.Popen[bytes], errors: IO[bytes], limits: Limits) -> Outcome:
    """Wait for the process to end, and tell from its status and standard error how it did."""
    exit_status = process.wait()
    errors.seek(max(0, os.fstat(errors.fileno()).st_size - _LAST_LINE_BYTES))
    last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    # A single allocation can be refused before any sample shows the limit passed.
    if limits.memory_bytes < math.inf and _OUT_OF_MEMORY.search(last_line):
        return Outcome("memory")
    if exit_status != 0:
        return Outcome("crash", message=f"status {exit_status}: {printable(last_line)}")
    return Outcome("ok")


def _first_line(text: str) -> str:
    return printable(text.strip().partition("\n")[0])
