"""Exit statuses, and messages on standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from csp_vs.text.messages import printable

DONE, REFUTED, BAD_INPUT, UNDECIDED, FAILED = range(5)
#: As a shell reports SIGINT and SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141
OF_VERDICT = {"verified": DONE, "refuted": REFUTED, "undecided": UNDECIDED}


_held: list[str] = []


def discard_output(stream: TextIO) -> None:
    """For a stream that takes no more. Python would otherwise try it again at exit, and fail."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def until_pipe_closes() -> Iterator[None]:
    """Around the printing of a result that is known, whose exit status must stand."""
    try:
        yield
    except BrokenPipeError:
        discard_output(sys.stdout)


def notice(message: str) -> None:
    try:
        if sys.stderr:
            print(f"csp-vs: {printable(message)}", file=sys.stderr)
    except OSError:
        discard_output(sys.stderr)


def remark(message: str) -> None:
    """A notice that a terminal shows at once. A pipe gets it at the end, unless the input proves
    bad, so that a script sees one line for one error."""
    if sys.stderr and sys.stderr.isatty():
        notice(message)
    else:
        _held.append(message)


def release_remarks(show: bool) -> None:
    if show:
        for message in _held:
            notice(message)
    _held.clear()
