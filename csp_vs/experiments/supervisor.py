"""Holding a child process to its limits of time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import IO

import psutil

from csp_vs.experiments.outcome import Limits, Outcome, Status
from csp_vs.runtime.worker import kill_group

#: A program that prints in an endless loop would fill the disk. Past this, it counts as hung.
MAX_OUTPUT_BYTES = 64 << 20
#: Samples come often at first, to see a short run, and then less often, so as not to slow it.
_FIRST_PAUSE_SECONDS, _PAUSE_GROWTH, _LONGEST_PAUSE_SECONDS = 0.005, 1.5, 0.1

#: It says that it is ready, reads a process group's number, and kills that group when the pipe
#: closes. The system closes the pipe when we end, even if we are killed outright.
_WATCHDOG = """
import os, signal, sys
print(flush=True)
os.killpg(int(sys.stdin.read()), signal.SIGKILL)
"""


class Supervisor:
    def __init__(self, process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]]) -> None:
        self._process = process
        self._outputs = outputs

    def watch(self, finish: Callable[[], Outcome], limits: Limits, started: float) -> Outcome:
        """The outcome of `finish`, which waits for the process, unless a limit comes first."""

        def timed_finish() -> Outcome:
            return finish()._replace(seconds=time.perf_counter() - started)

        pause, peak = _FIRST_PAUSE_SECONDS, 0
        # The waiting is done by a thread, so that the time is not rounded up to the next sample.
        with ThreadPoolExecutor(1) as thread:
            try:
                finished = thread.submit(timed_finish)
                while True:
                    done = wait([finished], pause).done
                    peak = max(peak, self.resident_bytes())
                    if done:
                        return finished.result()._replace(peak_bytes=peak)
                    seconds = time.perf_counter() - started
                    if status := self._limit_passed(limits, seconds, peak):
                        kill_group(self._process)
                        self._process.wait()
                        return Outcome(status, seconds=seconds, peak_bytes=peak)
                    pause = min(_PAUSE_GROWTH * pause, _LONGEST_PAUSE_SECONDS)
            except BaseException:
                # After Ctrl-C, the thread would otherwise wait for the process for ever.
                kill_group(self._process)
                raise

    def _limit_passed(self, limits: Limits, seconds: float, peak: int) -> Status | None:
        if peak > limits.memory_bytes:
            return "memory"
        printed = sum(os.fstat(file.fileno()).st_size for file in self._outputs)
        cancelled = limits.cancel is not None and limits.cancel.is_set()
        if seconds > limits.seconds or printed > MAX_OUTPUT_BYTES or cancelled:
            return "timeout"
        return None

    def resident_bytes(self) -> int:
        """The memory of the process and of all that it started, any of which may have ended."""
        total = 0
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            for process in [root, *root.children(recursive=True)]:
                total += process.memory_info().rss
        return total


@contextmanager
def watchdog() -> Iterator[Callable[[subprocess.Popen[bytes]], None]]:
    """Gives a function that names the one child to be killed if we die inside this block.

    The watchdog is ready before the child starts, so that it takes none of the child's time.
    """
    # -I and -S keep out the current folder and all packages. In its own session, it is spared
    # by a signal to our process group.
    with subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _WATCHDOG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    ) as process:
        assert process.stdin is not None and process.stdout is not None
        pipe = process.stdin

        def guard(child: subprocess.Popen[bytes]) -> None:
            pipe.write(str(child.pid).encode())

        try:
            process.stdout.readline()
            yield guard
        finally:
            process.kill()
